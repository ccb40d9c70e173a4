#include "properties/search/random_cases.h"

#include <algorithm>

#include "properties/check/splitting.h"
#include "properties/search/vocabulary.h"

namespace splitcheck {
namespace {

// Each file draws on only a few pieces, so that they repeat and meet each other.
class FileWriter {
 public:
  FileWriter(const ReadOptions& options, const Dialect& dialect, Random& random)
      : options_(options),
        random_(random),
        vocabulary_(options, dialect),
        terminators_(vocabulary_.SomeTerminators(random)),
        columns_(dialect.rows || options.quote ? random.OneOf({1, 1, 2, 3}) : 1) {
    for (std::uint64_t n = random.Between(1, 3); n > 0; --n) {
      palette_.emplace_back(1, vocabulary_.letters()[(n - 1) % vocabulary_.letters().size()]);
    }
    for (int n = random.OneOf({0, 0, 1, 1, 2, 4}); n > 0; --n) {
      palette_.push_back(vocabulary_.RandomOddity(random));
    }
    for (std::uint64_t n = random.Below(4); n > 0 && !vocabulary_.near_misses().empty(); --n) {
      palette_.push_back(random.Pick(vocabulary_.near_misses()));
    }
    if (options.quote) {
      palette_.push_back(random.Pick(vocabulary_.terminators()));
      if (random.Percent(40)) palette_.push_back({*options.quote});
      if (random.Percent(40)) palette_.emplace_back(",");
    }
  }

  std::string Write() {
    if (random_.Percent(12)) text_ = kUtf8Bom;
    WriteRecords();
    if (random_.Percent(35)) text_.resize(text_.size() - last_terminator_size_);
    return vocabulary_.Encoded(std::move(text_));
  }

 private:
  void WriteRecords() {
    const std::uint64_t count = random_.Percent(85) ? random_.Between(1, 7) : random_.Skewed(80);
    const std::uint64_t longest = random_.OneOf<std::uint64_t>({1, 2, 3, 3, 6, 20, 70});
    const std::uint64_t repeats = random_.OneOf<std::uint64_t>({0, 30, 60});
    const std::uint64_t empties = random_.OneOf<std::uint64_t>({0, 20, 50});
    std::vector<std::string> records;
    for (std::uint64_t i = 0; i < count + options_.skip_header; ++i) {
      std::string record;
      if (!records.empty() && random_.Percent(repeats)) {
        // The first is often a header, and a prefix of a record can pass for it.
        record = random_.Percent(40) ? records.front() : random_.Pick(records);
        if (random_.Percent(15) && columns_ == 1 && !options_.quote) record += palette_[0];
      } else if (!random_.Percent(empties)) {
        record = Row(RandomText(longest));
      }
      WriteRecord(records.emplace_back(std::move(record)));
    }
  }

  std::string RandomText(std::uint64_t longest) {
    std::string text;
    if (has_runs_) longest = std::min<std::uint64_t>(longest, 3);
    for (std::uint64_t n = random_.Between(columns_ > 1 ? 0 : 1, longest); n > 0; --n) {
      const std::string& piece = random_.Pick(palette_);
      // A long run outlasts a reader's look back or ahead.
      const std::uint64_t copies = has_runs_ && random_.Percent(30) ? 1 + random_.Skewed(80) : 1;
      for (std::uint64_t copy = 0; copy < copies; ++copy) text += piece;
    }
    return text;
  }

  std::string Row(const std::string& first_field) {
    std::string row = Cell(first_field);
    for (int i = 1; i < columns_; ++i) (row += ',') += Cell(RandomText(3));
    return row;
  }

  std::string Cell(const std::string& text) {
    if (!options_.quote) return vocabulary_.NeedsQuotes(text) ? palette_[0] : text;
    const bool holds_terminator = std::ranges::any_of(
        vocabulary_.terminators(), [&](const auto& end) { return text.find(end) != text.npos; });
    const bool quote = vocabulary_.NeedsQuotes(text) || holds_terminator || random_.Percent(25);
    return quote ? vocabulary_.Quoted(text) : text;
  }

  void WriteRecord(const std::string& record) {
    const std::string& terminator = random_.Pick(terminators_);
    (text_ += record) += terminator;
    last_terminator_size_ = terminator.size();
  }

  const ReadOptions& options_;
  Random& random_;
  Vocabulary vocabulary_;
  std::vector<std::string> terminators_;
  int columns_;
  bool has_runs_ = random_.Percent(12);
  std::vector<std::string> palette_;
  std::string text_;
  std::size_t last_terminator_size_ = 0;
};

std::vector<std::uint64_t> RandomOffsets(Random& random, std::uint64_t count, std::uint64_t most) {
  std::vector<std::uint64_t> offsets(count);
  for (std::uint64_t& offset : offsets) offset = random.Between(0, most);
  std::ranges::sort(offsets);
  return offsets;
}

// A bzip2 block lists the byte values that it uses, 16 bits for each row of 16 values. With exactly
// these values from three neighbouring rows, that list spells a marker.
std::string MarkerLookalike(Random& random) {
  const std::uint64_t marker = random.OneOf<std::uint64_t>({0x314159265359, 0x177245385090});
  std::string text;
  for (int bit = 0; bit < 48; ++bit) {
    if ((marker >> (47 - bit) & 1) != 0) text += static_cast<char>('@' + bit);
  }
  return text;
}

Layout RandomLayout(Random& random, std::uint64_t size) {
  const auto some_ends = [&] {
    const std::uint64_t count = random.OneOf<std::uint64_t>({0, 0, 1, 1, 2, 4, 8});
    return RandomOffsets(random, count, size);
  };
  Layout layout{some_ends(), some_ends()};
  if (random.Percent(10)) layout.member_ends.insert(layout.member_ends.begin(), 0);
  if (random.Percent(10)) layout.member_ends.push_back(size);
  return layout;
}

Splitting RandomSplitting(Drive drive, Random& random, std::uint64_t size) {
  // Each way to split is one more range in a request, or else a whole request of its own.
  if (drive == Drive::kRanges) {
    if (size <= 16 && random.Percent(70)) return EverySplit{};
    if (size <= 120 && random.Percent(40)) return EveryCut{};
    if (random.Percent(45)) return Cuts{RandomOffsets(random, 1 + random.Skewed(8), size)};
  } else if (size <= 24 && random.Percent(20)) {
    return EveryCut{};
  }
  constexpr std::uint64_t kMostSplits = 400;
  if (drive == Drive::kCount && random.Percent(60)) {
    const std::uint64_t most = std::min(size + 2, kMostSplits);
    return SplitCount{2 + (random.Percent(50) ? random.Skewed(most) : random.Below(most))};
  }
  return SplitSize{1 + size / kMostSplits + random.Skewed(random.Percent(50) ? 4 : size)};
}

}  // namespace

void AddDisturbances(const SearchSpace& space, Random& random, std::uint64_t stored_size,
                     std::uint64_t least_read, Case& value) {
  const Capabilities& can = space.capabilities;
  if (can.short_reads && random.Percent(40)) {
    value.read_sizes.resize(random.OneOf<std::size_t>({1, 1, 2, 4}));
    for (std::uint64_t& size : value.read_sizes) size = least_read + random.Skewed(8 * least_read);
  }
  if (can.past_end && !IsEvery(value.splitting) && random.Percent(15)) {
    const std::uint64_t far = std::uint64_t{1} << random.OneOf({31, 32, 62});
    value.overshoot =
        random.Percent(50) ? 1 + random.Skewed(16) : far - random.Below(stored_size + 1);
  }
  const auto kind = random.OneOf({Handoff::Kind::kResume, Handoff::Kind::kDynamicSplit});
  if ((kind == Handoff::Kind::kResume ? can.resume : can.dynamic_split) && random.Percent(40)) {
    value.handoff = Handoff{kind, random.Skewed(3 + stored_size / 8),
                            kind == Handoff::Kind::kResume ? 0 : random.Between(0, stored_size)};
  }
}

void AvoidMagic(const SearchSpace& space, Case& value) {
  if (value.options.codec != Codec::kNone || space.capabilities.codecs.empty()) return;
  for (const std::string_view magic : {"\x1f\x8b", "BZh", "\x28\xB5\x2F\xFD"}) {
    if (value.content.starts_with(magic)) value.content[0] = 'a';
  }
}

void CompleteAtRandom(const SearchSpace& space, Random& random, Case& value) {
  const bool compressed = value.options.codec != Codec::kNone;
  FillLastRecord(value.options, value.content);
  if (compressed) value.layout = RandomLayout(random, value.content.size());
  if (value.options == ReadOptions{.codec = Codec::kBzip2} && random.Percent(10)) {
    const std::string lookalike = MarkerLookalike(random);
    value.layout.block_ends = {value.content.size(), value.content.size() + lookalike.size()};
    (value.content += lookalike) += "\na";
  }
  const std::uint64_t stored_size = StoredFile(value).size();
  value.splitting = RandomSplitting(space.capabilities.drive, random, stored_size);
  AvoidMagic(space, value);
  AddDisturbances(space, random, stored_size, 1, value);
}

bool TakesHoles(const SearchSpace& space) {
  const Capabilities& can = space.capabilities;
  return can.huge_files && can.drive == Drive::kRanges && space.dialect.line_ends.lf &&
         space.pinned_values == ReadOptions{};
}

// The last third of the file lies around a power of two that a narrow integer cannot hold. The
// copies in front give an offset that has wrapped around something to read.
Case HoleCase(const SearchSpace& space, Random& random) {
  const std::string dense = "a\n" + FileWriter({}, space.dialect, random).Write() + "\na\n";
  const std::uint64_t edge = random.OneOf<std::uint64_t>({1, 2, 2, 4}) << 31;
  const std::uint64_t at = 2 * dense.size();
  Cuts cuts{RandomOffsets(random, random.Between(1, 4), dense.size() - 4)};
  for (std::uint64_t& cut : cuts.at) cut += at + 3;
  const std::uint64_t before_edge = random.Percent(50) ? 0 : random.Below(dense.size());
  return {.content = dense + dense + dense,
          .splitting = std::move(cuts),
          .hole = Hole{at, edge - at - before_edge}};
}

Case RandomCase(const SearchSpace& space, Random& random) {
  if (TakesHoles(space) && random.Percent(4)) return HoleCase(space, random);
  Case value{.options = RandomOptions(space, random)};
  value.content = FileWriter(value.options, space.dialect, random).Write();
  CompleteAtRandom(space, random, value);
  return value;
}

}  // namespace splitcheck
