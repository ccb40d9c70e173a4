// How a RecordReader finds its split's first record.

#include <algorithm>

#include "reader/errors.h"
#include "reader/framing/safe_point.h"
#include "splitcheck/reader/range_tracker.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {

using internal::Cutter;
using internal::Framing;
using internal::kNowhere;
using internal::Line;

RecordReader::RecordReader(const ByteSource& source, const Split& split, const ReadOptions& options,
                           StrayQuotes stray_quotes)
    : split_(split) {
  cutter_.checks_quotes = options.quote && stray_quotes == StrayQuotes::kRefuse;
  Start(source, options);
}

RecordReader::RecordReader(const ByteSource& source, RangeTracker& tracker,
                           const ReadOptions& options)
    : split_(tracker.split()), tracker_(&tracker) {
  if (!IsSplittable(options)) tracker.ForbidSplitting();
  Start(source, options);
}

RecordReader::RecordReader(ByteStream& stream, const ReadOptions& options, StrayQuotes stray_quotes)
    : split_{{0, kNowhere}, std::nullopt} {
  cutter_.checks_quotes = options.quote && stray_quotes == StrayQuotes::kRefuse;
  Start(stream, options);
}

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

}  // namespace splitcheck
