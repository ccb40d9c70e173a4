#include "small_files.h"

#include <algorithm>

#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {
namespace {

// Each file draws on only a few pieces, so that they repeat and meet each other.
class FileWriter {
 public:
  FileWriter(const TextSpace& space, const ReadOptions& options, Choices& choices)
      : options_(options),
        choices_(choices),
        vocabulary_(options, space.dialect),
        terminators_(vocabulary_.SomeTerminators(choices)),
        columns_(space.dialect.rows || options.quote ? choices.OneOf({1, 1, 2, 3}) : 1) {
    for (std::uint64_t n = choices.Between(1, 3); n > 0; --n) {
      palette_.emplace_back(1, vocabulary_.letters()[(n - 1) % vocabulary_.letters().size()]);
    }
    for (int n = choices.OneOf({0, 0, 1, 1, 2, 4}); n > 0; --n) {
      palette_.push_back(vocabulary_.RandomOddity(choices));
    }
    for (std::uint64_t n = choices.Below(4); n > 0 && !vocabulary_.near_misses().empty(); --n) {
      palette_.push_back(choices.Pick(vocabulary_.near_misses()));
    }
    if (!space.capabilities.settings.empty()) {
      for (std::string& token : space.SettingTokens()) {
        if (choices.Percent(30)) palette_.push_back(std::move(token));
      }
    }
    if (options.quote) {
      palette_.push_back(choices.Pick(vocabulary_.terminators()));
      if (choices.Percent(40)) palette_.push_back({*options.quote});
      if (choices.Percent(40)) palette_.emplace_back(",");
    }
  }

  std::string Write() {
    if (choices_.Percent(12)) text_ = kUtf8Bom;
    WriteRecords();
    if (choices_.Percent(35)) text_.resize(text_.size() - last_terminator_size_);
    return vocabulary_.Encoded(std::move(text_));
  }

 private:
  void WriteRecords() {
    const std::uint64_t count = choices_.Percent(15) ? choices_.Skewed(80) : choices_.Between(1, 7);
    const std::uint64_t longest = choices_.OneOf<std::uint64_t>({1, 2, 3, 3, 6, 20, 70});
    const std::uint64_t repeats = choices_.OneOf<std::uint64_t>({0, 30, 60});
    const std::uint64_t empties = choices_.OneOf<std::uint64_t>({0, 20, 50});
    std::vector<std::string> records;
    for (std::uint64_t i = 0; i < count + options_.skip_header; ++i) {
      std::string record;
      if (!records.empty() && choices_.Percent(repeats)) {
        // The first is often a header, and a prefix of a record can pass for it.
        record = choices_.Percent(40) ? records.front() : choices_.Pick(records);
        if (choices_.Percent(15) && columns_ == 1 && !options_.quote) record += palette_[0];
      } else if (!choices_.Percent(empties)) {
        record = Row(RandomText(longest));
      }
      WriteRecord(records.emplace_back(std::move(record)));
    }
  }

  std::string RandomText(std::uint64_t longest) {
    std::string text;
    if (has_runs_) longest = std::min<std::uint64_t>(longest, 3);
    for (std::uint64_t n = choices_.Between(columns_ > 1 ? 0 : 1, longest); n > 0; --n) {
      const std::string& piece = choices_.Pick(palette_);
      // A long run outlasts a reader's look back or ahead.
      const std::uint64_t copies = has_runs_ && choices_.Percent(30) ? 1 + choices_.Skewed(80) : 1;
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
    const bool quote = vocabulary_.NeedsQuotes(text) || holds_terminator || choices_.Percent(25);
    return quote ? vocabulary_.Quoted(text) : text;
  }

  void WriteRecord(const std::string& record) {
    const std::string& terminator = choices_.Pick(terminators_);
    (text_ += record) += terminator;
    last_terminator_size_ = terminator.size();
  }

  const ReadOptions& options_;
  Choices& choices_;
  Vocabulary vocabulary_;
  std::vector<std::string> terminators_;
  int columns_;
  bool has_runs_ = choices_.Percent(12);
  std::vector<std::string> palette_;
  std::string text_;
  std::size_t last_terminator_size_ = 0;
};

// A bzip2 block lists the byte values that it uses, 16 bits for each row of 16 values. With exactly
// these values from three neighbouring rows, that list spells a marker.
std::string MarkerLookalike(Choices& choices) {
  const std::uint64_t marker = choices.OneOf<std::uint64_t>({0x314159265359, 0x177245385090});
  std::string text;
  for (int bit = 0; bit < 48; ++bit) {
    if ((marker >> (47 - bit) & 1) != 0) text += static_cast<char>('@' + bit);
  }
  return text;
}

}  // namespace

Case TextFile(const TextSpace& space, const ReadOptions& options, std::string content) {
  const std::uint64_t length = options.record_length;
  if (length != 0) content.append((length - content.size() % length) % length, 'a');
  for (const Codec codec : kCodecs) {
    const std::string_view magic = InfoOf(codec).magic;
    if (options.codec != Codec::kNone || space.capabilities.codecs.empty()) break;
    if (!magic.empty() && content.starts_with(magic)) content[0] = 'a';
  }
  return {std::move(content), space.ToCaseOptions(options)};
}

bool TakesHoles(const TextSpace& space) {
  const Capabilities& can = space.capabilities;
  return can.huge_files && can.drive == Drive::kRanges && space.dialect.line_ends.lf &&
         space.pinned_values == ReadOptions{};
}

// The last third of the file lies around a power of two that a narrow integer cannot hold. The
// copies in front give an offset that has wrapped around something to read.
Case HoleCase(const TextSpace& space, Choices& choices) {
  const std::string dense = "a\n" + FileWriter(space, {}, choices).Write() + "\na\n";
  const std::uint64_t edge = choices.OneOf<std::uint64_t>({1, 2, 2, 4}) << 31;
  const std::uint64_t at = 2 * dense.size();
  Cuts cuts{DrawOffsets(choices.Between(1, 4), dense.size() - 4, choices)};
  for (std::uint64_t& cut : cuts.at) cut += at + 3;
  const std::uint64_t before_edge = choices.Percent(50) ? 0 : choices.Below(dense.size());
  return {.content = dense + dense + dense,
          .splitting = std::move(cuts),
          .hole = Hole{at, edge - at - before_edge}};
}

Case SmallFile(const TextSpace& space, const ReadOptions& options, Choices& choices) {
  if (options == ReadOptions{} && TakesHoles(space) && choices.Percent(15)) {
    return HoleCase(space, choices);
  }
  Case file = TextFile(space, options, FileWriter(space, options, choices).Write());
  if (options == ReadOptions{.codec = Codec::kBzip2} && choices.Percent(10)) {
    const std::string lookalike = MarkerLookalike(choices);
    file.layout.block_ends = {file.content.size(), file.content.size() + lookalike.size()};
    (file.content += lookalike) += "\na";
  }
  return file;
}

}  // namespace splitcheck
