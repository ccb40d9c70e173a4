#include "tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

using Kind = Token::Kind;

// The option, other than the delimiter, whose value is `bytes`.
const Setting* OptionWith(std::string_view bytes, const Settings& options) {
  for (const Setting& option : options) {
    if (option.type == Setting::Type::kBytes && option.name != "delimiter" &&
        option.text == bytes) {
      return &option;
    }
  }
  return nullptr;
}

std::pair<Kind, std::size_t> FirstToken(std::string_view rest, std::string_view terminator,
                                        const Settings& options) {
  const auto byte = static_cast<unsigned char>(rest[0]);
  if (rest.starts_with(terminator)) return {Kind::kTerminator, terminator.size()};
  if (OptionWith(rest.substr(0, 1), options) != nullptr) return {Kind::kSyntax, 1};
  if (terminator.find(rest[0]) != std::string::npos) return {Kind::kDelimiterByte, 1};
  if (rest.starts_with("\r\n") && terminator == "\n") return {Kind::kLineEnd, 2};
  if (byte == '\r' || byte == '\n') return {Kind::kLineEnd, 1};
  if (byte == ',' || byte == '"') return {Kind::kSyntax, 1};
  if (byte < 0x80) return {std::isalnum(byte) != 0 ? Kind::kLetters : Kind::kOther, 1};
  const std::string_view character = rest.substr(0, std::countl_one(byte));
  if (IsUtf8(character)) return {Kind::kCharacter, character.size()};
  return {Kind::kNotUtf8, 1};
}

std::uint32_t CodePoint(std::string_view character) {
  std::uint32_t point = character[0] & (0x7F >> character.size());
  for (const char byte : character.substr(1)) point = point << 6 | (byte & 0x3F);
  return point;
}

}  // namespace

std::vector<Token> TokensOf(const Case& test_case) {
  constexpr std::size_t kMostTokens = 1 << 18;
  const std::string_view content = test_case.content;
  if (test_case.options.Find("encoding") != nullptr || test_case.format.starts_with("written") ||
      std::holds_alternative<WrittenRecords>(test_case.held_to)) {
    return {};
  }
  const std::string terminator = TerminatorOf(test_case.options);
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < content.size(); at = tokens.back().end()) {
    auto [kind, length] = FirstToken(content.substr(at), terminator, test_case.options);
    if (kind == Kind::kLetters) {
      length = std::min(content.find_first_not_of(content[at], at), content.size()) - at;
    }
    if (kind == Kind::kLetters && !tokens.empty() && tokens.back().kind == kind) {
      tokens.back().bytes =
          content.substr(tokens.back().start, tokens.back().bytes.size() + length);
    } else if (tokens.size() == kMostTokens) {
      return {};
    } else {
      tokens.push_back({kind, at, content.substr(at, length)});
    }
  }
  return tokens;
}

std::string WordsFor(const Token& token, const Settings& options) {
  constexpr std::array<std::pair<std::string_view, const char*>, 9> kNames = {
      {{"\r\n", "a CRLF"},
       {"\r", "a lone CR"},
       {"\n", "an LF"},
       {",", "a comma"},
       {"\"", "a quote"},
       {" ", "a blank"},
       {"\t", "a tab"},
       {std::string_view("\0", 1), "a NUL"},
       {"\xEF\xBB\xBF", "a byte order mark"}}};
  if (token.kind == Kind::kTerminator) {
    return options.Find("delimiter") != nullptr ? "the delimiter" : "a line end";
  }
  if (token.kind == Kind::kDelimiterByte) return "part of the delimiter";
  if (const Setting* option = OptionWith(token.bytes, options)) {
    return (option->name == "escape" ? "an " : "a ") + option->name;
  }
  for (const auto& [bytes, name] : kNames) {
    if (bytes == token.bytes) return name;
  }
  if (token.kind == Kind::kCharacter) return fmt::format("U+{:04X}", CodePoint(token.bytes));
  return Quote(token.bytes);
}

std::string PatternFor(const Token& token, const Settings& options) {
  if (token.kind == Kind::kTerminator) return "{delimiter}";
  if (token.kind == Kind::kDelimiterByte) return ".";
  const Setting* option = OptionWith(token.bytes, options);
  if (option != nullptr) {
    return option->name == "quote" || option->name == "escape" ? '{' + option->name + '}' : ".";
  }
  std::string pattern;
  for (const char& byte : token.bytes) {
    if (std::string_view("^$.|?*+()[]{}").find(byte) != std::string::npos) pattern += '\\';
    pattern += Escape({&byte, 1});
  }
  return pattern;
}

char PlainLetter(const Settings& options) {
  char letter = 'a';
  const auto has_letter = [&](const Setting& option) {
    return option.type == Setting::Type::kBytes && option.text.find(letter) != std::string::npos;
  };
  while (letter < 'z' && std::ranges::any_of(options, has_letter)) ++letter;
  return letter;
}

std::string TerminatorOf(const Settings& options) {
  const Setting* delimiter = options.Find("delimiter");
  return delimiter != nullptr ? delimiter->text : "\n";
}

std::string_view OrdinaryCharacter(std::string_view character) {
  constexpr std::array<std::string_view, 6> kPairs = {"é", "ñ", "中", "€", "😀", "🙂"};
  const std::size_t first = 2 * (character.size() - 2);
  return kPairs.at(first + (character == kPairs.at(first) ? 1 : 0));
}

}  // namespace splitcheck
