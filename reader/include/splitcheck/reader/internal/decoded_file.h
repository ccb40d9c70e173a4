// Not part of the interface. It is here so that a RecordReader needs no heap memory.
#pragma once

#include <cstdint>

#include "splitcheck/reader/internal/window.h"
#include "splitcheck/reader/options.h"
#include "splitcheck/reader/range.h"

namespace splitcheck::internal {

// Where a decoded byte lies in the stored file.
struct Place {
  std::uint64_t stored;     // The byte that decides which split it belongs to.
  std::uint64_t offset;     // As Record::offset.
  std::uint64_t block_end;  // The position at which offsets next jump.
};

// A codec that can be entered at any block. Unless it is read from the start, its positions have an
// arbitrary origin far from 0.
class BlockFeed : public Feed {
 public:
  // Each moves the feed and returns its new position, or kNowhere; see DecodedFile.
  virtual Result<std::uint64_t> EnterRange(Range range) = 0;
  virtual Result<std::uint64_t> EnterOffset(std::uint64_t offset) = 0;

  virtual Place Locate(std::uint64_t position) const = 0;
  virtual std::uint64_t PositionOf(std::uint64_t stored) const = 0;
};

// A window on a file's decoded bytes, which knows the stored byte that each one belongs to: itself
// with no codec, its block's marker in a splittable codec, and byte 0 in any other.
class DecodedFile : public Window {
 public:
  void Open(const ByteSource& source, const ReadOptions& options);
  void Open(ByteStream& stream, const ReadOptions& options);

  // Whether any byte belongs to a stored byte other than 0.
  bool splittable() const { return !compressed_ || blocks_ != nullptr; }

  // The position of the first byte that belongs to `range`, which starts after 0 in a splittable
  // file. It is kNowhere, or past the file's end, if there is none.
  Result<std::uint64_t> EnterRange(Range range);

  // Goes to a Record::offset, and returns its position.
  Result<std::uint64_t> EnterOffset(std::uint64_t offset);

  // `position` is in the window or at its end.
  Place Locate(std::uint64_t position) const {
    if (blocks_ != nullptr) return blocks_->Locate(position);
    return {compressed_ ? 0 : position, position, kNowhere};
  }

  // The first position that belongs to the byte `stored` or a later one; kNowhere if none is known
  // yet. `stored` is not 0.
  std::uint64_t PositionOf(std::uint64_t stored) const {
    if (blocks_ != nullptr) return blocks_->PositionOf(stored);
    return compressed_ ? kNowhere : stored;
  }

 private:
  void Decode(Window stored, const ReadOptions& options);

  BlockFeed* blocks_ = nullptr;  // The window's feed, if it is one.
  bool compressed_ = false;
};

}  // namespace splitcheck::internal
