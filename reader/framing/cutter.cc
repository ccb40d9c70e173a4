#include "splitcheck/reader/internal/cutter.h"

#include "reader/errors.h"
#include "reader/framing/scan.h"

namespace splitcheck::internal {
namespace {

// A batch spans no more, so that its records are still in the cache when they are used.
constexpr std::uint64_t kBatchSpan = 32 << 10;
// Counting keeps no batch, so this bounds only the step back to the last line end.
constexpr std::uint64_t kCountSpan = 256 << 10;

// `position` is that of the scan's first byte.
void ScanFixedLength(std::uint64_t length, std::uint64_t position, Scan& scan) {
  for (std::uint64_t end = length - position % length; end <= scan.until; end += length) {
    scan.ends[scan.found++] = 2 * end;
    scan.at = end;
    if (scan.found == scan.wanted) return;
  }
  scan.at = scan.until;
}

// PassToken() over all of a short stretch of plain lines, which is most of a tiny read's time. No
// step waits for the one before or branches on a byte.
void ScanLineEnds(Scan& scan) {
  const char* const bytes = scan.bytes;
  std::uint32_t* const ends = scan.ends;
  std::size_t found = 0;
  bool after_cr = false;
  for (std::size_t at = 0; at < scan.size; ++at) {
    const bool lf = bytes[at] == '\n';
    const bool crlf = lf & after_cr;
    after_cr = bytes[at] == '\r';
    ends[found - crlf] = 2 * at - crlf;  // The LF of a CRLF rewrites the CR's entry.
    found += (lf ^ crlf) | after_cr;
  }
  const bool undecided = after_cr && !scan.final;
  scan.found = found - undecided;
  scan.at = scan.size - undecided;
}

void ScanTerminators(const Framing& framing, Scan& scan) {
  if (scan.size >= kScanBlock + Lookahead(framing))
    return ChosenKernel().scan_blocks(framing, scan);
  if (framing.plain_lines()) return ScanLineEnds(scan);
  while (scan.unfinished() && PassToken(framing, scan)) {
  }
}

Spacing SpacingOf(const Scan& scan) {
  if (scan.at < 40 * scan.found) return Spacing::kDense;
  return scan.at > 700 * scan.found ? Spacing::kSparse : Spacing::kUsual;
}

}  // namespace

Result<Cutter::Found> Cutter::Search(const Bounds& bounds) {
  while (true) {
    if (disputed_) {
      return FailAt(ErrorCause::kStrayQuote, quote_check_.stray,
                    "where a record ends is ambiguous, because a quote stands inside a field");
    }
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
                .spacing = spacing_,
                .ends = ends_,
                .quoted = quoted_};
      if (framing.record_length != 0) {
        ScanFixedLength(framing.record_length, searched_, scan);
      } else {
        ScanTerminators(framing, scan);
      }
      const auto disputed_end =
          checks_quotes ? quote_check_.FindDisputedEnd(framing, scan, searched_) : std::nullopt;
      base_ = searched_;
      searched_ += scan.at;
      quoted_ = scan.quoted;
      if (scan.at >= kScanBlock) spacing_ = SpacingOf(scan);
      next_ = 0;
      count_ = scan.found;
      if (disputed_end) {
        disputed_ = true;
        while (count_ != 0 && After(count_ - 1) > *disputed_end) --count_;
        if (count_ == 0) continue;
      }
      if (count_ != 0) return Found::kTerminator;
      if (searched_ - start_ > bounds.longest) return Found::kNothing;
      if (scan.at != 0) continue;
    }
    if (file.complete()) return Found::kEndOfFile;
    SPLITCHECK_TRY(file.Extend(searched_ - start_ <= bounds.keep ? start_ : searched_));
  }
}

std::uint64_t Cutter::DropPlainLines(std::uint64_t limit) {
  limit = std::min({limit, file.end() - 1, searched_ + kCountSpan});
  if (!framing.plain_lines() || spacing_ == Spacing::kSparse || limit < searched_ + kScanBlock) {
    return 0;
  }
  const char* const bytes = file.At(searched_);
  std::size_t size = (limit - searched_) / kScanBlock * kScanBlock;
  const std::size_t lines = ChosenKernel().count_line_ends(bytes, size);
  if (lines == 0) return 0;
  if (bytes[size - 1] == '\r' && bytes[size] == '\n') --size;
  while (bytes[size - 1] != '\n' && bytes[size - 1] != '\r') --size;
  MoveTo(searched_ + size);
  return lines;
}

}  // namespace splitcheck::internal
