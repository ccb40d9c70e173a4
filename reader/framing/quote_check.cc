#include "splitcheck/reader/internal/quote_check.h"

#include "reader/framing/scan.h"

namespace splitcheck::internal {
namespace {

// The field separator is not among the options, so any usual one counts. `next` is the position
// after `unit`.
bool PrecedesField(const Framing& framing, Framing::Unit unit, std::uint64_t next) {
  const auto ends = [&](std::string_view text) {
    return !text.empty() && unit == framing.UnitAt(&text[text.size() - framing.unit_size]);
  };
  const int code = framing.CodeOf(unit);
  return code < ' ' || code == ',' || code == ';' || code == '|' || unit == framing.separator ||
         ends(framing.delimiter) ||
         (next == framing.byte_order_mark.size() && ends(framing.byte_order_mark));
}

// A space that neither starts a field nor ends the start of one.
bool IsPadding(const Framing& framing, Framing::Unit unit) {
  return framing.CodeOf(unit) == ' ' && !PrecedesField(framing, unit, 0);
}

}  // namespace

std::optional<std::uint64_t> QuoteCheck::FindDisputedEnd(const Framing& framing, Scan& scanned,
                                                         std::uint64_t position) {
  const std::size_t unit_size = framing.unit_size;
  std::size_t kernel_from = 0;
  for (std::size_t at = 0; at + unit_size <= scanned.at; at += unit_size) {
    if (at >= kernel_from && quoted == in_quoted_field) {
      const char* const bytes = scanned.bytes + at;
      const std::size_t passed =
          ChosenKernel().pass_quoted_fields(framing, bytes, scanned.at - at, *this);
      for (std::size_t end = passed; end != 0; end -= unit_size) {
        const Framing::Unit last = framing.UnitAt(bytes + end - unit_size);
        if (IsPadding(framing, last)) continue;
        at_field_start =
            last == framing.quote ? !quoted : PrecedesField(framing, last, position + at + end);
        break;
      }
      at += passed;
      kernel_from = at + kScanBlock;
      if (at + unit_size > scanned.at) break;
    }
    const Framing::Unit unit = framing.UnitAt(scanned.bytes + at);
    if (unit == framing.escape) {
      at += std::max(TerminatorSize(framing, scanned, at + unit_size), unit_size);
      at_field_start = false;
    } else if (unit == framing.quote) {
      if (quoted == in_quoted_field) stray = position + at;
      quoted = !quoted;
      // A doubled quote closes the field and opens it again.
      const bool closes = in_quoted_field;
      in_quoted_field = !closes && at_field_start;
      at_field_start = closes;
    } else if (quoted != in_quoted_field && TerminatorSize(framing, scanned, at) != 0) {
      if (TerminatorSize(framing, scanned, at) != kUndecided) return position + at;
      scanned.at = at;
    } else if (!IsPadding(framing, unit)) {
      at_field_start = PrecedesField(framing, unit, position + at + unit_size);
    }
  }
  return std::nullopt;
}

}  // namespace splitcheck::internal
