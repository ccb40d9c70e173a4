// Not part of the interface. It is here so that a RecordReader needs no heap memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "splitcheck/reader/internal/decoded_file.h"
#include "splitcheck/reader/internal/framing.h"

namespace splitcheck::internal {

// The positions [start, end) of a record, without its terminator.
struct Line {
  std::uint64_t start;
  std::uint64_t end;
};

// How far apart terminators have been. It chooses among loops that give the same result.
enum class Spacing : std::uint8_t { kDense, kUsual, kSparse };

// Cuts a decoded file into lines. It finds terminators a batch at a time, and knows nothing of who
// owns a line.
class Cutter {
 public:
  // Leaves the batch uninitialised, which a defaulted constructor would not always do.
  Cutter() {}

  // Cuts on from `position`, which is in the window, outside quotations and inside no token.
  void MoveTo(std::uint64_t position) {
    start_ = searched_ = position;
    next_ = count_ = 0;
    quoted_ = false;
  }

  struct Bounds {
    // The stored byte near which a batch should end, since little after it will be wanted.
    std::uint64_t stored_end = kNowhere;
    // Whether to give up once no anchor before `stored_end` can turn up.
    bool stop_at_end = false;
    // A line's bytes stay in the window if it has at most this many.
    std::uint64_t keep = 0;
    // Gives up on a line that has more bytes than this.
    std::uint64_t longest = kNowhere;
  };
  enum class Found { kTerminator, kEndOfFile, kNothing };

  // Searches for the end of the line at start(). The batch must be empty.
  Result<Found> Search(const Bounds& bounds);

  // Drops, without finding each one, some lines that end before the position `limit`, and returns
  // how many. It may drop none. The batch must be empty, and the window must not be.
  std::uint64_t DropPlainLines(std::uint64_t limit);

  // The batch is the lines numbered [next(), count()).
  std::size_t next() const { return next_; }
  std::size_t count() const { return count_; }
  bool empty() const { return next_ == count_; }
  // Where the line after line `index` starts.
  std::uint64_t After(std::size_t index) const {
    return base_ + (ends_[index] >> 1) + (framing.terminator_size << (ends_[index] & 1));
  }

  Line Pop() {
    const Line line{start_, base_ + (ends_[next_] >> 1)};
    start_ = After(next_++);
    return line;
  }
  void Drop(std::size_t lines) {
    next_ += lines;
    start_ = After(next_ - 1);
  }
  // After Found::kEndOfFile: the unterminated rest, which may be empty.
  Line PopRest() {
    const Line line{start_, file.end()};
    MoveTo(file.end());
    return line;
  }

  std::uint64_t start() const { return start_; }
  bool quoted() const { return quoted_; }

  DecodedFile file;
  Framing framing;

 private:
  static constexpr std::size_t kBatchSize = 512;
  static constexpr std::size_t kOverrun = 80;  // A search ends only between 64-byte blocks.

  std::uint64_t start_ = 0;
  std::uint64_t searched_ = 0;
  std::uint64_t base_ = 0;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  bool quoted_ = false;
  Spacing spacing_ = Spacing::kUsual;
  // Each terminator's distance from `base_`, doubled, plus one for CRLF.
  std::uint32_t ends_[kBatchSize + kOverrun];
};

}  // namespace splitcheck::internal
