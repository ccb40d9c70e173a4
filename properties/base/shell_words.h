// POSIX quoting, in both directions. No shell is run, and nothing is expanded.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// An unquoted pipe or redirection is an error, since no shell would carry it out.
Result<std::vector<std::string>> SplitWords(std::string_view command);

// One printable line that a shell splits into exactly these words.
std::string JoinWords(std::span<const std::string> words);

}  // namespace splitcheck
