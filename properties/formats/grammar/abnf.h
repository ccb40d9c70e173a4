// Parses ABNF: RFC 5234, with the %s and %i strings of RFC 7405.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "splitcheck/reader/error.h"
#include "symbol.h"

namespace splitcheck::grammar {

inline constexpr std::size_t kMaxGrammarBytes = 256 << 10;
inline constexpr std::size_t kMaxBracketDepth = 64;

// Layout does not matter: a rule starts wherever a name is followed by "=" or "=/". The core rules,
// and the UTF8 rules of RFC 3629, are predefined unless `text` defines them. Strings match only as
// written. An error names its line.
Result<Rules> ParseAbnf(std::string_view text);

tl::unexpected<Error> TooLarge();
tl::unexpected<Error> FailAtLine(std::uint32_t line, std::string_view message,
                                 ErrorCause cause = ErrorCause::kBadArgument);

// Rule names ignore case.
std::string LowerCase(std::string_view name);

}  // namespace splitcheck::grammar
