#include "abnf.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "enumerate.h"
#include "recognize.h"

namespace splitcheck::grammar {
namespace {

using testing::ElementsAre;
using testing::StartsWith;
using testing::UnorderedElementsAre;

// The texts of the derivations of up to that length.
std::vector<std::string> Texts(std::string_view abnf, std::size_t longest = 9) {
  const Result<Grammar> grammar = Grammar::Parse(abnf);
  if (!grammar) return {grammar.error().message};
  const Lexicon lexicon(*grammar);
  Enumerator enumerator(*grammar, lexicon);
  Derivation file;
  const auto derive = [&](Deriver& deriver) {
    file.clear();
    deriver.Derive(grammar->file(), file);
  };
  std::vector<std::string> texts;
  while (enumerator.Next(derive).value_or(longest + 1) <= longest) {
    texts.push_back(TextOf(*grammar, file));
  }
  return texts;
}

std::string ErrorOf(std::string_view abnf) {
  const Result<Grammar> grammar = Grammar::Parse(abnf);
  return grammar ? "none" : grammar.error().message;
}

bool Matches(std::string_view abnf, std::string_view text) {
  const Grammar grammar = Grammar::Parse(abnf).value();
  const std::optional<Derivation> found = Recognize(grammar, grammar.file(), text);
  EXPECT_TRUE(!found || TextOf(grammar, *found) == text);
  return found.has_value();
}

std::string Times(std::string_view text, std::size_t copies) {
  std::string run;
  while (copies-- > 0) run += text;
  return run;
}

TEST(Abnf, GivesValuesAndStringsAsWritten) {
  EXPECT_THAT(Texts(R"(a = "Ab" %s"cD" %i"Ef" "" %x41.0a %d66 %b1000011 ";" DQUOTE)"),
              ElementsAre("AbcDEfA\nBC;\""));
}

TEST(Abnf, GivesEveryCountOfARepeat) {
  EXPECT_THAT(Texts(R"(a = 2"x")"), ElementsAre("xx"));
  EXPECT_THAT(Texts(R"(a = 1*3"x")"), ElementsAre("x", "xx", "xxx"));
  EXPECT_THAT(Texts(R"(a = *2"x")"), ElementsAre("", "x", "xx"));
  EXPECT_THAT(Texts(R"(a = 2*"x")", 2), ElementsAre("xx", "xxx", "xxxx"));
  EXPECT_THAT(Texts(R"(a = "x" ["y"] 0"z" 0<prose>)"), ElementsAre("x", "xy"));
}

TEST(Abnf, BindsSequencesTighterThanAlternatives) {
  EXPECT_THAT(Texts(R"(a = "b" "c" / "d" ("e" / "f"))"), UnorderedElementsAre("bc", "de", "df"));
}

TEST(Abnf, TakesAGrammarAsPastedFromAPage) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const auto lines = [&](std::initializer_list<const char*> texts) {
      std::string page;
      for (const char* text : texts) page.append(page.empty() ? "" : end).append(text);
      return page;
    };
    EXPECT_THAT(
        Texts(lines({"\uFEFF   ; a comment", "", "   File  =  first ; \"one", "\t\tSECOND", "\f",
                     "   first = \"a\"", "second\u00A0= \"b\" /", " \"c\"", "   Second =/ \"d\""})),
        ElementsAre("ab", "ac", "ad"));
    EXPECT_EQ(ErrorOf(lines({"a = b", "", "b = c"})), "line 3: rule c is not defined");
  }
}

TEST(Abnf, LetsAGrammarReplaceOrExtendACoreRule) {
  EXPECT_THAT(Texts("a = char CRLF\nchar = \"x\"\nCR = \"y\""), ElementsAre("x\r\n"));
  EXPECT_THAT(Texts("a = WSP\nWSP =/ \"_\""), UnorderedElementsAre(" ", "\t", "_"));
}

TEST(Abnf, NamesTheLineOfEachMistake) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"b = c", "rule c is not defined"},
      {"b =/ \"x\"", "line 1: rule b is not defined"},
      {"b = \"x\" b", "rule b cannot end"},
      {"b = 1*(b / \"x\" b)", "rule b cannot end"},
      {"b = <any text>", "a prose value"},
      {"A = \"x\"", "rule A was defined on line 1"},
      {"b = \"x", "a string is not closed"},
      {"b = (\"x\" ]", "( is not closed"},
      {"b = \"x\")", ") closes nothing"},
      {"b = \"x\" /\nc = \"y\"", "expected a name, a string, a value or a bracket after /"},
      {"b =", "expected a name"},
      {"b = 1*2*\"x\"", "expected a name"},
      {"b = 3*2\"x\"", "a repeat's bounds are reversed"},
      {"b = %x39-30", "a range's bounds are reversed"},
      {"b = %x20-10FFFF", "a value is over %xFF"},
      {"b = %d99999999999999999999", "a value is over %xFF"},
      {"b = %xZ", "a value has no digits"},
      {"b = \"x\" | \"y\"", "unexpected |; alternatives are separated by /"},
      {"b = \x1b", "unexpected byte 0x1B"},
      {"record = b b = \"x\"", "the file's rule, a, never uses the record rule"},
      {"b = 99999999999\"x\"", "the shortest text here takes over"},
      {"b = 1000(1000(1000\"\"))", "the shortest text here takes over"}};
  for (const auto& [text, message] : mistakes) {
    const std::string expected = message;
    EXPECT_THAT(ErrorOf(std::string("a = b\n") + text),
                StartsWith(expected.starts_with("line") ? expected : "line 2: " + expected));
  }
  EXPECT_EQ(ErrorOf("; nothing\n"), "line 1: the grammar has no rule");
  EXPECT_THAT(ErrorOf("\xFF\xFE"
                      "a"),
              testing::HasSubstr("save the grammar as UTF-8"));
}

TEST(Abnf, RefusesWhatIsPastItsLimits) {
  const auto nested = [](std::size_t depth) {
    return "a = " + Times("(", depth) + "\"x\"" + Times(")", depth);
  };
  EXPECT_EQ(ErrorOf(nested(kMaxBracketDepth)), "none");
  EXPECT_EQ(ErrorOf(nested(100'000)), "line 1: brackets nest over 64 deep");
  EXPECT_EQ(ErrorOf("a = CR" + Times(" ", kMaxGrammarBytes)), "the grammar is over 256 KiB");
}

TEST(Abnf, TakesAsLongAChainOfRulesAsFits) {
  std::string chain;
  constexpr int kRules = 15'000;
  for (int i = 0; i < kRules; ++i) {
    chain += "r" + std::to_string(i) + "=r" + std::to_string(i + 1) + "\n";
  }
  chain += "r" + std::to_string(kRules) + "=\"x\"";
  EXPECT_THAT(Texts(chain), ElementsAre("x"));
  EXPECT_TRUE(Matches(chain, "x"));
}

TEST(Enumerator, GivesEachDerivationOnceAndShortestFirst) {
  EXPECT_THAT(Texts(R"(a = *("x" / "y"))", 3), ElementsAre("", "x", "y", "xx", "yx", "xy", "xxx"));
  const std::vector<std::string> texts = Texts(R"(a = "<" a ">" a / "")", 6);
  EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), texts.size());
  EXPECT_EQ(texts.size(), 1 + 1 + 2 + 5 + 14 + 42 + 132);  // The Catalan numbers.
}

TEST(Enumerator, ReducesARangeToTheBytesThatTell) {
  EXPECT_THAT(Texts("record = \"@\" VCHAR \"+\""), ElementsAre("@a+", "@@+", "@++", "@\\+"));
}

TEST(Recognizer, HandlesEveryKindOfRecursion) {
  EXPECT_TRUE(Matches(R"(a = a "x" / "y")", "yxxx"));
  EXPECT_FALSE(Matches(R"(a = a "x" / "y")", "xy"));
  EXPECT_TRUE(Matches(R"(a = "x" a "y" / "")", "xxyy"));
  EXPECT_FALSE(Matches(R"(a = "x" a "y" / "")", "xxy"));
  EXPECT_TRUE(Matches(R"(a = a a / a / "x" / "")", "xxxxx"));
  EXPECT_TRUE(Matches(R"(a = 3*4["x"] "y")", "xy"));
  EXPECT_FALSE(Matches(R"(a = 3*4["x"] "y")", "xxxxxy"));
  EXPECT_FALSE(Matches(R"(a = 2*("x" / "xy"))", "xy"));
  EXPECT_FALSE(Matches(R"(a = "x")", "X"));
}

TEST(Recognizer, GivesUpOnWhatWouldTakeLong) {
  EXPECT_FALSE(Matches(R"(a = a a / "x")", Times("x", 100'000)));
}

}  // namespace
}  // namespace splitcheck::grammar
