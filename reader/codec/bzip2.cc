// Bzip2 as a chain of blocks, over any number of streams, that can be entered at any block and
// walked in both directions.

#include <algorithm>
#include <bit>
#include <deque>

#include "reader/codec/bzip2_block.h"
#include "reader/codec/codecs.h"
#include "reader/codec/magic.h"
#include "reader/errors.h"

namespace splitcheck::internal {
namespace {

// A Record::offset is a block's stored byte, in units that no two blocks share, above a place in
// that block, which decodes to at most 47 MB.
constexpr std::uint64_t kStoredUnit = 16;
constexpr int kPlaceBits = 26;
constexpr std::uint64_t kLargestFile = kStoredUnit << (64 - kPlaceBits);

// The position given to a block in mid-file. It leaves room on both sides.
constexpr std::uint64_t kMidFile = std::uint64_t{1} << 62;

// 900,000 symbols of 20 bits, and their tables.
constexpr std::uint64_t kLongestBlockBits = 20'000'000;
constexpr int kHeaderBits = 32;
constexpr int kEmptyStreamBits = kHeaderBits + kMarkerBits + kCrcBits;

// A place in the chain.
struct Link {
  std::uint64_t bit = 0;
  bool at_header = true;             // Else at a marker.
  std::optional<std::uint32_t> crc;  // Of the stream so far, if it was read from its start.
};

struct Block {
  std::uint64_t bit;
  std::uint64_t stored;  // Its marker's byte, or 0 for the file's first block.
  std::uint64_t position;
  std::uint64_t size;
  Link next;
};

class Bzip2Decoder final : public BlockFeed {
 public:
  explicit Bzip2Decoder(Window stored) : stored_(std::move(stored)) {}

  Result<std::size_t> Read(std::span<char> out) override {
    if (blocks_.empty() || position_ == blocks_.back().position + blocks_.back().size) {
      auto more = AppendBlock();
      if (!more) return Forward(more);
      if (!*more) return 0;
    }
    const std::size_t count =
        decoded_.copy(out.data(), out.size(), position_ - blocks_.back().position);
    position_ += count;
    return count;
  }

  Result<std::uint64_t> Seek(std::uint64_t position, std::uint64_t current) override {
    if (position >= current) return current;
    while (position < blocks_.back().position && blocks_.back().stored != 0) {
      if (blocks_.size() > 1) {
        blocks_.pop_back();
      } else {
        SPLITCHECK_TRY(ReplaceWithPrevious());
      }
    }
    if (decoded_bit_ != blocks_.back().bit) SPLITCHECK_TRY(Decode({blocks_.back().bit, false}));
    return position_ = std::max(position, blocks_.back().position);
  }

  void Forget(std::uint64_t position) override {
    while (blocks_.size() > 1 && blocks_[1].position <= position) blocks_.pop_front();
  }

  Result<std::uint64_t> EnterRange(Range range) override {
    const std::uint64_t end = std::min(range.end(), kLargestFile);
    auto found = EnterFirstBlock(8 * range.start, 8 * end);
    if (!found) return Forward(found);
    if (*found && blocks_.back().stored == 0) {
      position_ += blocks_.back().size;
      found = AppendBlock();
      if (!found) return Forward(found);
    }
    return *found && blocks_.back().stored < end ? position_ : kNowhere;
  }

  Result<std::uint64_t> EnterOffset(std::uint64_t offset) override {
    const std::uint64_t start = (offset >> kPlaceBits) * kStoredUnit;
    const std::uint64_t place = offset % (std::uint64_t{1} << kPlaceBits);
    blocks_.clear();
    position_ = 0;
    if (offset == 0) return position_;
    auto found = start == 0 ? AppendBlock() : EnterFirstBlock(8 * start, 8 * (start + kStoredUnit));
    if (!found) return Forward(found);
    if (!*found || place > blocks_.back().size) return kNowhere;
    return position_ += place;
  }

  Place Locate(std::uint64_t position) const override {
    if (blocks_.empty()) return {0, 0, kNowhere};
    const Block& block = *--std::ranges::upper_bound(blocks_, position, {}, &Block::position);
    return {block.stored, (block.stored / kStoredUnit << kPlaceBits) + (position - block.position),
            block.position + block.size};
  }

  std::uint64_t PositionOf(std::uint64_t stored) const override {
    const auto block = std::ranges::lower_bound(blocks_, stored, {}, &Block::stored);
    return block == blocks_.end() ? kNowhere : block->position;
  }

 private:
  // Passes trailers and headers. The result's bit is a block's, or kNowhere at the file's end.
  Result<Link> FollowToBlock(Link link) {
    while (true) {
      if (link.at_header) {
        auto head = stored_.Fetch(link.bit / 8, kHeaderBits / 8);
        if (!head) return Forward(head);
        if (head->empty() && link.bit != 0) return Link{kNowhere};
        if (!MayStartBzip2(*head)) return NotAMember(Codec::kBzip2, link.bit / 8);
        if (head->size() < kHeaderBits / 8) return Truncated(Codec::kBzip2, stored_.end());
        link = {link.bit + kHeaderBits, false, 0};
      }
      auto marker = ReadBits(stored_, link.bit, kMarkerBits);
      if (!marker) return Forward(marker);
      if (*marker == kBlockMarker) return link;
      if (*marker != kEndMarker) {
        if (link.bit == kHeaderBits) return NotAMember(Codec::kBzip2, 0);
        return Corrupt(Codec::kBzip2, link.bit / 8, "no marker follows a header");
      }
      auto crc = ReadBits(stored_, link.bit + kMarkerBits, kCrcBits);
      if (!crc) return Forward(crc);
      auto right = link.crc ? Result<bool>(*link.crc == *crc) : StreamHasChecksum(link.bit, *crc);
      if (!right) return Forward(right);
      if (!*right) return Corrupt(Codec::kBzip2, link.bit / 8, "wrong stream checksum");
      link = {(link.bit + kMarkerBits + kCrcBits + 7) / 8 * 8, true, std::nullopt};
    }
  }

  // For a stream that ends at the bit `end` and was entered part way. Only its checksum shows that
  // a whole block is missing. It is made of those in the blocks' headers, so a search for markers
  // finds it. Data can imitate a marker, so a wrong sum is confirmed by decoding.
  Result<bool> StreamHasChecksum(std::uint64_t end, std::uint64_t stated) {
    for (const bool decoding : {false, true}) {
      std::uint32_t sum = 0;
      std::uint64_t bit = end;
      for (int turns = 0;; turns = (turns + 1) % kCrcBits) {
        auto before = decoding ? BlockEndingAt(bit) : FindLastBlockMarker(stored_, 0, bit);
        if (!before) return Forward(before);
        bit = *before;
        if (bit == kNowhere) break;
        auto crc = ReadBits(stored_, bit + kMarkerBits, kCrcBits);
        if (!crc) return Forward(crc);
        sum ^= std::rotl(static_cast<std::uint32_t>(*crc), turns);
        auto first = FollowsHeader(bit);
        if (!first) return first;
        if (*first && sum == stated) return true;
        if (*first) break;
      }
    }
    return false;
  }

  // The marker of the sound block that ends at `bit`, or kNowhere.
  Result<std::uint64_t> BlockEndingAt(std::uint64_t bit) {
    return DecodeBlockBefore(bit, bit - std::min(bit, kLongestBlockBits))
        .map([&](const auto& block) {
          return block && block->next.bit == bit ? block->bit : kNowhere;
        });
  }

  // Decodes the block at `link` into `decoded_`, and returns the link after it.
  Result<Link> Decode(Link link) {
    if (link.bit / 8 >= kLargestFile) {
      return Fail(ErrorCause::kOverLimit, link.bit / 8, "a bzip2 file cannot be over 4 TiB");
    }
    decoded_bit_ = kNowhere;
    // One fetch for both, since a stream cannot go back to the marker.
    SPLITCHECK_TRY(stored_.Fetch(link.bit / 8, (kMarkerBits + kCrcBits) / 8 + 1));
    if (stored_.end() < (link.bit + kMarkerBits + kCrcBits + 7) / 8) {
      return Truncated(Codec::kBzip2, stored_.end());
    }
    const auto crc =
        static_cast<std::uint32_t>(*ReadBits(stored_, link.bit + kMarkerBits, kCrcBits));
    auto end = DecodeBlock(stored_, link.bit, decoded_);
    if (!end) return Forward(end);
    decoded_bit_ = link.bit;
    if (link.crc) link.crc = std::rotl(*link.crc, 1) ^ crc;
    return Link{*end, false, link.crc};
  }

  // Goes on along the chain, or starts it. False at the file's end.
  Result<bool> AppendBlock() {
    const bool first = blocks_.empty();
    auto link = FollowToBlock(first ? Link{} : blocks_.back().next);
    if (!link) return Forward(link);
    if (link->bit == kNowhere) return false;
    auto next = Decode(*link);
    if (!next) return Forward(next);
    blocks_.push_back({link->bit, first ? 0 : link->bit / 8, position_, decoded_.size(), *next});
    return true;
  }

  // Starts the chain anew at the first block whose marker is in the bits [from, to), if any is.
  Result<bool> EnterFirstBlock(std::uint64_t from, std::uint64_t to) {
    while (true) {
      auto bit = FindBlockMarker(stored_, from, to);
      if (!bit) return Forward(bit);
      if (*bit == kNowhere) return false;
      auto block = DecodeOffChain(*bit);
      if (block) {
        block->position = position_ = kMidFile;
        blocks_.assign(1, *block);
        return true;
      }
      if (IsReadFailure(block.error())) return Forward(block);
      // The marker is either damage or part of the data of the block before it.
      auto before = DecodeBlockBefore(*bit, *bit - std::min(*bit, kLongestBlockBits));
      if (!before) return Forward(before);
      if (!*before || (*before)->next.bit <= *bit) return Forward(block);
      from = (*before)->next.bit;
    }
  }

  // The last block that decodes and whose marker is in the bits [floor, bit).
  Result<std::optional<Block>> DecodeBlockBefore(std::uint64_t bit, std::uint64_t floor) {
    while (true) {
      auto found = FindLastBlockMarker(stored_, floor, bit);
      if (!found) return Forward(found);
      if (*found == kNowhere) return std::nullopt;
      auto block = DecodeOffChain(bit = *found);
      if (block) return *block;
      if (IsReadFailure(block.error())) return Forward(block);
    }
  }

  Result<void> ReplaceWithPrevious() {
    Block& block = blocks_.back();
    auto before = DecodeBlockBefore(block.bit, 0);
    if (!before) return Forward(before);
    auto link = *before ? FollowToBlock((*before)->next) : Link{kNowhere};
    if (!link) return Forward(link);
    if (link->bit != block.bit)
      return Corrupt(Codec::kBzip2, block.stored, "damage before a block");
    (*before)->position = block.position - (*before)->size;
    block = **before;
    return {};
  }

  // Decodes a block that was found by its marker. Its position is left for the caller.
  Result<Block> DecodeOffChain(std::uint64_t bit) {
    auto first_in_file = IsFirstInFile(bit);
    if (!first_in_file) return Forward(first_in_file);
    auto first_in_stream = *first_in_file ? Result<bool>(true) : FollowsTrailer(bit);
    if (!first_in_stream) return Forward(first_in_stream);
    auto next = Decode({bit, false, *first_in_stream ? std::optional(0U) : std::nullopt});
    if (!next) return Forward(next);
    return Block{bit, *first_in_file ? 0 : bit / 8, 0, decoded_.size(), *next};
  }

  Result<bool> FollowsHeader(std::uint64_t bit) {
    if (bit % 8 != 0 || bit < kHeaderBits) return false;
    return stored_.Fetch((bit - kHeaderBits) / 8, kHeaderBits / 8).map(MayStartBzip2);
  }

  // Whether another stream's end and then a header come just before `bit`.
  Result<bool> FollowsTrailer(std::uint64_t bit) {
    if (auto header = FollowsHeader(bit); !header || !*header) return header;
    for (std::uint64_t back = kEmptyStreamBits; back < kEmptyStreamBits + 8 && back <= bit;
         ++back) {
      auto marker = ReadBits(stored_, bit - back, kMarkerBits);
      if (!marker) return Forward(marker);
      if (*marker == kEndMarker) return true;
    }
    return false;
  }

  // Whether only empty streams and a header come before `bit`.
  Result<bool> IsFirstInFile(std::uint64_t bit) {
    if (bit % kEmptyStreamBits != kHeaderBits) return false;
    for (; bit != kHeaderBits; bit -= kEmptyStreamBits) {
      auto marker = ReadBits(stored_, bit - kEmptyStreamBits, kMarkerBits);
      if (!marker) return Forward(marker);
      if (*marker != kEndMarker) return false;
    }
    return true;
  }

  Window stored_;
  // Consecutive blocks, from the window's first to the one that is being read.
  std::deque<Block> blocks_;
  std::string decoded_;
  std::uint64_t decoded_bit_ = kNowhere;  // Of the block that `decoded_` holds.
  std::uint64_t position_ = 0;
};

}  // namespace

std::unique_ptr<BlockFeed> MakeBzip2Decoder(Window stored) {
  return std::make_unique<Bzip2Decoder>(std::move(stored));
}

}  // namespace splitcheck::internal
