// The wording of errors that several parts of the reader raise.
#pragma once

#include <cstdint>
#include <string_view>

#include "splitcheck/reader/error.h"
#include "splitcheck/reader/options.h"

// Returns the error of a failed Result from the calling function.
#define SPLITCHECK_TRY(expression)                                \
  do {                                                            \
    if (auto tried = (expression); !tried) return Forward(tried); \
  } while (false)

namespace splitcheck {

// "`what` at offset N".
tl::unexpected<Error> FailAt(ErrorCause cause, std::uint64_t offset, std::string_view what);

tl::unexpected<Error> Shrank(std::uint64_t offset, std::uint64_t size);
tl::unexpected<Error> Truncated(Codec codec, std::uint64_t offset);
tl::unexpected<Error> Corrupt(Codec codec, std::uint64_t offset, std::string_view why);

tl::unexpected<Error> NeedsDictionary(Codec codec, std::uint64_t offset);

// No member starts at `offset`: a mislabelled file if that is 0, else trailing garbage.
tl::unexpected<Error> NotAMember(Codec codec, std::uint64_t offset);

// Whether the source failed, so that nothing is known about the content.
inline bool IsReadFailure(const Error& error) {
  return error.cause == ErrorCause::kIo || error.cause == ErrorCause::kShrank;
}

}  // namespace splitcheck
