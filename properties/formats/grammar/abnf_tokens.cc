#include "abnf_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "abnf.h"

namespace splitcheck::grammar {
namespace {

bool IsLetter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : rest_(text) {}

  Result<Token> Next() {
    SkipBlanks();
    const std::string_view start = rest_;
    Token token{.line = line_};
    Result<Token::Type> type = Read(token.symbol);
    if (!type) return Forward(type);
    token.type = *type;
    token.source = start.substr(0, start.size() - rest_.size());
    return token;
  }

 private:
  bool Take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string_view TakeUntil(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Text pasted from a page may hold form feeds, no-break spaces and a byte order mark.
  void SkipBlanks() {
    while (true) {
      if (Take("\r\n") || Take("\n") || Take("\r")) {
        ++line_;
      } else if (Take(";")) {
        TakeUntil("\r\n");
      } else if (!(Take(" ") || Take("\t") || Take("\f") || Take("\u00A0") || Take("\uFEFF"))) {
        return;
      }
    }
  }

  Result<Token::Type> Read(Symbol& symbol) {
    if (rest_.empty()) return Token::Type::kEnd;
    if (Take("=/")) return Token::Type::kExtend;
    if (Take("=")) return Token::Type::kDefine;
    if (Take("/")) return Token::Type::kSlash;
    if (Take("(") || Take("[")) return Token::Type::kOpen;
    if (Take(")") || Take("]")) return Token::Type::kClose;
    if (Take("\"") || Take("%s\"") || Take("%S\"") || Take("%i\"") || Take("%I\"")) {
      symbol = {.kind = Kind::kText, .text = std::string(TakeUntil("\"\r\n"))};
      if (!Take("\"")) return FailAtLine(line_, "a string is not closed on its line");
      return Token::Type::kTerminal;
    }
    if (Take("%x") || Take("%X")) return ReadValues(16, symbol);
    if (Take("%d") || Take("%D")) return ReadValues(10, symbol);
    if (Take("%b") || Take("%B")) return ReadValues(2, symbol);
    if (Take("<")) {
      // RFCs wrap prose over several lines.
      line_ += std::ranges::count(TakeUntil(">"), '\n');
      Take(">");
      return Token::Type::kProse;
    }
    if (IsDigit(rest_[0]) || rest_[0] == '*') return ReadRepeat(symbol);
    if (!IsLetter(rest_[0])) return Unexpected(rest_[0]);
    while (!rest_.empty() && (IsLetter(rest_[0]) || IsDigit(rest_[0]) || rest_[0] == '-')) {
      rest_.remove_prefix(1);
    }
    return Token::Type::kName;
  }

  // A number too large for the type counts as the largest bound.
  std::optional<std::uint32_t> ReadNumber(int base) {
    std::uint32_t value = kUnbounded - 1;
    const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base).ptr;
    if (end == rest_.data()) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return std::min(value, kUnbounded - 1);
  }

  Result<Token::Type> ReadRepeat(Symbol& symbol) {
    symbol = {.kind = Kind::kRepeat, .least = ReadNumber(10).value_or(0)};
    symbol.most = Take("*") ? ReadNumber(10).value_or(kUnbounded) : symbol.least;
    if (symbol.least > symbol.most) return FailAtLine(line_, "a repeat's bounds are reversed");
    return Token::Type::kRepeat;
  }

  Result<unsigned char> ReadByte(int base) {
    const std::optional<std::uint32_t> value = ReadNumber(base);
    if (!value) return FailAtLine(line_, "a value has no digits");
    if (*value > 0xFF) {
      return FailAtLine(line_,
                        "a value is over %xFF, and values are bytes; for the characters past "
                        "ASCII in UTF-8, write UTF8-2 / UTF8-3 / UTF8-4");
    }
    return *value;
  }

  Result<Token::Type> ReadValues(int base, Symbol& symbol) {
    symbol = {.kind = Kind::kText};
    do {
      Result<unsigned char> byte = ReadByte(base);
      if (!byte) return Forward(byte);
      symbol.text += static_cast<char>(*byte);
    } while (Take("."));
    if (symbol.text.size() > 1 || !Take("-")) return Token::Type::kTerminal;

    const unsigned low = static_cast<unsigned char>(symbol.text[0]);
    Result<unsigned char> high = ReadByte(base);
    if (!high) return Forward(high);
    if (*high < low) return FailAtLine(line_, "a range's bounds are reversed");
    symbol = {.kind = Kind::kByte};
    for (unsigned byte = low; byte <= *high; ++byte) symbol.bytes.set(byte);
    return Token::Type::kTerminal;
  }

  tl::unexpected<Error> Unexpected(char byte) const {
    constexpr std::pair<char, std::string_view> kHints[] = {
        {'|', "; alternatives are separated by /"},
        {'\'', "; strings are in double quotes"},
        {'_', "; a name has only letters, digits and hyphens"},
        {'#', "; comments start with a semicolon, and HTTP's lists must be written out"},
        {'%', "; a value starts with %x, %d or %b"},
        {'\0', "; save the grammar as UTF-8"},
        {'\xFF', "; save the grammar as UTF-8"},
        {'\xFE', "; save the grammar as UTF-8"}};
    std::string message = byte > ' ' && byte <= '~' ? fmt::format("unexpected {}", byte)
                                                    : fmt::format("unexpected byte 0x{:02X}",
                                                                  static_cast<unsigned char>(byte));
    for (const auto& [trigger, hint] : kHints) {
      if (byte == trigger) message += hint;
    }
    return FailAtLine(line_, message);
  }

  std::string_view rest_;
  std::uint32_t line_ = 1;
};

}  // namespace

Result<std::vector<Token>> Tokenize(std::string_view text) {
  Tokenizer tokenizer(text);
  std::vector<Token> tokens;
  do {
    Result<Token> token = tokenizer.Next();
    if (!token) return Forward(token);
    tokens.push_back(std::move(*token));
  } while (tokens.back().type != Token::Type::kEnd);
  return tokens;
}

}  // namespace splitcheck::grammar
