// Hadoop's framing for snappy and lz4. A block is its decoded size and then chunks that add up to
// it; a chunk is its stored size and then raw compressed data. Sizes are 32-bit big-endian.

#include <lz4.h>
#include <snappy.h>

#include <algorithm>
#include <string>

#include "reader/codec/codecs.h"
#include "reader/codec/stored_input.h"

namespace splitcheck::internal {
namespace {

// Bounds memory. Hadoop's chunks are at most its buffer's size, 256 KiB by default.
constexpr std::uint64_t kLargestChunk = std::uint64_t{128} << 20;
// Neither codec expands data by more.
constexpr std::uint64_t kLargestRatio = 256;

class HadoopBlockDecoder final : public Feed {
 public:
  HadoopBlockDecoder(Window stored, Codec codec) : input_{std::move(stored), codec} {}

  Result<std::size_t> Read(std::span<char> out) override {
    while (delivered_ == size_) {
      if (block_left_ != 0) {
        SPLITCHECK_TRY(DecodeChunk());
        continue;
      }
      auto bytes = input_.Peek(1);
      if (!bytes) return Forward(bytes);
      if (bytes->empty()) return 0;
      block_start_ = input_.position;
      auto size = input_.Take(4);
      if (!size) return Forward(size);
      block_left_ = BigEndian(*size);
    }
    const std::size_t count =
        chunk_.copy(out.data(), std::min(out.size(), size_ - delivered_), delivered_);
    delivered_ += count;
    return count;
  }

 private:
  Result<void> DecodeChunk() {
    const std::uint64_t start = input_.position;
    auto size = input_.Take(4);
    if (!size) return Forward(size);
    const std::uint64_t stored_size = BigEndian(*size);
    if (stored_size == 0 || stored_size > kLargestChunk) {
      // With no magic, impossible sizes are the only sign that no block starts here.
      if (start == block_start_ + 4) return NotAMember(input_.codec, block_start_);
      return Corrupt(input_.codec, start, "impossible chunk size");
    }
    auto stored = input_.Take(stored_size);
    if (!stored) return Forward(stored);

    const std::size_t room = std::min({block_left_, kLargestChunk, kLargestRatio * stored_size});
    if (chunk_.size() < room) chunk_.resize(room);
    const std::optional<std::size_t> decoded = Decode(*stored, room);
    if (!decoded) return Corrupt(input_.codec, start, "a chunk does not decode to its size");
    block_left_ -= *decoded;
    size_ = *decoded;
    delivered_ = 0;
    return {};
  }

  std::optional<std::size_t> Decode(std::string_view stored, std::size_t room) {
    if (input_.codec == Codec::kLz4) {
      const int size = LZ4_decompress_safe(stored.data(), chunk_.data(),
                                           static_cast<int>(stored.size()), static_cast<int>(room));
      return size < 0 ? std::nullopt : std::optional<std::size_t>(size);
    }
    std::size_t size = 0;
    const bool decoded = snappy::GetUncompressedLength(stored.data(), stored.size(), &size) &&
                         size <= room &&
                         snappy::RawUncompress(stored.data(), stored.size(), chunk_.data());
    return decoded ? std::optional(size) : std::nullopt;
  }

  StoredInput input_;
  std::uint64_t block_start_ = 0;
  std::uint64_t block_left_ = 0;  // Decoded bytes that later chunks must supply.
  std::string chunk_;
  std::size_t size_ = 0;
  std::size_t delivered_ = 0;
};

}  // namespace

std::unique_ptr<Feed> MakeHadoopBlockDecoder(Window stored, Codec codec) {
  return std::make_unique<HadoopBlockDecoder>(std::move(stored), codec);
}

}  // namespace splitcheck::internal
