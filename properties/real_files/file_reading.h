// A subject's read of a real file at one split size, kept as a digest for each split.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "real_file.h"
#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct FileReading {
  Outcome outcome = Outcome::kOk;
  std::string message;
  std::vector<Digest> splits;
  bool splits_hidden = false;

  Digest Total() const;
};

// A subject that gives no digests, and would have to send too many records at once, is refused.
FileReading ReadAtSize(Subject& subject, const RealFile& file, std::uint64_t split_size);

// Where right readers differ on the file, holds the subject to what it gives unsplit.
void SettleReading(Subject& subject, RealFile& file);

// Whether the subject failed, or gave records that are not the file's.
bool IsWrong(const FileReading& reading, RealFile& file);

// For a wrong reading: the kind as far as counts can tell it, and a sentence such as "at a split
// size of 8 bytes, the reader gives 4 records in place of 5". The sentence leaves out the
// subject's own message, which may quote the file.
FailureKind KindOf(const FileReading& reading, const RealFile& file);
std::string Describe(const FileReading& reading, const RealFile& file, std::uint64_t split_size);

}  // namespace splitcheck
