// A unit of work for one reader.
#pragma once

#include <cstdint>
#include <optional>

#include "splitcheck/reader/range.h"

namespace splitcheck {

// The start of a record past the header, where no quotation is open. It holds only for the file
// and the options that it came from.
struct Cursor {
  // The stored byte whose split owns the record. The largest value means that none is left.
  std::uint64_t anchor = 0;
  // As Record::offset.
  std::uint64_t offset = 0;

  friend bool operator==(const Cursor&, const Cursor&) = default;
};

// The records that `range` owns, leaving out any before `from`. It is plain data, to be stored or
// sent to another machine.
struct Split {
  Range range;
  // The planner sets this to spare a reader the search for its first record, which may go back to
  // the file's start. A checkpoint sets it to the first unread record.
  std::optional<Cursor> from;

  friend bool operator==(const Split&, const Split&) = default;
};

}  // namespace splitcheck
