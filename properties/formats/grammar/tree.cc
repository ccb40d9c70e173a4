#include "tree.h"

#include <algorithm>
#include <set>

namespace splitcheck::grammar {

Tree::Tree(const Grammar& grammar, Steps steps)
    : grammar_(grammar), steps_(steps), places_(steps.size() + 1) {
  Place next;
  for (std::uint32_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    places_[i] = next;
    places_[i].end = i + 1;
    if (step.type == Step::Type::kLeaf) {
      next.offset += grammar.facts(step.symbol).simplest.bytes;
    } else if (!step.closes) {
      next.parent = i;
    }
    if (step.type == Step::Type::kLeaf || step.closes) {
      const std::uint32_t node = step.closes ? next.parent : i;
      places_[node].end = i + 1;
      next.parent = places_[node].parent;
      if (next.parent != kNone) places_[next.parent].items += ItemsIn(node);
    }
    if (step.StartsStretch()) {
      next.stretch = i;
    } else if (step.EndsStretch()) {
      next.offset += (step.value - 1) * (next.offset - offset(next.stretch));
      next.stretch = kNone;
    }
  }
  places_.back() = next;
}

std::size_t Tree::StretchEnd(std::size_t start) const {
  while (!steps_[start].EndsStretch()) ++start;
  return start;
}

std::uint64_t Tree::ItemsIn(std::size_t child) const {
  return steps_[child].type == Step::Type::kRun ? steps_[child].value * ItemsOf(child) : 1;
}

std::size_t Tree::StepAt(std::uint64_t offset) const {
  return std::ranges::lower_bound(places_, offset, {}, &Place::offset) - places_.begin();
}

Revision Tree::Spliced(std::span<const Splice> splices) const {
  Revision revision;
  std::size_t kept = 0;
  for (const Splice& splice : splices) {
    Append(Between(kept, splice.begin), revision.derivation);
    Append(splice.steps, revision.derivation);
    kept = splice.end;
    TextChange& change = revision.changes.emplace_back(
        TextChange{offset(splice.begin), offset(splice.end) - offset(splice.begin),
                   TextOf(grammar_, splice.steps)});
    if (const std::size_t start = stretch(splice.begin); start != kNone) {
      change.copies = steps_[start].value;
      change.period = offset(StretchEnd(start)) - offset(start);
    }
  }
  Append(Between(kept, size()), revision.derivation);
  return revision;
}

Derivation Tree::OpenedAt(std::span<const std::uint64_t> offsets) const {
  // Which copies of the stretch that starts at `start` hold a byte beside an offset.
  const auto touched = [&](std::size_t start) {
    const std::uint64_t from = offset(start);
    const std::uint64_t period = offset(StretchEnd(start)) - from;
    const std::uint64_t bytes = period * steps_[start].value;
    std::vector<std::uint64_t> copies;
    for (auto at = std::ranges::lower_bound(offsets, from);
         at != offsets.end() && *at <= from + bytes; ++at) {
      if (*at > from) copies.push_back((*at - from - 1) / period);
      if (*at < from + bytes) copies.push_back((*at - from) / period);
    }
    return copies;
  };
  Derivation opened;
  std::vector<Derivation> closings;  // What goes after the core, for each nest that is open.
  for (std::size_t i = 0; i < size(); ++i) {
    if (!steps_[i].StartsStretch()) {
      opened.push_back(steps_[i]);
      continue;
    }
    const std::size_t last = StretchEnd(i);
    if (steps_[i].type == Step::Type::kCore) {
      Append(closings.back(), opened);
      closings.pop_back();
      i = last;
      continue;
    }
    const std::uint64_t copies = steps_[i].value;
    std::set<std::uint64_t> bounds = {copies};
    for (const std::uint64_t copy : touched(i)) bounds.insert({copy, copy + 1});
    Steps close;
    if (steps_[i].type == Step::Type::kNest) {
      close = Between(end(last), end(i) - 1);
      for (const std::uint64_t copy : touched(end(last) - 1)) {
        bounds.insert({copies - copy - 1, copies - copy});
      }
    }
    std::vector<Derivation> closed;
    std::uint64_t done = 0;
    for (const std::uint64_t bound : bounds) {
      AppendCopies(Between(i + 1, last), close, bound - done, opened, closed.emplace_back());
      done = bound;
    }
    if (!close.empty()) {
      closings.emplace_back();
      for (auto side = closed.rbegin(); side != closed.rend(); ++side) {
        Append(*side, closings.back());
      }
    }
    i = last;
  }
  return opened;
}

}  // namespace splitcheck::grammar
