#include "reader/errors.h"

#include <fmt/core.h>

namespace splitcheck {

tl::unexpected<Error> FailAt(ErrorCause cause, std::uint64_t offset, std::string_view what) {
  return Fail(cause, offset, fmt::format("{} at offset {}", what, offset));
}

tl::unexpected<Error> Shrank(std::uint64_t offset, std::uint64_t size) {
  return FailAt(ErrorCause::kShrank, offset,
                fmt::format("the file shrank from {} bytes while it was read: no data", size));
}

tl::unexpected<Error> Truncated(Codec codec, std::uint64_t offset) {
  return FailAt(ErrorCause::kTruncated, offset,
                fmt::format("the {} data is truncated", Name(codec)));
}

tl::unexpected<Error> Corrupt(Codec codec, std::uint64_t offset, std::string_view why) {
  return FailAt(ErrorCause::kCorrupt, offset,
                fmt::format("the {} data is corrupt ({})", Name(codec), why));
}

tl::unexpected<Error> NeedsDictionary(Codec codec, std::uint64_t offset) {
  return FailAt(
      ErrorCause::kUnsupported, offset,
      fmt::format("a dictionary, which cannot be given, is needed for the {} data", Name(codec)));
}

tl::unexpected<Error> NotAMember(Codec codec, std::uint64_t offset) {
  if (offset == 0) {
    return FailAt(ErrorCause::kMislabelled, 0,
                  fmt::format("not {} data: there is no such header", Name(codec)));
  }
  return FailAt(ErrorCause::kTrailingGarbage, offset,
                fmt::format("trailing garbage follows the {} data", Name(codec)));
}

}  // namespace splitcheck
