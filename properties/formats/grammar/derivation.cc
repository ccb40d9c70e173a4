#include "derivation.h"

#include <algorithm>

namespace splitcheck::grammar {
namespace {

using Type = Step::Type;

// Makes what `items` holds from `start` on come `copies` times.
template <typename Items>
void CopyTail(std::size_t start, std::uint64_t copies, Items& items) {
  std::size_t done = items.size() - start;
  const std::size_t total = done * copies;
  items.resize(start + total);
  for (; done < total; done *= 2) {
    std::copy_n(items.begin() + start, std::min(done, total - done), items.begin() + start + done);
  }
}

// Calls `visit(step, offset, length)` for the steps that `wanted` is true of, in every copy but
// those of a stretch that are further than `outer_copies` from both its ends.
template <typename Wanted, typename Visit>
void VisitCopies(const Grammar& grammar, Steps steps, std::uint64_t outer_copies, Wanted wanted,
                 Visit visit) {
  struct Seen {
    const Step* step;
    std::uint64_t offset;
    std::uint64_t length;
  };
  std::vector<Seen> seen;
  std::uint64_t offset = 0;
  std::uint64_t start = 0;
  bool in_stretch = false;
  for (const Step& step : steps) {
    if (step.StartsStretch()) {
      start = offset;
      in_stretch = true;
    } else if (step.EndsStretch()) {
      const std::uint64_t period = offset - start;
      for (std::uint64_t copy = 1; copy < step.value && !seen.empty(); ++copy) {
        if (copy == outer_copies) copy = std::max(copy, step.value - outer_copies);
        for (const Seen& one : seen) visit(*one.step, one.offset + copy * period, one.length);
      }
      offset = start + step.value * period;
      in_stretch = false;
      seen.clear();
    } else {
      const std::uint64_t length =
          step.type == Type::kLeaf ? grammar.facts(step.symbol).simplest.bytes : 0;
      if (wanted(step)) {
        visit(step, offset, length);
        if (in_stretch) seen.push_back({&step, offset, length});
      }
      offset += length;
    }
  }
}

}  // namespace

void AppendCopies(Steps open, Steps close, std::uint64_t copies, Derivation& opened,
                  Derivation& closed) {
  if (copies == 0) return;
  const auto mark = [&](Type type, bool closes, Derivation& side) {
    if (copies > 1) side.push_back({0, static_cast<std::uint32_t>(copies), type, closes});
  };
  const bool nests = !close.empty();
  mark(nests ? Type::kNest : Type::kRun, false, opened);
  Append(open, opened);
  mark(nests ? Type::kCore : Type::kRun, !nests, opened);
  if (!nests) return;
  mark(Type::kCore, true, closed);
  Append(close, closed);
  mark(Type::kNest, true, closed);
}

Derivation Unrolled(Steps steps) {
  Derivation unrolled;
  std::size_t start = 0;
  for (const Step& step : steps) {
    if (step.StartsStretch()) {
      start = unrolled.size();
    } else if (step.EndsStretch()) {
      CopyTail(start, step.value, unrolled);
    } else {
      unrolled.push_back(step);
    }
  }
  return unrolled;
}

std::string TextOf(const Grammar& grammar, Steps steps) {
  std::string text;
  std::size_t start = 0;
  for (const Step& step : steps) {
    if (step.type == Type::kLeaf) {
      const Symbol& symbol = grammar[step.symbol];
      symbol.kind == Kind::kByte ? text += static_cast<char>(step.value) : text += symbol.text;
    } else if (step.StartsStretch()) {
      start = text.size();
    } else if (step.EndsStretch()) {
      CopyTail(start, step.value, text);
    }
  }
  return text;
}

std::vector<Range> RecordsOf(const Grammar& grammar, Steps steps) {
  std::vector<Range> records;
  std::uint64_t depth = 0;
  VisitCopies(
      grammar, steps, kUnbounded, [&](const Step& step) { return step.symbol == grammar.record(); },
      [&](const Step& step, std::uint64_t offset, std::uint64_t length) {
        if (step.closes) {
          if (--depth == 0) records.back().length = offset - records.back().start;
          return;
        }
        if (depth == 0) records.push_back({offset, length});
        if (step.type != Type::kLeaf) ++depth;
      });
  return records;
}

std::vector<Range> MarksOf(const Grammar& grammar, Steps steps) {
  constexpr std::uint64_t kOuterCopies = 4;
  const auto is_byte = [&](const Step& step) { return grammar[step.symbol].kind == Kind::kByte; };
  std::vector<Range> marks;
  VisitCopies(
      grammar, steps, kOuterCopies,
      [&](const Step& step) {
        return step.type == Type::kLeaf &&
               (is_byte(step) ? !IsPlain(static_cast<char>(step.value))
                              : !std::ranges::all_of(grammar[step.symbol].text, IsPlain) ||
                                    grammar[step.symbol].text.size() > 1);
      },
      [&](const Step& step, std::uint64_t offset, std::uint64_t length) {
        const unsigned char byte = is_byte(step) ? step.value : grammar[step.symbol].text[0];
        const bool continues = (byte & 0xC0) == 0x80 && !marks.empty() &&
                               marks.back().end() == offset && marks.back().length < 4;
        if (!continues) marks.push_back({offset, 0});
        marks.back().length += length;
      });
  return marks;
}

}  // namespace splitcheck::grammar
