#include "lines.h"

#include "splitcheck/properties/readings.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

std::string_view BomOf(Encoding encoding) {
  if (encoding == Encoding::kBytes) return "\xEF\xBB\xBF";
  return encoding == Encoding::kUtf16Le ? "\xFF\xFE" : "\xFE\xFF";
}

}  // namespace

LineScanner::LineScanner(std::string_view content, const ReadOptions& options,
                         const Dialect& dialect, Reading reading)
    : content_(content),
      options_(options),
      dialect_(dialect),
      reading_(reading),
      unit_(options.encoding == Encoding::kBytes ? 1 : 2),
      valid_(content.size() % unit_ == 0) {
  if (!options.delimiter.empty()) {
    delimiter_ = Transcode(options.delimiter, Encoding::kBytes, options.encoding).value_or("");
  }
  for (const char byte : {'\r', '\n', ',', delimiter_[0], options.quote.value_or(','),
                          options.escape.value_or(',')}) {
    may_be_syntax_.at(static_cast<unsigned char>(byte)) = true;
  }
  const std::string_view bom = BomOf(options.encoding);
  if (dialect.bom == Bom::kStrip && content.starts_with(bom)) bom_length_ = bom.size();
}

std::optional<Line> LineScanner::Next() {
  if (!valid_ || position_ == content_.size()) return std::nullopt;
  if (options_.record_length != 0) return NextFixedLength();

  const std::size_t start = position_;
  const std::size_t bom_length = start == 0 ? bom_length_ : 0;
  std::size_t end = start;
  std::size_t terminator_length = 0;
  std::size_t field_start = start + bom_length;
  bool quoted = false;
  Line line{start};
  while (end < content_.size()) {
    if (unit_ == 1 && !may_be_syntax_[static_cast<unsigned char>(content_[end])]) {
      ++end;
      continue;
    }
    if (IsAt(end, options_.escape)) {
      end += unit_ + EscapedLength(end + unit_);
      continue;
    }
    if (IsAt(end, options_.quote)) {
      if (quoted) {
        quoted = false;
        field_start = end + unit_;  // So that a doubled quote opens it again.
      } else {
        quoted = end == field_start || (reading_ & kQuoteOpensOnlyAField) == 0;
      }
    } else if (!quoted) {
      terminator_length = TerminatorLength(end);
      if (terminator_length != 0) break;
      if (IsAt(end, ',')) {
        field_start = end + unit_;
        line.first_comma = std::min(line.first_comma, line.last_comma = end);
      }
    }
    end += unit_;
  }
  valid_ = !quoted;
  position_ = end + terminator_length;

  line.text = content_.substr(start, end - start);
  line.terminator = content_.substr(end, terminator_length);
  if (line.text.size() >= bom_length) line.text.remove_prefix(bom_length);
  const bool lone_bom = line.whole().empty();
  if (!valid_ || (lone_bom && (reading_ & kLoneBomIsARecord) == 0)) return std::nullopt;
  return line;
}

std::optional<Line> LineScanner::NextFixedLength() {
  Line line{position_, content_.substr(position_, options_.record_length)};
  position_ += line.text.size();
  line.terminator = content_.substr(position_, 0);
  valid_ = line.text.size() == options_.record_length;
  return valid_ ? std::optional(line) : std::nullopt;
}

inline bool LineScanner::IsAt(std::size_t position, std::optional<char> symbol) const {
  if (!symbol || position >= content_.size()) return false;
  if (unit_ == 1) return content_[position] == *symbol;
  const std::size_t low = options_.encoding == Encoding::kUtf16Le ? 0 : 1;
  return content_[position + low] == *symbol && content_[position + 1 - low] == '\0';
}

inline std::size_t LineScanner::TerminatorLength(std::size_t position) const {
  if (!delimiter_.empty()) {
    return content_.substr(position).starts_with(delimiter_) ? delimiter_.size() : 0;
  }
  const LineEnds& ends = dialect_.line_ends;
  if (IsAt(position, '\r')) {
    if (ends.crlf && IsAt(position + unit_, '\n')) return 2 * unit_;
    return ends.cr ? unit_ : 0;
  }
  return ends.lf && IsAt(position, '\n') ? unit_ : 0;
}

// How many bytes at `position` are data because an escape comes before them.
std::size_t LineScanner::EscapedLength(std::size_t position) const {
  if (position == content_.size()) return 0;
  if ((reading_ & kEscapeIgnoresQuotes) != 0 && IsAt(position, options_.quote)) return 0;
  const std::size_t terminator_length = TerminatorLength(position);
  const bool crlf = delimiter_.empty() && terminator_length == 2 * unit_;
  if (crlf && (reading_ & kEscapeIgnoresCrlf) != 0) return 0;
  if (terminator_length == 0 || (reading_ & kEscapeCoversOneByte) != 0) return unit_;
  return terminator_length;
}

}  // namespace splitcheck
