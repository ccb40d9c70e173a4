#include "splitcheck/properties/trigger.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "properties/mutants/pairs.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

using testing::HasSubstr;

SearchConfig UpTo(std::uint64_t cases) { return {.budget = std::nullopt, .max_cases = cases}; }

struct Analysed {
  Failure example;
  Trigger trigger;
};

Analysed Analyse(const char* reader, const Case& test_case) {
  const std::unique_ptr<Subject> subject = FindTestReader(reader)->make_in_process();
  Checker checker(*subject, ChooseFormat(*subject).value());
  Failure example = Shrink(checker, checker.Check(test_case).failures.at(0));
  Trigger trigger = FindTrigger(checker, example);
  return {std::move(example), std::move(trigger)};
}

bool WouldCover(const Analysed& analysed, std::string content, std::uint64_t cut) {
  Failure other = analysed.example;
  other.failing = {.content = std::move(content), .splitting = Cuts{{cut}}};
  return analysed.trigger.conditions.Match(other);
}

TEST(Trigger, AByteOrderMarkThatIsOnlyACharacterBecomesAnOrdinaryOne) {
  const Analysed found =
      Analyse("chunk-decoded-alone", {.content = "\uFEFF", .splitting = Cuts{{2}}});
  EXPECT_EQ(found.trigger.words, "a cut inside any multi-byte character");
  EXPECT_EQ(found.example.failing.content, "é");
  EXPECT_TRUE(WouldCover(found, "one\n😀 two", 7));
  EXPECT_FALSE(WouldCover(found, "one\n😀 two", 8));
  EXPECT_FALSE(WouldCover(found, "one\n😀 two", 4));
}

TEST(Trigger, AByteOrderMarkThatIsNeededStays) {
  const Analysed found =
      Analyse("bom-in-every-split", {.content = "ab\n\uFEFFcd", .splitting = Cuts{{1}}});
  EXPECT_THAT(found.trigger.words, HasSubstr("a line end, then a byte order mark"));
  EXPECT_TRUE(WouldCover(found, "x\nlonger\r\n\uFEFFy\n", 4));
  EXPECT_FALSE(WouldCover(found, "x\nlonger\r\néy\n", 4));
}

TEST(Trigger, NamesTheFilesEnd) {
  const Analysed found = Analyse("last-dropped", {.content = "ab\ncd", .splitting = Cuts{}});
  EXPECT_EQ(found.trigger.words, "a file with data, then the end of the last record");
}

TEST(Trigger, NamesARoundOffset) {
  const Analysed found = Analyse(
      "cr-forgotten-10000", {.content = std::string(9'999, 'x') + "\r\nyz", .splitting = Cuts{}});
  EXPECT_EQ(found.trigger.words, "an offset of 10,000 bytes inside a CRLF");
  EXPECT_TRUE(WouldCover(found, std::string(19'999, 'x') + "\r\n", 1));
  EXPECT_FALSE(WouldCover(found, std::string(20'000, 'x') + "\r\n", 1));
}

TEST(Trigger, NamesASettingAndMatchesOnlyWithIt) {
  Case test_case{.content = "a\r\nb", .splitting = Cuts{{2}}};
  test_case.settings.Set({"fast", Setting::Type::kJson, 0, "true"});
  const Analysed found = Analyse("chunk-fast-path", test_case);
  EXPECT_EQ(found.trigger.words, "a cut inside a CRLF with fast=true");
  EXPECT_TRUE(found.trigger.conditions.Match(found.example));
  EXPECT_FALSE(WouldCover(found, "a\r\nb", 2));
}

TEST(Causes, TwoOfOneKindGetAnEntryEach) {
  const PairResult result = SearchPair(
      {FindTestReader("chunk-decoded-alone"), FindTestReader("chunk-cr-settled")}, UpTo(1'000));
  EXPECT_TRUE(result.both_entries);
  EXPECT_EQ(result.report.findings.size(), 2);
}

TEST(Causes, SilentlyWrongRecordsComeBeforeErrorsAndDefaultOptionsBeforeOthers) {
  for (const auto& [first, second] : {std::pair("bom-in-every-split", "empty-file-error"),
                                      {"bom-in-every-split", "last-separator"}}) {
    const Report report =
        SearchPair({FindTestReader(first), FindTestReader(second)}, UpTo(1'500)).report;
    ASSERT_EQ(report.findings.size(), 2);
    EXPECT_THAT(report.findings[0].trigger, HasSubstr("byte order mark")) << second;
  }
}

TEST(Causes, OtherSymptomsAreListedAndSaved) {
  SearchConfig config = UpTo(300);
  config.on_finding = [](Finding& finding) { finding.case_path = "saved"; };
  const Report report = Search([] { return FindTestReader("no-discard")->Make(); }, config).value();
  ASSERT_EQ(report.findings.size(), 1);
  std::set kinds = {report.findings[0].failure.kind};
  for (const Finding& symptom : report.findings[0].symptoms) {
    kinds.insert(symptom.failure.kind);
    EXPECT_EQ(symptom.case_path, "saved");
  }
  for (const Finding& symptom : report.findings[0].symptoms)
    EXPECT_THAT(RenderText(report), HasSubstr(symptom.trigger.substr(0, 30)));
  EXPECT_THAT(kinds, testing::IsSupersetOf({FailureKind::kTorn, FailureKind::kDuplicated}));
}

TEST(Causes, AVariantNeedsNothingUnusualBeyondItsBase) {
  for (const auto& [key, base] :
       {std::pair("records: a CR, a quote, split", "records: a quote"),
        {"any harm: a byte order mark, resume", "records: a CR, resume"},
        {"records: buffer_size, delimiter", "records: delimiter"},
        {"records: buffer_size, split", "records: buffer_size"},
        {"any harm: delimiter, delimiter_overlaps_itself", "records: buffer_size, delimiter"},
        {"records: bzip2, codec, max_line_length", "records: max_line_length, split"},
        {"any harm: delimiter, delimiter_overlaps_itself", "records: delimiter, split"}}) {
    EXPECT_TRUE(IsVariantOf(key, base)) << key;
  }
  for (const auto& [key, base] : {std::pair("records: a CR, split", "records: split"),
                                  {"records: a CR, buffer_size", "records: a CR"},
                                  {"records: a CR, buffer_size", "records: buffer_size"},
                                  {"offsets: max_line_length", "records: max_line_length"},
                                  {"records: codec, gzip, several_blocks", "records: codec, gzip"},
                                  {"any harm: a NUL, a quote", "records: a quote"},
                                  {"any harm: delimiter, delimiter_overlaps_itself",
                                   "any harm: delimiter, delimiter_first_byte_recurs"}}) {
    EXPECT_FALSE(IsVariantOf(key, base)) << key;
  }
}

// Samples of the benchmark's two figures.

TEST(Causes, RandomPairsGetAnEntryEach) {
  for (const MutantPair& pair : RandomPairs(5, /*seed=*/1)) {
    // Waiting for hangs and crashes is left to the benchmark.
    if (pair.first->needs_process || pair.second->needs_process) continue;
    EXPECT_TRUE(SearchPair(pair, UpTo(1'000)).both_entries)
        << pair.first->name << '+' << pair.second->name;
  }
}

TEST(Causes, SingleMutantsGetOneEntry) {
  for (const char* name : {"boundary-lost", "cr-forgotten", "self-overlap", "quote-state-guessed",
                           "nul-ends-record", "chunk-part-line-dropped", "box-every-overlap",
                           "sse-decodes-each-chunk", "bad-matcher-restart"}) {
    const Report report = Search([&] { return FindTestReader(name)->Make(); }, UpTo(1'000)).value();
    EXPECT_EQ(report.findings.size(), 1) << name;
  }
}

}  // namespace
}  // namespace splitcheck
