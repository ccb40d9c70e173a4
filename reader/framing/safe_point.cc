#include "reader/framing/safe_point.h"

#include <algorithm>

namespace splitcheck::internal {
namespace {

constexpr std::uint64_t kLargestStride = 64 << 10;

// The size of the longest token's start that could lie just before `at`, or zero.
std::size_t PossibleTokenBefore(const Framing& framing, std::string_view bytes, std::size_t at) {
  const std::size_t unit_size = framing.unit_size;
  if (at < unit_size) return 0;
  const Framing::Unit before = framing.UnitAt(&bytes[at - unit_size]);
  if (before == framing.escape) return unit_size;
  if (framing.delimiter.empty()) {
    const bool crlf = before == framing.cr && bytes.size() - at >= unit_size &&
                      framing.UnitAt(&bytes[at]) == framing.lf;
    return crlf ? unit_size : 0;
  }
  for (std::size_t back = std::min(at, framing.delimiter.size() - unit_size); back != 0;
       back -= unit_size) {
    if (bytes.substr(at - back).starts_with(framing.delimiter)) return back;
  }
  return 0;
}

}  // namespace

Result<std::uint64_t> FindSafePoint(DecodedFile& file, const Framing& framing,
                                    std::uint64_t position, std::uint64_t floor) {
  const std::uint64_t reach = framing.terminator_size;
  for (std::uint64_t stride = reach;; stride = std::min(2 * stride, reach + kLargestStride)) {
    const std::uint64_t wanted = position - std::min(position, stride);
    auto bytes = file.Fetch(wanted, position - wanted + reach);
    if (!bytes) return Forward(bytes);
    const std::uint64_t first = std::max(wanted, file.begin());
    const bool from_file_start = first == 0 || first > wanted;
    while (from_file_start || position - first >= reach) {
      const std::size_t back = PossibleTokenBefore(framing, *bytes, position - first);
      if (back == 0) return position;
      position -= back;
    }
    if (file.Locate(position).offset <= floor) return position;
  }
}

}  // namespace splitcheck::internal
