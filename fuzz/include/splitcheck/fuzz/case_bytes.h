// Cases as a fuzzer's inputs: the content, then the settings, which are read from the end.
// The form may change in any release. Only case files are for keeping.
#pragma once

#include <string>
#include <string_view>

#include "splitcheck/properties/subject.h"

namespace splitcheck::fuzz {

// Any bytes give a case that is quick to check, valid in `dialect`, and within `capabilities`.
Case DecodeCase(std::string_view input, const Capabilities& capabilities, const Dialect& dialect);

// The inverse, for such a case. Any other comes back as a similar one.
std::string EncodeCase(Case test_case);

}  // namespace splitcheck::fuzz
