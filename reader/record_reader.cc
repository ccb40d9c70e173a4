#include "splitcheck/reader/record_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "reader/errors.h"
#include "reader/framing/safe_point.h"
#include "splitcheck/reader/range_tracker.h"

namespace splitcheck {

using internal::Cutter;
using internal::Framing;
using internal::kNowhere;
using internal::Line;

RecordReader::RecordReader(const ByteSource& source, const Split& split, const ReadOptions& options)
    : split_(split) {
  Start(source, options);
}

RecordReader::RecordReader(const ByteSource& source, RangeTracker& tracker,
                           const ReadOptions& options)
    : split_(tracker.split()), tracker_(&tracker) {
  if (!IsSplittable(options)) tracker.ForbidSplitting();
  Start(source, options);
}

RecordReader::RecordReader(ByteStream& stream, const ReadOptions& options)
    : split_{{0, kNowhere}, std::nullopt} {
  Start(stream, options);
}

// ---- The ownership rule.

// The stored byte that decides who owns the record at the position `start`.
inline std::uint64_t RecordReader::AnchorOf(std::uint64_t start) const {
  if (start == entry_) return entry_anchor_;
  return cutter_.file.Locate(start - cutter_.framing.anchor_distance).stored;
}

inline Cursor RecordReader::Here() const {
  return {AnchorOf(cutter_.start()), cutter_.file.Locate(cutter_.start()).offset};
}

// Anchors never decrease, so once the reader is at or past its range's start only the end matters.
inline bool RecordReader::Owns(const Cursor& cursor) {
  return tracker_ != nullptr ? tracker_->Claim(cursor) : cursor.anchor < split_.range.end();
}

// ---- Finding the first record.

template <typename Input>
void RecordReader::Start(Input& input, const ReadOptions& options) {
  ended_ = true;
  if (auto valid = Validate(options); !valid) {
    error_ = std::move(valid.error());
    return;
  }
  max_line_length_ = options.max_line_length != 0 ? options.max_line_length : kNowhere;
  max_record_bytes_ = std::min(options.max_record_bytes, kNowhere / 2);  // Room for a BOM's size.
  cutter_.framing.Configure(options);
  cutter_.file.Open(input, options);

  if constexpr (std::is_same_v<Input, const ByteSource>) {
    const std::uint64_t size = input.size();
    if (size == 0 && split_.range.start == 0) {
      // An empty file has no records, but most codecs would call it truncated.
      if (auto bytes = cutter_.file.Fetch(0, 1); !bytes) error_ = std::move(bytes.error());
    }
    if (split_.range.start >= size || split_.range.length == 0) return;
  }
  auto found = FindFirstRecord(options.skip_header);
  if (found) {
    ended_ = !*found;
  } else {
    error_ = std::move(found.error());
  }
}

// Goes to the first record whose anchor is not before the range. False if the range has none.
Result<bool> RecordReader::FindFirstRecord(std::uint64_t header_lines) {
  const Range range = split_.range;
  if (range.start != 0 && !cutter_.file.splittable()) return false;

  std::optional<Cursor> known = split_.from;
  if (known) {
    if (known->anchor >= range.end()) return false;
    if (known->anchor >= range.start) return Enter(*known).map([] { return true; });
  } else if (range.start == 0 || header_lines != 0 || cutter_.framing.quote != Framing::kNoUnit) {
    if (auto more = SkipHeader(header_lines); !more || !*more) return more;
    known = Here();
    if (known->anchor >= range.start) return true;
  }

  SPLITCHECK_TRY(ApproachRange(known));
  if (cutter_.start() == kNowhere) return false;
  while (true) {
    auto found = cutter_.Search({.stored_end = range.end(), .stop_at_end = true});
    if (!found) return Forward(found);
    if (*found != Cutter::Found::kTerminator) return false;
    // Most often the first terminator is the one; after a long approach, none of the batch is.
    const std::size_t last = cutter_.count() - 1;
    if (last != 0 && AnchorOf(cutter_.After(last)) < range.start) cutter_.Drop(last);
    do {
      cutter_.Drop(1);
      if (AnchorOf(cutter_.start()) >= range.start) return true;
    } while (!cutter_.empty());
  }
}

// From the file's start. False if the file ends inside the header.
Result<bool> RecordReader::SkipHeader(std::uint64_t lines) {
  while (lines != 0) {
    auto found = cutter_.Search({});
    if (!found) return Forward(found);
    if (*found == Cutter::Found::kEndOfFile) {
      return CutRest(cutter_.start()).map([](Line) { return false; });
    }
    const std::uint64_t dropped = std::min<std::uint64_t>(lines, cutter_.count());
    cutter_.Drop(dropped);
    lines -= dropped;
  }
  return true;
}

Result<void> RecordReader::Enter(const Cursor& cursor) {
  if (cursor.offset % cutter_.framing.unit_size != 0) {
    return BadArgument("the split was made with other options: it starts inside a code unit");
  }
  auto position = cutter_.file.EnterOffset(cursor.offset);
  if (!position) return Forward(position);
  cutter_.MoveTo(*position);
  entry_ = *position;
  entry_anchor_ = cursor.anchor;
  return {};
}

// Goes to the nearest place before the range from which a search is sure to be right, or to
// kNowhere if no byte belongs to the range. `known` is an earlier record, and is set for quotes.
Result<void> RecordReader::ApproachRange(const std::optional<Cursor>& known) {
  const Framing& framing = cutter_.framing;
  internal::DecodedFile& file = cutter_.file;
  if (framing.quote != Framing::kNoUnit) return Enter(*known);

  auto position = file.EnterRange(split_.range);
  if (!position) return Forward(position);
  if (*position != kNowhere) {
    // A fixed-length record at the range's start is found as the end of the one before it.
    *position -= framing.record_length != 0 ? 1 : *position & (framing.unit_size - 1);
    if (framing.looks_back()) {
      position = FindSafePoint(file, framing, *position, known ? known->offset : 0);
      if (!position) return Forward(position);
    }
    if (known && file.Locate(*position).offset <= known->offset) return Enter(*known);
    if (*position >= file.end()) SPLITCHECK_TRY(file.Fetch(*position, 0));
  }
  cutter_.MoveTo(*position);
  return {};
}

// ---- Reading.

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
