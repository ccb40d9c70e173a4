// Shrink steps that go by offsets in the content.
#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "shrinking.h"
#include "splitcheck/properties/large_layouts.h"
#include "splitcheck/properties/shrink_steps.h"

namespace splitcheck::grammar {
namespace {

// The next level down of a recursive rule or of a nest, or kNone.
std::size_t InnerLevel(const Tree& tree, std::size_t node) {
  if (tree[node].type == Step::Type::kNest) return tree.StretchEnd(node) + 1;
  if (!tree.IsSymbol(node) || tree.Is(node, Kind::kRepeat) ||
      !Grows(tree.grammar(), tree[node].symbol)) {
    return Tree::kNone;
  }
  for (std::size_t step = node + 1; step < tree.end(node); ++step) {
    if (!tree.IsSymbol(step) || tree[step].symbol != tree[node].symbol) continue;
    if (tree[step - 1].type == Step::Type::kNest && !tree[step - 1].closes) --step;
    return tree.stretch(step) == Tree::kNone ? step : Tree::kNone;
  }
  return Tree::kNone;
}

// Drops the items that lie in `range`, and the levels of recursion that have a side in it.
Revision Cleared(const Grammar& grammar, Steps file, Range range) {
  const Derivation opened = Tree(grammar, file).OpenedAt(std::array{range.start, range.end()});
  const Tree tree(grammar, opened);
  const auto in_range = [&](std::size_t begin, std::size_t end) {
    return range.start <= tree.offset(begin) && tree.offset(begin) < tree.offset(end) &&
           tree.offset(end) <= range.end();
  };
  std::vector<Splice> splices;
  std::vector<Splice> closings;  // Of the levels that were dropped, the innermost last.
  std::vector<std::uint64_t> dropped(tree.size());  // Items, by repeat.
  for (std::size_t step = 0; step < tree.size();) {
    const std::size_t parent = tree.parent(step);
    const bool starts_node = !tree[step].closes && tree.stretch(step) == Tree::kNone;
    if (!closings.empty() && closings.back().begin == step) {
      splices.push_back(closings.back());
      closings.pop_back();
    } else if (starts_node && parent != Tree::kNone && tree.Is(parent, Kind::kRepeat) &&
               in_range(step, tree.end(step)) &&
               tree.ItemsOf(parent) >=
                   grammar[tree[parent].symbol].least + dropped[parent] + tree.ItemsIn(step)) {
      dropped[parent] += tree.ItemsIn(step);
      splices.push_back({step, tree.end(step), {}});
    } else if (const std::size_t inner = starts_node ? InnerLevel(tree, step) : Tree::kNone;
               inner != Tree::kNone &&
               (in_range(step, inner) || in_range(tree.end(inner), tree.end(step)))) {
      splices.push_back({step, inner, {}});
      closings.push_back({tree.end(inner), tree.end(step), {}});
    } else {
      ++step;
      continue;
    }
    step = splices.back().end;
  }
  return tree.Spliced(splices);
}

class RangeShrinker {
 public:
  RangeShrinker(Editor& editor, const Case& test_case, const Offer& offer)
      : editor_(editor),
        case_(test_case),
        offer_(offer),
        size_(test_case.content.size()),
        derivation_(editor.DerivationOf(test_case)) {}

  bool DropTail(std::uint64_t length) {
    std::optional<Case> shorter = length <= size_ ? Clear({size_ - length, length}) : std::nullopt;
    return shorter && offer_(std::move(*shorter));
  }

  bool Drop(std::uint64_t length) {
    return std::ranges::any_of(Starts(length), [&](std::uint64_t start) {
      std::optional<Case> shorter = Clear({start, length});
      const std::uint64_t lost = shorter ? size_ - shorter->content.size() : 0;
      return lost > 0 && OfferWithSizes(std::move(*shorter), lost, offer_);
    });
  }

  // What follows moves by exactly `distance`. The range grows until enough can be dropped from it.
  bool Move(std::uint64_t distance) {
    for (const std::uint64_t start : Origins()) {
      for (std::uint64_t slack = 0; start + distance + slack < size_; slack = 4 * slack + 8) {
        std::optional<Case> moved = Refilled({start, distance + slack}, distance);
        if (!moved) continue;
        if (OfferWithSizes(std::move(*moved), distance, offer_)) return true;
        break;
      }
    }
    return false;
  }

  // Moves a cut back, and what follows it as far, so that their distance stays the same.
  bool PullCut(std::uint64_t distance) {
    const auto* cuts = std::get_if<Cuts>(&case_.splitting);
    for (std::size_t i = 0; cuts != nullptr && i < std::min(kMostCuts, cuts->at.size()); ++i) {
      if (cuts->at[i] <= distance + (i > 0 ? cuts->at[i - 1] : 0)) continue;
      for (const std::uint64_t start : Starts(distance)) {
        std::optional<Case> pulled =
            start >= cuts->at[i] ? Refilled({start, distance}, distance) : std::nullopt;
        if (!pulled) continue;
        std::get<Cuts>(pulled->splitting).at[i] -= distance;
        if (offer_(std::move(*pulled))) return true;
      }
    }
    return false;
  }

  bool Flatten(std::uint64_t length) {
    return std::ranges::any_of(Starts(length), [&](std::uint64_t start) {
      std::optional<Case> flat = Refilled({start, length}, 0);
      return flat &&
             std::pair(flat->content.size(), Oddness(flat->content)) <
                 std::pair(case_.content.size(), Oddness(case_.content)) &&
             offer_(std::move(*flat));
    });
  }

 private:
  static constexpr std::size_t kMostCuts = 3;

  // Where a reader's buffers may count from.
  std::vector<std::uint64_t> Origins() const {
    std::vector<std::uint64_t> origins = {0};
    if (const auto* cuts = std::get_if<Cuts>(&case_.splitting)) {
      std::copy_n(cuts->at.begin(), std::min(kMostCuts, cuts->at.size()),
                  std::back_inserter(origins));
    }
    if (const auto* size = std::get_if<SplitSize>(&case_.splitting)) origins.push_back(size->bytes);
    return origins;
  }

  // Everywhere if the places are few, and otherwise beside the origins and the longest stretches.
  std::set<std::uint64_t, std::greater<>> Starts(std::uint64_t length) const {
    constexpr std::uint64_t kFewPlaces = 8;
    std::set<std::uint64_t, std::greater<>> starts;
    if (length > size_ || !derivation_) return starts;
    for (std::uint64_t start = 0; size_ / length <= kFewPlaces && start < size_; start += length) {
      starts.insert(start);
    }
    for (const std::uint64_t origin : Origins()) {
      if (origin < size_) starts.insert({origin, origin - std::min(origin, length)});
    }
    const Tree tree(editor_.grammar(), *derivation_);
    std::set<std::pair<std::uint64_t, std::uint64_t>, std::greater<>> stretches;
    for (std::size_t step = 0; step < tree.size(); ++step) {
      if (!tree[step].StartsStretch()) continue;
      stretches.emplace(tree.offset(tree.StretchEnd(step) + 1) - tree.offset(step),
                        tree.offset(step));
      if (stretches.size() > kFewPlaces / 2) stretches.erase(std::prev(stretches.end()));
    }
    for (const auto& [bytes, start] : stretches) {
      if (bytes >= length) starts.insert(start);
    }
    return starts;
  }

  // Sets `moved_`. None if nothing can be dropped.
  std::optional<Case> Clear(Range range) {
    if (!derivation_) return std::nullopt;
    range.length = std::min(range.length, size_ - range.start);
    Revision revision = Cleared(editor_.grammar(), *derivation_, range);
    if (revision.changes.empty()) return std::nullopt;
    moved_ = 0;
    for (const TextChange& change : revision.changes) {
      if (change.start < range.end()) moved_ += change.length;
    }
    return editor_.Revised(case_, std::move(revision));
  }

  // Clears the range, and pads it so that what follows has moved by `distance`.
  std::optional<Case> Refilled(Range range, std::uint64_t distance) {
    std::optional<Case> cleared = Clear(range);
    if (!cleared || moved_ < distance) return std::nullopt;
    const std::uint64_t end = std::min(range.end(), size_);
    const Pad pad{end - std::min(end, moved_), moved_ - distance, Pad::Filler::kInsideRecord};
    return pad.length == 0 ? cleared : editor_.Padded(*cleared, {&pad, 1});
  }

  Editor& editor_;
  const Case& case_;
  const Offer& offer_;
  const std::uint64_t size_;
  const std::shared_ptr<const Derivation> derivation_;
  std::uint64_t moved_ = 0;  // How far the last clearing moved the byte after its range.
};

// In a small file, deletes a few bytes anywhere, or all of a node but one of its descendants. That
// may give the file another derivation altogether.
bool DeleteBytes(Editor& editor, const Case& test_case, const Offer& offer) {
  const std::size_t size = test_case.content.size();
  const auto derivation = size <= 4 * kSmallContent ? editor.DerivationOf(test_case) : nullptr;
  if (!derivation) return false;
  const auto offer_without = [&](std::initializer_list<Edit> edits) {
    std::optional<Case> shorter = editor.Edited(test_case, edits);
    return shorter && OfferWithSizes(*shorter, size - shorter->content.size(), offer);
  };

  const Tree tree(editor.grammar(), *derivation);
  std::set<std::pair<std::uint64_t, std::uint64_t>> spans;
  for (std::size_t node = 0; node < tree.size(); ++node) {
    if (tree.IsSymbol(node) && tree.Replaceable(node) && tree.length(node) > 1) {
      spans.emplace(tree.offset(node), tree.offset(tree.end(node)));
    }
  }
  for (const auto& [start, end] : spans) {
    for (const auto& [inner_start, inner_end] : spans) {
      if (start < inner_start && inner_end < end &&
          offer_without({{start, inner_start - start, {}}, {inner_end, end - inner_end, {}}})) {
        return true;
      }
    }
  }
  constexpr std::size_t kLongest = 6;
  for (std::size_t length = std::min(kLongest, size); length > 0; --length) {
    for (std::size_t start = 0; start + length <= size; ++start) {
      if (offer_without({{start, length, {}}})) return true;
    }
  }
  for (std::size_t first = 0; size <= kSmallContent / 2 && first < size; ++first) {
    for (std::size_t second = first + 2; second < size; ++second) {
      if (offer_without({{first, 1, {}}, {second, 1, {}}})) return true;
    }
  }
  return false;
}

// For AddHalvings.
auto StepOf(Editor& editor, bool (RangeShrinker::*shrink)(std::uint64_t)) {
  return [&editor, shrink](std::uint64_t length, const Case& test_case, const Offer& offer) {
    return length <= test_case.content.size() &&
           (RangeShrinker(editor, test_case, offer).*shrink)(length);
  };
}

}  // namespace

std::vector<ShrinkStep> GrammarSteps(Editor& editor, const Case& test_case) {
  const std::size_t size = test_case.content.size();
  const std::size_t large_size = size > kSmallContent ? size : 0;
  std::vector<ShrinkStep> steps;
  const auto add = [&](const std::vector<ShrinkStep>& more) {
    steps.insert(steps.end(), more.begin(), more.end());
  };
  // These drop from the end of the file, or put padding back so that what follows moves by a round
  // distance. Either way, a byte on the edge of a buffer stays on one.
  AddHalvings(StepOf(editor, &RangeShrinker::DropTail), size, 1, steps);
  const auto distances = large_size != 0 ? RoundNumbers(size) : std::vector<std::uint64_t>();
  for (auto distance = distances.rbegin(); distance != distances.rend(); ++distance) {
    steps.emplace_back(std::bind_front(StepOf(editor, &RangeShrinker::Move), *distance));
  }
  // The shrinker gives up on a large file after a few hundred vain tries. So the steps that gain
  // most come again between the others, and its many nodes are tried in full only at the end.
  const std::vector<ShrinkStep> bold = steps;
  constexpr std::size_t kFewOffers = 12;
  steps.push_back(SimplifyEverywhere(editor));
  add(NodeSteps(editor, kFewOffers));
  AddHalvings(StepOf(editor, &RangeShrinker::Drop), large_size, 1, steps);
  add(bold);
  AddHalvings(StepOf(editor, &RangeShrinker::PullCut), large_size, 1, steps);
  AddHalvings(StepOf(editor, &RangeShrinker::Flatten), large_size, 16, steps);
  add(bold);
  add(RecordSteps(editor, test_case));
  add(NodeSteps(editor, kUnbounded));
  steps.emplace_back(std::bind_front(DeleteBytes, std::ref(editor)));
  return steps;
}

}  // namespace splitcheck::grammar
