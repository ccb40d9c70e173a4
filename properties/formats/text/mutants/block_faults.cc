// Faults in who owns a block of bzip2.
#include <bzlib.h>

#include <algorithm>
#include <optional>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

constexpr std::uint64_t kBlockMarker = 0x314159265359;
constexpr std::uint64_t kEndMarker = 0x177245385090;
constexpr std::size_t kMarkerBits = 48;

struct Blocks {
  std::string stored;
  std::string decoded;
  std::vector<std::size_t> marker_bits;
  std::vector<std::size_t> decoded_starts;
  std::vector<std::size_t> false_marker_bits;
};

int BitAt(std::string_view bytes, std::size_t bit) { return bytes[bit / 8] >> (7 - bit % 8) & 1; }

// Wraps the bits [first, last) in a stream of their own, which ends with the block's own CRC.
std::optional<std::string> DecodeBlock(std::string_view stored, std::size_t first,
                                       std::size_t last) {
  constexpr std::size_t kCrcBits = 32;
  if (last - first < kMarkerBits + kCrcBits) return std::nullopt;
  std::string stream = "BZh9";
  std::size_t used = 0;
  const auto put = [&](std::uint64_t bit) {
    if (used % 8 == 0) stream += '\0';
    stream.back() = static_cast<char>(stream.back() | bit << (7 - used++ % 8));
  };
  for (std::size_t bit = first; bit < last; ++bit) put(BitAt(stored, bit));
  for (std::size_t bit = kMarkerBits; bit-- > 0;) put(kEndMarker >> bit & 1);
  for (std::size_t bit = 0; bit < kCrcBits; ++bit) put(BitAt(stored, first + kMarkerBits + bit));
  for (std::string text(1024, '\0');; text.resize(32 * text.size())) {
    auto size = static_cast<unsigned>(text.size());
    const int status =
        BZ2_bzBuffToBuffDecompress(text.data(), &size, stream.data(), stream.size(), 0, 0);
    if (status == BZ_OK) return text.substr(0, size);
    if (status != BZ_OUTBUFF_FULL) return std::nullopt;
  }
}

// All the splits of a file share one decoding.
const Blocks& BlocksOf(std::string_view stored) {
  thread_local Blocks blocks;
  if (blocks.stored == stored) return blocks;
  blocks = {.stored = std::string(stored)};
  std::optional<std::size_t> open;
  std::uint64_t window = 0;
  for (std::size_t bit = 0; bit < 8 * stored.size(); ++bit) {
    window = (window << 1 | BitAt(stored, bit)) & ((std::uint64_t{1} << kMarkerBits) - 1);
    if (window != kBlockMarker && window != kEndMarker) continue;
    const std::size_t marker = bit + 1 - kMarkerBits;
    const std::optional<std::string> text = open ? DecodeBlock(stored, *open, marker) : "";
    if (!text) {
      blocks.false_marker_bits.push_back(marker);
      continue;
    }
    if (open) {
      blocks.marker_bits.push_back(*open);
      blocks.decoded_starts.push_back(blocks.decoded.size());
      blocks.decoded += *text;
    }
    open = window == kBlockMarker ? std::optional(marker) : std::nullopt;
  }
  blocks.decoded_starts.push_back(blocks.decoded.size());
  return blocks;
}

// Turns its range into the decoded bytes of the blocks that it owns.
struct BlockReader : TextReader {
  // How many blocks belong to the stored bytes before `offset`.
  std::size_t BlocksBefore(std::uint64_t offset) const {
    const auto& markers = blocks->marker_bits;
    const auto count = std::ranges::lower_bound(markers, 8 * offset) - markers.begin();
    return std::min(markers.size(), offset == 0 ? 0 : std::max<std::size_t>(count, 1));
  }
  virtual std::size_t FirstBlock() { return BlocksBefore(start); }
  virtual std::size_t EndBlock() { return BlocksBefore(end); }

  void Load() override {
    TextReader::Load();
    if (options.codec != Codec::kBzip2) return;
    blocks = &BlocksOf(file);
    const std::size_t first = FirstBlock();
    const std::size_t last = std::min(EndBlock(), blocks->marker_bits.size());
    file = first < last ? std::string_view(blocks->decoded) : "";
    start = blocks->decoded_starts[first];
    end = blocks->decoded_starts[last];
  }

  const Blocks* blocks = nullptr;
};

struct SearchesFromBeforeStart : BlockReader {
  std::size_t FirstBlock() override { return BlocksBefore(start > 6 ? start - 6 : start); }
};

struct NeedsWholeMarker : BlockReader {
  std::size_t EndBlock() override { return BlocksBefore(end > 5 ? end - 5 : end); }
};

struct AlwaysReadsABlock : BlockReader {
  std::size_t EndBlock() override { return std::max(BlockReader::EndBlock(), FirstBlock() + 1); }
};

struct EmitsTheOverlap : BlockReader {
  std::size_t EndBlock() override {
    return BlockReader::EndBlock() + (BlockReader::EndBlock() > FirstBlock() ? 1 : 0);
  }
};

struct StuckOnFalseMarker : BlockReader {
  std::size_t FirstBlock() override {
    const std::size_t first = BlockReader::FirstBlock();
    const auto is_met_first = [&](std::size_t bit) {
      return start != 0 && bit / 8 >= start && bit / 8 < end && BlocksBefore(bit / 8) == first;
    };
    for (volatile bool retry = true; retry;) {
      retry = std::ranges::any_of(blocks->false_marker_bits, is_met_first);
    }
    return first;
  }
};

}  // namespace

ReaderTable BlockFaults() {
  const Intent bzip2 = {.can = {.codecs = {Codec::kBzip2}}};
  return {{"right-bzip2", kNoFault, "Splits bzip2 by blocks", Text<BlockReader>(bzip2)},
          {"block-repeated", 4, "Looks for a marker from before its start",
           Text<SearchesFromBeforeStart>(bzip2)},
          {"block-cut-in-marker", 4, "Loses a block whose marker is cut",
           Text<NeedsWholeMarker>(bzip2)},
          {"block-without-marker", 4, "Reads the next block when it owns none",
           Text<AlwaysReadsABlock>(bzip2)},
          {"block-overlap-emitted", 4, "Gives all the records of the block after its own",
           Text<EmitsTheOverlap>(bzip2)},
          {"false-marker-hang", 21, "Finds the same false marker for ever",
           Text<StuckOnFalseMarker>({.can = bzip2.can, .needs_process = true})}};
}

}  // namespace splitcheck::mutants
