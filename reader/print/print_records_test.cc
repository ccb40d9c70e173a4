#include "splitcheck/reader/print_records.h"

#include <gtest/gtest.h>

#include <random>

#include "reader/test_support.h"
#include "splitcheck/reader/kernels.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::test {
namespace {

constexpr std::array kEncodings = {Encoding::kBytes, Encoding::kUtf16Le, Encoding::kUtf16Be};

struct Printed {
  std::string text;
  Result<PrintTotals> totals;
};

Printed Print(std::string_view file, const ReadOptions& options,
              std::optional<std::uint64_t> split_size = {}) {
  std::optional<PrintInput> input =
      PrintInput{.options = options, .source = std::make_shared<MemorySource>(file)};
  Printed printed;
  printed.totals = PrintRecords(
      {.next_input = [&] { return std::exchange(input, std::nullopt); },
       .write = [&](std::string_view bytes) { return printed.text += bytes, Result<void>(); },
       .split_size = split_size});
  return printed;
}

// By iconv, which shares nothing with the way back.
std::string Stored(std::string_view utf8, Encoding encoding) {
  return Transcode(utf8, Encoding::kBytes, encoding).value();
}

std::string Draw(std::mt19937& random, const Lines& pieces, std::size_t count) {
  std::string text;
  while (count-- != 0) text += pieces[random() % pieces.size()];
  return text;
}

TEST(PrintRecords, EveryKernelPrintsEveryTerminatorAndAlphabet) {
  const Lines characters = {"a",      "\x7F",   "\u0080", "я",          "\u07FF",    "\u0800",
                            "\uD7FF", "\uE000", "\uFFFF", "\U00010000", "\U0010FFFF"};
  std::mt19937 random(1);
  for (std::size_t kernel = 0; kernel < KernelNames().size(); ++kernel) {
    const ScopedKernel chosen(kernel);
    for (const int alphabet : {2, 5, 9, 11}) {
      for (const Lines& ends : {Lines{"\n"}, Lines{"\r\n", "\r", "\n"}, Lines{"<>"}}) {
        std::string text;
        std::string expected;
        for (int i = 0; i < 300; ++i) {
          const std::string line =
              Draw(random, {characters.begin(), characters.begin() + alphabet}, 1 + random() % 40);
          text += line + Draw(random, ends, 1);
          expected += line + "\n";
        }
        for (const Encoding encoding : kEncodings) {
          const Printed printed =
              Print(Stored(text, encoding),
                    {.encoding = encoding, .delimiter = ends[0] == "<>" ? "<>" : ""}, 5000);
          ASSERT_TRUE(printed.text == expected)
              << KernelNames()[kernel] << Name(encoding) << alphabet;
          ASSERT_EQ(printed.totals.value().records, 300);
        }
      }
    }
  }
}

TEST(PrintRecords, FixedLengthRecordsGainALineFeed) {
  EXPECT_EQ(Print(Repeat("a\n", 5000), {.record_length = 1}).text, Repeat("a\n\n\n", 5000));
}

TEST(PrintRecords, EveryKeyGainsATab) {
  for (const Encoding encoding : kEncodings) {
    const std::string file = Stored(Repeat("k=v=\n\nbare\r\n=\n", 999), encoding);
    EXPECT_EQ(Print(file, {.encoding = encoding, .separator = '='}).text,
              Repeat("k\tv=\n\t\nbare\t\n\t\n", 999));
  }
}

TEST(PrintRecords, StopsAtTheRecordWithALoneSurrogate) {
  for (const std::string end : {"\n", "\r\n"}) {
    for (std::size_t lines = 1; lines < 100; ++lines) {
      const std::string good = Stored(Repeat("я" + end, lines), Encoding::kUtf16Le);
      const Printed printed =
          Print((good + "\x01\xD8").append(good).append(good), {.encoding = Encoding::kUtf16Le});
      ASSERT_FALSE(printed.totals);
      EXPECT_EQ(printed.totals.error().offset, good.size());
      EXPECT_EQ(printed.text, Repeat("я\n", lines));
    }
  }
}

TEST(StrayQuotes, AreRefusedOnlyIfTheyMoveARecordsEnd) {
  const ReadOptions options{.quote = '"'};
  for (const std::string row :
       {"3\" x 5\" card", "\"a\nb\",\"c\"\"\nd\"", "a;  \"b\nc\"", "a\x01\"b\nc\""}) {
    EXPECT_EQ(Print("\xEF\xBB\xBF" + row, options).text, row + "\n");
  }
  for (const std::string rows : {"5\" a\n8\" b", "I \"a\nI \"b", "5\",\"a\nb\",8\"", "5\" a\nb"}) {
    const Printed printed = Print("ok\n" + rows, options);
    ASSERT_FALSE(printed.totals) << rows;
    EXPECT_EQ(printed.totals.error().cause, ErrorCause::kStrayQuote);
    EXPECT_EQ(printed.totals.error().offset, 3 + rows.find('"'));
    EXPECT_EQ(printed.text, "ok\n");
  }
  // These bytes only end as a byte order mark does.
  EXPECT_FALSE(Print("a\xC2\xBF\"\nb\"", options).totals);
}

// The records before the first one on whose end the two readings differ, and whether there is one.
std::pair<std::string, bool> Undisputed(std::string_view text, const std::string& end) {
  std::string records;
  std::size_t start = 0;
  bool quoted = false;
  enum { kStart, kBare, kQuoted } field = kStart;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '^') {
      at += text.substr(at + 1).starts_with(end) ? end.size() : 1;
      if (field == kStart) field = kBare;
    } else if (text[at] == '"') {
      quoted = !quoted;
      if (field != kBare) field = field == kStart ? kQuoted : kStart;
    } else if (text.substr(at).starts_with(end)) {
      if (quoted != (field == kQuoted)) return {records, true};
      if (quoted) continue;
      records.append(text.substr(start, at - start)) += '\n';
      start = at + end.size();
      at = start - 1;
      field = kStart;
    } else if (field != kQuoted && text[at] != ' ') {
      field = text[at] == ',' || text[at] == ';' ? kStart : kBare;
    }
  }
  return {records, false};
}

TEST(StrayQuotes, AreFoundAtEveryBufferAndSplitSize) {
  std::mt19937 random(1);
  int disputed_files = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string end = round % 2 == 0 ? "\n" : "<END>";
    const Lines clean = {"a,", "\"b" + end + "\",", "\"\"\"\",", " \"c\",", "some more text,", "d;",
                         end};
    const std::string text =
        Draw(random, clean, random() % 60) +
        Draw(random, {"\"", "\"", "<E", " ", ",", "^", end, std::string(70, ' ')}, random() % 8) +
        Draw(random, clean, random() % 60) + "z" + end;
    const auto [records, disputed] = Undisputed(text, end);
    disputed_files += disputed;
    const Encoding encoding = kEncodings[random() % 3];
    const ScopedKernel chosen(random() % KernelNames().size());
    const Printed printed = Print(Stored(text, encoding),
                                  {.encoding = encoding,
                                   .delimiter = end == "\n" ? "" : end,
                                   .quote = '"',
                                   .escape = '^',
                                   .buffer_size = random() % 2 * (random() % 200)},
                                  1 + random() % 900);
    ASSERT_EQ(printed.text, records) << text;
    ASSERT_EQ(!printed.totals && printed.totals.error().cause == ErrorCause::kStrayQuote, disputed)
        << text;
  }
  EXPECT_GT(disputed_files, 300);
}

}  // namespace
}  // namespace splitcheck::test
