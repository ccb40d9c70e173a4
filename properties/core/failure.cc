#include "splitcheck/properties/failure.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

namespace splitcheck {
namespace {

// A large file holds most short words by chance, though seldom on their own.
bool IsFromContent(std::string_view word, std::string_view content) {
  const std::size_t at = content.find(word);
  if (at == std::string_view::npos) return false;
  const auto is_letter = [&](std::size_t index) {
    return index < content.size() && std::isalpha(static_cast<unsigned char>(content[index])) != 0;
  };
  const bool few_letters = std::set(word.begin(), word.end()).size() <= 2;
  return content.size() <= 100 || word.size() >= 8 || few_letters ||
         (!is_letter(at - 1) && !is_letter(at + word.size()));
}

// The opening words of a message, up to where it starts to give particulars.
std::string Gist(std::string_view message, std::string_view content) {
  constexpr std::size_t kMostWords = 6;
  constexpr std::size_t kShortestWord = 3;
  message = message.substr(0, message.find_first_of("\n\"'`/\\[{0123456789"));
  // A colon before the first space only ends the name of an exception.
  message = message.substr(0, message.find(':', message.find(' ')));

  std::string gist;
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  const auto* next = message.begin();
  for (std::size_t words = 0; words < kMostWords && next != message.end();) {
    const auto* start = std::find_if(next, message.end(), is_letter);
    next = std::find_if_not(start, message.end(), is_letter);
    const std::string_view word(start, next);
    const bool may_be_hex = word.find_first_not_of("abcdef") == std::string_view::npos;
    if (word.size() < kShortestWord || may_be_hex || IsFromContent(word, content)) continue;
    (gist += ' ') += word;
    ++words;
  }
  return gist;
}

}  // namespace

std::string_view Name(FailureKind kind) {
  constexpr std::array kNames = {"crash",      "hang",   "error", "reordered", "lost",
                                 "duplicated", "merged", "torn",  "altered"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view Name(Oracle oracle) {
  constexpr std::array kNames = {"unsplit", "model", "offsets", "hole", "counted"};
  return kNames.at(static_cast<std::size_t>(oracle));
}

std::string Symptom(const Failure& failure) {
  std::string symptom = std::string(Name(failure.kind)) + ' ' + std::string(Name(failure.oracle));
  if (failure.kind == FailureKind::kError)
    symptom += Gist(failure.message, failure.failing.content);
  return symptom;
}

std::string Signature(const Failure& failure) {
  const Case& failing = failure.failing;
  std::string signature = Symptom(failure) + ':';
  for (const Setting& option : failing.options) (signature += ' ') += option.name;
  if (failing.codec() != Codec::kNone) (signature += ' ') += Name(failing.codec());
  for (const Setting& setting : failing.settings) (signature += ' ') += setting.name;
  if (failing.handoff) {
    signature += failing.handoff->kind == Handoff::Kind::kResume ? " resume" : " dynamic_split";
  }
  return signature;
}

}  // namespace splitcheck
