#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/case.h"
#include "splitcheck/reader/range.h"

namespace splitcheck {

// A failure is of the first kind that fits.
enum class FailureKind {
  kCrash,
  kHang,
  kError,
  kReordered,   // The same multiset.
  kLost,        // A proper subsequence.
  kDuplicated,  // Only extra copies.
  kMerged,      // Neighbouring records came back as one.
  kTorn,        // A record came back in pieces, or a piece of it came as well.
  kAltered,
};

// What the records were compared with.
enum class Oracle {
  kUnsplit,  // The subject's own read of the whole file.
  kModel,    // What the case is held to. The subject is wrong even unsplit.
  kOffsets,  // The model's offsets. Records are shown as `offset:value`.
  kHole,     // The same ranges of the same bytes without the hole.
  kCounted,  // The number of records that the subject itself gives, against its own count.
};

// "lost", "unsplit" and so on.
std::string_view Name(FailureKind kind);
std::string_view Name(Oracle oracle);

struct SplitRecords {
  std::optional<Range> range;  // Unknown when the subject plans its own splits.
  std::vector<std::string> records;
};

struct Failure {
  // Its splitting is the one that failed, never EverySplit or EveryCut. Empty Cuts: it failed
  // unsplit.
  Case failing;
  FailureKind kind = FailureKind::kAltered;
  Oracle oracle = Oracle::kUnsplit;
  std::string message;  // The subject's own words, for a crash, hang or error.
  std::vector<std::string> expected;
  std::vector<SplitRecords> actual;  // Without records for a crash, hang or error.
  bool splits_hidden = false;
  bool needs_earlier_requests = false;  // It came among others, and not when sent alone.
};

// The kind, the oracle and, for an error, its message without quoted data, paths and numbers.
std::string Symptom(const Failure& failure);

// What makes failures distinct: the symptom, and which options, codec and handoff the case uses.
std::string Signature(const Failure& failure);

}  // namespace splitcheck
