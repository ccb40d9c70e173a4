#include "documents.h"

#include <algorithm>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/generic_shapes.h"
#include "splitcheck/properties/large_layouts.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {
namespace {

// Records differ from their neighbours, so that loss, repeats and disorder all show.
char LetterOf(std::size_t index) { return static_cast<char>('a' + index % 26); }

// Letters that do not compress well.
std::string Noise(std::uint64_t length, Random& random) {
  std::string text(length, ' ');
  for (char& byte : text) byte = LetterOf(random.Below(26));
  return text;
}

// A container's bytes are many times its records', so most have too many partitions to try.
void SplitShortFile(const Writer& writer, Drive drive, bool in_full, Random& random, Case& file) {
  const std::uint64_t size = file.content.size();
  const Driver::Traits& traits = DriverOf(drive).traits;
  const bool by_ranges = traits.takes_cuts && !traits.one_pass;
  if (size <= (by_ranges ? 40 : 12) * (in_full ? 3 : 1) && file.codec() == Codec::kNone) return;
  file.splitting = EveryCut{};
  if (in_full || size <= (by_ranges ? 400 : 40)) return;
  file.splitting =
      SplitSize{std::max<std::uint64_t>(NearMark(writer.OutlineOf(file), size, random), 1)};
}

// A reader looks for the next marker one buffer at a time, from its split's start. So each block
// is longer than a round number, and is cut that far before some byte of the framing after it.
std::optional<Case> FramingOnEdges(Writer& writer, Format& format, std::uint64_t scale,
                                   std::uint64_t ordinal, Random& random) {
  std::vector<std::uint64_t> distances = RoundNumbers(scale);
  std::erase_if(distances, [&](std::uint64_t distance) { return distance <= scale / 8; });
  Document document;
  for (const std::uint64_t distance : distances) {
    document.records.push_back(Noise(distance + 64, random));
    document.EndBlock();
    document.records.emplace_back(1, LetterOf(document.records.size()));
    document.EndBlock();
  }
  std::optional<Case> file = writer.Write(document, format.space().pins.values);
  if (!file) return std::nullopt;
  const std::vector<Range> payloads = writer.Payloads(*file);
  std::vector<std::uint64_t> cuts;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const std::uint64_t start = payloads[2 * i].end();
    const std::uint64_t gap = payloads[2 * i + 1].start - start;
    const std::uint64_t phase = ordinal < 2 ? (1 + ordinal * gap / 2) : random.Between(0, gap);
    cuts.push_back(start + phase - distances[i]);
  }
  return CompleteLarge(format, std::move(*file), std::move(cuts), ordinal, random);
}

// A round count of blocks, give or take two, some of them empty or of other sizes.
std::optional<Case> ManyBlocks(Writer& writer, Format& format, std::uint64_t scale,
                               std::uint64_t ordinal, Random& random) {
  const std::vector<std::uint64_t> counts = RoundNumbers(scale / 8);
  const std::uint64_t back = random.Below(std::min<std::size_t>(counts.size(), 4));
  const std::uint64_t count =
      ordinal == 0 ? scale / 8 + 3 : counts[counts.size() - 1 - back] + random.Below(5) - 2;
  const bool uneven = ordinal > 0 && random.Percent(40);
  Document document;
  while (document.block_ends.size() < count) {
    for (std::uint64_t n = uneven ? random.Skewed(4) + ordinal % 2 : 1; n > 0; --n) {
      document.records.push_back(std::to_string(document.records.size()));
    }
    document.EndBlock();
  }
  std::optional<Case> file = writer.Write(document, format.space().pins.values);
  if (!file) return std::nullopt;
  // One split has nearly all the blocks, or several share them.
  const std::uint64_t size = file->content.size();
  std::vector<std::uint64_t> cuts = DrawOffsets(1 + random.Skewed(4), size, random);
  if (ordinal % 2 == 0) cuts = {size - 1 - random.Skewed(size / count)};
  return CompleteLarge(format, std::move(*file), std::move(cuts), ordinal, random);
}

}  // namespace

Document DrawDocument(const Writer& writer, const SearchSpace& space, Choices& choices) {
  const std::vector<std::string>& oddities =
      Oddities(space.capabilities.dialect.bytes.value_or(Bytes::kAny));
  std::vector<std::string> pieces;
  for (int n = choices.OneOf({0, 1, 1, 2}); n > 0 && !writer.framing().empty(); --n) {
    pieces.push_back(writer.framing()[choices.Skewed(writer.framing().size() - 1)]);
  }
  if (choices.Percent(40)) pieces.push_back(oddities[choices.Skewed(oddities.size() - 1)]);
  if (choices.Percent(15)) pieces.emplace_back(choices.OneOf({"\n", "\r\n", "\r"}));
  const std::uint64_t longest = choices.OneOf<std::uint64_t>({1, 4, 4, 20, 140, 300});
  const std::uint64_t empties = choices.OneOf<std::uint64_t>({0, 0, 25});

  Document document;
  // Each block and record follows a choice to go on, so that any of them can be shrunk away.
  while (choices.Percent(document.block_ends.empty() ? 97 : 70)) {
    for (std::uint64_t chance = 100 - empties; choices.Percent(chance - 1); chance = 55) {
      const char letter = LetterOf(document.records.size());
      std::string record(choices.Percent(empties) ? 0 : 1 + choices.Skewed(longest - 1), letter);
      for (std::uint64_t more = 45; !pieces.empty() && choices.Percent(more); more = 30) {
        // Some formats look for their markers only at multiples of four or eight.
        if (choices.Percent(50)) record.resize(record.size() / 8 * 8);
        record.append(choices.Pick(pieces)).append(choices.Skewed(4), letter);
      }
      if (!document.records.empty() && choices.Percent(10)) record = document.records.back();
      document.records.push_back(writer.MayHold(record) ? std::move(record) : std::string{letter});
    }
    document.EndBlock();
  }
  return document;
}

ShortFiles ShortDocuments(Writer& writer, const SearchSpace& space,
                          std::optional<std::size_t> most_tokens, Shard part) {
  enum Token : std::uint64_t { kLetter, kBlockEnd, kEmptyRecord, kFraming };
  const std::uint64_t tokens = writer.framing().empty() ? 3 : 4;
  const bool in_full = most_tokens && *most_tokens != std::numeric_limits<std::size_t>::max();
  const auto next = [&writer, &space, most_tokens, part, tokens, in_full,
                     number = part.index - 1](Case& file) mutable -> std::optional<std::size_t> {
    constexpr int kMostRefusedInARow = 1000;
    for (int refused = 0; refused < kMostRefusedInARow; ++refused) {
      Document document;
      std::size_t length = 0;
      // The number's digits in a bijective base are the tokens.
      for (std::uint64_t rest = number; rest > 0; rest = (rest - 1) / tokens, ++length) {
        const std::uint64_t token = (rest - 1) % tokens;
        if (token == kBlockEnd) document.EndBlock();
        if (token == kLetter) document.records.emplace_back(1, LetterOf(document.records.size()));
        if (token == kEmptyRecord) document.records.emplace_back();
        if (token == kFraming) document.records.push_back(writer.framing().front());
      }
      if (most_tokens && length > *most_tokens) break;
      if (length > 0) document.EndBlock();
      Random random(number);
      number += part.count;
      if (std::optional<Case> written = writer.Write(document, space.pins.values)) {
        file = std::move(*written);
        SplitShortFile(writer, space.capabilities.drive, in_full, random, file);
        return length;
      }
    }
    return std::nullopt;
  };
  return {1, next};
}

std::vector<LargeShape> BlockShapes(Writer& writer, Format& format) {
  const auto bound = [&](auto* make) {
    return std::bind_front(make, std::ref(writer), std::ref(format));
  };
  return {{{8, 11, 14, 17, 20}, 2, bound(FramingOnEdges)},
          {{7, 10, 13, 16, 18, 20}, 1.5, bound(ManyBlocks)}};
}

}  // namespace splitcheck
