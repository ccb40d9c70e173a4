// Shrink steps that simplify nodes of the derivation.
#include <memory>
#include <set>
#include <vector>

#include "derive.h"
#include "shrinking.h"
#include "splitcheck/properties/shrink_steps.h"

namespace splitcheck::grammar {
namespace {

// Offers changes to one case, if they make its content shorter or plainer.
class Simplifier {
 public:
  Simplifier(const Editor& editor, const Case& test_case, const Tree& tree, const Offer& offer)
      : editor_(editor), grammar_(editor.grammar()), case_(test_case), tree_(tree), offer_(offer) {}

  // Every node of the same symbol at once, if this is the first of several or has copies.
  bool SimplifyAllLike(std::size_t node) {
    if (!tree_.IsSymbol(node) || !seen_.insert(tree_[node].symbol).second) return false;
    const Derivation simplest = Simplest(grammar_, tree_[node].symbol);
    std::vector<Splice> splices;
    for (std::size_t step = 0; step < tree_.size(); ++step) {
      if (tree_.IsSymbol(step) && tree_[step].symbol == tree_[node].symbol &&
          tree_.Replaceable(step)) {
        splices.push_back({step, tree_.end(step), simplest});
        step = tree_.end(step) - 1;
      }
    }
    return !splices.empty() &&
           (splices.size() > 1 || tree_.stretch(splices[0].begin) != Tree::kNone) && Try(splices);
  }

  bool Remove(std::size_t node) {
    if (!tree_.Replaceable(node)) return false;
    if (tree_.IsSymbol(node) && Replace(node, Simplest(grammar_, tree_[node].symbol))) return true;
    std::size_t repeat = tree_.parent(node);
    if (repeat == Tree::kNone) return false;
    std::uint64_t items = tree_.ItemsIn(node);
    if (tree_[repeat].type == Step::Type::kRun) {
      items *= tree_[repeat].value;
      repeat = tree_.parent(repeat);
    }
    return tree_.Is(repeat, Kind::kRepeat) &&
           tree_.ItemsOf(repeat) >= grammar_[tree_[repeat].symbol].least + items &&
           Replace(node, {});
  }

  // Puts in its place one of its own descendants that has the same symbol.
  bool Hoist(std::size_t node) {
    if (!tree_.IsSymbol(node) || !tree_.Replaceable(node) ||
        !grammar_.facts(tree_[node].symbol).recursive) {
      return false;
    }
    std::vector<std::size_t> inner;
    for (std::size_t step = node + 1; step < tree_.end(node); ++step) {
      if (tree_.IsSymbol(step) && tree_[step].symbol == tree_[node].symbol &&
          tree_.stretch(step) == tree_.stretch(node) && tree_.Replaceable(step)) {
        inner.push_back(step);
      }
    }
    for (std::size_t nth = inner.size(); nth > 0; nth = nth > 4 ? nth / 2 : nth - 1) {
      const std::size_t kept = inner[nth - 1];
      if (Try({{node, kept, {}}, {tree_.end(kept), tree_.end(node), {}}})) return true;
    }
    return false;
  }

  // The simplest text of each other alternative, or a plainer byte.
  bool Swap(std::size_t node) {
    if (!tree_.IsSymbol(node) || !tree_.Replaceable(node)) return false;
    const SymbolId id = tree_[node].symbol;
    constexpr std::size_t kMostBytes = 3;
    for (const unsigned char byte : grammar_.facts(id).members.substr(0, kMostBytes)) {
      if (Replace(node, {{id, byte}})) return true;
    }
    for (std::uint32_t part = 1; tree_.Is(node, Kind::kChoice) && part < grammar_[id].parts.size();
         ++part) {
      if (grammar_.facts(grammar_[id].parts[part]).simplest.bytes > tree_.length(node)) break;
      Derivation other = {{id, part, Step::Type::kNode}};
      Append(Simplest(grammar_, grammar_[id].parts[part]), other);
      other.push_back({id, 0, Step::Type::kNode, true});
      if (Replace(node, std::move(other))) return true;
    }
    return false;
  }

 private:
  bool Replace(std::size_t node, Derivation steps) {
    return Try({{node, tree_.end(node), std::move(steps)}});
  }

  bool Try(const std::vector<Splice>& splices) {
    Cost before;
    Cost after;
    for (const Splice& splice : splices) {
      const std::uint64_t start = tree_.offset(splice.begin);
      const std::string_view old_text =
          std::string_view(case_.content).substr(start, tree_.offset(splice.end) - start);
      const std::string new_text = TextOf(grammar_, splice.steps);
      const std::size_t stretch = tree_.stretch(splice.begin);
      const std::uint64_t copies = stretch == Tree::kNone ? 1 : tree_[stretch].value;
      before = {before.bytes + copies * old_text.size(),
                before.oddness + copies * Oddness(old_text)};
      after = {after.bytes + copies * new_text.size(), after.oddness + copies * Oddness(new_text)};
    }
    if (after >= before) return false;
    std::optional<Case> simpler = editor_.Revised(case_, tree_.Spliced(splices));
    if (!simpler) return false;
    const std::uint64_t lost = before.bytes - after.bytes;
    return lost == 0 ? offer_(std::move(*simpler))
                     : OfferWithSizes(std::move(*simpler), lost, offer_);
  }

  const Editor& editor_;
  const Grammar& grammar_;
  const Case& case_;
  const Tree& tree_;
  const Offer& offer_;
  std::set<SymbolId> seen_;
};

// Goes from the end of the file, where a change moves nothing off an edge, and takes a node before
// its children. After a success it goes on from the same place, since the later ones have just
// failed.
ShrinkStep ForEachNode(const Editor& editor, bool (Simplifier::*simplify)(std::size_t),
                       std::size_t most_offers) {
  return [&editor, simplify, most_offers, passed = std::make_shared<std::size_t>()](
             const Case& test_case, const Offer& offer) {
    const std::shared_ptr<const Derivation> derivation = editor.DerivationOf(test_case);
    if (!derivation) return false;
    const Tree tree(editor.grammar(), *derivation);
    std::size_t offers = 0;
    const Offer counted = [&](Case simpler) { return ++offers, offer(std::move(simpler)); };
    Simplifier simplifier(editor, test_case, tree, counted);
    for (; *passed < tree.size() && offers < most_offers; ++*passed) {
      const std::size_t last = tree.size() - 1 - *passed;
      if (!tree[last].closes && tree[last].type != Step::Type::kLeaf) continue;
      const std::size_t node = tree[last].closes ? tree.parent(last) : last;
      if (tree.length(node) > 0 && (simplifier.*simplify)(node)) return true;
    }
    return false;
  };
}

}  // namespace

ShrinkStep SimplifyEverywhere(const Editor& editor) {
  return ForEachNode(editor, &Simplifier::SimplifyAllLike, kUnbounded);
}

std::vector<ShrinkStep> NodeSteps(const Editor& editor, std::size_t most_offers) {
  return {ForEachNode(editor, &Simplifier::Remove, most_offers),
          ForEachNode(editor, &Simplifier::Hoist, most_offers),
          ForEachNode(editor, &Simplifier::Swap, most_offers)};
}

}  // namespace splitcheck::grammar
