#include "small_files.h"

#include <algorithm>

#include "splitcheck/properties/runs.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {
namespace {

// Each file draws on only a few pieces, so that they repeat and meet each other. Every piece and
// every record takes its own run of choices, so a shrinker can delete one and leave the others.
class FileWriter {
 public:
  FileWriter(const TextSpace& space, const ReadOptions& options, Choices& choices)
      : options_(options),
        choices_(choices),
        vocabulary_(options, space.dialect),
        terminators_(vocabulary_.SomeTerminators(choices)),
        columns_(space.dialect.rows || options.quote ? choices.OneOf({1, 1, 2, 3}) : 1) {
    for (std::uint64_t i = 0, letters = choices.Between(1, 3); i < letters; ++i) {
      palette_.emplace_back(1, vocabulary_.letters()[i % vocabulary_.letters().size()]);
    }
    if (options.quote) {
      palette_.push_back(choices.Pick(vocabulary_.terminators()));
      if (choices.Percent(40)) palette_.push_back({*options.quote});
      if (choices.Percent(40)) palette_.emplace_back(",");
    }
    for (int n = 0; !vocabulary_.near_misses().empty() && GoesOn(n, 3, choices); ++n) {
      palette_.push_back(choices.Pick(vocabulary_.near_misses()));
    }
    if (!space.capabilities.settings.empty()) {
      for (std::string& token : space.SettingTokens()) {
        if (choices.Percent(30)) palette_.push_back(std::move(token));
      }
    }
    for (int n = 0; choices.Percent(n == 0 ? 65 : n < 4 ? 55 : 0); ++n) {
      palette_.push_back(vocabulary_.RandomOddity(choices));
    }
    if (choices.Percent(4)) {
      palette_.insert(palette_.end(), vocabulary_.oddities().begin(), vocabulary_.oddities().end());
    }
  }

  std::string Write() {
    std::string text(choices_.Percent(12) ? kUtf8Bom : "");
    const bool unterminated = choices_.Percent(35);
    const std::uint64_t whole_header = choices_.Percent(90) ? options_.skip_header : 0;
    // Of a long header, only the end is varied.
    const std::uint64_t header = std::min<std::uint64_t>(whole_header, 400);
    if (header < whole_header)
      text += Repeat(Record() + terminators_.front(), whole_header - header);
    const std::uint64_t most = header + choices_.OneOf<std::uint64_t>({7, 7, 7, 7, 7, 7, 3, 50});
    std::size_t terminator_size = 0;
    while ((records_.empty() ? choices_.Percent(98) : GoesOn(records_.size(), most, choices_)) ||
           records_.size() < header) {
      const std::string& terminator = choices_.Pick(terminators_);
      (text += records_.emplace_back(Record())) += terminator;
      terminator_size = terminator.size();
    }
    if (unterminated) text.resize(text.size() - terminator_size);
    return vocabulary_.Encoded(std::move(text));
  }

 private:
  std::string Record() {
    if (choices_.Percent(repeats_) && !records_.empty()) {
      // The first is often a header, and a prefix of a record can pass for it.
      const std::string& earlier = choices_.Percent(60) ? choices_.Pick(records_) : records_[0];
      const bool longer = choices_.Percent(15) && columns_ == 1 && !options_.quote;
      return longer ? earlier + palette_[0] : earlier;
    }
    if (!choices_.Percent(100 - empties_)) return "";
    std::string row = Cell(columns_ == 1 || choices_.Percent(75) ? Text(longest_) : "");
    for (int i = 1; i < columns_; ++i) (row += ',') += Cell(choices_.Percent(75) ? Text(3) : "");
    return row;
  }

  std::string Text(std::uint64_t most_pieces) {
    if (runs_ != 0) most_pieces = std::min<std::uint64_t>(most_pieces, 3);
    std::string text;
    std::uint64_t pieces = 0;
    do {
      const std::string& piece = choices_.Pick(palette_);
      // A long run outlasts a reader's look back or ahead.
      text += choices_.Percent(runs_) ? Repeat(piece, 1 + choices_.Skewed(80)) : piece;
    } while (GoesOn(++pieces, most_pieces, choices_));
    return text;
  }

  std::string Cell(const std::string& text) {
    if (!options_.quote) return vocabulary_.NeedsQuotes(text) ? palette_[0] : text;
    const bool holds_terminator = std::ranges::any_of(
        vocabulary_.terminators(), [&](const auto& end) { return text.find(end) != text.npos; });
    const bool quote = choices_.Percent(25) || vocabulary_.NeedsQuotes(text) || holds_terminator;
    return quote ? vocabulary_.Quoted(text) : text;
  }

  const ReadOptions& options_;
  Choices& choices_;
  Vocabulary vocabulary_;
  std::vector<std::string> terminators_;
  int columns_;
  std::uint64_t longest_ = choices_.OneOf<std::uint64_t>({1, 2, 3, 3, 6, 20, 70});
  // In percent: of pieces that are runs, and of records that repeat another or are empty.
  std::uint64_t runs_ = choices_.Percent(12) ? 30 : 0;
  std::uint64_t repeats_ = choices_.OneOf<std::uint64_t>({0, 30, 60});
  std::uint64_t empties_ = choices_.OneOf<std::uint64_t>({1, 20, 50});
  std::vector<std::string> palette_;
  std::vector<std::string> records_;
};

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
  const std::string line = choices.Percent(90) ? "a\n" : "\n";
  const std::string dense = line + FileWriter(space, {}, choices).Write() + '\n' + line;
  const std::uint64_t edge = choices.OneOf<std::uint64_t>({1, 2, 2, 4}) << 31;
  const std::uint64_t at = 2 * dense.size();
  Cuts cuts{DrawOffsets(choices.Between(1, 4), dense.size() - line.size() - 2, choices)};
  for (std::uint64_t& cut : cuts.at) cut += at + line.size() + 1;
  const std::uint64_t before_edge = choices.Percent(50) ? 0 : choices.Below(dense.size());
  return {.content = dense + dense + dense,
          .splitting = std::move(cuts),
          .hole = Hole{at, edge - at - before_edge}};
}

// A bzip2 block lists the byte values that it uses, 16 bits for each row of 16 values. With exactly
// these values from three neighbouring rows, that list spells a marker.
void AppendMarkerLookalike(std::uint64_t marker, Case& file) {
  file.layout.block_ends.push_back(file.content.size());
  for (int bit = 0; bit < 48; ++bit) {
    if ((marker >> (47 - bit) & 1) != 0) file.content += static_cast<char>('@' + bit);
  }
  file.layout.block_ends.push_back(file.content.size());
  file.content += "\na";
}

Case SmallFile(const TextSpace& space, const ReadOptions& options, Choices& choices) {
  if (options == ReadOptions{} && TakesHoles(space) && choices.Percent(15)) {
    return HoleCase(space, choices);
  }
  Case file = TextFile(space, options, FileWriter(space, options, choices).Write());
  if (options == ReadOptions{.codec = Codec::kBzip2} && choices.Percent(10)) {
    AppendMarkerLookalike(choices.Pick(kBzip2Markers), file);
  }
  return file;
}

}  // namespace splitcheck
