#include "ingredients.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "splitcheck/properties/conditions.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/trigger.h"
#include "tokens.h"

namespace splitcheck {
namespace {

using Cases = std::vector<Case>;

// Any start of this is a delimiter with nothing special about it.
constexpr std::string_view kOrdinaryDelimiter = "|~@;=QWZJKVYXHGFDBNM";

template <typename Change>
std::function<Cases(const Case&)> Changing(const Change& change) {
  return [change](Case test_case) {
    change(test_case);
    return Cases{std::move(test_case)};
  };
}

Cases WithoutOption(Format& format, const std::string& name, const Case& test_case) {
  Cases cases = {test_case};
  cases[0].options.Erase(name);
  if (cases[0].codec() == Codec::kNone) cases[0].layout = {};
  for (const ShrinkStep& step : format.OptionSteps()) {
    step(test_case, [&](Case rewritten) {
      if (rewritten.options.Find(name) == nullptr) cases.push_back(std::move(rewritten));
      return false;
    });
  }
  return cases;
}

// The same file with a delimiter of as many bytes, all different and ordinary.
Cases WithOrdinaryDelimiter(const Case& test_case) {
  const std::string old = TerminatorOf(test_case.options);
  std::string ordinary(kOrdinaryDelimiter);
  std::erase_if(ordinary, [&](char byte) {
    return old.find(byte) == std::string::npos && test_case.content.find(byte) != std::string::npos;
  });
  ordinary.resize(old.size());
  if (!kOrdinaryDelimiter.starts_with(ordinary)) return {};
  Case plainer = test_case;
  plainer.options.Set({"delimiter", Setting::Type::kBytes, 0, ordinary});
  std::string& content = plainer.content;
  for (std::size_t at = 0; (at = content.find_first_of(old, at)) != std::string::npos;) {
    // A near miss stays one, and ends where a whole delimiter starts.
    const bool whole = content.compare(at, old.size(), old) == 0;
    std::size_t index = old.find(content[at]);
    do {
      content[at++] = ordinary[index++];
    } while (index < old.size() && at < content.size() && content[at] == old[index] &&
             (whole || content.compare(at, old.size(), old) != 0));
  }
  return {std::move(plainer)};
}

// What tokens are told apart by. Characters, and bytes that are not UTF-8, are each first taken
// together.
std::string ClassOf(const Token& token, const Settings& options) {
  if (token.kind == Token::Kind::kNotUtf8) return "a byte that is not UTF-8";
  if (token.kind != Token::Kind::kCharacter) return WordsFor(token, options);
  const std::string_view other = OrdinaryCharacter(token.bytes);
  const bool ordinary = OrdinaryCharacter(other) == token.bytes;
  return ordinary ? std::string(kAnyCharacter) : WordsFor(token, options);
}

// Every token of the class gives way to plainer bytes of the same length, so that nothing moves,
// and records end where they did. Letters may not be valid there, so it is also left out.
Cases WithoutBytes(Format& format, const std::string& name, const Case& test_case) {
  std::set<std::uint64_t> record_ends;
  const bool cr_ends_lines = test_case.options.Find("delimiter") == nullptr &&
                             format.DialectOf(test_case).value_or(Dialect()).line_ends.cr;
  if (cr_ends_lines && name == "a lone CR") {
    for (const Range record : format.OutlineOf(test_case).records) record_ends.insert(record.end());
  }
  const std::string filler = std::string(4, PlainLetter(test_case.options)) + '\n';
  std::vector<Edit> edits;
  bool ends_lines = false;
  for (const Token& token : TokensOf(test_case)) {
    if (token.is_plain() || ClassOf(token, test_case.options) != name) continue;
    const std::size_t length = token.bytes.size();
    ends_lines = token.kind == Token::Kind::kLineEnd;
    std::string_view plainer = std::string_view(filler).substr(0, length);
    if (token.kind == Token::Kind::kCharacter && name != kAnyCharacter) {
      plainer = OrdinaryCharacter(token.bytes);
    } else if (token.bytes == "\r\n" ||
               (token.bytes == "\r" && record_ends.contains(token.end()))) {
      // No letter may follow a closing quote.
      const bool after_quote = token.start > 0 && test_case.content[token.start - 1] == '"';
      plainer = std::string_view(filler).substr(filler.size() - (after_quote ? 1 : length));
    }
    edits.push_back({token.start, length, plainer});
  }
  Cases cases;
  if (Variant edited = format.Edited(test_case, edits)) cases.push_back(std::move(*edited));
  if (ends_lines && test_case.format.empty()) return cases;
  for (Edit& edit : edits) edit.replacement = ends_lines ? "\n" : "";
  if (Variant edited = format.Edited(test_case, edits)) cases.push_back(std::move(*edited));
  return cases;
}

// A reader's buffers start where its split does, or a byte before.
Cases Unsplit(Format& format, const Case& test_case) {
  Cases cases = {test_case};
  cases[0].splitting = Cuts{};
  const auto* cuts = std::get_if<Cuts>(&test_case.splitting);
  const bool buffered = test_case.options.Find("buffer_size") != nullptr ||
                        !test_case.read_sizes.empty() || test_case.content.size() > kLargeContent;
  if (!buffered || cuts == nullptr || cuts->at.empty() || test_case.codec() != Codec::kNone)
    return cases;
  const std::uint64_t cut = std::clamp<std::uint64_t>(cuts->at[0], 1, test_case.content.size() + 1);
  for (const std::uint64_t length : {cut - 1, cut}) {
    const Edit head{0, length, {}};
    if (length == 0 || length >= test_case.content.size()) continue;
    if (Variant tail = format.Edited(cases[0], {&head, 1})) cases.push_back(std::move(*tail));
  }
  return cases;
}

void AddTraits(const Case& test_case, std::vector<Ingredient>& all) {
  const auto add = [&](bool present, const char* name, auto change) {
    if (present)
      all.push_back({.kind = Ingredient::Kind::kTrait, .name = name, .without = Changing(change)});
  };
  const bool resumes = test_case.handoff && test_case.handoff->kind == Handoff::Kind::kResume;
  add(test_case.handoff.has_value(), resumes ? "resume" : "dynamic_split",
      [](Case& c) { c.handoff.reset(); });
  add(test_case.hole.has_value(), "hole", [](Case& c) { c.hole.reset(); });
  add(test_case.overshoot != 0, "past_end", [](Case& c) { c.overshoot = 0; });
  add(!test_case.read_sizes.empty(), "short_reads", [](Case& c) { c.read_sizes.clear(); });
  add(!test_case.file_ends.empty(), "several_files", [](Case& c) { c.file_ends.clear(); });
  const auto* cuts = std::get_if<Cuts>(&test_case.splitting);
  add(cuts != nullptr && test_case.codec() == Codec::kNone &&
          cuts->at != CutsOf(*cuts, test_case.content.size()),
      "empty_chunk", [](Case& c) { c.splitting = Cuts{CutsOf(c.splitting, c.content.size())}; });
}

void AddBytes(Format& format, const Case& test_case, std::vector<Ingredient>& all) {
  constexpr std::size_t kMostClasses = 16;
  std::set<std::string_view> seen;
  std::set<std::string> names;
  for (const Token& token : TokensOf(test_case)) {
    if (token.is_plain() || !seen.insert(token.bytes).second) continue;
    const std::string name = ClassOf(token, test_case.options);
    if (names.size() == kMostClasses || !names.insert(name).second) continue;
    std::string pattern = PatternFor(token, test_case.options);
    if (token.kind == Token::Kind::kNotUtf8) pattern = R"([\x80-\xff])";
    if (name == kAnyCharacter) pattern = kAnyCharacterPattern;
    // A grammar's own punctuation is not rare.
    const bool is_rare = token.kind > Token::Kind::kSyntax &&
                         (token.kind != Token::Kind::kOther || test_case.format.empty());
    all.push_back({Ingredient::Kind::kBytes, name, pattern, is_rare,
                   std::bind_front(WithoutBytes, std::ref(format), name)});
  }
}

// The sort of harm. All wrong records are one sort, since which kind shows depends on the data.
std::string HarmOf(const Failure& failure) {
  if (failure.kind <= FailureKind::kError) {
    const std::string symptom = Symptom(failure);
    const std::size_t gist = symptom.find(' ', symptom.find(' ') + 1);
    return std::string(Name(failure.kind)) + symptom.substr(std::min(gist, symptom.size()));
  }
  const bool of_records = failure.oracle != Oracle::kOffsets && failure.oracle != Oracle::kCounted;
  return of_records ? "records" : std::string(Name(failure.oracle));
}

class Reduction {
 public:
  Reduction(Experiments& experiments, Failure failure)
      : experiments_(experiments), failure_(std::move(failure)) {}

  // Drops one ingredient at a time, until all that are left are needed.
  void Run() {
    do {
      ingredients_ = IngredientsOf(experiments_.format(), failure_.failing);
    } while (std::ranges::any_of(ingredients_, std::bind_front(&Reduction::Drop, this)));
  }

  const Failure& failure() const { return failure_; }
  const std::vector<Ingredient>& ingredients() const { return ingredients_; }

 private:
  // It is needed if some file fails with it and not without it. Trying several files keeps
  // another, wider fault from passing for this one.
  bool Drop(const Ingredient& ingredient) {
    std::optional<Failure> plainer = FailureWithout(ingredient, failure_);
    if (!plainer || plainer->failing == failure_.failing) return false;
    for (const Verdict& verdict :
         experiments_.Run(Extended(experiments_.format(), failure_.failing))) {
      const Failure* extended = FailureLike(verdict, failure_);
      if (extended != nullptr && !FailureWithout(ingredient, *extended)) return false;
    }
    failure_ = std::move(*plainer);
    return true;
  }

  std::optional<Failure> FailureWithout(const Ingredient& ingredient, const Failure& failure) {
    // These options move every byte, so the cuts cannot be kept.
    const bool recut = ingredient.kind == Ingredient::Kind::kOption &&
                       (ingredient.name == "codec" || ingredient.name == "encoding") &&
                       failure.failing.splitting != Splitting(Cuts{});
    std::vector<Variant> variants;
    for (Case& plainer : ingredient.without(failure.failing)) {
      if (recut && plainer.content.size() <= kSmallContent) plainer.splitting = EveryCut{};
      variants.emplace_back(std::move(plainer));
    }
    // While something else that is unusual remains, any failure is likely to be the same fault.
    const bool any_harm = std::ranges::any_of(ingredients_, [&](const Ingredient& other) {
      return &other != &ingredient && other.is_rare;
    });
    for (Verdict& verdict : experiments_.Run(std::move(variants))) {
      for (Failure& found : verdict.failures) {
        const bool same_side =
            ingredient.kind == Ingredient::Kind::kSplit ||
            (found.oracle == Oracle::kModel) == (failure.oracle == Oracle::kModel);
        if (recut ? Symptom(found) == Symptom(failure)
                  : any_harm || (same_side && HarmOf(found) == HarmOf(failure))) {
          return std::move(found);
        }
      }
    }
    return std::nullopt;
  }

  Experiments& experiments_;
  Failure failure_;
  std::vector<Ingredient> ingredients_;
};

}  // namespace

std::vector<Ingredient> IngredientsOf(Format& format, const Case& test_case) {
  std::vector<Ingredient> all;
  AddTraits(test_case, all);
  for (const Setting& setting : test_case.settings) {
    all.push_back(
        {.kind = Ingredient::Kind::kSetting,
         .name = setting.name,
         .without = Changing([name = setting.name](Case& c) { c.settings.Erase(name); })});
  }
  for (const Setting& option : test_case.options) {
    all.push_back({.kind = Ingredient::Kind::kOption,
                   .name = option.name,
                   .without = std::bind_front(WithoutOption, std::ref(format), option.name)});
  }
  const Setting* delimiter = test_case.options.Find("delimiter");
  if (delimiter != nullptr && !kOrdinaryDelimiter.starts_with(delimiter->text)) {
    const std::string& text = delimiter->text;
    const bool recurs = text.find(text[0], 1) != std::string::npos;
    all.push_back({.kind = Ingredient::Kind::kDelimiterShape,
                   .name = OverlapsItself(text) ? "delimiter_overlaps_itself"
                           : recurs             ? "delimiter_first_byte_recurs"
                                                : "delimiter_bytes",
                   .is_rare = recurs,
                   .without = WithOrdinaryDelimiter});
  }
  // In a compressed file, any byte matters for where the compressed ones fall.
  if (test_case.codec() == Codec::kNone) AddBytes(format, test_case, all);
  if (test_case.splitting != Splitting(Cuts{})) {
    all.push_back({.kind = Ingredient::Kind::kSplit,
                   .name = "split",
                   .without = std::bind_front(Unsplit, std::ref(format))});
  }
  return all;
}

std::vector<Variant> Extended(Format& format, const Case& test_case) {
  const std::uint64_t end = test_case.content.size();
  return {WithFiller(format, test_case, end, Pad::Filler::kRecords),
          WithFiller(format, test_case, end, Pad::Filler::kInsideRecord),
          WithFiller(format, test_case, 0, Pad::Filler::kRecords)};
}

std::string CauseKey(Experiments& experiments, Failure failure) {
  Reduction reduction(experiments, std::move(failure));
  reduction.Run();
  const Case& least = reduction.failure().failing;
  const bool rare = std::ranges::any_of(reduction.ingredients(), &Ingredient::is_rare);
  std::set<std::string> names;
  for (const Ingredient& ingredient : reduction.ingredients()) {
    // What a grammar does not allow to be taken out has not been shown to matter.
    const bool is_syntax =
        ingredient.kind == Ingredient::Kind::kBytes && !least.format.empty() && !ingredient.is_rare;
    if (is_syntax && (rare || ingredient.without(least).empty())) continue;
    const bool is_cr = ingredient.name == "a CRLF" || ingredient.name == "a lone CR";
    names.insert(is_cr ? "a CR" : ingredient.name == "a tab" ? "a blank" : ingredient.name);
  }
  if (least.codec() != Codec::kNone && !rare) {
    names.emplace(Name(least.codec()));
    // A large file fills several blocks of a codec that splits.
    const bool fills_blocks = InfoOf(least.codec()).splits && least.content.size() > kLargeContent;
    if (least.layout != Layout{} || fills_blocks) names.emplace("several_blocks");
  }
  // A large file reaches the edge of a buffer that no option has made small.
  if (least.content.size() > kLargeContent) names.emplace("buffer_size");
  // A cut and the edge of a buffer or a block often meet the same code, and one fault may do
  // several sorts of harm.
  if (rare) {
    for (const char* edge : {"split", "buffer_size", "short_reads", "codec"}) names.erase(edge);
  }
  return fmt::format("{}: {}", rare ? std::string(kAnyHarm) : HarmOf(reduction.failure()),
                     fmt::join(names, ", "));
}

}  // namespace splitcheck
