#include "text_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "splitcheck/properties/readings.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/vocabulary.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {
namespace {

constexpr std::size_t kHeadBytes = 1 << 20;
// The questions whose answers move the ends of records, and so decide what is valid.
constexpr Reading kFramingQuestions =
    kEscapeCoversOneByte | kEscapeIgnoresCrlf | kEscapeIgnoresQuotes | kQuoteOpensOnlyAField;

// Ends a pass of the model, which has no other way out.
struct Stopped {};

// The rule of the dialect that stops the model early in `text`: the one without which it gets
// further.
std::string BrokenRuleOfDialect(std::string_view text, ReadOptions options,
                                const Dialect& dialect) {
  options.skip_header = 0;
  const auto reach = [&](const ReadOptions& with, const Dialect& in) {
    std::size_t records = 0;
    VisitModel(text.substr(0, kHeadBytes), with, in, 0, [&](auto, auto) { ++records; });
    return records;
  };
  const std::size_t strict = reach(options, dialect);
  const auto helps = [&](auto Dialect::* rule, auto relaxed) {
    Dialect other = dialect;
    other.*rule = relaxed;
    return reach(options, other) > strict;
  };
  ReadOptions quoted = options;
  quoted.quote = '"';
  if (dialect.rows && reach(quoted, dialect) > strict)
    return "has quoted fields; give --quote '\"'";
  if (helps(&Dialect::mixed_line_ends, true)) return "has another kind of line end";
  if (helps(&Dialect::bytes, Bytes::kUtf8)) return "has a control character";
  if (helps(&Dialect::bytes, Bytes::kAny)) return "is not UTF-8";
  if (dialect.rows) return "is not a row of comma-separated fields, as many as the first has";
  return "is not valid input in its dialect (" + DescribeDialect(dialect) + ')';
}

}  // namespace

TextFile::TextFile(const RealFile& file, ReadOptions options, const Dialect& dialect,
                   std::stop_token stop)
    : file_(&file), options_(std::move(options)), dialect_(dialect), stop_(std::move(stop)) {}

Result<TextFile> TextFile::Index(const RealFile& file, const ReadOptions& options,
                                 const Dialect& dialect, std::stop_token stop) {
  TextFile text(file, options, dialect, std::move(stop));
  const std::vector<Reading> readings = Readings(options, dialect);
  std::optional<Error> first_error;
  for (const Reading reading : readings) {
    if ((reading & ~(kFramingQuestions | kRecordsAreUtf8)) != 0) continue;
    Result<void> indexed = text.IndexUnder(reading);
    if (!indexed) {
      if (!first_error || indexed.error().cause == ErrorCause::kStopped) {
        first_error = indexed.error();
      }
      continue;
    }
    const Reading idle = text.IdleQuestions();
    for (const Reading other : readings) {
      if (other != reading && (other & idle) == 0) text.others_.push_back({other});
    }
    return text;
  }
  // A reader that takes the file all the same must give the records of the reading that fits it.
  if ((dialect.settled.questions & kFramingQuestions) != 0 && !text.stop_.stop_requested()) {
    Dialect open = dialect;
    open.settled.questions &= ~kFramingQuestions;
    open.settled.answers &= ~kFramingQuestions;
    if (Result<TextFile> other = Index(file, options, open, text.stop_)) return other;
  }
  return tl::unexpected(*first_error);
}

Result<void> TextFile::IndexUnder(Reading reading) {
  constexpr std::uint64_t kMostStarts = 1 << 20;
  const std::uint64_t stride = std::max<std::uint64_t>(content().size() / kMostStarts, 128);
  // The reference reader is given no other limit than its own.
  const std::uint64_t longest = std::min(options_.max_record_bytes, ReadOptions().max_record_bytes);
  reading_ = reading;
  expected_ = {};
  starts_.clear();
  std::uint64_t last_start = 0;
  std::optional<std::uint64_t> too_long;
  const bool valid = Visit([&](std::string_view record, std::uint64_t offset) {
    expected_.Add(record);
    if (starts_.empty() || offset - starts_.back() >= stride) starts_.push_back(offset);
    last_start = offset;
    if (record.size() > longest && !too_long) too_long = offset;
    has_empty_field_ |= dialect_.rows && record.find("\"\"") != std::string_view::npos;
  });
  starts_.push_back(content().size());
  if (stop_.stop_requested()) return Fail(ErrorCause::kStopped, 0, "the run was interrupted");
  if (too_long) {
    return Fail(
        ErrorCause::kRecordTooLong, *too_long,
        fmt::format("the record at offset {} is over the limit of {} bytes", *too_long, longest));
  }
  if (!valid) return tl::unexpected(WhyInvalid(last_start));
  ModelOutput head;
  if (dialect_.rows) RunModel(content().substr(0, kHeadBytes), options_, dialect_, reading, head);
  columns_ = head.columns;
  return {};
}

Error TextFile::WhyInvalid(std::uint64_t last_start) const {
  // The reference reader can name the cause, where it is not one of dialect.
  const StoredFile& stored = file_->stored();
  RecordReader reader(stored.NewSource(), Range{0, stored.size()}, options_);
  if (auto counted = reader.Count(); !counted) return counted.error();
  return {ErrorCause::kCorrupt, last_start,
          fmt::format(
              "this reader cannot be checked on it: {} {}; --opaque compares its split reads "
              "with its unsplit one",
              expected_.count == 0 ? "its first line"
                                   : fmt::format("the line after the one at offset {}", last_start),
              BrokenRuleOfDialect(content().substr(last_start), options_, dialect_))};
}

// Each reading may cost a pass over the file, so those that cannot differ on it are left out.
Reading TextFile::IdleQuestions() const {
  Reading idle = content().size() > kUtf8Bom.size() ? kLoneBomIsARecord : 0;
  if (!has_empty_field_) idle |= kEmptyFieldIsNull | kQuotedEmptyFieldIsNull;
  const std::string_view header = content().substr(0, first_start());
  ModelOutput lines;
  ReadOptions no_header = options_;
  no_header.skip_header = 0;
  if (header.size() <= kHeadBytes && RunModel(header, no_header, dialect_, reading_, lines) &&
      lines.records.size() == options_.skip_header && dialect_.empty_lines != EmptyLines::kNull) {
    idle |= kHeaderIgnoresDroppedLines;
  }
  return idle;
}

bool TextFile::Visit(Reading reading, const Visitor& visit) const {
  constexpr std::uint64_t kMostHeld = std::uint64_t{8} << 20;
  std::uint64_t released = 0;
  bool valid = false;
  try {
    valid =
        !stop_.stop_requested() && VisitModel(content(), options_, dialect_, reading,
                                              [&](std::string_view record, std::uint64_t offset) {
                                                visit(record, offset);
                                                if (offset - released < kMostHeld) return;
                                                if (stop_.stop_requested()) throw Stopped();
                                                ReleasePages();
                                                released = offset;
                                              });
  } catch (const Stopped&) {
    valid = false;
  }
  ReleasePages();
  return valid;
}

const std::optional<Digest>& TextFile::DigestUnder(OtherReading& other) const {
  if (std::exchange(other.tried, true)) return other.digest;
  Digest digest;
  if (Visit(other.reading, [&](std::string_view record, std::uint64_t) { digest.Add(record); })) {
    other.digest = digest;
  }
  return other.digest;
}

bool TextFile::Matches(const Digest& digest) {
  if (digest != expected_) {
    const auto other = std::ranges::find_if(
        others_, [&](OtherReading& one) { return DigestUnder(one) == digest; });
    if (other == others_.end() || !IndexUnder(other->reading)) return false;
  }
  others_.clear();
  return true;
}

bool TextFile::MayBeInvalid() {
  return std::ranges::any_of(others_, [&](OtherReading& other) { return !DigestUnder(other); });
}

void TextFile::SettleOnValidReading() {
  std::erase_if(others_, [&](const OtherReading& other) {
    return ((other.reading ^ reading_) & kFramingQuestions) != 0;
  });
  dialect_.settled.answers |= reading_ & kFramingQuestions;
  dialect_.settled.questions |= kFramingQuestions;
}

std::uint64_t TextFile::StartAtOrBefore(std::uint64_t offset) const {
  const auto after = std::ranges::upper_bound(starts_, offset);
  return after == starts_.begin() ? 0 : after[-1];
}

std::uint64_t TextFile::StartAfter(std::uint64_t offset) const {
  const auto after = std::ranges::upper_bound(starts_, offset);
  return after == starts_.end() ? starts_.back() : *after;
}

}  // namespace splitcheck
