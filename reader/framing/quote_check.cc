#include "splitcheck/reader/internal/quote_check.h"

#include <bit>

#include "reader/framing/scan.h"

namespace splitcheck::internal {
namespace {

// The field separator is not among the options, so any usual one counts.
inline bool PrecedesField(const Framing& framing, Framing::Unit unit) {
  const std::string_view delimiter = framing.delimiter;
  const int code = framing.CodeOf(unit);
  return code < ' ' || code == ',' || code == ';' || code == '|' || unit == framing.separator ||
         (!delimiter.empty() &&
          unit == framing.UnitAt(&delimiter[delimiter.size() - framing.unit_size]));
}

// A space that neither starts a field nor ends the start of one.
bool IsPadding(const Framing& framing, Framing::Unit unit) {
  return framing.CodeOf(unit) == ' ' && !PrecedesField(framing, unit);
}

}  // namespace

std::optional<std::uint64_t> QuoteCheck::FindDisputedEnd(const Framing& framing, Scan& scanned,
                                                         std::uint64_t position) {
  const Kernel& kernel = ChosenKernel();
  const std::size_t unit_size = framing.unit_size;
  const std::string_view mark = framing.byte_order_mark;
  while (mark_bytes < mark.size() && mark_bytes >= position && mark_bytes - position < scanned.at &&
         scanned.bytes[mark_bytes - position] == mark[mark_bytes]) {
    ++mark_bytes;
  }
  std::size_t at = 0;
  // Goes on to `end`, over units on which the readings agree. Only the last few matter.
  const auto pass_to = [&](std::size_t end) {
    for (std::size_t next = end; next > at; next -= unit_size) {
      const Framing::Unit last = framing.UnitAt(scanned.bytes + next - unit_size);
      if (IsPadding(framing, last)) continue;
      const bool ends_mark = position + next == mark.size() && mark_bytes == mark.size();
      at_field_start = last == framing.quote ? !quoted : ends_mark || PrecedesField(framing, last);
      break;
    }
    at = std::max(at, end);
  };

  while (at + unit_size <= scanned.at) {
    if (quoted == in_quoted_field) {
      pass_to(at + kernel.pass_quoted_fields(framing, scanned.bytes + at, scanned.at - at, *this));
    }
    const std::size_t block = at;
    const std::size_t size = std::min(kScanBlock, (scanned.at - at) & ~(unit_size - 1));
    // In a short block, every unit is tried.
    std::uint64_t tokens = size == kScanBlock
                               ? kernel.find_tokens(framing, scanned.bytes + block)
                               : ((std::uint64_t{1} << size) - 1) / (2 * unit_size - 1);
    for (; tokens != 0; tokens &= tokens - 1) {
      const std::size_t token = block + std::countr_zero(tokens);
      if (token < at) continue;
      const Framing::Unit unit = framing.UnitAt(scanned.bytes + token);
      if (unit == framing.escape) {
        at = token + unit_size +
             std::max(TerminatorSize(framing, scanned, token + unit_size), unit_size);
        at_field_start = false;
      } else if (unit == framing.quote) {
        pass_to(token);
        at += unit_size;
        if (quoted == in_quoted_field) stray = position + token;
        quoted = !quoted;
        // A doubled quote closes the field and opens it again.
        const bool closes = in_quoted_field;
        in_quoted_field = !closes && at_field_start;
        at_field_start = closes;
      } else if (quoted != in_quoted_field) {
        const std::size_t terminator = TerminatorSize(framing, scanned, token);
        if (terminator == 0) continue;
        if (terminator != kUndecided) return position + token;
        pass_to(scanned.at = token);
        return std::nullopt;
      }
    }
    pass_to(block + size);
  }
  return std::nullopt;
}

}  // namespace splitcheck::internal
