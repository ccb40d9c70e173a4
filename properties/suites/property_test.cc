// RapidCheck properties of the reference reader. Each must also fail on a faulty reader.
#include <gmock/gmock.h>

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
using gtest::ForAll;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

constexpr std::string_view kBom = "\xEF\xBB\xBF";

std::unique_ptr<Subject> Mutant(std::string_view name) {
  const TestReader* reader = FindTestReader(name);
  if (reader == nullptr) throw std::invalid_argument("there is no mutant " + std::string(name));
  return reader->make_in_process();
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

Records RecordsOf(const Reply& reply) { return reply.records.Copy(0, reply.records.size()); }

struct NamedOptions {
  const char* name;
  ReadOptions options;  // Those that are set here are pinned, and the others vary.
  const char* mutant = nullptr;
};

const std::vector<NamedOptions> kFormats = {
    {"Lines", {}, "cut-inside-crlf"},
    {"Delimiter", {.delimiter = "<>"}, "cut-inside-delimiter"},
    {"OverlappingDelimiter", {.delimiter = "||"}, "self-overlap"},
    {"KeyAndValue", {.separator = '\t'}, "last-separator"},
    {"FixedLength", {.record_length = 3}, "fixed-rounds-down"},
    {"LineGroups", {.lines_per_split = 2}, "line-group-planner"},
    {"LineLimit", {.max_line_length = 4}, "long-line-tail"},
    {"Header", {.skip_header = 2}, "header-outruns-split"},
    {"Escapes", {.escape = '\\'}, "escape-ignored-at-cut"},
    {"Quotes", {.quote = '"'}, "quote-state-guessed"},
    {"Utf16Le", {.encoding = Encoding::kUtf16Le}, "utf16-odd-start"},
    {"Utf16Be", {.encoding = Encoding::kUtf16Be}, "utf16-odd-match"},
    {"Gzip", {.codec = Codec::kGzip}, "gzip-first-member"},
    {"Deflate", {.codec = Codec::kDeflate}},
    {"Zstd", {.codec = Codec::kZstd}},
    {"Snappy", {.codec = Codec::kSnappy}},
    {"Lz4", {.codec = Codec::kLz4}},
    {"Bzip2", {.codec = Codec::kBzip2}, "block-cut-in-marker"}};

AssertionResult ReadsExactlyOnce(Subject& subject, const ReadOptions& options, int count) {
  std::vector<Option> pinned;
  std::ranges::copy_if(kOptions, std::back_inserter(pinned), [&](Option option) {
    return ToSettings(options).Find(Name(option)) != nullptr;
  });
  Checker checker(subject, Probe(subject).dialect);
  int passed = 0;
  const auto holds = [&](const Case& test_case) {
    const Verdict verdict = checker.Check(test_case);
    passed += verdict.status == Verdict::Status::kPass ? 1 : 0;
    return verdict.failures.empty() ? AssertionSuccess() : gtest::ExactlyOnce(checker, test_case);
  };
  AssertionResult held =
      ForAll(Cases(subject.capabilities(), *checker.format().DialectOf({}), pinned, options), holds,
             count);
  EXPECT_TRUE(!held || passed > count * 3 / 4) << "only " << passed << " cases were valid input";
  return held;
}

using Formats = testing::TestWithParam<NamedOptions>;

TEST_P(Formats, AreReadExactlyOnce) {
  const int count = GetParam().options.codec == Codec::kNone ? 1000 : 250;
  for (const Drive drive : {Drive::kRanges, Drive::kSize}) {
    EXPECT_TRUE(ReadsExactlyOnce(*MakeReferenceSubject(drive), GetParam().options, count));
  }
}

TEST_P(Formats, FailOnAFaultyReader) {
  const auto subject = GetParam().mutant != nullptr ? Mutant(GetParam().mutant) : IgnoresItsRange();
  EXPECT_FALSE(ReadsExactlyOnce(*subject, GetParam().options, 20'000));
}

INSTANTIATE_TEST_SUITE_P(, Formats, testing::ValuesIn(kFormats),
                         [](const auto& one) { return one.param.name; });

using Planner = std::function<std::vector<Range>(std::uint64_t size, std::uint64_t split_size)>;

// Each size is tried as it is, and scaled past 32 bits.
AssertionResult PlansTile(const Planner& plan) {
  return ForAll(Cases(), [&](const Case& test_case) {
    const std::uint64_t drawn =
        IsEvery(test_case.splitting)
            ? test_case.content.size() / 2 + 1
            : SplitSizeOf(test_case.splitting, test_case.content.size()).value_or(1);
    for (const std::uint64_t scale : {1UL, (1UL << 33) + 1}) {
      const std::uint64_t size = test_case.content.size() * scale;
      const std::uint64_t wanted = drawn * scale;
      const std::vector<Range> ranges = plan(size, wanted);
      std::uint64_t end = 0;
      for (const Range& range : ranges) {
        const bool fits = &range == &ranges.back()
                              ? (range.length > 0 || size == 0) && 10 * range.length <= 11 * wanted
                              : range.length == wanted;
        if (range.start != end || !fits) return AssertionFailure() << "wrong at " << range.start;
        end = range.end();
      }
      if (ranges.empty() || end != size) return AssertionFailure() << "the plan ends at " << end;
    }
    return AssertionSuccess();
  });
}

TEST(Plan, BySizeTilesItsFile) {
  EXPECT_TRUE(PlansTile([](auto size, auto split_size) { return *PlanRanges(size, split_size); }));
}

TEST(Plan, FailsOnAPlannerThatDropsTheRemainder) {
  EXPECT_FALSE(PlansTile([](auto size, auto split_size) {
    return *PlanRanges(size < split_size ? size : size - size % split_size, split_size);
  }));
}

// Looks at the file itself, and not at the model.
AssertionResult OffsetsAreTrue(Subject& subject) {
  const auto cases = PlainCases(subject, {Option::kCodec, Option::kEncoding, Option::kSeparator});
  return ForAll(cases, [&](const Case& test_case) {
    const Reply reply = Read(subject, test_case);
    if (reply.offsets.size() != reply.records.size()) return AssertionFailure() << "no offsets";
    for (std::size_t i = 0; i < reply.offsets.size(); ++i) {
      const std::uint64_t offset = reply.offsets[i];
      std::string_view rest = test_case.content;
      if (offset == 0 && rest.starts_with(kBom) &&
          ToReadOptions(test_case.options).record_length == 0) {
        rest.remove_prefix(kBom.size());
      }
      if (offset >= test_case.content.size() ||
          !rest.substr(offset).starts_with(reply.records[i]) ||
          (i > 0 && offset <= reply.offsets[i - 1])) {
        return AssertionFailure() << "record " << i << " is not at " << offset;
      }
    }
    return AssertionSuccess();
  });
}

TEST(Offsets, AreWhereTheRecordsStart) { EXPECT_TRUE(OffsetsAreTrue(*MakeReferenceSubject())); }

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
  EXPECT_THAT(OffsetsAreTrue(faulty).message(), testing::HasSubstr("is not at"));
}

// Each split gives the same records and offsets, or fails alike. Files are made long enough to
// reach the kernels.
AssertionResult SettingsChangeNothing(Subject& subject) {
  const auto holds = [&](Case test_case) {
    while (!test_case.content.empty() && test_case.content.size() < 200)
      test_case.content += test_case.content;
    const auto seen = [&] {
      Reply reply = Read(subject, test_case);
      if (reply.outcome != Outcome::kOk) reply.Clear();
      return std::tuple(RecordsOf(reply), reply.split_ends, reply.offsets);
    };
    const auto as_generated = seen();
    test_case.read_sizes.clear();
    if (seen() != as_generated) return AssertionFailure() << "the read sizes matter";
    test_case.options.Erase("buffer_size");
    for (std::size_t index = 0; index < KernelNames().size(); ++index) {
      const ScopedKernel kernel(index);
      if (seen() == as_generated) continue;
      return AssertionFailure() << (index == 0 ? "the buffer size" : "the kernel") << " matters";
    }
    return AssertionSuccess();
  };
  return ForAll(PlainCases(subject, {Option::kCodec}), holds);
}

TEST(Settings, OfBufferReadsAndKernelChangeNothing) {
  EXPECT_TRUE(SettingsChangeNothing(*MakeReferenceSubject()));
}

TEST(Settings, FailOnReadersThatDependOnThem) {
  EXPECT_THAT(SettingsChangeNothing(*Mutant("short-read-is-end")).message(),
              testing::HasSubstr("the read sizes matter"));
  EXPECT_THAT(SettingsChangeNothing(*Mutant("cr-forgotten")).message(),
              testing::HasSubstr("matter"));
}

AssertionResult GzipIsOneSplit(Subject& subject) {
  const auto holds = [&](const Case& test_case) {
    if (PlanSplits(StoredFile(test_case).NewSource(), ToReadOptions(test_case.options), 1)
            ->size() != 1) {
      return AssertionFailure() << "it is planned as several splits";
    }
    Case plain{.content = test_case.content, .options = test_case.options, .splitting = Cuts{}};
    SetCodec(Codec::kNone, plain.options);
    const Reply reply = Read(subject, test_case);
    const Reply content = Read(subject, plain);
    if (content.outcome != Outcome::kOk) return AssertionResult(reply.outcome == content.outcome);
    return AssertionResult(reply.outcome == Outcome::kOk &&
                           RecordsOf(reply) == RecordsOf(content) &&
                           reply.split_ends[0] == content.records.size())
           << "the first split must read as the content, and the others read nothing";
  };
  return ForAll(
      PlainCases(subject, {Option::kCodec, Option::kLinesPerSplit}, {.codec = Codec::kGzip}), holds,
      500);
}

TEST(Gzip, IsOneSplitAndReadsAsItsContent) { EXPECT_TRUE(GzipIsOneSplit(*MakeReferenceSubject())); }

TEST(Gzip, FailsOnFaultyReaders) {
  for (const char* name : {"gzip-every-split", "gzip-first-member", "gzip-stops-early"}) {
    EXPECT_FALSE(GzipIsOneSplit(*Mutant(name))) << name;
  }
}

using WordCounter = std::function<Result<examples::WordCounts>(const Case&, std::uint64_t)>;

AssertionResult WordCountIgnoresTheSplitSize(const WordCounter& count) {
  const auto holds = [&](const Case& test_case) {
    const auto whole = count(test_case, kDefaultSplitSize);
    for (const std::uint64_t size : {1, 2, 3, 5, 13}) {
      const auto split = count(test_case, size);
      if (split.has_value() != whole.has_value() || (whole && *split != *whole)) {
        return AssertionFailure() << "it differs at a split size of " << size;
      }
    }
    return AssertionSuccess();
  };
  return ForAll(PlainCases(*MakeReferenceSubject(), {Option::kCodec}), holds, 500);
}

TEST(Words, DoNotDependOnTheSplitSize) {
  EXPECT_TRUE(WordCountIgnoresTheSplitSize([](const Case& test_case, std::uint64_t split_size) {
    return examples::CountWords(MemorySource(test_case.content), ToReadOptions(test_case.options),
                                split_size);
  }));
}

TEST(Words, FailOnAMapThatCutsAtBytes) {
  EXPECT_FALSE(WordCountIgnoresTheSplitSize([](const Case& test_case, std::uint64_t split_size) {
    examples::WordCounts counts;
    for (std::size_t at = 0; at < test_case.content.size(); at += split_size) {
      const std::string part = test_case.content.substr(at, split_size);
      const auto some = examples::CountWords(MemorySource(part), {}, kDefaultSplitSize);
      for (const auto& [word, times] : *some) counts[word] += times;
    }
    return counts;
  }));
}

// After every number of records and, for a dynamic split, at every stored byte.
AssertionResult HandsOverAnywhere(Subject& subject, Handoff::Kind kind, Codec codec, int count) {
  constexpr std::size_t kLongest = 24;
  Checker checker(subject, Probe(subject).dialect);
  const auto holds = [&](Case test_case) {
    test_case.content.resize(std::min(test_case.content.size(), kLongest));
    const std::size_t records = Read(subject, test_case).records.size();
    const std::uint64_t last = kind == Handoff::Kind::kResume ? 0 : StoredFile(test_case).size();
    for (std::uint64_t after = 0; after <= records; ++after) {
      for (std::uint64_t at = 0; at <= last; ++at) {
        test_case.handoff = Handoff{kind, after, at};
        if (AssertionResult held = gtest::ExactlyOnce(checker, test_case); !held) return held;
      }
    }
    return AssertionSuccess();
  };
  return ForAll(PlainCases(subject, {Option::kCodec}, {.codec = codec}), holds, count);
}

TEST(Handoff, ResumesAfterAnyRecord) {
  for (const Codec codec : kCodecs) {
    EXPECT_TRUE(HandsOverAnywhere(*MakeReferenceSubject(), Handoff::Kind::kResume, codec,
                                  codec == Codec::kNone ? 2000 : 100));
  }
}

TEST(Handoff, GivesAwayTheRestAtAnyByte) {
  for (const auto& [codec, count] :
       {std::pair(Codec::kNone, 1000), {Codec::kGzip, 10}, {Codec::kBzip2, 10}}) {
    EXPECT_TRUE(
        HandsOverAnywhere(*MakeReferenceSubject(), Handoff::Kind::kDynamicSplit, codec, count));
  }
}

TEST(Handoff, FailsOnFaultyReaders) {
  for (const auto& [name, kind] : {std::pair("resume-io-position", Handoff::Kind::kResume),
                                   {"resume-length-plus-one", Handoff::Kind::kResume},
                                   {"split-point-already-read", Handoff::Kind::kDynamicSplit},
                                   {"stale-end", Handoff::Kind::kDynamicSplit}}) {
    EXPECT_FALSE(HandsOverAnywhere(*Mutant(name), kind, Codec::kNone, 1000)) << name;
  }
}

}  // namespace
}  // namespace splitcheck
