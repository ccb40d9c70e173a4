#include "splitcheck/reader/internal/framing.h"

#include "splitcheck/reader/transcode.h"

namespace splitcheck::internal {
namespace {

bool CanOverlapItself(std::string_view delimiter, std::size_t unit_size) {
  for (std::size_t shift = unit_size; shift < delimiter.size(); shift += unit_size) {
    if (delimiter.starts_with(delimiter.substr(shift))) return true;
  }
  return false;
}

}  // namespace

void Framing::Configure(const ReadOptions& options) {
  const bool big_endian = options.encoding == Encoding::kUtf16Be;
  const auto unit_of = [big_endian](std::optional<char> byte) {
    return byte ? static_cast<unsigned char>(*byte) << (big_endian ? 8 : 0) : kNoUnit;
  };
  lf = unit_of('\n');
  cr = unit_of('\r');
  quote = unit_of(options.quote);
  escape = unit_of(options.escape);
  separator = unit_of(options.separator);

  if (options.record_length != 0) {
    record_length = options.record_length;
    terminator_size = anchor_distance = 0;
    return;
  }
  if (options.encoding == Encoding::kBytes) {
    byte_order_mark = "\xEF\xBB\xBF";
  } else {
    byte_order_mark = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    unit_size = terminator_size = 2;
  }
  if (!options.delimiter.empty()) {
    delimiter = unit_size == 1 ? options.delimiter
                               : *Transcode(options.delimiter, Encoding::kBytes, options.encoding);
    terminator_size = anchor_distance = delimiter.size();
    overlaps = CanOverlapItself(delimiter, unit_size);
  }
}

}  // namespace splitcheck::internal
