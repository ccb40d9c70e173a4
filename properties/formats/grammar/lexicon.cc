#include "lexicon.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>

#include "derive.h"

namespace splitcheck::grammar {
namespace {

std::set<std::string> LiteralsOf(const Grammar& grammar) {
  constexpr Cost kLongest = {.bytes = 80, .nodes = 200};
  std::set<std::string> literals = {"\n", "\r", "\r\n"};
  for (SymbolId id = 0; id < grammar.size(); ++id) {
    const Kind kind = grammar[id].kind;
    const Facts& facts = grammar.facts(id);
    if (facts.reachable && !grammar.nullable(id) && facts.simplest.bytes <= kLongest.bytes &&
        facts.simplest.nodes <= kLongest.nodes &&
        (kind == Kind::kText || kind == Kind::kSequence)) {
      literals.insert(TextOf(grammar, Simplest(grammar, id)));
    }
  }
  return literals;
}

std::set<std::string> NearMissesOf(const std::vector<std::string>& literals) {
  std::set<std::string> misses;
  for (const std::string& literal : literals) {
    const std::size_t size = literal.size();
    misses.insert({literal + literal, literal + 'a', literal[0] + literal});
    if (size == 1) continue;
    for (const std::size_t length : {std::size_t{1}, std::size_t{2}, size / 2, size - 1}) {
      misses.insert({literal.substr(0, length), literal.substr(size - length)});
    }
    std::string other_case = literal;
    for (char& byte : other_case) {
      if (std::isalpha(static_cast<unsigned char>(byte)) != 0) byte ^= 0x20;
    }
    misses.insert({other_case, literal.substr(0, size - 1) + 'a',
                   std::string(literal).replace(size / 2, 1, "a")});
  }
  return misses;
}

// First what starts a record, then the line ends, then what starts another literal.
std::string TellingBytes(const Grammar& grammar) {
  std::string telling;
  if (grammar.record() && !grammar.nullable(*grammar.record())) {
    telling = TextOf(grammar, Simplest(grammar, *grammar.record())).substr(0, 1);
  }
  telling += "\n\r";
  for (SymbolId id = 0; id < grammar.size(); ++id) {
    const std::string& text = grammar[id].text;
    if (!grammar.facts(id).reachable || text.empty() || IsPlain(text[0])) continue;
    if (telling.find(text[0]) == telling.npos) telling += text[0];
  }
  return telling;
}

}  // namespace

Lexicon::Lexicon(const Grammar& grammar, const std::vector<std::string>& tokens)
    : literals(tokens), representatives(grammar.size()) {
  std::erase(literals, "");
  std::ranges::copy(LiteralsOf(grammar), std::back_inserter(literals));
  std::ranges::copy(NearMissesOf(literals), std::back_inserter(near_misses));

  constexpr std::size_t kMostRepresentatives = 4;
  const std::string telling = TellingBytes(grammar);
  for (SymbolId id = 0; id < grammar.size(); ++id) {
    const std::string& members = grammar.facts(id).members;
    if (members.empty()) continue;
    std::string& chosen = representatives[id];
    for (const char byte : members.front() + telling + members.back()) {
      if (chosen.size() < kMostRepresentatives && chosen.find(byte) == chosen.npos &&
          members.find(byte) != members.npos) {
        chosen += byte;
      }
    }
  }
}

}  // namespace splitcheck::grammar
