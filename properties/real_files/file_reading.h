// A subject's read of files that may be far larger than memory, kept as a digest for each split.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

// A subject that is fed chunks gets the whole file in one request.
inline constexpr std::uint64_t kLargestFedFile = std::uint64_t{256} << 20;

struct FileReading {
  std::optional<Splitting> splitting;  // None: unsplit.
  Outcome outcome = Outcome::kOk;
  std::string message;  // The subject's own words, which may quote the file.
  std::vector<Digest> splits;
  std::uint64_t parts = 0;  // About how many splits or chunks were asked for.
  bool splits_hidden = false;
  bool miscounted = false;  // The engine's own count is not that of its records.
  std::uint64_t slow_answers = 0;

  Digest Total() const;
  // By a crash, a hang or an error.
  bool Failed() const;
  // Whether it failed, miscounted, or gave other records than `expected`.
  bool IsWrong(const Digest& expected) const;
  // Whether the subject has divided the records, as far as can be seen.
  bool WasSplit(Drive drive) const;
};

// `whole` names the files, options and settings, and does not divide them.
FileReading ReadFile(Subject& subject, const Request& whole, std::optional<Splitting> splitting);

// For Drive::kRanges. The ranges need not be a partition.
FileReading ReadRanges(Subject& subject, const Request& whole, std::span<const Range> ranges);

// These two are for a wrong reading.

// As far as digests can tell it.
FailureKind KindOf(const FileReading& reading, const Digest& expected);

// Such as "at a split size of 8, the reader gives 4 records, where the file has 5 records", in
// which `standard` is "the file has". It leaves out the subject's own message.
std::string Describe(const FileReading& reading, const Digest& expected, std::string_view standard);

inline constexpr std::string_view kFileHas = "the file has";
inline constexpr std::string_view kUnsplitGives = "the unsplit read gives";

}  // namespace splitcheck
