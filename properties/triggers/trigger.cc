#include "splitcheck/properties/trigger.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ingredients.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/shrink_steps.h"
#include "tokens.h"
#include "trigger_bytes.h"

namespace splitcheck {
namespace {

using Words = std::vector<std::string>;

// The file with `token`, a character, as é: alone, and at each place in as many bytes.
std::vector<Variant> WithEAcute(Format& format, const Case& test_case, const Token& token) {
  std::vector<Variant> variants;
  const std::size_t spare = token.bytes.size() - 2;
  const std::string letters(spare, PlainLetter(test_case.options));
  Words texts = {"é"};
  for (std::size_t i = 0; spare != 0 && i <= spare; ++i)
    texts.push_back(std::string(letters).insert(i, "é"));
  for (const std::string& text : texts) {
    Case moved = test_case;
    if (auto* cuts = std::get_if<Cuts>(&moved.splitting); cuts != nullptr && text == "é") {
      const auto is_inside = [&](std::uint64_t cut) {
        return cut > token.start && cut < token.end();
      };
      std::ranges::replace_if(cuts->at, is_inside, token.start + 1);
    }
    const Edit edit{token.start, token.bytes.size(), text};
    variants.push_back(format.Edited(moved, {&edit, 1}));
  }
  return variants;
}

// Takes out unusual bytes that do not matter, and makes a character that does a common one.
bool MakeMoreOrdinary(Experiments& experiments, Failure& failure, const ShrinkLimits& limits) {
  constexpr std::size_t kMostVariants = 16;
  const Case& failing = failure.failing;
  std::vector<Variant> variants;
  for (const Token& token : TokensOf(failing)) {
    if (token.kind != Token::Kind::kCharacter || token.bytes == "é" || !variants.empty()) continue;
    variants = WithEAcute(experiments.format(), failing, token);
  }
  for (const Ingredient& ingredient : IngredientsOf(experiments.format(), failing)) {
    if (ingredient.kind != Ingredient::Kind::kBytes || !ingredient.is_rare ||
        variants.size() >= kMostVariants)
      continue;
    for (Case& plainer : ingredient.without(failing)) variants.emplace_back(std::move(plainer));
  }
  for (const Verdict& verdict : experiments.Run(std::move(variants))) {
    const Failure* found = FailureLike(verdict, failure);
    if (found != nullptr && found->failing != failing &&
        (!limits.accept || limits.accept(*found))) {
      failure = *found;
      return true;
    }
  }
  return false;
}

// A grammar seldom lets one token be replaced, so shrinking must show which of them matter.
Failure Plainest(Checker& checker, const Failure& failure, ShrinkLimits limits) {
  const Case& failing = failure.failing;
  if (!failing.format.starts_with("grammar:") || failing.content.size() > kLargeContent)
    return failure;
  limits.enough = nullptr;
  limits.accept = [&](const Failure& smaller) {
    return checker.format().space().pins.AreKeptBy(smaller.failing);
  };
  return Shrink(checker, failure, limits);
}

Json SymptomConditions(Experiments& experiments, const Failure& failure) {
  Json rule = {{"kind", Name(failure.kind)}, {"oracle", Name(failure.oracle)}};
  if (failure.kind == FailureKind::kError) {
    const std::string symptom = Symptom(failure);
    std::string pattern;
    for (const char byte : symptom.substr(fmt::format("error {}", Name(failure.oracle)).size())) {
      pattern += byte != ' ' ? std::string(1, byte) : pattern.empty() ? "" : ".*";
    }
    if (!pattern.empty()) rule["error"] = pattern;
  }
  if (failure.kind <= FailureKind::kError) return rule;
  // Which kind of wrong records shows depends on the data around, and a mixture is "altered".
  std::set kinds = {failure.kind, FailureKind::kAltered};
  for (const Verdict& verdict : experiments.Run(Extended(experiments.format(), failure.failing))) {
    for (const Failure& other : verdict.failures) {
      if (other.oracle == failure.oracle && other.kind > FailureKind::kError)
        kinds.insert(other.kind);
    }
  }
  if (kinds.size() > 1) rule["kind"] = Json::array();
  for (const FailureKind kind : kinds) {
    if (kinds.size() > 1) rule["kind"].push_back(Name(kind));
  }
  return rule;
}

bool FailsWithAny(Experiments& experiments, const Failure& failure, std::vector<Case> cases) {
  return std::ranges::any_of(
      experiments.Run({cases.begin(), cases.end()}),
      [&](const Verdict& verdict) { return FailureLike(verdict, failure) != nullptr; });
}

std::string WordsForTrait(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, const char*>, 10> kWords = {
      {{"resume", "a resume from a checkpoint"},
       {"dynamic_split", "a dynamic split"},
       {"hole", "a file past 4 GiB"},
       {"past_end", "a range that runs past the file's end"},
       {"short_reads", "short reads"},
       {"several_files", "several files"},
       {"empty_chunk", "an empty chunk"},
       {"delimiter_overlaps_itself", "a delimiter that overlaps itself"},
       {"delimiter_first_byte_recurs", "a delimiter whose first byte recurs in it"},
       {"empty_first_member", "an empty first member"}}};
  const auto* found =
      std::ranges::find(kWords, name, [](const auto& entry) { return entry.first; });
  return found != kWords.end() ? found->second : "several members or blocks";
}

std::string DescribeOption(const Setting& option, Json& rule) {
  if (option.type != Setting::Type::kName) {
    rule["options"][option.name] = true;
    return option.name == "delimiter" ? "a custom delimiter" : option.name + " set";
  }
  rule["options"][option.name] = option.text;
  return option.name + ' ' + option.text;
}

std::string DescribeSetting(Experiments& experiments, const Failure& failure,
                            const Setting& setting, Json& rule) {
  std::size_t others = 0;
  bool any = true;
  for (const OwnSetting& declared : experiments.capabilities().settings) {
    for (std::size_t i = 1; any && declared.name == setting.name && i < declared.values.size();
         ++i) {
      if (declared.values[i] == setting.text) continue;
      Case other = failure.failing;
      other.settings.Set(declared.At(i));
      any = FailsWithAny(experiments, failure, {other});
      ++others;
    }
  }
  any &= others != 0;
  rule["settings"][setting.name] = any ? Json("any") : Json::parse(setting.text, nullptr, false);
  return any ? Escape(setting.name) + " set" : Escape(setting.name) + '=' + Printable(setting.text);
}

// The options, settings and traits.
Words DescribeCircumstances(Experiments& experiments, const Failure& failure, Json& rule) {
  const Case& failing = failure.failing;
  Words words;
  const auto add_trait = [&](const std::string& name) {
    rule["traits"].push_back(name);
    words.push_back(WordsForTrait(name));
  };
  for (const Ingredient& ingredient : IngredientsOf(experiments.format(), failing)) {
    if (ingredient.kind == Ingredient::Kind::kTrait) {
      add_trait(ingredient.name);
    } else if (ingredient.kind == Ingredient::Kind::kOption) {
      words.push_back(DescribeOption(*failing.options.Find(ingredient.name), rule));
    } else if (ingredient.kind == Ingredient::Kind::kSetting) {
      words.push_back(
          DescribeSetting(experiments, failure, *failing.settings.Find(ingredient.name), rule));
    } else if (ingredient.kind == Ingredient::Kind::kDelimiterShape &&
               !FailsWithAny(experiments, failure, ingredient.without(failing))) {
      std::erase(words, "a custom delimiter");
      if (ingredient.is_rare) {
        add_trait(ingredient.name);
      } else {
        rule["options"]["delimiter"] = Escape(TerminatorOf(failing.options));
        words.push_back("the delimiter " + Quote(TerminatorOf(failing.options)));
      }
    }
  }
  if (failing.layout != Layout{}) {
    const std::vector<std::uint64_t>& ends = failing.layout.member_ends;
    const bool starts_empty = ends.size() == 1 && ends[0] == 0;
    Case later = failing;
    later.layout.member_ends = {std::max<std::uint64_t>(failing.content.size() / 2, 1)};
    if (later.splitting != Splitting(Cuts{}) && later.content.size() <= kSmallContent)
      later.splitting = EveryCut{};
    add_trait(starts_empty && !FailsWithAny(experiments, failure, {later}) ? "empty_first_member"
                                                                           : "several_blocks");
  }
  return words;
}

// A file that shrinking has left large needs its size, or nearly.
std::string DescribeSize(const Failure& failure, Json& rule) {
  const std::size_t size = failure.failing.content.size();
  if (size <= kLargeContent) return "";
  std::size_t longest = 0;
  for (const std::string& record : failure.expected) longest = std::max(longest, record.size());
  const auto nearly = [](std::size_t count) { return count - count / 8; };
  if (failure.expected.size() > size / 4) {
    rule["min_records"] = nearly(failure.expected.size());
    return "about " + Counted(failure.expected.size(), "record") + " or more";
  }
  rule["min_size"] = nearly(size);
  if (longest < size / 2) return "a size of about " + Counted(size, "byte") + " or more";
  rule["min_record_length"] = nearly(longest);
  return "a record of about " + Counted(longest, "byte") + " or more";
}

bool Mentions(const Json& rule, const std::string& pattern) {
  const std::string all = rule.value("before", "") + rule.value("after", "") +
                          (rule.contains("content") ? rule["content"].get<std::string>() : "");
  return all.find(pattern) != std::string::npos ||
         (pattern == kAnyCharacterPattern && all.find(R"([\xc2-\xf4])") != std::string::npos);
}

// The unusual bytes that the patterns so far leave out, and the rare ones that `said` does.
Words DescribeOtherBytes(Format& format, const Case& failing, const std::string& said, Json& rule) {
  Words words;
  Json patterns = rule.contains("content") ? Json::array({rule["content"]}) : Json::array();
  const bool has_place = rule.contains("before") || rule.contains("after");
  for (const Ingredient& ingredient : IngredientsOf(format, failing)) {
    if (ingredient.kind != Ingredient::Kind::kBytes) continue;
    if (Mentions(rule, ingredient.pattern)) {
      const bool is_unsaid = failing.format.empty() && said.find(ingredient.name) == said.npos;
      if (ingredient.is_rare && is_unsaid) words.push_back(ingredient.name);
      continue;
    }
    if (!failing.format.empty() && has_place && !ingredient.is_rare) continue;
    patterns.push_back(ingredient.pattern);
    words.push_back(ingredient.name);
  }
  if (!patterns.empty()) rule["content"] = patterns.size() == 1 ? patterns[0] : patterns;
  return words;
}

}  // namespace

Trigger FindTrigger(Checker& checker, Failure& failure, const ShrinkLimits& limits) {
  Experiments experiments(checker, limits);
  for (int round = 0; round < 8 && MakeMoreOrdinary(experiments, failure, limits);) ++round;
  std::string cause_key = CauseKey(experiments, Plainest(checker, failure, limits));

  const Case& failing = failure.failing;
  Json rule = SymptomConditions(experiments, failure);
  const Words circumstances = DescribeCircumstances(experiments, failure, rule);
  Json with_bytes = rule;
  std::string words = DescribeBytes(experiments, failure, with_bytes);
  if (Conditions(with_bytes).Match(failure)) {
    rule = std::move(with_bytes);
  } else {
    words.clear();
  }

  Words needs = DescribeOtherBytes(checker.format(), failing, words, rule);
  const bool is_split = failing.splitting != Splitting(Cuts{});
  const bool names_cut = words.find(" cut") != std::string::npos && !words.starts_with("a file");
  if (is_split &&
      (rule.contains("every") || !(rule.contains("before") || rule.contains("after")))) {
    rule["traits"].push_back("split");
  }
  if (failing.content.empty()) {
    rule["content"] = "^$";
    words = "an empty file";
  }
  if (words.empty()) {
    words = is_split ? "a split file" : "a file";
  } else if (is_split && !names_cut) {
    needs.emplace_back("more than one split");
  }
  if (!rule.contains("every")) {
    if (std::string size = DescribeSize(failure, rule); !size.empty()) needs.push_back(size);
  }
  needs.insert(needs.end(), circumstances.begin(), circumstances.end());
  for (std::size_t i = 0; i < needs.size(); ++i) {
    const char* first =
        words.find(',') == std::string::npos && words.find(" with ") == std::string::npos
            ? " with "
            : "; with ";
    words += (i == 0 ? first : i + 1 == needs.size() ? " and " : ", ") + needs[i];
  }
  return {words, FormatJson(rule, -1), Conditions(rule), std::move(cause_key)};
}

}  // namespace splitcheck
