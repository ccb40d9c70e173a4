// RapidCheck properties of the reference reader. Each must also fail on a faulty reader.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "properties/mutants/mutants.h"
#include "reader/examples/word_count.h"
#include "splitcheck/properties/function_subject.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/rapidcheck.h"
#include "splitcheck/reader/kernels.h"
#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {
namespace {

using gtest::Cases;
using testing::HasSubstr;

constexpr std::string_view kBom = "\xEF\xBB\xBF";

std::unique_ptr<Subject> Mutant(std::string_view name) {
  const TestReader* reader = FindTestReader(name);
  if (reader == nullptr) throw std::invalid_argument("there is no mutant " + std::string(name));
  return reader->make_in_process();
}

// RapidCheck's report on a property that is expected to fail.
std::string Counterexample(const std::function<void()>& property) {
  return gtest::ForAll(property, 20'000).message();
}

// Takes every codec, and gives the whole file to every split.
std::unique_ptr<Subject> IgnoresItsRange() {
  const auto read = [](const ByteSource& source, Range, const ReadOptions& options) {
    RecordReader reader(source, Range{0, source.size()}, options);
    Records records;
    for (Record record; reader.Next(record);) records.emplace_back(record.value);
    return records;
  };
  return MakeSubject(read, {.codecs = {kCodecs.begin() + 1, kCodecs.end()}});
}

// Cases that `subject` takes, each with one way to split it, and neither a hole nor a handoff.
rc::Gen<Case> PlainCases(const Subject& subject, const std::vector<Option>& pinned = {},
                         const ReadOptions& values = {}) {
  Capabilities can = subject.capabilities();
  can.huge_files = can.resume = can.dynamic_split = false;
  return rc::gen::map(Cases(can, {}, pinned, values), [](Case test_case) {
    if (IsEvery(test_case.splitting))
      test_case.splitting = SplitSize{1 + test_case.content.size() % 5};
    return test_case;
  });
}

Reply Read(Subject& subject, const Case& test_case) {
  const StoredFile file(test_case);
  std::vector<Range> ranges = {{0, file.size()}};
  for (const std::uint64_t cut : CutsOf(test_case.splitting, file.size())) {
    ranges.back().length = cut - ranges.back().start;
    ranges.push_back({cut, file.size() - cut});
  }
  Reply reply;
  subject.Read({&file, &test_case.options, ranges}, reply);
  return reply;
}

void AssertExactlyOnce(Checker& checker, const Case& test_case) {
  if (const auto held = gtest::ExactlyOnce(checker, test_case); !held) RC_FAIL(held.message());
}

// For any file and split size, the union of the splits' records is the file's lines, exactly once.
// The file is built from its lines, so no model is needed.
void SplitsGiveTheLinesExactlyOnce(Subject& subject) {
  const auto [written, last_is_terminated, split_size] =
      *rc::gen::tuple(rc::gen::container<std::vector<std::pair<std::string, std::string>>>(
                          rc::gen::pair(gtest::RecordTexts(), gtest::Terminators())),
                      rc::gen::arbitrary<bool>(), gtest::SplitSizes());
  Case file{.splitting = SplitSize{split_size}};
  Records lines;
  for (const auto& [text, terminator] : written) {
    // An empty line's LF would join a CR before it.
    if (file.content.ends_with('\r') && (text + terminator).starts_with('\n')) continue;
    lines.push_back(text);
    file.content += text + terminator;
  }
  if (!last_is_terminated) file.content += lines.emplace_back("a");

  const Records union_of_splits = Read(subject, file).records.Copy();
  RC_ASSERT(union_of_splits == lines);
}

RC_GTEST_PROP(Lines, AreReadExactlyOnce, ()) {
  SplitsGiveTheLinesExactlyOnce(*MakeReferenceSubject());
}

TEST(Lines, FailOnReadersThatLoseOrRepeatOne) {
  for (const auto& [name, difference] : {std::pair("boundary-lost", R"([""] == ["", "a"])"),
                                         {"boundary-twice", R"(["", "a", "a"] == ["", "a"])"},
                                         {"last-dropped", R"([] == ["a"])"}}) {
    const auto subject = Mutant(name);
    EXPECT_THAT(Counterexample([&] { SplitsGiveTheLinesExactlyOnce(*subject); }),
                HasSubstr(difference));
  }
}

struct NamedOptions {
  const char* name;
  ReadOptions options;  // Those that are set here are pinned, and the others vary.
  const char* mutant = nullptr;
  const char* failure = "duplicated: ";
};

const std::vector<NamedOptions> kFormats = {
    {"Lines", {}, "cut-inside-crlf"},
    {"Delimiter", {.delimiter = "<>"}, "cut-inside-delimiter", "lost: "},
    {"OverlappingDelimiter", {.delimiter = "||"}, "self-overlap", "altered: "},
    {"KeyAndValue", {.separator = '\t'}, "last-separator", "altered: "},
    {"FixedLength", {.record_length = 3}, "fixed-rounds-down"},
    {"LineGroups", {.lines_per_split = 2}, "line-group-planner", "lost: "},
    {"LineLimit", {.max_line_length = 4}, "long-line-tail", "altered: "},
    {"Header", {.skip_header = 2}, "header-outruns-split", "altered: "},
    {"Escapes", {.escape = '\\'}, "escape-ignored-at-cut", "altered: "},
    {"Quotes", {.quote = '"'}, "quote-state-guessed", "torn: "},
    {"Utf16Le", {.encoding = Encoding::kUtf16Le}, "utf16-odd-start", "lost: "},
    {"Utf16Be", {.encoding = Encoding::kUtf16Be}, "utf16-odd-match", "altered: "},
    {"Gzip", {.codec = Codec::kGzip}, "gzip-first-member", "lost: "},
    {"Deflate", {.codec = Codec::kDeflate}},
    {"Zstd", {.codec = Codec::kZstd}},
    {"Snappy", {.codec = Codec::kSnappy}},
    {"Lz4", {.codec = Codec::kLz4}},
    {"Bzip2", {.codec = Codec::kBzip2}, "block-cut-in-marker", "lost: "}};

class Formats : public testing::TestWithParam<NamedOptions> {
 protected:
  std::function<void()> ReadsExactlyOnce(Subject& subject) {
    std::vector<Option> pinned;
    std::ranges::copy_if(kOptions, std::back_inserter(pinned), [&](Option option) {
      return ToSettings(GetParam().options).Find(Name(option)) != nullptr;
    });
    const Dialect dialect = Probe(subject).dialect;
    return [this, cases = Cases(subject.capabilities(), dialect, pinned, GetParam().options),
            checker = std::make_shared<Checker>(subject, dialect)] {
      const Case test_case = *cases;
      const bool passes = checker->Check(test_case).status == Verdict::Status::kPass;
      ++(passes ? passed : others);
      if (!passes) AssertExactlyOnce(*checker, test_case);
    };
  }

  int passed = 0;
  int others = 0;
};

TEST_P(Formats, AreReadExactlyOnce) {
  for (const Drive drive : {Drive::kRanges, Drive::kSize}) {
    const auto subject = MakeReferenceSubject(drive);
    EXPECT_TRUE(gtest::ForAll(ReadsExactlyOnce(*subject)));
  }
  EXPECT_GT(passed, 3 * others) << "too few cases were valid input";
}

TEST_P(Formats, FailOnAFaultyReader) {
  const auto subject = GetParam().mutant != nullptr ? Mutant(GetParam().mutant) : IgnoresItsRange();
  EXPECT_THAT(Counterexample(ReadsExactlyOnce(*subject)), HasSubstr(GetParam().failure));
}

INSTANTIATE_TEST_SUITE_P(, Formats, testing::ValuesIn(kFormats),
                         [](const auto& one) { return one.param.name; });

using Planner = std::function<std::vector<Range>(std::uint64_t size, std::uint64_t split_size)>;

// Sizes are also scaled past 32 bits.
void PlanTilesTheFile(const Planner& plan) {
  const auto scale = *rc::gen::element<std::uint64_t>(1, (1UL << 33) + 1);
  const std::uint64_t size = *rc::gen::inRange<std::uint64_t>(0, 500) * scale;
  const std::uint64_t split_size = *gtest::SplitSizes() * scale;
  const std::vector<Range> ranges = plan(size, split_size);
  RC_ASSERT(!ranges.empty());
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    RC_ASSERT(ranges[i].start == i * split_size);
    if (i + 1 < ranges.size()) RC_ASSERT(ranges[i].length == split_size);
  }
  RC_ASSERT(ranges.back().end() == size);
  RC_ASSERT(ranges.back().length > 0U || size == 0U);
  RC_ASSERT(10 * ranges.back().length <= 11 * split_size);
}

RC_GTEST_PROP(Plan, BySizeTilesItsFile, ()) {
  PlanTilesTheFile([](auto size, auto split_size) { return *PlanRanges(size, split_size); });
}

TEST(Plan, FailsOnAPlannerThatDropsTheRemainder) {
  const auto plan = [](auto size, auto split_size) {
    return *PlanRanges(size < split_size ? size : size - size % split_size, split_size);
  };
  EXPECT_THAT(Counterexample([&] { PlanTilesTheFile(plan); }), HasSubstr(".end() == size"));
}

// Looks at the file itself, and not at the model.
void OffsetsAreTrue(Subject& subject) {
  const Case file = *PlainCases(subject, {Option::kCodec, Option::kEncoding, Option::kSeparator});
  const bool has_bom =
      file.content.starts_with(kBom) && ToReadOptions(file.options).record_length == 0;
  const Reply reply = Read(subject, file);
  RC_ASSERT(reply.offsets.size() == reply.records.size());
  for (std::size_t i = 0; i < reply.offsets.size(); ++i) {
    const std::uint64_t offset = reply.offsets[i];
    RC_ASSERT(offset < file.content.size());
    if (i > 0) RC_ASSERT(offset > reply.offsets[i - 1]);
    const std::string there = file.content.substr(offset == 0 && has_bom ? kBom.size() : offset);
    RC_ASSERT(there.starts_with(reply.records[i]));
  }
}

RC_GTEST_PROP(Offsets, AreWhereTheRecordsStart, ()) { OffsetsAreTrue(*MakeReferenceSubject()); }

TEST(Offsets, FailOnAReaderThatLosesCount) {
  struct CountsOneByteForALineEnd final : Subject {
    const Capabilities& capabilities() const override { return right->capabilities(); }
    void Read(const Request& request, Reply& reply) override {
      right->Read(request, reply);
      for (std::size_t i = 1; i < reply.offsets.size(); ++i) {
        reply.offsets[i] = reply.offsets[i - 1] + reply.records[i - 1].size() + 1;
      }
    }
    std::unique_ptr<Subject> right = MakeReferenceSubject();
  } faulty;
  EXPECT_THAT(Counterexample([&] { OffsetsAreTrue(faulty); }), HasSubstr("RC_ASSERT(offset < "));
}

// Each split gives the same records and offsets, or fails alike. Files are made long enough to
// reach the kernels.
void SettingsChangeNothing(Subject& subject) {
  Case file = *PlainCases(subject, {Option::kCodec});
  while (!file.content.empty() && file.content.size() < 200) file.content += file.content;
  const auto seen = [&] {
    Reply reply = Read(subject, file);
    if (reply.outcome != Outcome::kOk) reply.Clear();
    return std::tuple(reply.records.Copy(), reply.split_ends, reply.offsets);
  };
  const auto as_generated = seen();
  file.read_sizes.clear();
  const auto with_whole_reads = seen();
  RC_ASSERT(with_whole_reads == as_generated);
  file.options.Erase(Name(Option::kBufferSize));
  for (std::size_t index = 0; index < KernelNames().size(); ++index) {
    const ScopedKernel kernel(index);
    const auto with_the_usual_buffer = seen();
    RC_ASSERT(with_the_usual_buffer == as_generated);
  }
}

RC_GTEST_PROP(Settings, OfBufferReadsAndKernelChangeNothing, ()) {
  SettingsChangeNothing(*MakeReferenceSubject());
}

TEST(Settings, FailOnReadersThatDependOnThem) {
  for (const auto& [name, failure] : {std::pair("short-read-is-end", "with_whole_reads"),
                                      {"three-buffers", "with_the_usual_buffer"}}) {
    const auto subject = Mutant(name);
    EXPECT_THAT(Counterexample([&] { SettingsChangeNothing(*subject); }), HasSubstr(failure));
  }
}

void GzipIsOneSplit(Subject& subject) {
  const Case gzip =
      *PlainCases(subject, {Option::kCodec, Option::kLinesPerSplit}, {.codec = Codec::kGzip});
  RC_ASSERT(PlanSplits(StoredFile(gzip).NewSource(), ToReadOptions(gzip.options), 1)->size() == 1U);
  Case plain{.content = gzip.content, .options = gzip.options, .splitting = Cuts{}};
  SetCodec(Codec::kNone, plain.options);
  const Reply reply = Read(subject, gzip);
  const Reply content = Read(subject, plain);
  RC_ASSERT(reply.outcome == content.outcome);
  if (content.outcome != Outcome::kOk) return;
  RC_ASSERT(reply.split_ends[0] == content.records.size());
  RC_ASSERT(reply.records.Copy() == content.records.Copy());
}

RC_GTEST_PROP(Gzip, IsOneSplitAndReadsAsItsContent, ()) { GzipIsOneSplit(*MakeReferenceSubject()); }

TEST(Gzip, FailsOnFaultyReaders) {
  for (const auto& [name, failure] : {std::pair("gzip-every-split", "reply.records.Copy() =="),
                                      {"gzip-first-member", "reply.split_ends[0] =="},
                                      {"gzip-stops-early", "reply.split_ends[0] =="}}) {
    const auto subject = Mutant(name);
    EXPECT_THAT(Counterexample([&] { GzipIsOneSplit(*subject); }), HasSubstr(failure));
  }
}

using WordCounter = std::function<Result<examples::WordCounts>(const Case&, std::uint64_t)>;

void WordCountIgnoresTheSplitSize(const WordCounter& count) {
  const Case file = *PlainCases(*MakeReferenceSubject(), {Option::kCodec});
  const auto whole = count(file, kDefaultSplitSize);
  const auto split = count(file, *gtest::SplitSizes());
  RC_ASSERT(split.has_value() == whole.has_value());
  if (whole) RC_ASSERT(*split == *whole);
}

RC_GTEST_PROP(Words, DoNotDependOnTheSplitSize, ()) {
  WordCountIgnoresTheSplitSize([](const Case& file, std::uint64_t split_size) {
    return examples::CountWords(MemorySource(file.content), ToReadOptions(file.options),
                                split_size);
  });
}

TEST(Words, FailOnAMapThatCutsAtBytes) {
  const auto count = [](const Case& file, std::uint64_t split_size) {
    examples::WordCounts counts;
    for (std::size_t at = 0; at < file.content.size(); at += split_size) {
      const std::string part = file.content.substr(at, split_size);
      const auto some = examples::CountWords(MemorySource(part), {}, kDefaultSplitSize);
      for (const auto& [word, times] : *some) counts[word] += times;
    }
    return counts;
  };
  EXPECT_THAT(Counterexample([&] { WordCountIgnoresTheSplitSize(count); }),
              HasSubstr("*split == *whole"));
}

// After every number of records and, for a dynamic split, at every stored byte. That is dear for a
// compressed file, so few are.
void HandsOverAnywhere(Subject& subject, Handoff::Kind kind) {
  constexpr std::size_t kLongest = 24;
  const bool resumes = kind == Handoff::Kind::kResume;
  std::vector<Codec> codecs = subject.capabilities().codecs;
  codecs.insert(codecs.begin(), resumes ? 20 : 200, Codec::kNone);
  Case file = *PlainCases(subject, {Option::kCodec}, {.codec = *rc::gen::elementOf(codecs)});
  file.content.resize(std::min(file.content.size(), kLongest));
  Checker checker(subject, Probe(subject).dialect);
  const std::size_t records = Read(subject, file).records.size();
  const std::uint64_t last = resumes ? 0 : StoredFile(file).size();
  for (std::uint64_t after = 0; after <= records; ++after) {
    for (std::uint64_t at = 0; at <= last; ++at) {
      file.handoff = Handoff{kind, after, at};
      AssertExactlyOnce(checker, file);
    }
  }
}

RC_GTEST_PROP(Handoff, ResumesAfterAnyRecord, ()) {
  HandsOverAnywhere(*MakeReferenceSubject(), Handoff::Kind::kResume);
}

RC_GTEST_PROP(Handoff, GivesAwayTheRestAtAnyByte, ()) {
  HandsOverAnywhere(*MakeReferenceSubject(), Handoff::Kind::kDynamicSplit);
}

TEST(Handoff, FailsOnFaultyReaders) {
  using enum Handoff::Kind;
  for (const auto& [name, kind, failure] :
       {std::tuple("resume-io-position", kResume, "lost: "),
        {"resume-length-plus-one", kResume, "duplicated: "},
        {"split-point-already-read", kDynamicSplit, "duplicated: "},
        {"stale-end", kDynamicSplit, "duplicated: "}}) {
    const auto subject = Mutant(name);
    const auto property = [&subject, its_kind = kind] { HandsOverAnywhere(*subject, its_kind); };
    EXPECT_THAT(Counterexample(property), HasSubstr(failure));
  }
}

}  // namespace
}  // namespace splitcheck
