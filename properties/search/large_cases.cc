#include "properties/search/large_cases.h"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "properties/search/large_layouts.h"
#include "properties/search/random_cases.h"
#include "properties/search/vocabulary.h"

namespace splitcheck {
namespace {

// Bounds splits times bytes, as a subject may read the whole file for each split.
constexpr std::uint64_t kMostWork = std::uint64_t{1} << 24;

// The sizes that programmers give to buffers and batches, in rising order.
std::vector<std::uint64_t> RoundNumbers(std::uint64_t most) {
  std::vector<std::uint64_t> numbers;
  for (std::uint64_t power = 8; power <= most; power *= 2) numbers.push_back(power);
  for (std::uint64_t power = 10; power <= most; power *= 10) {
    numbers.push_back(power);
    if (5 * power <= most) numbers.push_back(5 * power);
  }
  std::ranges::sort(numbers);
  return numbers;
}

// Builds the content and the cuts of one file.
class ShapeWriter {
 public:
  ShapeWriter(const ReadOptions& options, const SearchSpace& space, std::uint64_t scale,
              std::uint64_t ordinal, Random& random)
      : options_(options),
        scale_(scale),
        ordinal_(ordinal),
        random_(random),
        even_cuts_(space.capabilities.drive != Drive::kRanges),
        vocabulary_(options, space.dialect),
        terminators_(vocabulary_.SomeTerminators(random)) {
    if (ordinal == 0) terminators_ = {vocabulary_.terminators().front()};
    const bool wide_filler = random.Percent(25) && ordinal != 0;
    // An odd period meets the edges of a buffer at every phase, and shows pieces out of order.
    filler_ =
        vocabulary_.Encoded(wide_filler ? "\u20AC\U0001F600" : vocabulary_.letters().substr(0, 7));
    letter_ = vocabulary_.Encoded({vocabulary_.letters()[0]});
    terminator_ = vocabulary_.Encoded(terminators_.front());
    CollectTokens();
  }

  const Vocabulary& vocabulary() const { return vocabulary_; }

  void Write(Shape shape, Case& value) {
    if (shape == Shape::kLongRecord) WriteLongRecord();
    if (shape == Shape::kEdges) WriteEdges();
    if (shape == Shape::kRoundLengths) WriteRoundLengths();
    if (shape == Shape::kManyRecords) WriteManyRecords();
    if (shape == Shape::kLongRun) WriteLongRun();
    if (shape == Shape::kManySplits) WriteManySplits();
    FillLastRecord(options_, content_);

    const std::uint64_t most_cuts = MostSplits() - 1;
    while (cuts_.size() > most_cuts) cuts_.erase(cuts_.begin() + Index(cuts_.size()));
    if (cuts_.empty()) cuts_.push_back(1 + random_.Below(content_.size() + 1));
    std::ranges::sort(cuts_);
    if (!even_cuts_) {
      value.splitting = Cuts{std::move(cuts_)};
    } else {
      const std::uint64_t least = 1 + content_.size() / MostSplits();
      const auto fits = std::ranges::lower_bound(cuts_, least);
      value.splitting = SplitSize{fits != cuts_.end() ? *fits : least};
    }
    value.content = std::move(content_);
  }

 private:
  void CollectTokens() {
    const auto add = [&](const std::string& token) {
      tokens_.push_back(vocabulary_.Encoded(token));
    };
    const std::string& end = terminators_.front();
    for (const std::string& terminator : terminators_) add(terminator);
    add(end + end);
    add("\u20AC");
    add(end + std::string(kUtf8Bom));
    const std::string& oddity = vocabulary_.RandomOddity(random_);
    if (ordinal_ != 0 && !vocabulary_.NeedsQuotes(oddity)) add(oddity);
    for (const std::string& miss : vocabulary_.near_misses()) {
      if (!vocabulary_.NeedsQuotes(miss)) add(random_.Percent(50) ? miss : miss + end);
    }
    if (!options_.quote) return;
    for (const std::string& inner : {vocabulary_.terminators().front(), end, {*options_.quote}}) {
      add((end + vocabulary_.Quoted(inner)).append(end));
    }
  }

  std::ptrdiff_t Index(std::size_t size) {
    return static_cast<std::ptrdiff_t>(random_.Below(size));
  }

  std::uint64_t MostSplits() const {
    return std::clamp<std::uint64_t>(kMostWork / (content_.size() + 1), 4, 1100);
  }

  // Zero for the first case, and for many of the others.
  std::uint64_t Nudge() {
    return ordinal_ == 0
               ? 0
               : static_cast<std::uint64_t>(random_.OneOf({0, 0, 0, -1, -1, 1, 1, -2, 2}));
  }

  // A round number near `most`, which the first case takes itself.
  std::uint64_t RoundNear(std::uint64_t most) {
    const std::vector<std::uint64_t> numbers = RoundNumbers(std::max<std::uint64_t>(most, 8));
    const std::uint64_t back = random_.Below(std::min<std::size_t>(numbers.size(), 6));
    return ordinal_ == 0 ? most : numbers[numbers.size() - 1 - back];
  }

  void FillTo(std::uint64_t size) {
    while (content_.size() + filler_.size() <= size) content_ += filler_;
    while (content_.size() + letter_.size() <= size) content_ += letter_;
  }

  void EndRecord() {
    content_ +=
        terminators_.size() == 1 ? terminator_ : vocabulary_.Encoded(random_.Pick(terminators_));
  }

  void WriteRecord(std::uint64_t length) {
    FillTo(content_.size() + length);
    EndRecord();
  }

  void WriteShortRecords(std::uint64_t count) {
    for (; count > 0; --count) WriteRecord(vocabulary_.unit() * random_.Between(1, 4));
  }

  // Differs from its neighbours, so that loss, repeats and disorder all show.
  void WriteNumberedRecord(std::uint64_t number) {
    const std::string& letters = vocabulary_.letters();
    content_ += vocabulary_.Encoded({letters[number % letters.size()]});
    EndRecord();
  }

  void CutHere(std::uint64_t offset = 0) { cuts_.push_back(content_.size() + offset); }

  void WriteLongRecord() {
    const bool quoted = options_.quote && random_.Percent(60);
    const std::string quote = quoted ? vocabulary_.Encoded({*options_.quote}) : "";
    WriteShortRecords(ordinal_ == 0 ? 1 : random_.Below(3));
    // The second copy is the file's last record, which readers often treat apart.
    for (int copies = ordinal_ == 0 ? 2 : random_.OneOf({1, 1, 2}); copies > 0; --copies) {
      const std::uint64_t start = content_.size();
      const std::uint64_t length = scale_ + scale_ / 8 + random_.Below(scale_ / 2);
      if (ordinal_ == 0 ? copies == 2 : random_.Percent(70)) CutHere(1 + random_.Skewed(8));
      if (ordinal_ == 0 ? copies == 2 : random_.Percent(40))
        CutHere(16 + random_.Below(length - 16));
      content_ += quote;
      // Inside quotes, a long field that looks like many rows.
      while (quoted && content_.size() < start + length)
        WriteRecord(2 + random_.Skewed(scale_ / 64));
      FillTo(start + length);
      content_ += quote;
      if (copies == 1 && (ordinal_ == 0 || random_.Percent(30))) return;
      EndRecord();
      WriteShortRecords(ordinal_ == 0 ? 2 : random_.Below(3));
    }
  }

  // A reader's buffers count from the file's start, from its split's, or from a step back.
  void WriteEdges() {
    const std::uint64_t round = RoundNear(scale_);
    const std::uint64_t base = std::has_single_bit(round) ? 16 : 50;
    std::uint64_t stride = base;
    while (round % (2 * stride) == 0 && stride < round / 256) stride *= 2;
    const bool from_split = ordinal_ != 0 && random_.Percent(60);
    const std::uint64_t split_size = round + Nudge();
    const std::uint64_t splits =
        std::max<std::uint64_t>(2, std::min<std::uint64_t>(2 * scale_ / round, 6));
    const std::uint64_t step_back = random_.OneOf<std::uint64_t>({0, 0, 1, terminator_.size()});
    // With one token and phase, the few edges of the largest buffer are all sure to get it.
    const bool uniform = ordinal_ == 0 || random_.Percent(50);
    const std::string* token = ordinal_ == 0 ? tokens_.data() : &PickToken();
    std::uint64_t phase = ordinal_ == 0 ? 1 : PickPhase(*token);

    std::uint64_t origin = 0;
    for (std::uint64_t split = 0; split < splits; ++split) {
      const std::uint64_t start = split == 0 ? 0 : cuts_.back();
      const std::uint64_t end = start + (even_cuts_ ? split_size : round + Nudge());
      if (from_split && split != 0) origin = start - step_back;
      for (std::uint64_t edge = origin + stride; edge <= end + 2; edge += stride) {
        if (!uniform) phase = PickPhase(*(token = &PickToken()));
        if (edge < content_.size() + phase) continue;
        FillTo(edge - phase);
        content_ += *token;
        if (!token->ends_with(terminator_) && random_.Percent(50)) WriteRecord(letter_.size());
      }
      cuts_.push_back(end);
    }
    // The file itself ends on an edge, or just after the token there.
    FillTo(cuts_.back());
    if (random_.Percent(50)) WriteShortRecords(2);
  }

  const std::string& PickToken() {
    return random_.Percent(40) ? tokens_[0] : random_.Pick(tokens_);
  }

  // How many of the token's bytes come before the edge.
  std::uint64_t PickPhase(const std::string& token) {
    return token.size() > 1 && random_.Percent(60) ? random_.Between(1, token.size() - 1)
                                                   : random_.Between(0, token.size() + 1);
  }

  void WriteRoundLengths() {
    const std::uint64_t offset = Nudge() - (random_.Percent(30) ? terminator_.size() : 0);
    if (scale_ <= 1024 && random_.Percent(30)) {
      for (std::uint64_t length = 0; length <= 2 * scale_ / 7; ++length) WriteRecord(length);
    }
    std::vector<std::uint64_t> lengths = RoundNumbers(RoundNear(scale_));
    if (random_.Percent(50)) std::ranges::reverse(lengths);
    for (const std::uint64_t length : lengths) {
      if (length + offset > 2 * length) continue;
      if (random_.Percent(25)) CutHere(random_.Between(0, 2));
      WriteRecord(length + offset);
    }
    if (random_.Percent(40)) FillTo(content_.size() + RoundNear(scale_) + Nudge());
  }

  void WriteManyRecords() {
    const std::uint64_t kind = ordinal_ == 0 ? 0 : random_.Below(4);
    std::uint64_t number = 0;
    for (int splits = random_.OneOf({1, 2, 3}); splits > 0; --splits) {
      // Both conventions give the earlier split a record that is cut after its first byte.
      const std::uint64_t count = RoundNear(scale_ / 2) + (ordinal_ == 0 ? 3 : Nudge());
      for (std::uint64_t i = 0; i < count; ++i) {
        if (i + 1 == count && splits > 1) CutHere(1);
        WriteNumberedRecord(kind == 3 ? 0 : number++);
      }
    }
  }

  void WriteLongRun() {
    std::string unit = ordinal_ == 0 ? tokens_[0] : PickToken();
    if (ordinal_ == 0 || random_.Percent(50)) {
      unit += letter_;
      if (unit.size() / letter_.size() % 2 == 0) unit += letter_;
    }
    WriteShortRecords(random_.Below(3));
    const std::uint64_t end = content_.size() + scale_ + random_.Below(2 * scale_);
    while (content_.size() < end) content_ += unit;
    for (std::uint64_t n = random_.Between(1, 3); n > 0; --n) {
      cuts_.push_back(content_.size() - random_.Skewed(scale_));
    }
    if (random_.Percent(70)) EndRecord();
    WriteShortRecords(random_.Below(3));
  }

  void WriteManySplits() {
    const std::uint64_t longest = 1 + random_.Skewed(scale_ / 4);
    while (content_.size() < 2 * scale_) {
      WriteRecord(random_.Skewed(longest));
      if (random_.Percent(20)) content_ += PickToken();
    }
    const std::uint64_t step = 1 + content_.size() / MostSplits() + random_.Skewed(8);
    for (std::uint64_t cut = step; cut < content_.size(); cut += step) cuts_.push_back(cut);
  }

  const ReadOptions& options_;
  const std::uint64_t scale_;
  const std::uint64_t ordinal_;
  Random& random_;
  const bool even_cuts_;  // The subject takes one size, not a list of cuts.
  Vocabulary vocabulary_;
  std::vector<std::string> terminators_;
  // The rest are in the file's encoding.
  std::string filler_;
  std::string letter_;
  std::string terminator_;
  std::vector<std::string> tokens_;
  std::string content_;
  std::vector<std::uint64_t> cuts_;
};

// Cuts in decoded offsets mean nothing in the stored file.
Splitting CompressedSplitting(Random& random, std::uint64_t stored_size) {
  return SplitSize{1 + stored_size / random.Between(2, 5)};
}

}  // namespace

Case LargeCase(const SearchSpace& space, Shape shape, std::uint64_t scale, std::uint64_t ordinal,
               Random& random) {
  Case value{.options = ordinal == 0 ? space.pinned_values : RandomOptions(space, random)};
  // A tiny buffer would make a large file slow, and hide the subject's own size.
  if (space.Varies(Option::kBufferSize) && value.options.buffer_size < scale / 256) {
    value.options.buffer_size = 0;
  }
  if (space.Varies(Option::kRecordLength) && value.options.record_length != 0 && scale > 1024) {
    value.options.record_length = 1 + random.Skewed(scale);
  }
  ShapeWriter writer(value.options, space, scale, ordinal, random);
  writer.Write(shape, value);

  std::uint64_t stored_size = value.content.size();
  if (value.options.codec != Codec::kNone) {
    ChooseLargeLayout(writer.vocabulary().letters(), random, value);
    stored_size = StoredFile(value).size();
    value.splitting = CompressedSplitting(random, stored_size);
  }
  if (ordinal != 0) AddDisturbances(space, random, stored_size, 1 + scale / 64, value);
  return value;
}

}  // namespace splitcheck
