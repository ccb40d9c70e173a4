// Digests of the records that another process prints, taken as they come, so that a reply of any
// size needs little memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "splitcheck/properties/records.h"

namespace splitcheck {

// Takes a split's records in pieces.
class SplitDigester {
 public:
  void Append(std::string_view piece);
  void EndRecord();
  bool in_record() const { return flushed_size_ != 0 || !pending_.empty(); }

  // Starts the next split.
  Digest EndSplit();

 private:
  void Flush();

  Digest digest_;
  std::string pending_;  // What the record has after its flushed part.
  std::uint32_t flushed_crc_ = 0;
  std::uint64_t flushed_size_ = 0;
};

// Rewrites one reply line of an adapter. Its `splits` or `records` become a list of digests under
// one of these keys, its `offsets` are emptied, and all else is passed on. What is malformed in
// them makes the line invalid JSON.
class ReplyDigester {
 public:
  static constexpr std::string_view kDigestedSplits = "splits digested";
  static constexpr std::string_view kDigestedRecords = "records digested";

  void Filter(std::string_view bytes, std::string& line);

 private:
  enum class Field { kOther, kSplits, kRecords, kOffsets };

  void PassOn(char byte, std::string& line);
  void StartList(std::string& line);
  // These return false for what is malformed.
  bool TakeHex(std::string_view& bytes);
  bool TakeToken(char byte, std::string& line);
  bool TakeValue(char byte, std::string& line);
  void EndSplit(std::string& line);
  // 1 in the list of splits, 2 in a split, 3 in a row.
  int level() const { return depth_ - (field_ == Field::kSplits ? 1 : 0); }

  Field field_ = Field::kOther;
  int depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool done_ = false;  // The line has ended, or is known to be malformed.
  std::string key_;    // The last string, with its closing quote.

  char previous_ = '[';    // The last token of the list: '[', ',' or 'v' for a value.
  std::string_view word_;  // What is still to come of a "null".
  std::string hex_;        // An odd digit.
  SplitDigester split_;
};

}  // namespace splitcheck
