
#include "fuzz/targets/raw.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/grammar_format.h"

namespace splitcheck::fuzz {
namespace {

// Without its derivation, a case has to be parsed afresh. That may give up on a long one.
bool IsOutsideGrammar(Format& format, Case test_case) {
  constexpr std::size_t kLongest = 24;
  test_case.structure = {};
  return test_case.content.size() <= kLongest && !format.Edited(test_case, {});
}

}  // namespace

std::optional<std::string> CheckGrammar(std::string_view input) {
  const Result<std::unique_ptr<Format>> made = MakeGrammarFormat({}, "fuzzed", input);
  if (!made) {
    const std::string& message = made.error().message;
    if (message != Printable(message)) return "an error holds a byte that is not printable";
    if (message.starts_with("line ") || made.error().cause == ErrorCause::kOverLimit) return {};
    return "an error does not name its line";
  }
  if (HasDigits(input, 3)) return std::nullopt;
  Format& format = **made;
  Random random(input.size());
  Case file = format.Draw({}, random).value();
  if (IsOutsideGrammar(format, file)) return "a drawn file is not in the grammar";

  const Pad pad{random.Between(0, file.content.size()), random.Between(1, 12),
                random.OneOf({Pad::Filler::kRecords, Pad::Filler::kInsideRecord})};
  if (std::optional<Case> padded = format.Padded(file, {&pad, 1})) {
    if (padded->content.size() != file.content.size() + pad.length ||
        !padded->content.ends_with(file.content.substr(pad.offset))) {
      return "padding moved a byte by another distance";
    }
    file = std::move(*padded);
  }
  file = format.Repeated(file, {0, 1}, 3).value_or(file);
  bool outside = IsOutsideGrammar(format, file);
  const std::vector<ShrinkStep> steps = format.ShrinkSteps(file);
  random.Pick(steps)(file, [&](const Case& smaller) {
    outside |= IsOutsideGrammar(format, smaller);
    return random.Percent(25);
  });
  if (outside) return "an edited file is not in the grammar";
  return std::nullopt;
}

}  // namespace splitcheck::fuzz
