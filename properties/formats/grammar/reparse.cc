#include "reparse.h"

#include <algorithm>
#include <array>
#include <string>

#include "recognize.h"

namespace splitcheck::grammar {
namespace {

constexpr std::uint64_t kLongestText = 64 << 10;

class Reparser {
 public:
  Reparser(const Tree& tree, std::string_view text, Range range, std::string_view replacement)
      : tree_(tree), text_(text), range_(range), replacement_(replacement) {}

  std::optional<Splice> Run() const {
    // The leaf with the edit's first byte, or at the end of the text the last one.
    std::size_t node = tree_.StepAt(std::min<std::uint64_t>(range_.start + 1, text_.size()));
    node -= node > 0 ? 1 : 0;
    constexpr std::size_t kEagerTries = 12;
    std::size_t tries = 0;
    std::uint64_t tried_length = 0;
    for (; node != Tree::kNone; node = tree_.parent(node)) {
      if (!tree_.IsSymbol(node) || tree_.stretch(node) != Tree::kNone ||
          tree_.offset(tree_.end(node)) < range_.end()) {
        continue;
      }
      if (tree_.Is(node, Kind::kRepeat)) {
        for (const std::uint64_t margin : {0, 1}) {
          if (std::optional<Splice> splice = InItems(node, margin)) return splice;
        }
      }
      // Trying every level of a deep recursion would take quadratic time.
      if (++tries > kEagerTries && tree_.length(node) < 2 * tried_length &&
          tree_.parent(node) != Tree::kNone) {
        continue;
      }
      tried_length = tree_.length(node);
      if (const std::optional<std::string> text = EditedText(node, tree_.end(node))) {
        if (auto steps = Recognize(tree_.grammar(), tree_[node].symbol, *text)) {
          return Splice{node, tree_.end(node), std::move(*steps)};
        }
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<std::string> EditedText(std::size_t begin, std::size_t end) const {
    const std::string_view before = text_.substr(0, range_.start).substr(tree_.offset(begin));
    const std::string_view after = text_.substr(0, tree_.offset(end)).substr(range_.end());
    if (before.size() + replacement_.size() + after.size() > kLongestText) return std::nullopt;
    return std::string(before).append(replacement_).append(after);
  }

  // Parses again only the items that lie within `margin` bytes of the edit.
  std::optional<Splice> InItems(std::size_t repeat, std::uint64_t margin) const {
    std::size_t begin = repeat + 1;
    while (!tree_[begin].closes && tree_.offset(tree_.end(begin)) + margin <= range_.start) {
      begin = tree_.end(begin);
    }
    std::uint64_t items = tree_.ItemsOf(repeat);
    std::size_t end = begin;
    for (; !tree_[end].closes && tree_.offset(end) < range_.end() + margin; end = tree_.end(end)) {
      items -= tree_.ItemsIn(end);
    }
    const std::optional<std::string> text = EditedText(begin, end);
    if (!text) return std::nullopt;
    std::optional<Derivation> steps = RecognizeItems(tree_.grammar(), tree_[repeat].symbol, *text);
    if (!steps) return std::nullopt;
    const Tree parsed(tree_.grammar(), *steps);
    for (std::size_t item = 0; item < parsed.size(); item = parsed.end(item)) ++items;
    const Symbol& symbol = tree_.grammar()[tree_[repeat].symbol];
    if (items < symbol.least || items > symbol.most) return std::nullopt;
    return Splice{begin, end, std::move(*steps)};
  }

  const Tree& tree_;
  const std::string_view text_;
  const Range range_;
  const std::string_view replacement_;
};

}  // namespace

std::optional<Derivation> Reparsed(const Grammar& grammar, Steps file, std::string_view text,
                                   Range range, std::string_view replacement) {
  const Derivation opened = Tree(grammar, file).OpenedAt(std::array{range.start, range.end()});
  const Tree tree(grammar, opened);
  const std::optional<Splice> splice = Reparser(tree, text, range, replacement).Run();
  if (!splice) return std::nullopt;
  return tree.Spliced({&*splice, 1}).derivation;
}

}  // namespace splitcheck::grammar
