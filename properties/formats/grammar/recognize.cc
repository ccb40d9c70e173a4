#include "recognize.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "derive.h"

namespace splitcheck::grammar {
namespace {

using Index = std::uint32_t;
constexpr Index kNone = kUnbounded;
constexpr std::size_t kMostWork = 4'000'000;

// An attempt to match a symbol from one position. All that want it there share it.
struct Call {
  SymbolId symbol;
  Index start;
  Index waiters = kNone;
  Index last_item = kNone;
  Index last_match = kNone;  // The position where it last ended.
};

// How far a call has come by some position, and the first way found to get there.
struct Item {
  Index call;
  Index children;
  Index position;
  Index previous = kNone;  // The item before the last child.
  Index child = kNone;     // The item that ended the last child. None if that is empty.
  Index part = 0;          // Which of the symbol's parts the last child is.
  Index earlier = kNone;   // The call's item before this one.
};

struct Waiter {
  Index item;
  Index part;
  Index next;
};

class Recognizer {
 public:
  // `top` stands for the whole text, and is not of the grammar.
  Recognizer(const Grammar& grammar, Symbol top, std::string_view text)
      : grammar_(grammar), top_(std::move(top)), text_(text), latest_(grammar.size(), kNone) {}

  std::optional<Derivation> Run() {
    calls_.push_back({kNone, 0});
    Add({.call = 0, .children = 0});
    for (Index next = 0; work_ < kMostWork;) {
      if (next < items_.size()) {
        if (Process(next) && items_[next].call == 0 && position_ == text_.size()) {
          return ChildrenOf(next);
        }
        ++next;
        continue;
      }
      if (leaves_.empty()) break;
      for (position_ = leaves_.top().first; !leaves_.empty() && leaves_.top().first == position_;
           leaves_.pop()) {
        Add({.call = leaves_.top().second, .children = 0});
      }
    }
    return std::nullopt;
  }

 private:
  const Symbol& SymbolOf(Index call) const {
    return call == 0 ? top_ : grammar_[calls_[call].symbol];
  }

  // Empty items are never matched, but added at the end as needed.
  Index LeastOf(const Symbol& repeat) const {
    return grammar_.nullable(repeat.parts[0]) ? 0 : repeat.least;
  }

  void Add(Item item) {
    const Symbol& symbol = SymbolOf(item.call);
    if (symbol.most == kUnbounded) item.children = std::min(item.children, LeastOf(symbol));
    item.position = position_;
    item.earlier = calls_[item.call].last_item;
    ++work_;
    for (Index other = item.earlier; other != kNone && items_[other].position == position_;
         other = items_[other].earlier, ++work_) {
      if (items_[other].children == item.children) return;
    }
    calls_[item.call].last_item = items_.size();
    items_.push_back(item);
  }

  void Advance(Index item, Index part, Index child) {
    Add({.call = items_[item].call,
         .children = items_[item].children + 1,
         .previous = item,
         .child = child,
         .part = part});
  }

  void Expect(Index item, Index part) {
    const Symbol& parent = SymbolOf(items_[item].call);
    const SymbolId id = parent.parts[part];
    ++work_;
    if (parent.kind != Kind::kRepeat && grammar_.nullable(id)) Advance(item, part, kNone);
    if (position_ == text_.size() ||
        !grammar_.facts(id).first[static_cast<unsigned char>(text_[position_])]) {
      return;
    }
    Index& call = latest_[id];
    if (call == kNone || calls_[call].start != position_) {
      if (!text_.substr(position_).starts_with(grammar_[id].text)) return;
      call = calls_.size();
      calls_.push_back({id, position_});
      if (grammar_[id].leaf()) {
        leaves_.emplace(position_ + grammar_.facts(id).simplest.bytes, call);
      } else {
        Add({.call = call, .children = 0});
      }
    }
    waiters_.push_back({item, part, calls_[call].waiters});
    calls_[call].waiters = waiters_.size() - 1;
  }

  // Returns whether the item ends its call.
  bool Process(Index item) {
    const Index call = items_[item].call;
    const Index children = items_[item].children;
    const Symbol& symbol = SymbolOf(call);
    if (symbol.kind == Kind::kChoice && children == 0) {
      for (Index part = 0; part < symbol.parts.size(); ++part) Expect(item, part);
      return false;
    }
    if (symbol.kind == Kind::kSequence && children < symbol.parts.size()) {
      Expect(item, children);
      return false;
    }
    if (symbol.kind == Kind::kRepeat) {
      if (children < symbol.most) Expect(item, 0);
      if (children < LeastOf(symbol)) return false;
    }
    if (calls_[call].start != position_ &&
        std::exchange(calls_[call].last_match, position_) != position_) {
      for (Index next = calls_[call].waiters; next != kNone; next = waiters_[next].next) {
        Advance(waiters_[next].item, waiters_[next].part, item);
      }
    }
    return true;
  }

  // The links lead from the end of the text to its start, so this writes backward.
  std::optional<Derivation> ChildrenOf(Index last) const {
    struct Open {
      Index item;
      Index children = 0;
      Index part = 0;
    };
    Derivation steps;
    const auto add_empty = [&](SymbolId id) {
      const Derivation empty = Simplest(grammar_, id);
      steps.insert(steps.end(), empty.rbegin(), empty.rend());
    };
    for (std::vector<Open> path = {{last}}; steps.size() < kMostWork;) {
      Open& open = path.back();
      const Item& item = items_[open.item];
      const Symbol& symbol = SymbolOf(item.call);
      if (item.previous != kNone) {
        open = {item.previous, open.children + 1, item.part};
        const SymbolId id = symbol.parts[item.part];
        if (item.child == kNone) {
          add_empty(id);
        } else if (grammar_[id].leaf()) {
          steps.push_back({id, static_cast<unsigned char>(text_[item.position - 1])});
        } else {
          steps.push_back({id, 0, Step::Type::kNode, true});
          path.push_back({item.child});
        }
      } else if (open.children < symbol.least) {
        ++open.children;
        add_empty(symbol.parts[0]);
      } else if (item.call == 0) {
        std::ranges::reverse(steps);
        return steps;
      } else {
        steps.push_back({calls_[item.call].symbol, open.part, Step::Type::kNode});
        path.pop_back();
      }
    }
    return std::nullopt;
  }

  const Grammar& grammar_;
  const Symbol top_;
  const std::string_view text_;
  Index position_ = 0;
  std::size_t work_ = 0;
  std::vector<Call> calls_;
  std::vector<Item> items_;
  std::vector<Waiter> waiters_;
  std::vector<Index> latest_;  // Each symbol's last call.
  // The leaves that match, with where each ends.
  std::priority_queue<std::pair<Index, Index>, std::vector<std::pair<Index, Index>>, std::greater<>>
      leaves_;
};

}  // namespace

std::optional<Derivation> Recognize(const Grammar& grammar, SymbolId symbol,
                                    std::string_view text) {
  return Recognizer(grammar, {.parts = {symbol}}, text).Run();
}

std::optional<Derivation> RecognizeItems(const Grammar& grammar, SymbolId repeat,
                                         std::string_view text) {
  const Symbol items{.kind = Kind::kRepeat, .parts = grammar[repeat].parts, .most = kUnbounded};
  return Recognizer(grammar, items, text).Run();
}

}  // namespace splitcheck::grammar
