// Any number of Zstandard frames.

#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include "reader/codec/codecs.h"
#include "reader/codec/magic.h"
#include "reader/codec/stored_input.h"

namespace splitcheck::internal {
namespace {

constexpr std::size_t kLargestHeader = 18;

class ZstdDecoder final : public Feed {
 public:
  explicit ZstdDecoder(Window stored)
      : input_{std::move(stored), Codec::kZstd}, context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
  }

  Result<std::size_t> Read(std::span<char> out) override {
    while (true) {
      auto bytes = input_.Peek(in_frame_ ? 1 : kLargestHeader);
      if (!bytes) return Forward(bytes);
      ZSTD_inBuffer from{bytes->data(), bytes->size(), 0};
      ZSTD_outBuffer to{out.data(), out.size(), 0};
      if (!in_frame_) {
        if (bytes->empty() && input_.position != 0) return 0;
        if (!MayStartZstd(*bytes)) return NotAMember(Codec::kZstd, input_.position);
        // libzstd makes other checks on a frame that fits its buffers. So that the result does not
        // depend on read sizes, it first gets only the header, and no room.
        from.size = std::min(from.size, kLargestHeader);
        to.size = 0;
        stated_size_ = ZSTD_getFrameContentSize(from.src, from.size);
        frame_start_ = input_.position;
        size_ = 0;
      }
      const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
      if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
        return FailAt(ErrorCause::kOverLimit, input_.position,
                      "a zstd frame asks for a window over the limit of 128 MiB");
      }
      if (ZSTD_getErrorCode(status) == ZSTD_error_dictionary_wrong) {
        return NeedsDictionary(Codec::kZstd, frame_start_);
      }
      if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
      if (ZSTD_isError(status) != 0) {
        return Corrupt(Codec::kZstd, input_.position, ZSTD_getErrorName(status));
      }
      input_.position += from.pos;
      in_frame_ = status != 0;
      size_ += to.pos;
      // libzstd leaves this out when the last block is empty.
      if (!in_frame_ && stated_size_ != ZSTD_CONTENTSIZE_UNKNOWN && size_ != stated_size_) {
        return Corrupt(Codec::kZstd, input_.position, "wrong length");
      }
      if (to.pos != 0) return to.pos;
      if (in_frame_ && bytes->empty()) return Truncated(Codec::kZstd, input_.position);
    }
  }

 private:
  StoredInput input_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_;
  bool in_frame_ = false;
  std::uint64_t frame_start_ = 0;
  std::uint64_t stated_size_ = 0;
  std::uint64_t size_ = 0;  // Of the frame so far.
};

}  // namespace

std::unique_ptr<Feed> MakeZstdDecoder(Window stored) {
  return std::make_unique<ZstdDecoder>(std::move(stored));
}

}  // namespace splitcheck::internal
