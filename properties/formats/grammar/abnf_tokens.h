// Divides ABNF into tokens, and drops its comments and blanks.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "splitcheck/reader/error.h"
#include "symbol.h"

namespace splitcheck::grammar {

struct Token {
  enum class Type {
    kName,
    kDefine,  // =
    kExtend,  // =/
    kSlash,
    kOpen,  // ( or [
    kClose,
    kRepeat,
    kTerminal,
    kProse,
    kEnd,
  };

  Type type = Type::kEnd;
  std::string_view source;
  std::uint32_t line = 0;
  // For kTerminal, the whole symbol. For kRepeat, all of it but its item.
  Symbol symbol;
};

// The last token is kEnd. The tokens point into `text`.
Result<std::vector<Token>> Tokenize(std::string_view text);

}  // namespace splitcheck::grammar
