// Errors are values with a cause and an offset. The end of input is not an error.
#pragma once

#include <cstdint>
#include <string>
#include <tl/expected.hpp>

namespace splitcheck {

enum class ErrorCause {
  kBadArgument,      // Options that contradict each other, or a malformed value.
  kIo,               // The operating system, or a user's source, failed.
  kShrank,           // The file ended before the size that it had when opened.
  kTruncated,        // The data stops inside a compressed member, a record or a code unit.
  kCorrupt,          // A checksum or a structure is wrong.
  kTrailingGarbage,  // Bytes follow the last compressed member.
  kMislabelled,      // The content is not in the stated codec or encoding.
  kOpenQuote,        // A quote never closes.
  kRecordTooLong,    // A record is over ReadOptions::max_record_bytes.
  kStrayQuote,       // A quote stands inside a field, so where records end is ambiguous.
  kUnsupported,      // The input is sound, but in a form that cannot be read here.
  kOutOfMemory,      // An allocation failed.
  kOverLimit,        // The input or the request is past a stated limit.
  kBrokenSubject,    // A reader under test cannot be started or spoken to.
  kStopped,          // The caller asked for the work to stop.
};

struct Error {
  ErrorCause cause = ErrorCause::kBadArgument;
  // Where it was noticed: in the stored bytes for I/O and codecs, in the decoded ones for records.
  std::uint64_t offset = 0;
  // One line for a person. It states the cause and any offset, but not the file's name.
  std::string message;
};

template <typename T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> Fail(ErrorCause cause, std::uint64_t offset, std::string message) {
  return tl::unexpected(Error{cause, offset, std::move(message)});
}

inline tl::unexpected<Error> BadArgument(std::string message) {
  return Fail(ErrorCause::kBadArgument, 0, std::move(message));
}

// Passes the error of a failed result on, as that of a result of any type.
template <typename T>
tl::unexpected<Error> Forward(Result<T>& failed) {
  return tl::unexpected(std::move(failed.error()));
}

}  // namespace splitcheck
