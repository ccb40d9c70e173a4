// The search for terminators in one stretch of bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "splitcheck/reader/internal/cutter.h"

namespace splitcheck::internal {

inline constexpr std::size_t kScanBlock = 64;

struct Scan {
  // The bytes, whose first is inside no token, and whether the file ends with them.
  const char* bytes;
  std::size_t size;
  bool final;
  // The search may stop once it has passed `until` bytes or found `wanted` terminators. It can find
  // up to a block's worth more, and write a further 8 entries that mean nothing.
  std::size_t until;
  std::size_t wanted;
  Spacing spacing;
  std::uint32_t* ends;  // As Cutter::ends_.

  bool quoted;
  std::size_t at = 0;
  std::size_t found = 0;

  bool unfinished() const { return at < until && found < wanted; }
};

// The bytes from a token's start that decide what it is.
inline std::size_t Lookahead(const Framing& framing) {
  return framing.unit_size + std::max(framing.delimiter.size(), 2 * framing.unit_size);
}

inline constexpr std::size_t kUndecided = ~std::size_t{0};

// The size of the terminator at `at`: zero if there is none, kUndecided if later bytes decide.
inline std::size_t TerminatorSize(const Framing& framing, const Scan& scan, std::size_t at) {
  const char* const bytes = scan.bytes + at;
  const std::size_t left = scan.size - at;
  const std::size_t unit_size = framing.unit_size;
  if (left < unit_size) return scan.final ? 0 : kUndecided;
  if (const std::string_view delimiter = framing.delimiter; !delimiter.empty()) {
    if (bytes[0] != delimiter[0] ||
        std::memcmp(bytes, delimiter.data(), std::min(left, delimiter.size())) != 0) {
      return 0;
    }
    if (left >= delimiter.size()) return delimiter.size();
    return scan.final ? 0 : kUndecided;
  }
  const Framing::Unit unit = framing.UnitAt(bytes);
  if (unit != framing.cr) return unit == framing.lf ? unit_size : 0;
  if (left < 2 * unit_size) return scan.final ? unit_size : kUndecided;
  return framing.UnitAt(bytes + unit_size) == framing.lf ? 2 * unit_size : unit_size;
}

// Passes the token at `scan.at`. This defines the framing, and the kernels only speed it up.
// Returns false, having done nothing, if later bytes decide what the token is.
inline bool PassToken(const Framing& framing, Scan& scan) {
  const std::size_t unit_size = framing.unit_size;
  if (scan.size - scan.at < unit_size) {
    if (scan.final) scan.at = scan.size;
    return scan.final;
  }
  const Framing::Unit unit = framing.UnitAt(scan.bytes + scan.at);
  if (unit == framing.escape) {
    const std::size_t escaped = TerminatorSize(framing, scan, scan.at + unit_size);
    if (escaped == kUndecided) return false;
    scan.at = std::min(scan.size, scan.at + unit_size + std::max(escaped, unit_size));
    return true;
  }
  if (unit == framing.quote) scan.quoted = !scan.quoted;
  const std::size_t size = scan.quoted ? 0 : TerminatorSize(framing, scan, scan.at);
  if (size == kUndecided) return false;
  if (size != 0) {
    scan.ends[scan.found++] = 2 * scan.at + (size > framing.terminator_size ? 1 : 0);
  }
  scan.at += std::max(size, unit_size);
  return true;
}

// The vector code for one of Highway's targets.
struct Kernel {
  std::int64_t target;

  // Scans whole blocks, as long as Lookahead() bytes follow them.
  void (*scan_blocks)(const Framing& framing, Scan& scan);

  // How many of LF, CR and CRLF have their last byte among `size` bytes, which are whole blocks and
  // are followed by one more byte.
  std::size_t (*count_line_ends)(const char* bytes, std::size_t size);

  // Passes whole blocks in which the two readings of `check`, which agree, are sure to go on
  // agreeing. Returns how many bytes that was, and leaves `at_field_start` as it was.
  std::size_t (*pass_quoted_fields)(const Framing& framing, const char* bytes, std::size_t size,
                                    QuoteCheck& check);

  // A bit for each byte of a block at which a quote, an escape or a terminator may start.
  std::uint64_t (*find_tokens)(const Framing& framing, const char* block);

  // Takes a start of `units` that has no surrogate, and writes it as WriteUtf8() does.
  char* (*write_utf8)(std::string_view& units, bool big_endian, char* out);
};

const Kernel& ChosenKernel();

}  // namespace splitcheck::internal
