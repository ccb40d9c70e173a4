#include "splitcheck/properties/generic_shapes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/large_layouts.h"
#include "splitcheck/properties/random_case.h"

namespace splitcheck {
namespace {

// A text to lay across edges, and how many of its bytes come before each.
struct Straddle {
  std::string text;
  std::uint64_t phase = 0;
  std::uint64_t record = 0;  // Of the small file, one that holds it or is next to it.
};

// The marks that go wrong most often on an edge, the likeliest first.
enum class MarkKind { kControl, kCharacter, kSeam, kAny };
constexpr std::array kMarkKinds = {MarkKind::kControl, MarkKind::kCharacter, MarkKind::kSeam,
                                   MarkKind::kAny};

class Grower {
 public:
  Grower(Format& format, std::uint64_t scale, std::uint64_t ordinal, Random& random)
      : format_(format),
        scale_(scale),
        ordinal_(ordinal),
        kind_(kMarkKinds[ordinal % kMarkKinds.size()]),
        random_(random) {}

  // The best of some draws: one with a few records and, if `for_marks`, with the most marks of the
  // kind whose turn it is. A file that is to be large is worth more draws.
  bool DrawSmallFile(bool for_marks) {
    constexpr std::uint64_t kMostDraws = 24;
    const std::uint64_t least_draws = for_marks && scale_ > 4096 ? kMostDraws : 0;
    const Settings options = format_.DrawOptions(random_);
    std::optional<Case> best;
    std::pair<std::size_t, std::size_t> best_score;
    for (std::uint64_t draws = 1; draws <= kMostDraws; ++draws) {
      if (!Take(format_.Draw(options, random_))) continue;
      const std::pair score(!for_marks                 ? 1
                            : outline_.records.empty() ? 0
                                                       : MarksOf(kind_).size(),
                            std::min<std::size_t>(outline_.records.size(), 2));
      if (!best || score > best_score) {
        best = file_;
        best_score = score;
      }
      const bool good = best_score.first > 0 && best_score.second == 2;
      if (draws >= least_draws && (good || draws >= kMostDraws / 2)) break;
    }
    return Take(std::move(best));
  }

  // A reader's buffers count from the file's start, from its split's, or from a step back. So the
  // first split has marks on the edges of the first kind, and the second on those of another.
  void PutMarksOnEdges() {
    std::vector<Straddle> straddles(random_.OneOf({1, 1, 7}));
    for (Straddle& straddle : straddles) {
      straddle = PickStraddle(&straddle == straddles.data() ? kind_ : random_.Pick(kMarkKinds));
    }
    const std::uint64_t origin = scale_ + random_.OneOf({0, 0, 1, 3, 17});
    cuts_ = {origin + random_.OneOf({0, 0, 0, 1})};
    const auto filler = random_.Percent(20) ? Pad::Filler::kRecords : Pad::Filler::kInsideRecord;
    const Range records = straddles.size() == 1 ? Range{straddles[0].record, 1} : AllRecords();
    const std::set<std::uint64_t> edges = Edges(BytesOf(records));
    Take(format_.Repeated(file_, records, 2 * edges.size() + 2), /*outline=*/false);

    std::vector<Pad> pads;
    std::uint64_t from = 0;
    std::uint64_t moved = 0;
    for (const std::uint64_t start : {std::uint64_t{0}, origin}) {
      for (const std::uint64_t edge : edges) {
        // The first edge of a buffer of any size meets the first text, its third the second...
        const Straddle& straddle =
            straddles[(edge >> std::countr_zero(edge)) / 2 % straddles.size()];
        const std::uint64_t at = file_.content.find(straddle.text, from);
        if (at == std::string::npos || at + moved + straddle.phase > start + edge) continue;
        pads.push_back({at, start + edge - straddle.phase - at - moved, filler});
        moved += pads.back().length;
        from = at + std::max<std::uint64_t>(straddle.text.size(), 1);
      }
    }
    if (Take(format_.Padded(file_, pads), /*outline=*/false)) return;
    // Without padding, copies alone bring some marks onto edges.
    Take(format_.Repeated(file_, records, 2 * scale_ / BytesOf(records) + 1), /*outline=*/false);
  }

  // A stream's first file has a record longer than its scale, with one cut just after its start.
  void LengthenRecords() {
    const bool first = ordinal_ == 0;
    for (int n = first ? 1 : random_.OneOf({1, 1, 2}); n > 0; --n) {
      const auto [record, offset] = PickPlaceInRecord();
      const std::uint64_t length = !first && random_.Percent(40)
                                       ? RoundNear(scale_) + Nudge()
                                       : scale_ + 8 + random_.Below(scale_ / 2);
      if (record.length >= length) continue;
      const Pad pad{offset, length - record.length, Pad::Filler::kInsideRecord};
      if (!Take(format_.Padded(file_, {&pad, 1}))) continue;
      if (first) return cuts_.push_back(record.start + 1);
      for (std::uint64_t& cut : cuts_) cut += cut > pad.offset ? pad.length : 0;
      const std::uint64_t early = record.start + random_.Skewed(8);
      if (random_.Percent(75)) cuts_.push_back(early);
      if (random_.Percent(25)) cuts_.push_back(record.start - random_.Skewed(record.start));
      if (random_.Percent(35)) cuts_.push_back(record.start + length - random_.Skewed(length / 16));
      // A split of a round length, which has no record of its own.
      if (random_.Percent(25)) cuts_.push_back(early + RoundNear(scale_) + Nudge());
    }
  }

  // Splits with round counts of records, give or take two.
  void MultiplyRecords() {
    std::vector<std::uint64_t> counts(random_.Between(2, 3));
    std::uint64_t total = 0;
    const std::uint64_t most = std::max<std::uint64_t>(scale_ / 4, 8);
    for (std::uint64_t& count : counts) total += count = RoundNear(most) + Nudge();
    // Several records in turn make disorder show, and short ones keep the file near its scale.
    Range records = AllRecords();
    constexpr std::uint64_t kShortRecord = 16;
    if (BytesOf(records) > kShortRecord * records.length && records.length > 0) {
      const auto shortest = std::ranges::min_element(outline_.records, {}, &Range::length);
      records = {static_cast<std::uint64_t>(shortest - outline_.records.begin()), 1};
    }
    total = std::min(total, 32 * scale_ * records.length / BytesOf(records));
    Take(format_.Repeated(file_, records, total / std::max<std::uint64_t>(records.length, 1) + 1));
    std::uint64_t passed = 0;
    for (const std::uint64_t count : counts) {
      // Most rules give the earlier split a record that is cut after its first byte.
      passed += count;
      if (passed < outline_.records.size()) {
        cuts_.push_back(outline_.records[passed - 1].start + 1);
      }
    }
  }

  void MultiplySplits() {
    Take(format_.Repeated(file_, AllRecords(), 2 * scale_ / BytesOf(AllRecords()) + 1),
         /*outline=*/false);
    const std::uint64_t size = file_.content.size();
    const std::uint64_t step = 1 + size / MostSplits(size) + random_.Skewed(8);
    for (std::uint64_t cut = step; cut < size; cut += step) cuts_.push_back(cut);
  }

  Case Finish() {
    return CompleteLarge(format_, std::move(file_), std::move(cuts_), ordinal_, random_);
  }

 private:
  bool Take(std::optional<Case> grown, bool outline = true) {
    if (!grown) return false;
    file_ = std::move(*grown);
    if (outline) outline_ = format_.OutlineOf(file_);
    return true;
  }

  Range AllRecords() const { return {0, outline_.records.size()}; }

  // At least 1.
  std::uint64_t BytesOf(Range records) const {
    if (records.length == 0 || records.end() > outline_.records.size()) return 1;
    return std::max<std::uint64_t>(
        outline_.records[records.end() - 1].end() - outline_.records[records.start].start, 1);
  }

  std::uint64_t Nudge() {
    return static_cast<std::uint64_t>(random_.OneOf({0, 0, -1, 1, 1, -2, 2}));
  }

  std::uint64_t RoundNear(std::uint64_t most) {
    const std::vector<std::uint64_t> numbers = RoundNumbers(most);
    return numbers[numbers.size() - 1 - random_.Below(std::min<std::size_t>(numbers.size(), 5))];
  }

  // The round numbers, and the multiples of a binary or a decimal stride that has room for `bytes`.
  std::set<std::uint64_t> Edges(std::uint64_t bytes) {
    constexpr std::uint64_t kMostStrides = 256;
    std::uint64_t stride = random_.OneOf({16, 16, 125});
    while (stride < 2 * bytes || stride * kMostStrides < scale_) stride *= 2;
    const std::vector<std::uint64_t> numbers = RoundNumbers(scale_);
    std::set<std::uint64_t> edges(numbers.begin(), numbers.end());
    const bool sparse = random_.Percent(25);
    for (std::uint64_t edge = stride; edge <= scale_ && !sparse; edge += stride) {
      const auto next = std::ranges::lower_bound(numbers, edge - std::min(edge, 2 * bytes));
      if (next == numbers.end() || *next > edge + 2 * bytes) edges.insert(edge);
    }
    return edges;
  }

  // A record and an offset in it, preferably one at which padding makes that record longer.
  std::pair<Range, std::uint64_t> PickPlaceInRecord() {
    constexpr int kMostTries = 4;
    if (outline_.records.empty()) return {{0, file_.content.size()}, file_.content.size()};
    for (int tries = 1;; ++tries) {
      const std::size_t index = random_.Below(outline_.records.size());
      const Range record = outline_.records[index];
      const Pad trial{record.start + record.length / 2 + random_.Below(record.length / 2 + 1) -
                          (record.length > 1 ? 1 : 0),
                      64, Pad::Filler::kInsideRecord};
      if (tries == kMostTries || file_.content.size() > scale_) return {record, trial.offset};
      const std::optional<Case> padded = format_.Padded(file_, {&trial, 1});
      const std::vector<Range> records =
          padded ? format_.OutlineOf(*padded).records : Outline().records;
      if (index < records.size() && records[index].length > record.length) {
        return {record, trial.offset};
      }
    }
  }

  // By their text and the next byte of their record, so that a rare sequel counts like a common
  // one.
  std::map<std::string_view, Range> MarksOf(MarkKind kind) const {
    std::map<std::string_view, Range> distinct;
    for (const Range mark : outline_.marks) {
      const auto text = std::string_view(file_.content).substr(mark.start, mark.length);
      const auto record = RecordAt(mark.start);
      const bool inside = record != outline_.records.end() && record->start <= mark.start;
      const bool is_long = inside && text.size() > 1;
      const auto first = static_cast<unsigned char>(is_long ? text[0] : ' ');
      if (kind == MarkKind::kAny || (kind == MarkKind::kControl && first < ' ') ||
          (kind == MarkKind::kCharacter && first >= 0x80) ||
          (kind == MarkKind::kSeam && inside &&
           (record->start == mark.start || record->end() == mark.end()))) {
        distinct.emplace(
            std::string_view(file_.content)
                .substr(mark.start, mark.length + (inside && mark.end() < record->end() ? 1 : 0)),
            mark);
      }
    }
    return distinct;
  }

  Straddle PickStraddle(MarkKind kind) {
    std::map<std::string_view, Range> distinct = MarksOf(kind);
    if (distinct.empty()) distinct = MarksOf(MarkKind::kAny);
    if (distinct.empty()) return {file_.content.substr(0, 1)};
    const auto& [text, mark] =
        *std::next(distinct.begin(), static_cast<std::ptrdiff_t>(random_.Below(distinct.size())));
    const std::uint64_t phase = mark.length > 1 && random_.Percent(80)
                                    ? random_.Between(1, mark.length - 1)
                                    : random_.Between(0, mark.length + 1);
    const std::uint64_t record = RecordAt(mark.start) - outline_.records.begin();
    return {std::string(text), phase, record < outline_.records.size() ? record : 0};
  }

  std::vector<Range>::const_iterator RecordAt(std::uint64_t offset) const {
    return std::ranges::upper_bound(outline_.records, offset, {}, &Range::end);
  }

  Format& format_;
  const std::uint64_t scale_;
  const std::uint64_t ordinal_;
  const MarkKind kind_;
  Random& random_;
  Case file_;
  Outline outline_;
  std::vector<std::uint64_t> cuts_;
};

}  // namespace

std::vector<LargeShape> GenericShapes(Format& format) {
  const auto make = [&format](void (Grower::*grow)()) {
    return [&format, grow](std::uint64_t scale, std::uint64_t ordinal,
                           Random& random) -> std::optional<Case> {
      Grower grower(format, scale, ordinal, random);
      if (!grower.DrawSmallFile(grow == &Grower::PutMarksOnEdges)) return std::nullopt;
      (grower.*grow)();
      return grower.Finish();
    };
  };
  return {{{8, 11, 13, 14, 16, 18, 20, 22}, 3, make(&Grower::PutMarksOnEdges)},
          {{8, 11, 14, 17, 20, 22}, 1, make(&Grower::LengthenRecords)},
          {{8, 12, 14, 16, 18, 20}, 1, make(&Grower::MultiplyRecords)},
          {{9, 12, 15}, 0.5, make(&Grower::MultiplySplits)}};
}

Case CompleteLarge(Format& format, Case file, std::vector<std::uint64_t> cuts,
                   std::uint64_t ordinal, Random& random) {
  const Capabilities& can = format.space().capabilities;
  const std::uint64_t size = file.content.size();
  std::erase_if(cuts, [&](std::uint64_t cut) { return cut == 0 || cut >= size; });
  if (cuts.empty()) cuts.push_back(1 + random.Below(size + 1));
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  if (file.codec() != Codec::kNone) {
    LayOutCompressed("", std::nullopt, random, file);
  } else if (DriverOf(can.drive).traits.takes_cuts) {
    file.splitting = Cuts{std::move(cuts)};
  } else {
    const std::uint64_t least = size / MostSplits(size) + 1;
    const auto fits = std::ranges::lower_bound(cuts, least);
    const std::uint64_t split_size = fits != cuts.end() ? *fits : least;
    // A count gives splits of that size only if the file is a whole number of them.
    if (can.drive == Drive::kCount && size % split_size != 0 && random.Percent(80)) {
      const Pad pad{size, split_size - size % split_size, Pad::Filler::kInsideRecord};
      if (std::optional<Case> padded = format.Padded(file, {&pad, 1})) file = std::move(*padded);
    }
    file.splitting = SplitSize{split_size};
  }
  constexpr std::uint64_t kPlainCases = 2;
  if (ordinal >= kPlainCases) {
    DrawReadConditions(format.space(), random, StoredFile(file).size(), 1 + size / 128, file);
  }
  return file;
}

}  // namespace splitcheck
