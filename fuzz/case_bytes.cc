#include "splitcheck/fuzz/case_bytes.h"

#include "input.h"
#include "splitcheck/properties/formats.h"

namespace splitcheck::fuzz {

Result<std::unique_ptr<InputChecker>> InputChecker::For(Subject& subject) {
  return ChooseFormat(subject).map([&](std::unique_ptr<Format> chosen) {
    return std::unique_ptr<InputChecker>(new InputChecker(subject, std::move(chosen)));
  });
}

InputChecker::InputChecker(Subject& subject, std::unique_ptr<Format> chosen)
    : Checker(subject, std::move(chosen)), first_failures_(format().TakeFailures()) {}

std::optional<Case> InputChecker::Decode(std::string_view input) {
  if (input.empty() && !first_failures_.empty()) return first_failures_.back().failing;
  return CaseOf(ParseInput(input, format()), format());
}

Verdict InputChecker::CheckInput(std::string_view input) {
  if (input.empty() && !first_failures_.empty()) {
    return {.status = Verdict::Status::kFail, .failures = first_failures_};
  }
  const std::optional<Case> test_case = Decode(input);
  if (std::vector<Failure> failures = format().TakeFailures(); !failures.empty()) {
    return {.status = Verdict::Status::kFail, .failures = std::move(failures)};
  }
  return test_case ? Check(*test_case) : Verdict{.status = Verdict::Status::kRefused};
}

}  // namespace splitcheck::fuzz
