#include "grammar.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <queue>
#include <unordered_map>
#include <utility>

#include "abnf.h"

namespace splitcheck::grammar {
namespace {

constexpr std::array<std::uint8_t, 256> kOddness = [] {
  constexpr std::string_view kPlainest =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-+:;=!#$%&()*,/<>?@[]^`{|}~'"
      "\"\\ \n\t\r\u00E9";
  std::array<std::uint8_t, 256> oddness = {};
  std::size_t rank = kPlainest.size();
  for (std::size_t byte = 0; byte < 256; ++byte) {
    const std::size_t at = kPlainest.find(static_cast<char>(byte));
    oddness[byte] = at != std::string_view::npos ? at : rank++;
  }
  return oddness;
}();

// Adds `times` a part to `sum`. Sums stop growing far past every limit, and so cannot overflow.
void Accumulate(const Cost& part, std::uint64_t times, Cost& sum) {
  constexpr std::uint64_t kCeiling = 1 << 30;
  sum = {std::min(sum.bytes + times * part.bytes, kCeiling),
         std::min(sum.oddness + times * part.oddness, kCeiling),
         std::min(sum.nodes + times * part.nodes, kCeiling)};
}

}  // namespace

std::uint64_t Oddness(std::string_view bytes) {
  std::uint64_t sum = 0;
  for (const unsigned char byte : bytes) sum += kOddness[byte];
  return sum;
}

bool IsPlain(char byte) { return Oddness({&byte, 1}) <= Oddness("9"); }

Result<Grammar> Grammar::Parse(std::string_view abnf) {
  Result<Rules> rules = ParseAbnf(abnf);
  if (!rules) return Forward(rules);
  Grammar grammar(std::move(*rules));
  if (Result<void> usable = grammar.FindSimplest(); !usable) return Forward(usable);
  for (Symbol& symbol : grammar.rules_.symbols) {
    if (symbol.kind != Kind::kChoice) continue;
    std::ranges::stable_sort(symbol.parts, {},
                             [&](SymbolId part) { return grammar.facts(part).simplest; });
  }
  grammar.FindUses();
  if (grammar.record() && !grammar.facts(*grammar.record()).reachable) {
    return FailAtLine(grammar[*grammar.record()].line,
                      fmt::format("the file's rule, {}, never uses the record rule; the file's "
                                  "rule is the first one",
                                  grammar[grammar.file()].name));
  }
  grammar.FindFirstBytes();
  grammar.FindRecursion();
  return grammar;
}

Grammar::Grammar(Rules rules) : rules_(std::move(rules)), facts_(size()) {
  for (SymbolId id = 0; id < size(); ++id) {
    const Symbol& symbol = (*this)[id];
    if (LowerCase(symbol.name) == "record") record_ = id;
    if (symbol.kind != Kind::kByte) continue;
    std::string& members = facts_[id].members;
    for (std::size_t byte = 0; byte < 256; ++byte) {
      if (symbol.bytes[byte]) members += static_cast<char>(byte);
    }
    std::ranges::sort(members, {}, [](unsigned char byte) { return kOddness[byte]; });
  }
}

// Knuth's generalisation of Dijkstra's algorithm.
Result<void> Grammar::FindSimplest() {
  using Entry = std::pair<Cost, SymbolId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
  std::vector<std::vector<SymbolId>> users(size());
  std::vector<std::size_t> missing(size());
  std::vector<Cost> sums(size(), {.nodes = 1});
  for (SymbolId id = 0; id < size(); ++id) {
    const Symbol& symbol = (*this)[id];
    if (symbol.kind != Kind::kRepeat || symbol.least > 0) {
      for (const SymbolId part : symbol.parts) users[part].push_back(id);
      missing[id] = symbol.kind == Kind::kChoice ? 1 : symbol.parts.size();
    }
    const std::string text = symbol.text + facts_[id].members.substr(0, 1);
    if (missing[id] == 0) ready.push({{text.size(), Oddness(text), 1}, id});
  }
  std::vector<bool> ends(size());
  while (!ready.empty()) {
    const auto [cost, id] = ready.top();
    ready.pop();
    if (cost.bytes > kMaxSimplestBytes || cost.nodes > kMaxSimplestNodes) {
      return FailAtLine((*this)[id].line,
                        fmt::format("the shortest text here takes over {} bytes or {} elements",
                                    kMaxSimplestBytes, kMaxSimplestNodes),
                        ErrorCause::kOverLimit);
    }
    ends[id] = true;
    facts_[id].simplest = cost;
    for (const SymbolId user : users[id]) {
      if (missing[user] == 0) continue;
      Accumulate(cost, std::max(1U, (*this)[user].least), sums[user]);
      if (--missing[user] == 0) ready.emplace(sums[user], user);
    }
  }
  return CheckEnds(ends);
}

Result<void> Grammar::CheckEnds(const std::vector<bool>& ends) const {
  const auto endless = std::ranges::find(ends, false);
  if (endless == ends.end()) return {};
  // To blame the cause, and not a rule that only uses it, go down until a rule comes again.
  auto id = static_cast<SymbolId>(endless - ends.begin());
  for (std::vector<bool> seen(size()); !seen[id] || (*this)[id].name.empty();) {
    seen[id] = true;
    id = *std::ranges::find_if((*this)[id].parts, [&](SymbolId part) { return !ends[part]; });
  }
  return FailAtLine((*this)[id].line,
                    fmt::format("rule {} cannot end: it leads back to itself whatever is chosen",
                                (*this)[id].name));
}

void Grammar::FindUses() {
  std::vector<SymbolId> queue = {file()};
  facts_[file()].reachable = true;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const SymbolId id = queue[next];
    std::uint32_t index = 0;
    for (const SymbolId part : (*this)[id].parts) {
      facts_[part].uses.push_back({id, index++});
      if (!std::exchange(facts_[part].reachable, true)) queue.push_back(part);
    }
  }
  if (!record_) return;
  for (queue = {*record_}; !queue.empty();) {
    Facts& facts = facts_[queue.back()];
    queue.pop_back();
    if (std::exchange(facts.holds_records, true)) continue;
    for (const Use& use : facts.uses) queue.push_back(use.parent);
  }
}

void Grammar::FindFirstBytes() {
  // For each symbol, those whose text can start with its text.
  std::vector<std::vector<SymbolId>> starts(size());
  std::queue<SymbolId> changed;
  for (SymbolId id = 0; id < size(); ++id) {
    const Symbol& symbol = (*this)[id];
    facts_[id].first = symbol.bytes;
    if (!symbol.text.empty()) facts_[id].first.set(static_cast<unsigned char>(symbol.text[0]));
    if (symbol.leaf()) changed.push(id);
    for (const SymbolId part : symbol.parts) {
      starts[part].push_back(id);
      if (symbol.kind == Kind::kSequence && !nullable(part)) break;
    }
  }
  for (; !changed.empty(); changed.pop()) {
    const ByteSet first = facts_[changed.front()].first;
    for (const SymbolId user : starts[changed.front()]) {
      if ((first & ~facts_[user].first).none()) continue;
      facts_[user].first |= first;
      changed.push(user);
    }
  }
}

// Kosaraju's algorithm for strongly connected components.
void Grammar::FindRecursion() {
  std::vector<SymbolId> finished;
  std::vector<bool> seen(size());
  seen[file()] = true;
  for (std::vector<Use> path = {{file(), 0}}; !path.empty();) {
    const std::vector<SymbolId>& parts = (*this)[path.back().parent].parts;
    if (path.back().index == parts.size()) {
      finished.push_back(path.back().parent);
      path.pop_back();
    } else if (const SymbolId part = parts[path.back().index++]; !seen[part]) {
      seen[part] = true;
      path.push_back({part, 0});
    }
  }
  for (std::uint32_t component = finished.size(); component > 0; --component) {
    std::vector<SymbolId> members;
    const auto join = [&](SymbolId id) {
      if (facts_[id].component != 0) return;
      facts_[id].component = component;
      members.push_back(id);
    };
    join(finished[component - 1]);
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (const Use& use : facts_[members[next]].uses) join(use.parent);
    }
    bool recursive = false;
    bool branches = false;
    for (const SymbolId id : members) {
      const Symbol& symbol = (*this)[id];
      const auto inside = std::ranges::count(symbol.parts, component,
                                             [&](SymbolId part) { return facts_[part].component; });
      recursive |= inside > 0;
      branches |= symbol.kind == Kind::kSequence ? inside > 1 : symbol.most > 1;
    }
    for (const SymbolId id : members) {
      facts_[id].recursive = recursive;
      facts_[id].chain = recursive && !branches;
    }
  }
}

Route Grammar::Cycle(SymbolId id) const {
  // Searches upward. Each symbol that is met gets its next use on the way back down.
  std::unordered_map<SymbolId, Use> down;
  std::vector<SymbolId> queue = {id};
  for (std::size_t next = 0; !down.contains(id); ++next) {
    for (const Use& use : facts_[queue[next]].uses) {
      if (facts_[use.parent].component != facts_[id].component) continue;
      if (down.emplace(use.parent, use).second) queue.push_back(use.parent);
    }
  }
  Route route;
  SymbolId at = id;
  do {
    route.push_back(down.at(at));
    at = (*this)[at].parts[route.back().index];
  } while (at != id);
  return route;
}

}  // namespace splitcheck::grammar
