#include "reader/codec/bzip2_block.h"

#include <bzlib.h>
#include <endian.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "reader/errors.h"

namespace splitcheck::internal {
namespace {

// Stored bytes that are searched, or handed to libbz2, at a time.
constexpr std::size_t kStride = 16 << 10;

// The `count` bits at `bit`, with zeros for any past the end.
std::uint64_t BitsAt(std::string_view bytes, std::uint64_t bit, int count) {
  std::uint64_t word = 0;
  if (bit / 8 + 8 <= bytes.size()) {
    std::memcpy(&word, &bytes[bit / 8], 8);
  } else if (bit / 8 < bytes.size()) {
    std::memcpy(&word, &bytes[bit / 8], bytes.size() - bit / 8);
  }
  return be64toh(word) << bit % 8 >> (64 - count);
}

// For a byte, the shifts at which it can be a marker's second (bits 0-7) or third (bits 8-15).
constexpr std::array<std::uint16_t, 256> kShifts = [] {
  std::array<std::uint16_t, 256> shifts{};
  for (const std::uint64_t marker : {kBlockMarker, kEndMarker}) {
    for (int shift = 0; shift < 8; ++shift) {
      shifts[marker >> (32 + shift) & 0xFF] |= 1 << shift;
      shifts[marker >> (24 + shift) & 0xFF] |= 0x100 << shift;
    }
  }
  return shifts;
}();

// The first bit from `from` on where either marker lies wholly in `bytes`, or kNowhere.
std::uint64_t FindMarker(std::string_view bytes, std::uint64_t from) {
  for (std::size_t i = from / 8; i + 6 <= bytes.size(); ++i) {
    const int shifts = kShifts[static_cast<unsigned char>(bytes[i + 1])] &
                       kShifts[static_cast<unsigned char>(bytes[i + 2])] >> 8;
    if (shifts == 0) continue;
    for (std::uint64_t bit = std::max(8 * i, from); bit < 8 * i + 8; ++bit) {
      const std::uint64_t bits = BitsAt(bytes, bit, kMarkerBits);
      if ((bits == kBlockMarker || bits == kEndMarker) && bit + kMarkerBits <= 8 * bytes.size()) {
        return bit;
      }
    }
  }
  return kNowhere;
}

// The first bit that FindMarker() has not tried, of bytes that could hold a marker.
std::uint64_t FirstUntried(std::string_view bytes) { return 8 * bytes.size() - kMarkerBits + 1; }

// libbz2 asks for 3.7 MB for each stream, which costs far more than a small block does. So each
// thread keeps its memory for the next.
struct Allocation {
  std::size_t size = 0;
  std::unique_ptr<void, decltype(&std::free)> memory{nullptr, std::free};
};
using Allocations = std::vector<Allocation>;
thread_local Allocations spare_allocations;

// Most of libbz2's time goes in jumps across one large table, which huge pages make cheaper.
Allocation NewAllocation(std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (size < kHugePage) return {size, {std::malloc(size), std::free}};
  size = (size + kHugePage - 1) / kHugePage * kHugePage;
  void* const memory = std::aligned_alloc(kHugePage, size);
  madvise(memory, size, MADV_HUGEPAGE);
  return {size, {memory, std::free}};
}

// libbz2 has no call for one block, so it is given a stream that starts with that block.
class OneBlockStream {
 public:
  explicit OneBlockStream(std::string& decoded)
      : decoded_(decoded), allocations_(std::exchange(spare_allocations, {})) {
    stream_.opaque = this;
    stream_.bzalloc = [](void* self, int count, int size) {
      return static_cast<OneBlockStream*>(self)->Allocate(static_cast<std::size_t>(count) * size);
    };
    stream_.bzfree = [](void*, void*) {};
    BZ2_bzDecompressInit(&stream_, 0, 0);
  }
  OneBlockStream(const OneBlockStream&) = delete;
  OneBlockStream& operator=(const OneBlockStream&) = delete;
  ~OneBlockStream() {
    BZ2_bzDecompressEnd(&stream_);
    spare_allocations = std::move(allocations_);
    decoded_.resize(size_);
  }

  // Output comes only once the block's last bit has gone in.
  bool block_ended() const { return size_ != 0; }

  // Decodes `count` bytes' worth of `bytes` from `bit` on. False if they are damaged.
  bool Push(std::string_view bytes, std::uint64_t bit, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      pending_.push_back(static_cast<char>(BitsAt(bytes, bit + 8 * i, 8)));
    }
    stream_.next_in = pending_.data();
    stream_.avail_in = static_cast<unsigned>(pending_.size());
    do {
      if (size_ == decoded_.size()) decoded_.resize(2 * size_ + 256);
      stream_.next_out = &decoded_[size_];
      stream_.avail_out = static_cast<unsigned>(decoded_.size() - size_);
      if (BZ2_bzDecompress(&stream_) != BZ_OK) return false;
      size_ = decoded_.size() - stream_.avail_out;
    } while (stream_.avail_out == 0);
    pending_.clear();
    return true;
  }

 private:
  void* Allocate(std::size_t size) {
    if (used_ == allocations_.size()) allocations_.emplace_back();
    Allocation& allocation = allocations_[used_++];
    if (allocation.size < size) allocation = NewAllocation(size);
    if (!allocation.memory) throw std::bad_alloc();
    return allocation.memory.get();
  }

  std::string& decoded_;
  std::size_t size_ = 0;
  std::string pending_ = "BZh9";
  Allocations allocations_;
  std::size_t used_ = 0;
  bz_stream stream_{};
};

}  // namespace

Result<std::uint64_t> ReadBits(Window& stored, std::uint64_t bit, int count) {
  const std::uint64_t size = (bit % 8 + count + 7) / 8;
  auto bytes = stored.Fetch(bit / 8, size);
  if (!bytes) return Forward(bytes);
  if (bytes->size() < size) return Truncated(Codec::kBzip2, bit / 8 + bytes->size());
  return BitsAt(*bytes, bit % 8, count);
}

Result<std::uint64_t> FindBlockMarker(Window& stored, std::uint64_t from, std::uint64_t to) {
  while (from < to) {
    auto fetched = stored.Fetch(from / 8, 8);
    if (!fetched) return Forward(fetched);
    const std::string_view bytes =
        fetched->substr(0, std::min<std::uint64_t>(kStride, (to - from) / 8 + 8));
    if (8 * bytes.size() < from % 8 + kMarkerBits) break;
    const std::uint64_t origin = from / 8 * 8;
    const std::uint64_t found = FindMarker(bytes, from % 8);
    if (found == kNowhere) {
      from = origin + FirstUntried(bytes);
    } else if (origin + found < to && BitsAt(bytes, found, kMarkerBits) == kBlockMarker) {
      return origin + found;
    } else {
      from = origin + found + 1;
    }
  }
  return kNowhere;
}

Result<std::uint64_t> FindLastBlockMarker(Window& stored, std::uint64_t from, std::uint64_t to) {
  for (std::uint64_t stride = 512; from < to; stride *= 2) {
    const std::uint64_t start = to - std::min(stride, to - from);
    std::uint64_t last = kNowhere;
    for (std::uint64_t next = start;; next = last + 1) {
      auto found = FindBlockMarker(stored, next, to);
      if (!found) return found;
      if (*found == kNowhere) break;
      last = *found;
    }
    if (last != kNowhere) return last;
    to = start;
  }
  return kNowhere;
}

// The block's bits go to libbz2 up to each place that spells a marker. If no output comes, the
// block's own data spelled it.
Result<std::uint64_t> DecodeBlock(Window& stored, std::uint64_t bit, std::string& decoded) {
  const auto damaged = [bit] { return Corrupt(Codec::kBzip2, bit / 8, "a damaged block"); };
  OneBlockStream stream(decoded);
  std::uint64_t pushed = bit;
  std::uint64_t untried = bit + kMarkerBits;
  while (true) {
    const std::uint64_t origin = std::min(pushed, untried) / 8 * 8;
    const std::uint64_t needed = (untried - origin + kMarkerBits + 7) / 8;
    auto fetched = stored.Fetch(origin / 8, needed);
    if (!fetched) return Forward(fetched);
    if (fetched->size() < needed) return Truncated(Codec::kBzip2, origin / 8 + fetched->size());
    const std::string_view bytes = fetched->substr(0, kStride);

    const std::uint64_t found = FindMarker(bytes, untried - origin);
    untried = origin + (found == kNowhere ? FirstUntried(bytes) : found + 1);
    // Whole bytes: just enough to reach a marker, or else short of any that is yet to be found.
    const std::uint64_t reach = untried - 1 + (found == kNowhere ? 0 : 7);
    const std::size_t count = reach > pushed ? (reach - pushed) / 8 : 0;
    if (!stream.Push(bytes, pushed - origin, count)) return damaged();
    pushed += 8 * count;
    if (!stream.block_ended()) continue;

    // libbz2 knows where the block ended, and checks that a marker is exactly there.
    if (found == kNowhere || !stream.Push(bytes, pushed - origin, kMarkerBits / 8)) {
      return Corrupt(Codec::kBzip2, pushed / 8, "no marker follows a block");
    }
    return origin + found;
  }
}

}  // namespace splitcheck::internal
