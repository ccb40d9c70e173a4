// A file's content as the pieces that an experiment changes one at a time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/case.h"

namespace splitcheck {

struct Token {
  enum class Kind {
    kLetters,        // A run of letters and digits.
    kTerminator,     // LF, or the delimiter if one is set.
    kDelimiterByte,  // Outside a whole delimiter.
    kLineEnd,        // CRLF, a lone CR, or an LF that is no terminator.
    kSyntax,         // A comma, or the value of an option such as the quote.
    kCharacter,      // Of several bytes.
    kNotUtf8,
    kOther,
  };

  Kind kind;
  std::size_t start;
  std::string_view bytes;  // In the case's content.

  std::size_t end() const { return start + bytes.size(); }
  bool is_plain() const { return kind <= Kind::kDelimiterByte; }
};

// None if the content's bytes say little: it is in UTF-16, a writer made it, or it is huge.
std::vector<Token> TokensOf(const Case& test_case);

// Such as "a CRLF", "the quote" or "U+2028".
std::string WordsFor(const Token& token, const Settings& options);
// A rule's pattern for it.
std::string PatternFor(const Token& token, const Settings& options);

// A letter that is in no option's value.
char PlainLetter(const Settings& options);
// The delimiter, or LF.
std::string TerminatorOf(const Settings& options);
// Another character of the same length, with no special meaning.
std::string_view OrdinaryCharacter(std::string_view character);

inline constexpr std::string_view kAnyCharacter = "any multi-byte character";
inline constexpr std::string_view kAnyCharacterPattern = R"([\xc2-\xf4][\x80-\xbf]+)";

}  // namespace splitcheck
