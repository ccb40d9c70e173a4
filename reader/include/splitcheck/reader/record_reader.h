// Reads the records that one split owns.
//
//   RecordReader reader(source, split, options);
//   for (Record record; reader.Next(record);) Use(record.value);
//   if (reader.error()) Report(*reader.error());
//
// The first record belongs to the split that holds byte 0, and any other to the split that holds
// its anchor: the byte before it for line ends, the first byte of the delimiter before it for a
// custom one, its own first byte for fixed-length records. docs/ownership.md has the whole rule.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "splitcheck/reader/error.h"
#include "splitcheck/reader/internal/cutter.h"
#include "splitcheck/reader/options.h"
#include "splitcheck/reader/range.h"
#include "splitcheck/reader/source.h"
#include "splitcheck/reader/split.h"

namespace splitcheck {

class RangeTracker;

// The views last until the reader's next call.
struct Record {
  // Without its terminator. With a separator, what follows the first one, if there is one.
  std::string_view value;
  // With a separator, what precedes the first one, or else the whole record. Otherwise empty.
  std::string_view key;
  // Where it starts in the decoded file, counting a byte order mark as part of the first record.
  // In a bzip2 file that IsSplittable(), that holds for the first block only. Later offsets name a
  // block and a place in it: they increase, and do not depend on the split.
  std::uint64_t offset = 0;
};

// The values of neighbouring records, not yet cut at a separator. It lasts as a Record does.
using RecordBatch = internal::Batch;

// What to make of a quote inside a field, as in `5" disk`. A field starts a record, or follows the
// separator, a comma, a semicolon, `|` or a control character such as a tab, and then any spaces.
enum class StrayQuotes {
  kOpen,    // It opens a quotation, as any other does.
  kRefuse,  // Likewise, but it is an error if taking it as data would end a record elsewhere.
};

// For one thread at a time. The source, stream or tracker must outlive it; the options need not.
// A constructor finds the first record, and leaves any failure, invalid options too, in error().
class RecordReader {
 public:
  RecordReader(const ByteSource& source, const Split& split, const ReadOptions& options = {},
               StrayQuotes stray_quotes = StrayQuotes::kOpen);
  RecordReader(const ByteSource& source, Range range, const ReadOptions& options = {})
      : RecordReader(source, Split{range, std::nullopt}, options) {}

  // Reads the tracker's split, whose unread rest other threads may take (range_tracker.h).
  RecordReader(const ByteSource& source, RangeTracker& tracker, const ReadOptions& options = {});

  // Reads all of a stream, in any codec, holding only a buffer and the longest record.
  explicit RecordReader(ByteStream& stream, const ReadOptions& options = {},
                        StrayQuotes stray_quotes = StrayQuotes::kOpen);

  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  // False at the split's end or on an error, and ever after.
  bool Next(Record& record) {
    internal::Line line;
    if (cutter_.next() < cleared_) [[likely]] {
      line = cutter_.Pop();
      record.offset = line.start + offset_shift_;
    } else {
      if (!NextChecked()) return false;
      line = checked_;
      record.offset = checked_offset_;
    }
    record.value = {cutter_.file.At(line.start), line.end - line.start};
    record.key = {};
    if (cutter_.framing.separator != internal::Framing::kNoUnit) {
      record = Separate(record.value, record.offset);
    }
    return true;
  }

  // The next records, as far as they are already found and checked, which may be none. Skip() takes
  // them.
  RecordBatch Peek() const { return cutter_.Peek(cleared_); }

  // Passes over the rest of the split, and returns how many records Next() would have given. It
  // makes the same checks, but is faster and holds no record in memory.
  Result<std::uint64_t> Count();

  // Likewise for at most `lines` lines, dropped ones included. Returns how many it passed.
  std::uint64_t Skip(std::uint64_t lines);

  // A split whose records are exactly those that this reader has yet to give. After an error it
  // starts at the record that failed.
  Split Checkpoint() const;

  const std::optional<Error>& error() const { return error_; }

  // The lines left out so far for ReadOptions::max_line_length. Only a line's owner counts it.
  std::uint64_t dropped_lines() const { return dropped_lines_; }

 private:
  enum class Step { kRecord, kDropped, kEnd };

  // The stored byte that decides who owns the record at the position `start`.
  std::uint64_t AnchorOf(std::uint64_t start) const {
    if (start == entry_) return entry_anchor_;
    return cutter_.file.Locate(start - cutter_.framing.anchor_distance).stored;
  }
  Cursor Here() const {
    return {AnchorOf(cutter_.start()), cutter_.file.Locate(cutter_.start()).offset};
  }

  template <typename Input>
  void Start(Input& input, const ReadOptions& options);
  Result<bool> FindFirstRecord(std::uint64_t header_lines);
  Result<bool> SkipHeader(std::uint64_t lines);
  Result<void> Enter(const Cursor& cursor);
  Result<void> ApproachRange(const std::optional<Cursor>& known);

  bool NextChecked();
  std::uint64_t SkipUnseen(std::uint64_t lines);
  Step Advance(bool keep);
  Result<Step> CutOwnedLine(bool keep);
  Result<internal::Line> CutRest(std::uint64_t offset);
  bool Owns(const Cursor& cursor);
  void ClearBatch();
  Record Separate(std::string_view line, std::uint64_t offset) const;

  Split split_;
  RangeTracker* tracker_ = nullptr;
  std::uint64_t max_line_length_ = 0;
  std::uint64_t max_record_bytes_ = 0;
  std::uint64_t dropped_lines_ = 0;
  std::optional<Error> error_;
  bool ended_ = false;

  // The position of the last cursor entered, whose anchor the window may never have held.
  std::uint64_t entry_ = 0;
  std::uint64_t entry_anchor_ = 0;

  // The batch's lines before this one are owned and within the limits, so Next() checks nothing.
  std::size_t cleared_ = 0;
  std::uint64_t offset_shift_ = 0;
  // The latest record that did go through the checks.
  internal::Line checked_{};
  std::uint64_t checked_offset_ = 0;

  internal::Cutter cutter_;
};

}  // namespace splitcheck
