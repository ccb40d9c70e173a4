#include "splitcheck/properties/shell_words.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "splitcheck/properties/bytes_text.h"

namespace splitcheck {
namespace {

bool IsOneOf(char byte, std::string_view set) { return set.find(byte) != std::string_view::npos; }

std::string Quoted(const std::string& word) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || IsOneOf(static_cast<char>(byte), "_-+=./:,@%");
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  const bool printable = std::ranges::all_of(word, [](char c) { return c >= ' ' && c <= '~'; });
  std::string quoted = printable ? "'" : "$'";
  for (const char byte : printable ? word : Escape(word)) {
    quoted += byte != '\'' ? std::string(1, byte) : printable ? R"('\'')" : R"(\')";
  }
  return quoted + '\'';
}

}  // namespace

Result<std::vector<std::string>> SplitWords(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = '\0';
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char byte = command[i];
    if (quote == '\0' && IsOneOf(byte, " \t\n")) {
      in_word = false;
      continue;
    }
    if (quote == '\0' && !in_word && IsOneOf(byte, "|<>")) {
      return BadArgument(
          "no shell runs the command, so it cannot hold a pipe or a redirection; use "
          "sh -c '... \"$1\"' sh {path}");
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = byte == '\\' && i + 1 < command.size() &&
                         (quote == '\0' || (quote == '"' && IsOneOf(command[i + 1], "$`\"\\\n")));
    if (escapes) {
      if (command[++i] != '\n') words.back() += command[i];
    } else if (quote == '\0' ? IsOneOf(byte, "'\"") : byte == quote) {
      quote = quote == '\0' ? byte : '\0';
    } else {
      words.back() += byte;
    }
  }
  if (quote != '\0') return BadArgument("the command has a quote that never closes");
  return words;
}

std::string JoinWords(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(Quoted(word));
  return line;
}

}  // namespace splitcheck
