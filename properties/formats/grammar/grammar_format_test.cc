// Whatever the format makes is in its grammar, and is what was asked for.
#include "splitcheck/properties/grammar_format.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "recognize.h"
#include "splitcheck/properties/bytes_text.h"

namespace splitcheck::grammar {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<BundledGrammar> Grammars() {
  std::vector<BundledGrammar> grammars = {
      {"right-recursive", R"(file = record file / ""  record = *ALPHA LF)"},
      {"left-recursive", R"(file = file record / ""  record = text ";"  text = text ALPHA / "")"},
      {"balanced", R"(file = *record  record = "@" body LF  body = "|" / DIGIT body VCHAR)"},
      {"tree", R"-(file = *record  record = "(" *(record / ALPHA) ")")-"},
      {"bounded", R"(file = 2*3000record  record = 1*5ALPHA 2["."] LF)"}};
  std::ranges::copy(BundledGrammars(), std::back_inserter(grammars));
  return grammars;
}

std::unique_ptr<Format> FormatOf(std::string_view abnf, Capabilities capabilities = {}) {
  return MakeGrammarFormat({std::move(capabilities)}, "test", abnf).value();
}

const std::vector<Range>& SpansOf(const Case& test_case) {
  return std::get<RecordSpans>(test_case.held_to).spans;
}

class Zeros final : public Choices {
  std::uint64_t Below(std::uint64_t /*bound*/) override { return 0; }
};

class Highest final : public Choices {
  std::uint64_t Below(std::uint64_t bound) override { return bound - 1; }
};

class AnyGrammar : public testing::TestWithParam<BundledGrammar> {
 protected:
  // The recogniser shares nothing with the generators but the grammar.
  testing::AssertionResult IsInGrammar(const Case& test_case) const {
    const std::optional<Derivation> found = Recognize(grammar_, grammar_.file(), test_case.content);
    if (!found) return testing::AssertionFailure() << "not in it: " << Escape(test_case.content);
    const std::size_t records = RecordsOf(grammar_, *found).size();
    if (records == SpansOf(test_case).size()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << records << " records in " << Escape(test_case.content);
  }

  Case Draw() { return format_->Draw({}, random_).value(); }

  Case DrawWithRecords() {
    Case drawn;
    do drawn = Draw();
    while (SpansOf(drawn).size() < 2);
    return drawn;
  }

  // A few hundred bytes, most of them in stretches.
  Case DrawGrown() {
    const Case drawn = DrawWithRecords();
    const Case many = format_->Repeated(drawn, {random_.Below(2), 1}, 4).value();
    const Pad pad{SpansOf(many).back().end() - 1, 40, Pad::Filler::kInsideRecord};
    return format_->Padded(many, {&pad, 1}).value_or(many);
  }

  const Grammar grammar_ = Grammar::Parse(GetParam().abnf).value();
  const std::unique_ptr<Format> format_ = FormatOf(GetParam().abnf);
  Random random_{1};
};

TEST_P(AnyGrammar, DrawsFilesInTheGrammarThatUseAllOfIt) {
  EXPECT_THAT(format_->NotSearched(), ElementsAre(HasSubstr("Rules never used")));
  for (int i = 0; i < 300; ++i) ASSERT_TRUE(IsInGrammar(Draw()));
  for (int i = 0; i < 2000; ++i) Draw();
  EXPECT_THAT(format_->NotSearched(), IsEmpty());
}

TEST_P(AnyGrammar, EndsWhateverTheChoicesAre) {
  Zeros zeros;
  Case first;
  format_->Enumerate(0, {}).front().next(first);
  EXPECT_EQ(format_->Draw({}, zeros)->content, first.content);
  Highest highest;
  EXPECT_TRUE(IsInGrammar(format_->Draw({}, highest).value()));
}

TEST_P(AnyGrammar, DividesItsShortFilesExactlyAmongShards) {
  const auto files = [&](Shard part) {
    std::multiset<std::string> contents;
    const auto next = format_->Enumerate(2, part).front().next;
    for (Case file; next(file);) contents.insert(file.content);
    return contents;
  };
  std::multiset<std::string> joined = files({1, 2});
  EXPECT_THAT(joined, testing::Not(IsEmpty()));
  joined.merge(files({2, 2}));
  EXPECT_EQ(joined, files({}));
}

TEST_P(AnyGrammar, PadsByExactAmounts) {
  int padded_files = 0;
  for (int i = 0; i < 60; ++i) {
    const Case file = i % 2 == 0 ? DrawWithRecords() : DrawGrown();
    const auto filler = random_.OneOf({Pad::Filler::kRecords, Pad::Filler::kInsideRecord});
    const std::uint64_t first = SpansOf(file)[0].end();
    const std::uint64_t second = random_.Between(SpansOf(file)[1].end(), file.content.size());
    const Pad pads[] = {{first, 2 * random_.Between(40, 60), filler},
                        {second, random_.Between(80, 120), filler}};
    const std::optional<Case> padded = format_->Padded(file, pads);
    if (!padded) continue;
    ++padded_files;
    ASSERT_TRUE(IsInGrammar(*padded));
    ASSERT_EQ(padded->content.substr(second + pads[0].length + pads[1].length),
              file.content.substr(second));
  }
  EXPECT_GE(padded_files, 54);
}

TEST_P(AnyGrammar, RepeatsAnyRecords) {
  for (int i = 0; i < 30; ++i) {
    const Case file = i % 2 == 0 ? DrawWithRecords() : DrawGrown();
    const Range records{random_.Below(SpansOf(file).size() - 1), random_.Between(1, 2)};
    const Case repeated = format_->Repeated(file, records, 5).value();
    ASSERT_TRUE(IsInGrammar(repeated));
    ASSERT_EQ(SpansOf(repeated).size(), SpansOf(file).size() + 4 * records.length);
  }
}

TEST_P(AnyGrammar, TakesAnEditExactlyIfItStaysInTheGrammar) {
  for (int i = 0; i < 150; ++i) {
    const Case file = i % 4 != 0 ? Draw() : DrawGrown();
    const std::uint64_t start = random_.Between(0, file.content.size());
    const Edit edit{start, random_.Skewed(file.content.size() - start),
                    random_.OneOf<std::string_view>({"", "", "a", "\n", "A"})};
    const std::string text =
        std::string(file.content).replace(start, edit.length, edit.replacement);
    const std::optional<Case> edited = format_->Edited(file, {&edit, 1});
    ASSERT_EQ(edited.has_value(), Recognize(grammar_, grammar_.file(), text).has_value())
        << Escape(file.content) << " to " << Escape(text);
    if (!edited) continue;
    ASSERT_EQ(edited->content, text);
    ASSERT_TRUE(IsInGrammar(*edited));
  }
}

TEST_P(AnyGrammar, ShrinksOnlyToSimplerFilesInTheGrammar) {
  const auto cost = [](const Case& one) {
    return std::pair(one.content.size(), Oddness(one.content));
  };
  for (int i = 0; i < 4; ++i) {
    Case file = DrawGrown();
    if (i == 0) file.structure = {};  // As in a case that was saved.
    file.splitting = Cuts{{file.content.size() / 3}};
    for (const ShrinkStep& step : format_->ShrinkSteps(file)) {
      step(file, [&](const Case& smaller) {
        EXPECT_LT(cost(smaller), cost(file));
        if (!random_.Percent(20)) return false;
        EXPECT_TRUE(IsInGrammar(smaller)) << "from " << Escape(file.content);
        return true;
      });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Grammars, AnyGrammar, testing::ValuesIn(Grammars()), [](const auto& one) {
  std::string name(one.param.name);
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(GrammarFormat, PlantsLiteralsNearMissesAndOdditiesWhereTheyFit) {
  const auto format = FormatOf(R"(file = *record  record = "<item>" *(%x20-7E / UTF8-3) LF)");
  std::set<std::string> missing = {"<item><item>", "<ITEM>", "<itema", "\u2028", "\uFEFF", "NULL"};
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const std::string content = format->Draw({}, random)->content;
    std::erase_if(missing,
                  [&](const std::string& text) { return content.find(text) != text.npos; });
  }
  EXPECT_THAT(missing, IsEmpty());
}

TEST(GrammarFormat, ReachesAnAlternativeThatLiesDeep) {
  std::string abnf;
  for (int i = 0; i < 40; ++i) {
    abnf += "r" + std::to_string(i) + " = \"a\" / \"b\" r" + std::to_string(i + 1) + "\n";
  }
  const auto format = FormatOf(abnf + "r40 = \"c\" / \"d\"");
  Random random(1);
  for (int i = 0; i < 2000; ++i) format->Draw({}, random);
  EXPECT_THAT(format->NotSearched(), IsEmpty());
}

TEST(GrammarFormat, SurveysEachAlternativeAndTheOddestFirst) {
  const auto format = FormatOf(R"(file = *record  record = 1*("a" / "b" / "c" / UTF8-2) LF)");
  const Survey survey = format->Surveys().at(0);
  Random random(1);
  EXPECT_THAT(survey.make(0, random).content,
              testing::Contains(testing::Truly([](char byte) { return (byte & 0x80) != 0; })));
  for (int ordinal = 1; ordinal < 4; ++ordinal) survey.make(ordinal, random);
  EXPECT_THAT(format->NotSearched(), IsEmpty());
}

TEST(GrammarFormat, TriesEveryPartitionOnlyOfShortTexts) {
  const auto format = FormatOf("file = *record  record = 20000ALPHA LF");
  const auto next = format->Enumerate(1, {}).front().next;
  Case file;
  next(file);
  EXPECT_EQ(file.splitting, Splitting(EverySplit{}));
  next(file);
  EXPECT_TRUE(std::holds_alternative<SplitSize>(file.splitting));
}

TEST(GrammarFormat, NamesWhatWasNeverUsed) {
  const auto format = FormatOf("a = \"x\" / 2\"y\"  b\nb = \"z\"\nc = \"w\"");
  Zeros zeros;
  format->Draw({}, zeros);
  EXPECT_THAT(format->NotSearched(),
              ElementsAre(HasSubstr("does not lead to them: c (line 3)"),
                          HasSubstr("Rules never used: b (line 2)"),
                          HasSubstr("Alternatives never used: 2\"y\" b in a (line 1)")));
}

TEST(GrammarFormat, CountsRecordsOnlyForAReaderThatShouldGiveThemAll) {
  const auto counts = [](std::string_view abnf, Capabilities capabilities) {
    Zeros zeros;
    const Case file = FormatOf(abnf, std::move(capabilities))->Draw({}, zeros).value();
    return std::holds_alternative<RecordSpans>(file.held_to);
  };
  EXPECT_TRUE(counts("Record = LF", {}));
  EXPECT_TRUE(counts("record = LF", {.settings = {{"threads", {"1", "2"}, false}}}));
  EXPECT_FALSE(counts("record = LF", {.settings = {{"skip", {"0", "1"}}}}));
  EXPECT_FALSE(counts("record = LF", {.filters = true}));
  EXPECT_FALSE(counts("line = LF", {}));
}

TEST(GrammarFormat, EditsAFileOfMegabytes) {
  const auto format = FormatOf(R"(file = 1*record  record = 1*ALPHA LF)");
  Zeros zeros;
  const Case many = format->Repeated(format->Draw({}, zeros).value(), {0, 1}, 1'000'000).value();
  const Edit edits[] = {{1001, 1'000'000, "bc"}, {1'500'000, 0, "\n"}};
  EXPECT_FALSE(format->Edited(many, {&edits[1], 1}));
  const Case edited = format->Edited(many, {&edits[0], 1}).value();
  EXPECT_EQ(SpansOf(edited).size(), 500'000);
  EXPECT_EQ(SpansOf(edited)[500], (Range{1000, 4}));
}

}  // namespace
}  // namespace splitcheck::grammar
