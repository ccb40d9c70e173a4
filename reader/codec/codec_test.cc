#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <isa-l/crc.h>

#include <bit>
#include <bitset>
#include <random>

#include "reader/test_support.h"
#include "splitcheck/reader/sniff.h"

namespace splitcheck::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;

std::string Members(Codec codec, const Lines& texts) {
  std::string file;
  for (const std::string& text : texts) file += Compress(codec, text);
  return file;
}

// Enough for several of bzip2's smallest blocks.
Lines ManyLines() {
  std::mt19937 random(1);
  Lines lines(12000);
  for (std::string& line : lines) line = Repeat(std::to_string(random()), random() % 5);
  return lines;
}

std::string Join(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

class EachCodec : public testing::TestWithParam<Codec> {
 protected:
  const Codec codec = GetParam();
  const ReadOptions options{.codec = codec};
  const bool has_checksum = codec != Codec::kSnappy && codec != Codec::kLz4;
};

INSTANTIATE_TEST_SUITE_P(, EachCodec, testing::ValuesIn(kCodecs.begin() + 1, kCodecs.end()),
                         [](const auto& tested) { return std::string(Name(tested.param)); });

TEST_P(EachCodec, LinesSpanMembersAndEmptyMembersChangeNothing) {
  ExpectRecords(Members(codec, {"", "\xEF", "\xBB\xBFx\r", "", "\ny", "z\r"}), options,
                {"x", "yz"});
  ExpectRecords(Compress(codec, ""), options, {});
}

TEST_P(EachCodec, AFileOfNoBytesIsTruncatedIfTheCodecHasAHeader) {
  has_checksum ? ExpectError("", options, ErrorCause::kTruncated) : ExpectRecords("", options, {});
}

TEST_P(EachCodec, PlainTextIsMislabelled) {
  ExpectError("hello, world\n", options, ErrorCause::kMislabelled);
}

TEST_P(EachCodec, TrailingGarbageIsAnErrorAtItsOffset) {
  const std::string file = Members(codec, {"a\n", "b\n"});
  ExpectError(file + "some garbage", options, ErrorCause::kTrailingGarbage);
  EXPECT_EQ(Read(file + "some garbage", {0, 999}, options).error->offset, file.size());
  EXPECT_TRUE(Read(file + "\n", {0, 999}, options).error);
}

TEST_P(EachCodec, TruncationIsAnErrorExceptBetweenMembers) {
  const std::string first = Compress(codec, "a\nb");
  const std::string file = first + Compress(codec, "c\nd\n");
  for (std::size_t size = 1; size < file.size(); ++size) {
    SCOPED_TRACE(size);
    if (size != first.size()) ExpectError(file.substr(0, size), options, ErrorCause::kTruncated);
  }
}

TEST_P(EachCodec, AFlippedBitIsAnErrorOrChangesNoRecord) {
  std::string file = Members(codec, {"a\nb", "c\n", "d\n"});
  const MemorySource source(file);
  for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
    const auto flip = [&] { file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8); };
    flip();
    const bool fails_whole = ReadAll(source, options).error.has_value();
    for (const std::uint64_t split_size : {1, 7, 40, 999}) {
      const Outcome outcome = ReadAll(source, options, split_size);
      ASSERT_EQ(outcome.error.has_value(), fails_whole) << "bit " << bit << ", size " << split_size;
      if (has_checksum && !outcome.error) {
        ASSERT_THAT(outcome.values, ElementsAre("a", "bc", "d")) << "bit " << bit;
      }
    }
    flip();
  }
}

TEST_P(EachCodec, AFailedReadIsReportedWhicheverItIs) {
  const std::string file = Members(codec, {"a|", "|||b", "||c"});
  const ReadOptions overlapping{.codec = codec, .delimiter = "||", .buffer_size = 8};
  for (const Hints hints : {Hints::kKeep, Hints::kDrop}) {
    for (std::uint64_t failing = 0;; ++failing) {
      TestSource source(file);
      source.failing_read = failing;
      const Outcome outcome = ReadAll(source, overlapping, 30, hints);
      if (source.reads <= failing) {
        EXPECT_THAT(outcome.values, ElementsAre("a", "", "b", "c"));
        break;
      }
      ASSERT_EQ(outcome.cause(), ErrorCause::kIo) << "read " << failing;
    }
  }
}

TEST_P(EachCodec, ALargeFileSurvivesShortReadsAndBeingAStream) {
  const Lines lines = ManyLines();
  const std::string file = Repeat(Compress(codec, Join(lines)), 2);
  TestSource source(file);
  source.longest_read = 777;
  const Outcome split = ReadAll(source, options, 9000);
  ASSERT_FALSE(split.error) << split.error->message;
  EXPECT_TRUE(Join(split.values) == Repeat(Join(lines), 2));

  struct Stream : ByteStream {
    Result<std::size_t> Read(std::span<char> out) override {
      const std::size_t count = rest.copy(out.data(), std::min<std::size_t>(out.size(), 5));
      rest.remove_prefix(count);
      return count;
    }
    std::string_view rest;
  } stream;
  stream.rest = file;
  RecordReader reader(stream, options);
  Outcome streamed;
  streamed.Drain(reader);
  EXPECT_TRUE(!streamed.error && streamed.values == split.values &&
              streamed.offsets == split.offsets);
}

TEST_P(EachCodec, ABombStopsAtTheRecordLimit) {
  const std::string file = Repeat(Compress(codec, std::string(1 << 20, 'x')), 1000);
  const TestSource source(file);
  const Outcome outcome = ReadAll(source, {.codec = codec, .max_record_bytes = 3 << 20});
  EXPECT_EQ(outcome.cause(), ErrorCause::kRecordTooLong);
  EXPECT_LT(source.bytes_read, file.size() / 10);
}

TEST_P(EachCodec, IsToldFromItsFirstBytes) {
  EXPECT_EQ(SniffCodec(Compress(codec, Repeat("some text\n", 9))), codec);
  EXPECT_EQ(SniffCodec(Repeat(Compress(codec, Join(ManyLines())), 12)), codec);
  EXPECT_EQ(DecodeHead(Compress(codec, "\xFF\xFEx"), codec, 2), "\xFF\xFE");
  EXPECT_TRUE(MayBeCompressed(Repeat(Compress(codec, "some text\n"), 2).substr(0, kMagicBytes)));
  EXPECT_TRUE(MayHaveWideMark(Compress(codec, "\xFF\xFEx"), codec));
  EXPECT_EQ(CodecOfFileName("d/x" + std::string(Suffix(codec))), codec);
  EXPECT_EQ(CodecNamed(Name(codec)), codec);
}

TEST(Sniff, TakesNoTextForACodec) {
  for (const std::string& start :
       {""s, "BZh"s, "BZh9"s, "BZh91AY&SY"s, "x^"s, "x^2"s, "x\x01"s, "HK"s, "\0a\0b\0c\0d"s}) {
    for (const char* rest : {"", " + y^2 = z^2\n", "s", "cccc\n"}) {
      EXPECT_EQ(SniffCodec(start + rest), Codec::kNone) << start << rest;
      EXPECT_EQ(SniffCodec(start + Repeat(rest, 2000)), Codec::kNone) << start << rest;
    }
  }
}

TEST(Sniff, FindsUtf16ByItsByteOrderMark) {
  EXPECT_EQ(SniffEncoding("\xFF\xFE"), Encoding::kUtf16Le);
  EXPECT_EQ(SniffEncoding("\xFE\xFF"), Encoding::kUtf16Be);
  EXPECT_EQ(SniffEncoding("\xEF\xBB\xBF"), Encoding::kBytes);
}

TEST(Sniff, RulesOutAWideMarkInBzip2WithoutDecoding) {
  const auto may_have = [](const std::string& text) {
    return MayHaveWideMark(Compress(Codec::kBzip2, text), Codec::kBzip2);
  };
  EXPECT_FALSE(may_have("plain text\n"));
  EXPECT_FALSE(may_have("\xF0\x9F\x99\x82\xFD"));
  EXPECT_TRUE(may_have("\xFE"));
  EXPECT_TRUE(may_have("\xFF"));
  EXPECT_TRUE(may_have(""));  // The next stream may have one.
}

TEST(Names, SuffixesIgnoreCaseAndNeedAStem) {
  EXPECT_EQ(CodecOfFileName("LOG.Gz"), Codec::kGzip);
  for (const char* name : {".gz", "d/.gz", "x.gzip", "x.tgz", "x.gz/y"}) {
    EXPECT_EQ(CodecOfFileName(name), Codec::kNone) << name;
  }
}

TEST(Zstd, AFramesHeaderIsCheckedAtEveryReadSize) {
  const std::string magic = "\x28\xB5\x2F\xFD";
  const std::string raw_a = "\x08\0\0a"s;
  const std::string empty_last_block = "\x01\0\0"s;
  const ReadOptions options{.codec = Codec::kZstd};
  ExpectRecords(magic + "\x20\x01" + raw_a + empty_last_block, options, {"a"});
  ExpectError(magic + "\x20\x02" + raw_a + empty_last_block, options, ErrorCause::kCorrupt);
  ExpectError(magic + "\x20\x80" + empty_last_block, options, ErrorCause::kCorrupt);
  const std::string window_of_1_gib = "\x80\xA0\x01\0\0\0"s;
  ExpectError(magic + window_of_1_gib + raw_a + empty_last_block, options, ErrorCause::kOverLimit);
}

TEST(Dictionaries, AreNamedAsTheCause) {
  ExpectError("\x28\xB5\x2F\xFD\x21\x07\x01\x09\0\0a"s, {.codec = Codec::kZstd},
              ErrorCause::kUnsupported);
  ExpectError("\x78\xBB\0\0\0\x01\x4B\x04\0\0\x62\0\x62"s, {.codec = Codec::kDeflate},
              ErrorCause::kUnsupported);
}

TEST(Gzip, BgzipMustHaveItsEndOfFileBlock) {
  const auto block = [](std::string_view text) {
    return "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0\0\0"s +
           Compress(Codec::kGzip, text).substr(10);
  };
  const ReadOptions options{.codec = Codec::kGzip};
  const std::string whole = block("a\n") + block("");
  ExpectRecords(whole + whole, options, {"a", "a"});
  ExpectError(block("a\n"), options, ErrorCause::kTruncated);
  ExpectError(whole + block("a\n") + "\0\0"s, options, ErrorCause::kTruncated);
}

TEST(Gzip, TheSplitAtZeroReadsItAll) {
  const std::string file = Compress(Codec::kGzip, "a\nb\n");
  EXPECT_THAT(Read(file, {0, 1}, {.codec = Codec::kGzip}).values, ElementsAre("a", "b"));
  EXPECT_THAT(Read(file, {1, 99}, {.codec = Codec::kGzip}).values, IsEmpty());
}

TEST(Gzip, MayBePaddedWithZerosAndNothingElse) {
  const std::string padded = Compress(Codec::kGzip, "a\n") + std::string(9, '\0');
  ExpectRecords(padded, {.codec = Codec::kGzip}, {"a"});
  ExpectError(padded + padded, {.codec = Codec::kGzip}, ErrorCause::kTrailingGarbage);
}

TEST(Gzip, HeaderMayHaveEveryOptionalField) {
  std::string header = "\x1F\x8B\x08\x1E\0\0\0\0\0\x03\x02\0exname\0comment\0"s;
  const std::uint32_t crc =
      crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(header.data()), header.size());
  const std::string rest = std::string{static_cast<char>(crc), static_cast<char>(crc >> 8)} +
                           Compress(Codec::kGzip, "a\n").substr(10);
  ExpectRecords(header + rest, {.codec = Codec::kGzip}, {"a"});
  header[14] = 'N';
  ExpectError(header + rest, {.codec = Codec::kGzip}, ErrorCause::kCorrupt);
}

TEST(Zstd, SkippableFramesAreSkipped) {
  const std::string skippable = "\x5A\x2A\x4D\x18\x02\0\0\0xx"s;
  ExpectRecords(skippable + Compress(Codec::kZstd, "a\n") + skippable, {.codec = Codec::kZstd},
                {"a"});
}

TEST(Bzip2, ARecordGoesWithTheBlockThatHoldsItsAnchor) {
  const ReadOptions options{.codec = Codec::kBzip2};
  const std::uint64_t marker = Compress(Codec::kBzip2, "a\r").size() + 4;
  const std::string lone_cr = Members(Codec::kBzip2, {"a\r", "b"});
  EXPECT_THAT(Read(lone_cr, {0, marker}, options).values, ElementsAre("a", "b"));
  const std::string crlf = Members(Codec::kBzip2, {"a\r", "\nb"});
  EXPECT_THAT(Read(crlf, {0, marker}, options).values, ElementsAre("a"));
  EXPECT_THAT(Read(crlf, {marker, 1}, options).values, ElementsAre("b"));
}

TEST(Bzip2, LooksBackOverBlocks) {
  ExpectRecords(Members(Codec::kBzip2, {"", "|", "|", "", "|", "||a"}),
                {.codec = Codec::kBzip2, .delimiter = "||"}, {"", "", "|a"});
  ExpectRecords(Members(Codec::kBzip2, {"a^", "^", "^\r", "\nb\nc"}),
                {.codec = Codec::kBzip2, .escape = '^'}, {"a^^^\r\nb", "c"});
}

// The table of the byte values that this line uses spells a block marker.
TEST(Bzip2, DataThatImitatesAMarkerIsData) {
  const std::string line = "BCGIOQSTWZ]^acfgiklo";
  ExpectRecords(Members(Codec::kBzip2, {line + "\n", line + "\n"}), {.codec = Codec::kBzip2},
                {line, line});
  ExpectRecords(Members(Codec::kBzip2, {line + "\n", "B\n"}),
                {.codec = Codec::kBzip2, .delimiter = "\nB\n"}, {line});
}

TEST(Bzip2, TheOwnerOfADamagedBlockReportsIt) {
  std::string file = Members(Codec::kBzip2, {"a\n", "b\n", "c\n"});
  const std::uint64_t marker = Compress(Codec::kBzip2, "a\n").size() + 4;
  file[marker + 6] ^= 1;
  EXPECT_EQ(Read(file, {marker, 99}, {.codec = Codec::kBzip2}).cause(), ErrorCause::kCorrupt);
}

// One stream with a block for each text, less the one numbered `missing`.
std::string OneStream(const Lines& texts, std::size_t missing = SIZE_MAX) {
  const auto bits_of = [](std::string_view bytes) {
    std::string bits;
    for (const unsigned char byte : bytes) bits += std::bitset<8>(byte).to_string();
    return bits;
  };
  const std::string end_marker = bits_of("\x17\x72\x45\x38\x50\x90");
  std::string bits = bits_of("BZh9");
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::string stream = bits_of(Compress(Codec::kBzip2, texts[i]));
    sum = std::rotl(sum, 1) ^ std::bitset<32>(stream.substr(80, 32)).to_ulong();
    if (i != missing) bits += stream.substr(32, stream.rfind(end_marker) - 32);
  }
  bits += end_marker + std::bitset<32>(sum).to_string() + "0000000";
  std::string file;
  for (std::size_t at = 0; at + 8 <= bits.size(); at += 8) {
    file += static_cast<char>(std::bitset<8>(bits.substr(at, 8)).to_ulong());
  }
  return file;
}

TEST(Bzip2, AMissingBlockIsAnErrorAtEverySplitSize) {
  const ReadOptions options{.codec = Codec::kBzip2};
  const std::string before = Compress(Codec::kBzip2, "0\n");
  const std::string imitates_a_marker = "BCGIOQSTWZ]^acfgiklo";
  const Lines texts = {"a\n", imitates_a_marker + "\n", "c\n", "d\n"};
  ExpectRecords(before + OneStream(texts), options, {"0", "a", imitates_a_marker, "c", "d"});
  for (std::size_t missing = 0; missing < texts.size(); ++missing) {
    ExpectError(OneStream(texts, missing) + before, options, ErrorCause::kCorrupt);
  }
}

TEST(Bzip2, AStreamsChecksumWrapsAround) {
  const std::string file = OneStream(Lines(70, "a\n"));
  EXPECT_EQ(ReadAll(MemorySource(file), {.codec = Codec::kBzip2}, 100).values, Lines(70, "a"));
  EXPECT_FALSE(Read(file, {file.size() - 100, 100}, {.codec = Codec::kBzip2}).error);
}

TEST(Bzip2, StateFromTheStartMakesOneSplitWithTrueOffsets) {
  const std::string file = Members(Codec::kBzip2, {"h\na", "\nb\n"});
  const ReadOptions options{.codec = Codec::kBzip2, .skip_header = 1};
  EXPECT_EQ(PlanSplits(MemorySource(file), options, 1).value().size(), 1);
  EXPECT_THAT(Read(file, {0, 1}, options).offsets, ElementsAre(2, 4));
}

TEST(Tools, WhatTheyWriteReadsBack) {
  const TempDirectory directory;
  const Lines lines = ManyLines();
  const std::string text = directory.Write("text", Join(lines));
  for (const auto& [tool, codec] : std::vector<std::pair<std::string, Codec>>{
           {"gzip", Codec::kGzip},
           {"pigz -i -b 32", Codec::kGzip},
           {"pigz -z", Codec::kDeflate},
           {"bgzip", Codec::kGzip},
           {"zstd", Codec::kZstd},
           {"pzstd -q", Codec::kZstd},
           {"bzip2 -1", Codec::kBzip2},
           {"lbzip2 -1", Codec::kBzip2},
           {"pbzip2 -1 -b1", Codec::kBzip2},
       }) {
    SCOPED_TRACE(tool);
    ASSERT_EQ(setenv("TEXT", text.c_str(), 1), 0);
    ASSERT_EQ(std::system((tool + R"( -c "$TEXT" > "$TEXT.out")").c_str()), 0);
    const Outcome outcome = ReadAll(*OpenFile(text + ".out").value(), {.codec = codec}, 5000);
    EXPECT_TRUE(!outcome.error && outcome.values == lines);
  }
}

}  // namespace
}  // namespace splitcheck::test
