#include "derive.h"

namespace splitcheck::grammar {

void Deriver::Derive(SymbolId symbol, Derivation& derivation) {
  const auto open = [&](SymbolId id) {
    // A choice has one child, so it is opened together with that.
    for (; grammar_[id].kind == Kind::kChoice; id = grammar_[id].parts[derivation.back().value]) {
      derivation.push_back({id, Choose(id), Step::Type::kNode});
      path_.push_back({id, 1});
    }
    if (grammar_[id].leaf()) {
      derivation.push_back({id, static_cast<unsigned char>(Leaf(id))});
    } else {
      derivation.push_back({id, 0, Step::Type::kNode});
      path_.push_back({id, 0});
    }
  };
  for (open(symbol); !path_.empty();) {
    const SymbolId id = path_.back().parent;
    const std::uint32_t children = path_.back().index++;
    const Symbol& node = grammar_[id];
    if (node.kind == Kind::kSequence && children < node.parts.size()) {
      open(node.parts[children]);
    } else if (children < node.least || (children < node.most && Continue(id))) {
      open(node.parts[0]);
    } else {
      derivation.push_back({id, 0, Step::Type::kNode, true});
      path_.pop_back();
    }
  }
}

Loop Deriver::DeriveAround(const Route& route) {
  Loop around;
  std::vector<std::uint32_t> items(route.size(), 1);
  for (std::size_t level = 0; level < route.size(); ++level) {
    const auto [id, index] = route[level];
    const Symbol& node = grammar_[id];
    around.open.push_back({id, node.kind == Kind::kChoice ? index : 0, Step::Type::kNode});
    for (std::uint32_t part = 0; node.kind == Kind::kSequence && part < index; ++part) {
      Derive(node.parts[part], around.open);
    }
    for (; items[level] < node.most && Continue(id); ++items[level]) {
      Derive(node.parts[0], around.open);
    }
  }
  for (std::size_t level = route.size(); level-- > 0;) {
    const auto [id, index] = route[level];
    const Symbol& node = grammar_[id];
    for (std::uint32_t part = index + 1; node.kind == Kind::kSequence && part < node.parts.size();
         ++part) {
      Derive(node.parts[part], around.close);
    }
    for (; items[level] < node.least || (items[level] < node.most && Continue(id));
         ++items[level]) {
      Derive(node.parts[0], around.close);
    }
    around.close.push_back({id, 0, Step::Type::kNode, true});
  }
  return around;
}

Derivation Simplest(const Grammar& grammar, SymbolId symbol) {
  Derivation derivation;
  Deriver(grammar).Derive(symbol, derivation);
  return derivation;
}

}  // namespace splitcheck::grammar
