#include "splitcheck/reader/internal/cutter.h"

#include "reader/errors.h"
#include "reader/framing/scan.h"

namespace splitcheck::internal {
namespace {

// A batch spans no more, so that its records are still in the cache when they are used.
constexpr std::uint64_t kBatchSpan = 32 << 10;

// `position` is that of the scan's first byte.
void ScanFixedLength(std::uint64_t length, std::uint64_t position, Scan& scan) {
  for (std::uint64_t end = length - position % length; end <= scan.until; end += length) {
    scan.ends[scan.found++] = 2 * end;
    scan.at = end;
    if (scan.found == scan.wanted) return;
  }
  scan.at = scan.until;
}

// PassToken() for plain lines, which is all that a tiny file's reader spends its time on.
void ScanLineEnds(Scan& scan) {
  const std::size_t last = scan.size - 1;
  std::size_t at = scan.at;
  while (at < scan.until) {
    const char byte = scan.bytes[at];
    if (at == last && byte == '\r' && !scan.final) break;
    const bool crlf = (byte == '\r') & (scan.bytes[std::min(at + 1, last)] == '\n');
    scan.ends[scan.found] = 2 * at + crlf;
    scan.found += (byte == '\r') | (byte == '\n');
    at += 1 + crlf;
  }
  scan.at = at;
}

void ScanTerminators(const Framing& framing, Scan& scan) {
  if (scan.size >= kScanBlock + Lookahead(framing)) {
    ScanBlocks(framing, scan);
    if (!scan.unfinished() || scan.found != 0) return;
  }
  if (framing.delimiter.empty() && framing.unit_size == 1 && framing.quote == Framing::kNoUnit &&
      framing.escape == Framing::kNoUnit) {
    return ScanLineEnds(scan);
  }
  while (scan.unfinished() && PassToken(framing, scan)) {
  }
}

}  // namespace

Result<Cutter::Found> Cutter::Search(const Bounds& bounds) {
  while (true) {
    const std::uint64_t limit = file.PositionOf(bounds.stored_end);
    const std::uint64_t before_limit = searched_ < limit ? limit - searched_ : 0;
    if (bounds.stop_at_end && before_limit == 0) return Found::kNothing;

    if (const std::uint64_t size = file.end() - searched_; size != 0) {
      const std::uint64_t span =
          before_limit == 0 ? kBatchSpan : std::min(kBatchSpan, before_limit) + kScanBlock;
      Scan scan{.bytes = file.At(searched_),
                .size = size,
                .final = file.complete(),
                .until = std::min(size, span),
                .wanted = before_limit == 0 ? 1 : kBatchSize,
                .ends = ends_,
                .quoted = quoted_};
      if (framing.record_length != 0) {
        ScanFixedLength(framing.record_length, searched_, scan);
      } else {
        ScanTerminators(framing, scan);
      }
      base_ = searched_;
      searched_ += scan.at;
      quoted_ = scan.quoted;
      next_ = 0;
      count_ = scan.found;
      if (count_ != 0) return Found::kTerminator;
      if (searched_ - start_ > bounds.longest) return Found::kNothing;
      if (scan.at != 0) continue;
    }
    if (file.complete()) return Found::kEndOfFile;
    SPLITCHECK_TRY(file.Extend(searched_ - start_ <= bounds.keep ? start_ : searched_));
  }
}

}  // namespace splitcheck::internal
