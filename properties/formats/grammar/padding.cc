#include "padding.h"

#include <algorithm>
#include <functional>
#include <map>

#include "enumerate.h"

namespace splitcheck::grammar {
namespace {

// Counts are 32 bits wide.
constexpr std::uint64_t kMostCopies = 1 << 30;

bool IsRecord(const Tree& tree, std::size_t step) {
  return tree.IsSymbol(step) && tree[step].symbol == tree.grammar().record();
}

}  // namespace

bool Grows(const Grammar& grammar, SymbolId symbol) {
  return grammar[symbol].kind == Kind::kRepeat
             ? grammar[symbol].most > grammar[symbol].least
             : grammar.facts(symbol).chain && !grammar[symbol].name.empty();
}

// Insertions into one derivation, which are made together.
class Padder::Plan {
 public:
  using Wanted = bool (*)(const Unit&);

  Plan(Padder& padder, Steps file, std::span<const std::uint64_t> offsets)
      : padder_(padder),
        opened_(Tree(padder.grammar_, file).OpenedAt(offsets)),
        tree_(padder.grammar_, opened_) {}

  const Tree& tree() const { return tree_; }

  // Bytes before `floor` are moved only as a last resort, since an earlier pad has placed them.
  bool Place(const Pad& pad, std::uint64_t floor) {
    const Wanted records = [](const Unit& unit) { return unit.records > 0; };
    const Wanted plain = [](const Unit& unit) { return unit.records == 0 && unit.plain; };
    const Wanted inside = [](const Unit& unit) { return unit.records == 0; };
    const Wanted any = [](const Unit&) { return true; };
    const std::size_t last = std::min(tree_.StepAt(pad.offset + 1), tree_.size());
    const std::size_t first = tree_.StepAt(floor);
    const auto fill = [&](std::size_t from, Wanted wanted, std::uint64_t length) {
      return length == 0 || AnySite(from, last, [&](const Site& site) {
               return Fill(site, wanted, length, pad.offset);
             });
    };
    // One site takes whole copies of its simplest unit, and another the rest.
    const auto share = [&](std::size_t from, Wanted wanted) {
      constexpr std::uint64_t kTries = 8;
      std::uint64_t tries = 0;
      return AnySite(from, last, [&](const Site& site) {
        const std::vector<Unit>& units = UnitsAt(site);
        const auto unit = std::ranges::find_if(units, wanted);
        if (unit == units.end() || !Fits(*unit, site, pad.offset) || ++tries > kTries) return false;
        const std::uint64_t most = std::min(pad.length / unit->bytes, site.room);
        for (std::uint64_t copies = most; copies > 0 && copies + kTries > most; --copies) {
          added_[site.node] += copies;
          const bool filled = fill(from, any, pad.length - copies * unit->bytes);
          added_[site.node] -= copies;
          if (filled) return Insert(site, unit->loop, copies), true;
        }
        return false;
      });
    };

    if (pad.filler == Pad::Filler::kRecords) {
      if (fill(first, records, pad.length) || share(first, records)) return true;
    } else {
      std::size_t record = last;
      while (record > first && !IsRecord(tree_, record - 1)) --record;
      const auto fill_new_item = [&](const Site& site) { return FillNewItem(site, pad.length); };
      if (fill(record, plain, pad.length) || AnySite(record, last, fill_new_item) ||
          fill(record, inside, pad.length)) {
        return true;
      }
    }
    return fill(first, plain, pad.length) || fill(first, any, pad.length) || share(first, any) ||
           (first > 0 && (fill(0, any, pad.length) || share(0, any)));
  }

  // Visits the sites at the gaps before the steps from `last` - 1 down to `first`.
  bool AnySite(std::size_t first, std::size_t last, const std::function<bool(const Site&)>& visit) {
    for (std::size_t step = last; step-- > first;) {
      if (tree_.stretch(step) != Tree::kNone) continue;
      if (tree_.IsSymbol(step) && !tree_.Is(step, Kind::kRepeat) &&
          Grows(tree_.grammar(), tree_[step].symbol) &&
          visit({step, step, tree_.end(step), kMostCopies})) {
        return true;
      }
      const std::size_t parent = tree_.parent(step);
      if (parent == Tree::kNone || !tree_.Is(parent, Kind::kRepeat)) continue;
      const auto added = added_.find(parent);
      const std::uint64_t items =
          tree_.ItemsOf(parent) + (added != added_.end() ? added->second : 0);
      const std::uint64_t most =
          std::min<std::uint64_t>(tree_.grammar()[tree_[parent].symbol].most, kMostCopies);
      if (items < most && visit({parent, step, step, most - items})) return true;
    }
    return false;
  }

  const std::vector<Unit>& UnitsAt(const Site& site) {
    return padder_.UnitsOf(tree_[site.node].symbol);
  }

  void Insert(const Site& site, const Loop& loop, std::uint64_t copies) {
    if (copies == 0) return;
    const bool nests = !loop.close.empty();
    Derivation closed;
    AppendCopies(loop.open, loop.close, copies,
                 insertions_[{site.open_at, nests ? Order::kOpening : Order::kItems}], closed);
    if (nests) {
      Derivation& closings = insertions_[{site.close_at, Order::kClosing}];
      closings.insert(closings.begin(), closed.begin(), closed.end());
    } else {
      added_[site.node] += copies;
    }
  }

  Revision Finish() {
    std::vector<Splice> splices;
    splices.reserve(insertions_.size());
    for (auto& [key, steps] : insertions_) {
      splices.push_back({key.first, key.first, std::move(steps)});
    }
    return tree_.Spliced(splices);
  }

 private:
  // Of the insertions at one gap.
  enum class Order { kClosing, kItems, kOpening };

  // Whether all of the unit's bytes would come before `offset`.
  bool Fits(const Unit& unit, const Site& site, std::uint64_t offset) const {
    return unit.closing_bytes == 0 || tree_.offset(site.close_at) <= offset;
  }

  // Copies of a wanted unit, and as few as possible of one other.
  bool Fill(const Site& site, Wanted wanted, std::uint64_t length, std::uint64_t offset) {
    constexpr std::uint64_t kMostOthers = 64;
    const std::vector<Unit>& units = UnitsAt(site);
    for (const Unit& bulk : units) {
      if (!wanted(bulk) || !Fits(bulk, site, offset)) continue;
      for (std::uint64_t others = 0; others < std::min(bulk.bytes, kMostOthers); ++others) {
        for (const Unit& other : units) {
          if (others * other.bytes > length || (others > 0 && !Fits(other, site, offset)) ||
              (other.records > 0 && bulk.records == 0 && others > 0)) {
            continue;
          }
          const std::uint64_t rest = length - others * other.bytes;
          if (rest % bulk.bytes != 0 || rest / bulk.bytes + others > site.room) continue;
          Insert(site, bulk.loop, rest / bulk.bytes);
          Insert(site, other.loop, others);
          return true;
        }
      }
    }
    return false;
  }

  // One new item, such as a comment or a field, with letters in it.
  bool FillNewItem(const Site& site, std::uint64_t length) {
    const Grammar& grammar = tree_.grammar();
    for (const Unit& unit : UnitsAt(site)) {
      if (unit.records > 0 || !unit.loop.close.empty() || unit.bytes > length) continue;
      const Steps item = unit.loop.open;
      for (std::size_t step = 0; step < item.size(); ++step) {
        const Symbol& symbol = grammar[item[step].symbol];
        if (symbol.most != kUnbounded || !item[step].closes) continue;
        const Cost letter = grammar.facts(symbol.parts[0]).simplest;
        if (letter.bytes != 1 || letter.oddness > Oddness("9") ||
            grammar.facts(symbol.parts[0]).holds_records) {
          continue;
        }
        Loop filled;
        Append(item.first(step), filled.open);
        AppendCopies(Simplest(grammar, symbol.parts[0]), {}, length - unit.bytes, filled.open,
                     filled.close);
        Append(item.subspan(step), filled.open);
        Insert(site, filled, 1);
        return true;
      }
    }
    return false;
  }

  Padder& padder_;
  const Derivation opened_;
  const Tree tree_;
  std::map<std::pair<std::size_t, Order>, Derivation> insertions_;
  std::unordered_map<std::size_t, std::uint64_t> added_;  // Items, by repeat.
};

std::optional<Revision> Padder::Padded(Steps file, std::span<const Pad> pads) {
  std::vector<std::uint64_t> offsets;
  offsets.reserve(pads.size());
  for (const Pad& pad : pads) offsets.push_back(pad.offset);
  Plan plan(*this, file, offsets);
  std::uint64_t floor = 0;
  for (const Pad& pad : pads) {
    if (!plan.Place(pad, floor)) return std::nullopt;
    floor = std::min(pad.offset + 1, (&pad == &pads.back() ? pad : (&pad)[1]).offset);
  }
  return plan.Finish();
}

std::optional<Revision> Padder::WithCopies(Steps file, std::span<const Range> records,
                                           std::uint64_t copies) {
  std::vector<std::uint64_t> offsets;
  offsets.reserve(records.size());
  for (const Range& record : records) offsets.push_back(record.start);
  Plan plan(*this, file, offsets);
  const Tree& tree = plan.tree();
  std::vector<std::size_t> nodes;
  for (std::size_t step = 0; step < tree.size(); ++step) {
    if (!IsRecord(tree, step)) continue;
    if (tree.stretch(step) == Tree::kNone && nodes.size() < records.size() &&
        tree.offset(step) == records[nodes.size()].start) {
      nodes.push_back(step);
    }
    step = tree.end(step) - 1;
  }
  if (nodes.size() != records.size() || nodes.empty()) return std::nullopt;

  const auto copy_to = [&](const Site& site) {
    const std::vector<Unit>& units = plan.UnitsAt(site);
    const auto frame = std::ranges::find(units, 1, &Unit::records);
    if (frame == units.end() || copies > site.room / nodes.size()) return false;
    // Each record keeps its own item, if it is alone in one of the site's kind. If not, it takes
    // the place of the record in the site's simplest.
    Loop all;
    for (const std::size_t node : nodes) {
      std::size_t item = node;
      while (item != Tree::kNone &&
             (tree.parent(item) == Tree::kNone || !tree.Is(tree.parent(item), Kind::kRepeat) ||
              tree[tree.parent(item)].symbol != tree[site.node].symbol)) {
        item = tree.parent(item);
      }
      if (item != Tree::kNone && RecordsOf(grammar_, tree.Subtree(item)).size() == 1) {
        Append(Unrolled(tree.Subtree(item)), all.open);
        continue;
      }
      Derivation both = frame->loop.open;
      Append(frame->loop.close, both);
      const Tree framing(grammar_, both);
      std::size_t slot = 0;
      while (!IsRecord(framing, slot)) ++slot;
      const std::size_t middle = frame->loop.open.size();
      if (slot < middle && framing.end(slot) > middle) return false;
      const Splice splice{slot, framing.end(slot), Unrolled(tree.Subtree(node))};
      const Derivation filled = framing.Spliced({&splice, 1}).derivation;
      const std::size_t split = slot < middle ? filled.size() - frame->loop.close.size() : middle;
      Append(Steps(filled).first(split), all.open);
      const Steps closing = Steps(filled).subspan(split);
      all.close.insert(all.close.begin(), closing.begin(), closing.end());
    }
    plan.Insert(site, all, copies);
    return true;
  };
  // The nearest site before the records, or else the last one after their start.
  if (!plan.AnySite(0, nodes[0] + 1, copy_to) && !plan.AnySite(nodes[0], tree.size(), copy_to)) {
    return std::nullopt;
  }
  return plan.Finish();
}

const std::vector<Padder::Unit>& Padder::UnitsOf(SymbolId symbol) {
  const auto [entry, is_new] = units_.try_emplace(symbol);
  if (!is_new) return entry->second;

  const bool repeats = grammar_[symbol].kind == Kind::kRepeat;
  const Route cycle = repeats ? Route() : grammar_.Cycle(symbol);
  Loop loop;
  const auto derive = [&](Deriver& deriver) {
    loop = repeats ? Loop() : deriver.DeriveAround(cycle);
    if (repeats) deriver.Derive(grammar_[symbol].parts[0], loop.open);
  };
  std::map<std::pair<std::uint64_t, bool>, std::pair<std::uint64_t, Unit>> simplest;
  Enumerator enumerator(grammar_, lexicon_);
  constexpr std::size_t kMostSteps = 20'000;
  for (std::size_t steps = 0; steps < kMostSteps && enumerator.Next(derive);) {
    Derivation both = loop.open;
    Append(loop.close, both);
    steps += both.size() + 40;
    const std::string text = TextOf(grammar_, both);
    if (text.empty()) continue;
    const std::size_t records = RecordsOf(grammar_, both).size();
    const auto [kept, first] = simplest.try_emplace({text.size(), records > 0});
    if (!first && kept->second.first <= Oddness(text)) continue;
    kept->second = {Oddness(text),
                    {loop, text.size(), TextOf(grammar_, loop.close).size(), records,
                     std::ranges::all_of(text, IsPlain)}};
  }
  for (auto& [key, unit] : simplest) entry->second.push_back(std::move(unit.second));
  return entry->second;
}

}  // namespace splitcheck::grammar
