#include "properties/search/survey_cases.h"

#include <array>

#include "properties/search/exhaustive_cases.h"
#include "properties/search/random_cases.h"
#include "properties/search/vocabulary.h"

namespace splitcheck {
namespace {

// With a cut at every byte, each record is both the first and the last of a split.
Case Finished(const SearchSpace& space, bool first_pass, Random& random, Case value) {
  CompleteAtRandom(space, random, value);
  if (first_pass) {
    value = {.content = std::move(value.content),
             .options = value.options,
             .splitting = SplitSize{value.options.codec == Codec::kNone ? 1U : 16U}};
  }
  return value;
}

}  // namespace

Case OddityCase(const SearchSpace& space, std::uint64_t ordinal, Random& random) {
  constexpr std::size_t kRun = 16;
  const bool first_pass =
      ordinal * kRun < Vocabulary(space.pinned_values, space.dialect).oddities().size();
  Case value{.options = first_pass ? space.pinned_values : RandomOptions(space, random)};
  const Vocabulary vocabulary(value.options, space.dialect);
  const std::string end =
      first_pass ? vocabulary.Plainest() : random.Pick(vocabulary.terminators());
  std::string text;
  for (std::size_t i = ordinal * kRun; i < (ordinal + 1) * kRun; ++i) {
    const std::string& oddity = vocabulary.oddities()[i % vocabulary.oddities().size()];
    for (const std::string& record : vocabulary.RecordsWith(oddity, 1)) (text += record) += end;
  }
  value.content = vocabulary.Encoded(std::move(text));
  return Finished(space, first_pass, random, std::move(value));
}

Case FileEndsCase(const SearchSpace& space, std::uint64_t ordinal, Random& random) {
  constexpr std::uint64_t kForms = 3;
  constexpr std::uint64_t kLikeliest = 100;
  const bool first_pass = ordinal < kForms * kLikeliest;
  Case value{.options = first_pass ? space.pinned_values : RandomOptions(space, random)};
  const Vocabulary vocabulary(value.options, space.dialect);
  const std::string end =
      first_pass ? vocabulary.Plainest() : random.Pick(vocabulary.terminators());
  const auto [first, alone, inside, last] = vocabulary.RecordsWith(
      first_pass ? vocabulary.oddities()[ordinal / kForms] : vocabulary.RandomOddity(random), 1);
  const std::array<std::string, kForms> forms = {first + end + inside + end + last,
                                                 alone + end + first + end + alone,
                                                 last + end + last + end + alone + end};
  value.content = vocabulary.Encoded(forms.at(ordinal % kForms));
  return Finished(space, first_pass, random, std::move(value));
}

Case TokenCase(const SearchSpace& space, std::uint64_t ordinal, Random& random) {
  Case value{.options = ordinal < 2 ? space.pinned_values : RandomOptions(space, random)};
  const std::vector<std::string_view> delimiters = ListedDelimiters(space);
  ReadOptions listed = space.pinned_values;
  if (ordinal % 2 == 1 && ordinal / 2 < delimiters.size())
    listed.delimiter = delimiters[ordinal / 2];
  const bool is_listed = listed != space.pinned_values && Validate(listed);
  if (is_listed) value.options = listed;

  const std::vector<std::string> tokens = TokensFor(value.options, space.dialect);
  const bool repeats = ordinal % 4 == 2;
  std::string text;
  for (std::uint64_t n = repeats ? random.Between(1, 5) : random.Between(20, 100); n > 0; --n) {
    text += random.Pick(tokens);
  }
  for (std::uint64_t n = repeats ? 3 + random.Skewed(40) : 1; n > 0; --n) value.content += text;
  return Finished(space, ordinal == 0 || is_listed, random, std::move(value));
}

}  // namespace splitcheck
