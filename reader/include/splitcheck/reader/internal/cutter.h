// Not part of the interface. It is here so that a RecordReader needs no heap memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "splitcheck/reader/internal/decoded_file.h"
#include "splitcheck/reader/internal/framing.h"
#include "splitcheck/reader/internal/quote_check.h"

namespace splitcheck::internal {

// The positions [start, end) of a record, without its terminator.
struct Line {
  std::uint64_t start;
  std::uint64_t end;
};

// Lines whose terminators have been found.
class Batch {
 public:
  std::size_t size() const { return ends_.size(); }
  // The lines with their terminators.
  std::string_view text() const { return text_; }

  template <typename Visit>
  void ForEach(Visit visit) const {
    std::size_t start = 0;
    for (const std::uint32_t entry : ends_) {
      const std::size_t end = (entry >> 1) - origin_;
      visit(std::string_view(text_.data() + start, end - start));
      start = end + (terminator_size_ << (entry & 1));
    }
  }

 private:
  friend class Cutter;

  std::string_view text_;
  std::span<const std::uint32_t> ends_;  // As Cutter::ends_.
  std::size_t origin_ = 0;               // The distance that they would give to `text_`.
  std::size_t terminator_size_ = 0;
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
    quoted_ = disputed_ = false;
    quote_check_ = {};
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

  // The lines [next(), end), if any.
  Batch Peek(std::size_t end) const {
    Batch batch;
    if (end <= next_) return batch;
    batch.text_ = {file.At(start_), After(end - 1) - start_};
    batch.ends_ = {ends_ + next_, end - next_};
    batch.origin_ = start_ - base_;
    batch.terminator_size_ = framing.terminator_size;
    return batch;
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
  // Whether Search() fails on a line whose end depends on how a stray quote is read.
  bool checks_quotes = false;

 private:
  static constexpr std::size_t kBatchSize = 512;
  static constexpr std::size_t kOverrun = 80;  // A search ends only between 64-byte blocks.

  std::uint64_t start_ = 0;
  std::uint64_t searched_ = 0;
  std::uint64_t base_ = 0;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  bool quoted_ = false;
  bool disputed_ = false;  // The line after the batch is such a line.
  QuoteCheck quote_check_;
  Spacing spacing_ = Spacing::kUsual;
  // Each terminator's distance from `base_`, doubled, plus one for CRLF.
  std::uint32_t ends_[kBatchSize + kOverrun];
};

}  // namespace splitcheck::internal
