#include "splitcheck/reader/record_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "reader/errors.h"
#include "splitcheck/reader/range_tracker.h"

namespace splitcheck {

using internal::Cutter;
using internal::Framing;
using internal::kNowhere;
using internal::Line;

// Anchors never decrease, so once the reader is at or past its range's start only the end matters.
inline bool RecordReader::Owns(const Cursor& cursor) {
  return tracker_ != nullptr ? tracker_->Claim(cursor) : cursor.anchor < split_.range.end();
}

bool RecordReader::NextChecked() {
  Step step = Step::kDropped;
  while (step == Step::kDropped) step = Advance(/*keep=*/true);
  return step == Step::kRecord;
}

std::uint64_t RecordReader::Skip(std::uint64_t lines) {
  std::uint64_t passed = 0;
  while (passed < lines) {
    if (cutter_.next() < cleared_) {
      const auto count = std::min<std::uint64_t>(cleared_ - cutter_.next(), lines - passed);
      cutter_.Drop(count);
      passed += count;
    } else if (const std::uint64_t count = SkipUnseen(lines - passed); count != 0) {
      passed += count;
    } else if (Advance(/*keep=*/false) != Step::kEnd) {
      ++passed;
    } else {
      break;
    }
  }
  return passed;
}

// Passes at most `lines` lines by counting their ends, in a stretch too short to break a limit.
std::uint64_t RecordReader::SkipUnseen(std::uint64_t lines) {
  if (ended_ || tracker_ != nullptr || !cutter_.empty() || cutter_.start() == entry_) return 0;
  cleared_ = 0;
  const std::uint64_t size = std::min({lines, max_line_length_ - 1, max_record_bytes_});
  return cutter_.DropPlainLines(
      std::min(cutter_.start() + size, cutter_.file.PositionOf(split_.range.end())));
}

Result<std::uint64_t> RecordReader::Count() {
  const std::uint64_t dropped_before = dropped_lines_;
  const std::uint64_t lines = Skip(kNowhere);
  if (error_) return tl::unexpected(*error_);
  return lines - (dropped_lines_ - dropped_before);
}

// Takes one line with every check, and clears those after it that need none.
inline RecordReader::Step RecordReader::Advance(bool keep) {
  cleared_ = 0;
  if (ended_) return Step::kEnd;
  split_.from = Here();
  if (Owns(*split_.from)) {
    auto step = CutOwnedLine(keep);
    if (!step) {
      error_ = std::move(step.error());
    } else if (*step != Step::kEnd) {
      if (!cutter_.empty() && tracker_ == nullptr) ClearBatch();
      return *step;
    }
  }
  ended_ = true;
  return Step::kEnd;
}

inline Result<RecordReader::Step> RecordReader::CutOwnedLine(bool keep) {
  const std::uint64_t start = cutter_.start();
  const std::uint64_t offset = split_.from->offset;
  std::size_t mark_size = 0;
  if (const std::string_view mark = cutter_.framing.byte_order_mark; start == 0 && !mark.empty()) {
    auto head = cutter_.file.Fetch(0, mark.size());
    if (!head) return Forward(head);
    if (head->starts_with(mark.front()) && head->starts_with(mark)) mark_size = mark.size();
  }

  auto found = Cutter::Found::kTerminator;
  if (cutter_.empty()) {
    // With a line limit, only a line's end tells whether it is to be dropped or is an error.
    auto searched = cutter_.Search(
        {.stored_end = split_.range.end(),
         .keep = keep ? std::min(max_line_length_, max_record_bytes_) + mark_size : 0,
         .longest = max_line_length_ == kNowhere ? max_record_bytes_ + mark_size : kNowhere});
    if (!searched) return Forward(searched);
    found = *searched;
  }

  Line line{start, kNowhere};
  if (found == Cutter::Found::kTerminator) {
    line = cutter_.Pop();
  } else if (found == Cutter::Found::kEndOfFile) {
    auto rest = CutRest(offset);
    if (!rest) return Forward(rest);
    line = *rest;
    ended_ = true;
    if (line.end - line.start == mark_size) return Step::kEnd;
  }
  if (line.end - line.start >= mark_size) line.start += mark_size;

  if (found != Cutter::Found::kNothing && cutter_.start() - line.start >= max_line_length_) {
    ++dropped_lines_;
    return Step::kDropped;
  }
  if (line.end - line.start > max_record_bytes_) {
    return FailAt(ErrorCause::kRecordTooLong, offset,
                  fmt::format("a record over the limit of {} bytes starts", max_record_bytes_));
  }
  checked_ = line;
  // A record at a block's end has been found, by now, to start in the next block.
  if (keep) checked_offset_ = cutter_.file.Locate(start).offset;
  return Step::kRecord;
}

// The file's unterminated end, if it can be a whole record.
Result<Line> RecordReader::CutRest(std::uint64_t offset) {
  const Framing& framing = cutter_.framing;
  const bool quoted = cutter_.quoted();
  const Line rest = cutter_.PopRest();
  const std::uint64_t size = rest.end - rest.start;
  if ((size & (framing.unit_size - 1)) != 0) {
    return FailAt(ErrorCause::kTruncated, rest.end - 1, "the file ends with half a UTF-16 unit");
  }
  if (quoted) return FailAt(ErrorCause::kOpenQuote, offset, "a quote never closes in the record");
  if (framing.record_length != 0 && size != 0) {
    return FailAt(ErrorCause::kTruncated, offset,
                  fmt::format("only {} of {} bytes are left for the last record", size,
                              framing.record_length));
  }
  return rest;
}

// Lets Next() hand out, unchecked, the batch's next lines that are owned, within the limits and in
// one block.
inline void RecordReader::ClearBatch() {
  const internal::DecodedFile& file = cutter_.file;
  const std::uint64_t start = cutter_.start();
  const std::uint64_t anchor = start - cutter_.framing.anchor_distance;
  const std::uint64_t limit = file.PositionOf(split_.range.end());
  const internal::Place place = file.Locate(anchor);
  if (anchor >= limit || start >= place.block_end) return;
  offset_shift_ = place.offset - anchor;

  // Lines that start this far on, or further, are not cleared.
  const std::uint64_t span = std::min(limit - anchor, place.block_end - start);
  const std::uint64_t longest = std::min(max_line_length_ - 1, max_record_bytes_);
  std::size_t end = cutter_.count();
  if (cutter_.After(end - 1) - start >= std::min(span, longest)) {
    std::uint64_t from = start;
    for (end = cutter_.next();
         end < cutter_.count() && from - start < span && cutter_.After(end) - from <= longest;) {
      from = cutter_.After(end++);
    }
  }
  cleared_ = end;
}

Split RecordReader::Checkpoint() const {
  const Range range = tracker_ != nullptr ? tracker_->split().range : split_.range;
  if (error_) return {range, split_.from};
  return {range, ended_ ? Cursor{kNowhere, 0} : Here()};
}

Record RecordReader::Separate(std::string_view line, std::uint64_t offset) const {
  const Framing& framing = cutter_.framing;
  const std::size_t unit_size = framing.unit_size;
  std::size_t at = 0;
  if (unit_size == 1) {
    at = std::min(line.find(static_cast<char>(framing.separator)), line.size());
  } else {
    while (at < line.size() && framing.UnitAt(&line[at]) != framing.separator) at += unit_size;
  }
  return {line.substr(std::min(at + unit_size, line.size())), line.substr(0, at), offset};
}

}  // namespace splitcheck
