// What a fuzzer's bytes mean, and how the mutator changes them.
#include "fuzz/input.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "fuzz/campaign/folders.h"
#include "fuzz/targets/bundled.h"
#include "properties/mutants/mutants.h"
#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/function_subject.h"
#include "splitcheck/properties/text_format.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string RandomBytes(Random& random) {
  std::string bytes(random.Between(1, 60), 0);
  for (char& byte : bytes) byte = static_cast<char>(random.Below(256));
  return bytes;
}

// If this has to change, so do the seeds in corpus/: decode them as before, and encode them anew.
TEST(Input, KeepsTheFormThatTheSeedsAreIn) {
  Capabilities can = MakeReferenceSubject()->capabilities();
  can.settings = {{"threads", {"1", "2"}}};
  const auto format = MakeTextFormat({can}, {});
  Case every_field{
      .content = std::string(200, 'a') + "<>b",
      .options = ToSettings({.codec = Codec::kGzip, .delimiter = "<>", .skip_header = 1}),
      .layout = {{1}, {2, 3}},
      .splitting = Cuts{{4, 201}},
      .read_sizes = {5},
      .overshoot = 6,
      .handoff = Handoff{Handoff::Kind::kDynamicSplit, 7, 8}};
  every_field.settings.Set(can.settings[0].At(1));
  const std::string hex =
      "613c3e6200000807010300000000060305010300000300000202000001010300303502080e"
      "0301018fac033e3c0286d80370697a670464df030000c90000040202000000000000c77f00";
  EXPECT_EQ(ToHex(BytesOf(RawInput(every_field))), hex);
  EXPECT_EQ(CaseOf(ParseInput(*FromHex(hex), *format), *format), every_field);
}

std::vector<Case> Seeds(const std::string& target_name) {
  const std::unique_ptr<Target> target = MakeBundledTarget(target_name);
  const auto checker = InputChecker::For(*target->subject()).value();
  std::vector<Case> seeds;
  for (const fs::path& input : FilesIn("corpus/" + target_name)) {
    seeds.push_back(checker->Decode(ReadWholeFile(input).value()).value());
  }
  return seeds;
}

// Drawn seeds change their meaning with the generator, and must then be grown again.
TEST(Input, OfTheGrammarsSeedsIsStillDrawnAsWhenTheyWereGrown) {
  std::set<std::string> contents;
  for (const Case& seed : Seeds("jsonl")) contents.insert(seed.content);
  EXPECT_THAT(contents, testing::IsSupersetOf({"{\t\"\" :{\"\"\t\t:false}}\n{}\r\n",
                                               "{\"\u0A69\":0}\n{}\r\n{}", " {\t}\r\n"}));
}

TEST(Seeds, UseEveryOptionAndCodecOfTheirTarget) {
  for (const BundledTarget& bundled : BundledTargets()) {
    const std::unique_ptr<Target> target = bundled.make();
    if (target->subject() == nullptr) continue;
    const Capabilities& can = target->subject()->capabilities();
    std::set<std::string> unused;
    for (const OptionName& option : can.options) unused.insert(option.name);
    for (const Codec codec : can.codecs) unused.emplace(Name(codec));
    for (const Case& seed : Seeds(std::string(bundled.name))) {
      for (const Setting& option : seed.options) unused.erase(option.name);
      unused.erase(std::string(Name(seed.codec())));
    }
    EXPECT_THAT(unused, testing::IsEmpty()) << bundled.name;
  }
}

TEST(Seeds, CatchFaultyReaders) {
  for (const auto& [seeds, mutant] : {std::pair("corpus/crlf", "cut-inside-crlf"),
                                      {"corpus/empty_lines", "empty-last-added"},
                                      {"corpus/compressed", "gzip-first-member"}}) {
    const auto target = MakeCaseTarget(FindTestReader(mutant)->make_in_process());
    EXPECT_TRUE(std::ranges::any_of(FilesIn(seeds), [&](const fs::path& input) {
      return target->Run(ReadWholeFile(input).value()).has_value();
    })) << mutant;
  }
}

TEST(Input, OfAnyBytesIsACaseThatEveryRightReaderPasses) {
  Random random(1);
  for (const TestReader& reader : TestReaders()) {
    if (reader.faulty) continue;
    const auto subject = reader.make_in_process();
    const auto checker = InputChecker::For(*subject).value();
    Format& format = checker->format();
    int passed = 0;
    for (int i = 0; i < 100; ++i) {
      const std::string bytes = RandomBytes(random);
      const Verdict verdict = checker->CheckInput(bytes);
      ASSERT_THAT(verdict.failures, testing::IsEmpty()) << reader.name << ' ' << ToHex(bytes);
      passed += verdict.status == Verdict::Status::kPass ? 1 : 0;
      const Input input = ParseInput(bytes, format);
      const std::optional<Case> test_case = CaseOf(input, format);
      ASSERT_EQ(checker->Decode(BytesOf(input.drawn ? input : RawInput(*test_case))), test_case);
    }
    EXPECT_GE(passed, 90) << reader.name;
  }
}

// With none of the engine's mutations.
TEST(Mutator, AloneReachesAFaultInEachFormat) {
  for (const char* name : {"cut-inside-delimiter", "narrow-offset", "sse-settles-cr",
                           "xml-cut-tag-lost", "box-false-marker", "files-lines-join"}) {
    const auto target = MakeCaseTarget(FindTestReader(name)->make_in_process());
    std::string input(1, '\0');
    std::uint64_t seed = 0;
    for (; seed < 10'000 && !target->Run(input); ++seed) {
      input = target->Mutate(input, seed, [](std::string_view same) { return std::string(same); });
    }
    EXPECT_GT(seed, 0) << name;
    EXPECT_LT(seed, 10'000) << name;
  }
}

TEST(Input, NamesALargeFileInAFewBytes) {
  const auto fails = [](const char* reader) {
    const auto target = MakeCaseTarget(FindTestReader(reader)->make_in_process());
    for (int shape = 0; shape < 256; shape += 16) {
      const std::string input = BytesOf(LargeInput(shape, 14, 0, "seed"));
      EXPECT_LT(input.size(), 32);
      if (target->Run(input)) return true;
    }
    return false;
  };
  EXPECT_TRUE(fails("one-batch-only"));
  for (const char* right : {"right-later", "right-xml", "right-box-marker", "right-several-files"})
    EXPECT_FALSE(fails(right)) << right;
}

TEST(Target, ReportsWhatTheProbeSawOnTheEmptyInputAlone) {
  const auto target = MakeCaseTarget(FindTestReader("empty-last-added")->make_in_process());
  EXPECT_THAT(target->Run("").value_or(""), HasSubstr("<- extra"));
  EXPECT_EQ(target->Run(BytesOf(RawInput({.content = "a"}))), std::nullopt);
}

TEST(Target, ReportsAWriterThatFailsAndASubjectThatCannotBeChecked) {
  const auto refuse = [](const fs::path&, Range) -> Records { throw Refusal("no"); };
  const auto write = [](const fs::path& path, const std::vector<Records>& blocks) {
    std::string bytes;
    for (const Records& block : blocks) {
      for (const std::string& record : block) bytes += record + '|';
    }
    if (bytes.find('\r') != std::string::npos) throw std::runtime_error("no room for a CR");
    std::ignore = WriteFileAtomically(path, bytes);
  };
  const auto target = MakeCaseTarget(MakeSubject(refuse, write));
  Random random(1);
  std::optional<std::string> wrong;
  for (int i = 0; i < 2000 && !wrong; ++i) wrong = target->Run(RandomBytes(random));
  EXPECT_THAT(wrong.value_or(""), HasSubstr("no room for a CR"));
  EXPECT_THAT(MakeCaseTarget(MakeSubject(refuse, {.grammar = "xlm"}))->Run("").value_or(""),
              HasSubstr("the grammar 'xlm'"));
}

}  // namespace
}  // namespace splitcheck::fuzz
