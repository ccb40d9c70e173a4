// Cases as a fuzzer's inputs. Their form may change in any release: only case files are for
// keeping.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "splitcheck/properties/checker.h"

namespace splitcheck::fuzz {

// Checks a subject, in the format that it declares, on a fuzzer's inputs.
class InputChecker : public Checker {
 public:
  // An error is ChooseFormat's.
  static Result<std::unique_ptr<InputChecker>> For(Subject& subject);

  // Any bytes give a case that is quick to check and within what the subject declares, unless its
  // writer makes no file of them.
  std::optional<Case> Decode(std::string_view input);

  // The verdict on that case, with the failures of the writer.
  Verdict CheckInput(std::string_view input);

 private:
  InputChecker(Subject& subject, std::unique_ptr<Format> chosen);

  // What went wrong while the subject was probed. The empty input, which libFuzzer runs first,
  // stands for these, so that no other input is blamed for them.
  std::vector<Failure> first_failures_;
};

}  // namespace splitcheck::fuzz
