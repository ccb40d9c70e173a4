// Holds PrintRecords(), and with it the check for stray quotes and the conversion to UTF-8, to a
// walk over one code unit at a time.

#include <algorithm>

#include "fuzz/targets/raw.h"
#include "splitcheck/reader/kernels.h"
#include "splitcheck/reader/print_records.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::fuzz {
namespace {

// Bytes stay as they are. For UTF-16, a byte over 0x7F becomes a unit of two or three bytes in
// UTF-8, a surrogate or a byte order mark.
std::u16string UnitsOf(std::string_view bytes, Encoding encoding) {
  std::u16string units;
  for (const unsigned char byte : bytes) {
    if (byte < 0x80 || encoding == Encoding::kBytes) {
      units += byte;
    } else {
      units += static_cast<char16_t>(byte < 0xC0 ? (byte - 0x7F) * 31 + 0x61 : byte << 8 | 0xFF);
    }
  }
  return units;
}

std::string Stored(std::u16string_view units, Encoding encoding) {
  std::string bytes;
  for (const char16_t unit : units) {
    if (encoding == Encoding::kUtf16Be) bytes += static_cast<char>(unit >> 8);
    bytes += static_cast<char>(unit);
    if (encoding == Encoding::kUtf16Le) bytes += static_cast<char>(unit >> 8);
  }
  return bytes;
}

bool PairsItsSurrogates(std::u16string_view units) {
  bool after_high = false;
  for (const char16_t unit : units) {
    if (after_high != (unit >> 10 == 0xDC00 >> 10)) return false;
    after_high = unit >> 10 == 0xD800 >> 10;
  }
  return !after_high;
}

struct Printout {
  std::string text;  // In the file's encoding.
  std::optional<ErrorCause> error;

  friend bool operator==(const Printout&, const Printout&) = default;
};

Printout PrintNaively(std::u16string_view rest, const ReadOptions& options, bool refuses) {
  const std::u16string delimiter(options.delimiter.begin(), options.delimiter.end());
  const auto terminator_size = [&](std::u16string_view units) -> std::size_t {
    if (!delimiter.empty()) return units.starts_with(delimiter) ? delimiter.size() : 0;
    return units.starts_with(u"\r\n") ? 2 : units.starts_with('\r') || units.starts_with('\n');
  };
  Printout out;
  const auto print = [&](std::u16string record) {
    if (!PairsItsSurrogates(record)) return out.error = ErrorCause::kMislabelled, false;
    if (options.separator) {
      record.replace(std::min(record.find(*options.separator), record.size()), 1, u"\t");
    }
    out.text += Stored(record + u'\n', options.encoding);
    return true;
  };

  const std::u16string_view mark =
      options.encoding == Encoding::kBytes ? u"\xEF\xBB\xBF" : u"\xFEFF";
  if (rest.starts_with(mark)) rest.remove_prefix(mark.size());
  std::u16string record;
  bool quoted = false;                             // As the reader has it.
  enum { kStart, kBare, kQuoted } field = kStart;  // As a CSV parser has it.
  for (std::size_t size = 0; !rest.empty(); rest.remove_prefix(size)) {
    const char16_t unit = rest.front();
    size = terminator_size(rest);
    if (size != 0 && refuses && quoted != (field == kQuoted)) {
      return {out.text, ErrorCause::kStrayQuote};
    }
    if (size != 0 && !quoted) {
      if (!print(std::exchange(record, {}))) return out;
      field = kStart;
      continue;
    }
    size = 1;
    if (unit == options.escape) {
      size = std::min(rest.size(), 1 + std::max<std::size_t>(terminator_size(rest.substr(1)), 1));
      if (field == kStart) field = kBare;
    } else if (unit == options.quote) {
      quoted = !quoted;
      if (field != kBare) field = field == kStart ? kQuoted : kStart;
    } else if (field != kQuoted) {
      const bool separates =
          unit < ' ' || unit == ',' || unit == ';' || unit == '|' || unit == options.separator;
      if (separates || unit != ' ') field = separates ? kStart : kBare;
    }
    record += rest.substr(0, size);
  }
  if (quoted) return {out.text, ErrorCause::kOpenQuote};
  if (!record.empty()) print(record);
  return out;
}

Printout PrintWith(PrintJob job, PrintInput input) {
  const Encoding encoding = input.options.encoding;
  std::optional<PrintInput> next = std::move(input);
  std::string text;
  job.next_input = [&] { return std::exchange(next, std::nullopt); };
  job.write = [&](std::string_view bytes) { return text += bytes, Result<void>(); };
  const Result<PrintTotals> totals = PrintRecords(job);
  // The way back is iconv's.
  return {Transcode(text, Encoding::kBytes, encoding).value_or("?"),
          totals ? std::nullopt : std::optional(totals.error().cause)};
}

}  // namespace

std::optional<std::string> CheckPrinting(std::string_view input) {
  const Knobs knobs(input);
  const auto chosen = [&](int bit, char byte) {
    return (knobs.mode >> bit & 1) != 0 ? std::optional(byte) : std::nullopt;
  };
  const ReadOptions options{
      .encoding = std::array{Encoding::kBytes, Encoding::kUtf16Le, Encoding::kUtf16Be,
                             Encoding::kBytes}[knobs.mode % 4],
      .delimiter = std::array{"", "\n", "||", "<>;"}[knobs.mode / 4 % 4],
      .separator = chosen(4, (knobs.limit & 1) != 0 ? ' ' : '='),
      .quote = chosen(5, '"'),
      .escape = chosen(6, '\\'),
      .buffer_size = knobs.read_size};
  // Only inputs of 64 bytes and more reach a kernel, so the input comes up to eight times.
  std::u16string units;
  for (std::uint64_t i = 0; i <= knobs.limit / 32; ++i) units += UnitsOf(input, options.encoding);
  const std::string stored = Stored(units, options.encoding);
  const bool refuses = knobs.mode < 128;
  const Printout expected = PrintNaively(units, options, refuses);

  const ScopedKernel kernel(knobs.failing_read % KernelNames().size());
  const PrintInput file{.options = options,
                        .stray_quotes = refuses ? StrayQuotes::kRefuse : StrayQuotes::kOpen,
                        .source = std::make_shared<MemorySource>(stored)};
  if (PrintWith({}, file) != expected) return "a file is printed wrongly";
  if (knobs.split_size == 0) return std::nullopt;
  const Printout in_splits =
      PrintWith({.threads = 1 + knobs.limit / 2 % 2, .split_size = knobs.split_size}, file);
  // The planner may meet a later error before anything is printed.
  const bool refused_early = expected.error && in_splits.error && in_splits.text.empty();
  if (in_splits != expected && !refused_early) return "the split size changes what is printed";
  return std::nullopt;
}

}  // namespace splitcheck::fuzz
