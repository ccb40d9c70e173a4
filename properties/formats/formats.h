// The one place that knows every format.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// The format that `subject` is to be checked with: the one that it declares, or that of `grammar`
// if that is not empty. A text reader's dialect is probed. An error is a mistake in the arguments,
// or has the cause kBrokenSubject, or kUnsupported for a subject that reads no known format.
Result<std::unique_ptr<Format>> ChooseFormat(Subject& subject, Pins pins = {},
                                             const std::string& grammar = {});

// The same for a saved case. With no `grammar`, and none declared, it is the one that the case
// names.
Result<std::unique_ptr<Format>> ChooseFormatOf(const Case& saved, Subject& subject,
                                               std::string grammar = {});

// For a real file of any format. It asks nothing of the subject.
Result<std::unique_ptr<Format>> ChooseOpaqueFormat(Subject& subject, Pins pins = {});

// The options of all formats.
std::vector<OptionSpec> AllOptions();
const OptionSpec* FindOption(std::string_view name);

// Sets an option from its bytes, its name, or a number with an optional unit such as KiB.
Result<void> SetOption(const OptionSpec& option, std::string_view value, Settings& options);
// The same from text with C escapes.
Result<void> SetEscapedOption(const OptionSpec& option, std::string_view text, Settings& options);

// An error if the options contradict each other.
Result<void> ValidateOptions(const Settings& options);

// Adds NAME=VALUE to `pins`, or NAME= for its default. NAME may be an option, whose VALUE takes C
// escapes, or one of the subject's own settings. ChooseFormat tells which, and checks the value.
Result<void> ParsePin(std::string_view text, Pins& pins);

}  // namespace splitcheck
