#include "real_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "splitcheck/properties/files.h"
#include "splitcheck/properties/readings.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/properties/vocabulary.h"
#include "splitcheck/reader/internal/decoded_file.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeadBytes = 1 << 20;

// Engines take a path for a pattern or a URI, pass over names that start with _ or a dot, and tell
// the codec by the suffix. A file whose path would mislead them is given through a link.
Result<fs::path> PlainPath(const fs::path& path, Codec codec) {
  const fs::path absolute = fs::absolute(path);
  const std::string name = absolute.filename();
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '_' || byte == '-';
  };
  const bool right_suffix =
      codec == Codec::kNone ? CodecOfFileName(name) == codec : name.ends_with(Suffix(codec));
  if (std::ranges::all_of(absolute.string(), is_plain) && name.find_first_of("._") != 0 &&
      right_suffix) {
    return path;
  }
  Result<fs::path> link = ScratchPath(codec == Codec::kNone ? ".txt" : Suffix(codec));
  if (link && symlink(absolute.c_str(), link->c_str()) != 0) return SystemFailure(*link);
  return link;
}

// The rule of the dialect that stops the model early in `text`: the one without which it gets
// further.
std::string WhyInvalid(std::string_view text, ReadOptions options, const Dialect& dialect) {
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

RealFile::RealFile(const ReadOptions& options, const Dialect& dialect)
    : options_(options), dialect_(dialect), readings_(Readings(options, dialect)) {}

Result<std::unique_ptr<RealFile>> RealFile::Open(const std::filesystem::path& path,
                                                 const ReadOptions& options, const Dialect& dialect,
                                                 std::stop_token stop) {
  std::unique_ptr<RealFile> file(new RealFile(options, dialect));
  file->stop_ = std::move(stop);
  Result<std::unique_ptr<StoredFile>> stored =
      PlainPath(path, options.codec).and_then([](const fs::path& plain) {
        return StoredFile::Open(plain);
      });
  if (!stored) return Forward(stored);
  file->stored_ = std::move(*stored);
  const Result<void> read = file->Decode().and_then([&] { return file->Index(); });
  if (!read) return tl::unexpected(InFile(path, read.error()));
  return file;
}

Result<void> RealFile::Decode() {
  if (options_.codec == Codec::kNone) return {};
  Result<std::filesystem::path> scratch = ScratchPath(".decoded");
  if (!scratch) return Forward(scratch);
  std::ofstream copy(*scratch, std::ios::binary);
  internal::DecodedFile file;
  file.Open(stored_->NewSource(), {.codec = options_.codec});
  for (std::uint64_t done = 0; copy && !file.complete() && !stop_.stop_requested();
       done = file.end()) {
    if (auto extended = file.Extend(done); !extended) return extended;
    copy.write(file.At(done), static_cast<std::streamsize>(file.end() - done));
  }
  if (!copy.flush()) return SystemFailure(*scratch);
  Result<std::unique_ptr<StoredFile>> decoded = StoredFile::Open(*scratch);
  if (!decoded) return Forward(decoded);
  std::filesystem::remove(*scratch);
  decoded_ = std::move(*decoded);
  stored_->set_decoded_size(decoded_->size());
  return {};
}

Result<void> RealFile::Index() {
  constexpr std::uint64_t kMostStarts = 1 << 20;
  const std::uint64_t stride = std::max<std::uint64_t>(content().size() / kMostStarts, 128);
  Digest& digest = digests_.emplace_back();
  std::uint64_t last_start = 0;
  bool has_empty_field = false;
  const bool valid = Visit([&](std::string_view record, std::uint64_t offset) {
    digest.Add(record);
    if (starts_.empty() || offset - starts_.back() >= stride) starts_.push_back(offset);
    last_start = offset;
    has_empty_field |= dialect_.rows && record.find("\"\"") != std::string_view::npos;
  });
  starts_.push_back(content().size());
  if (valid) {
    ModelOutput head;
    if (dialect_.rows) RunModel(content().substr(0, kHeadBytes), options_, dialect_, 0, head);
    columns_ = head.columns;
    DropIdleReadings(has_empty_field);
    return {};
  }
  // The reference reader can name the cause, where it is not one of dialect.
  RecordReader reader(stored_->NewSource(), Range{0, stored_->size()}, options_);
  if (auto counted = reader.Count(); !counted) return Forward(counted);
  return Fail(ErrorCause::kCorrupt, last_start,
              fmt::format("this reader cannot be checked on it: {} {}",
                          digest.count == 0
                              ? "its first line"
                              : fmt::format("the line after the one at offset {}", last_start),
                          WhyInvalid(content().substr(last_start), options_, dialect_)));
}

// Each reading may cost a pass over the file, so those that cannot differ on it are left out.
void RealFile::DropIdleReadings(bool has_empty_field) {
  Reading idle = content().size() > kUtf8Bom.size() ? kLoneBomIsARecord : 0;
  if (!has_empty_field) idle |= kEmptyFieldIsNull | kQuotedEmptyFieldIsNull;
  const std::string_view header = content().substr(0, first_start());
  ModelOutput lines;
  ReadOptions no_header = options_;
  no_header.skip_header = 0;
  if (header.size() <= kHeadBytes && RunModel(header, no_header, dialect_, 0, lines) &&
      lines.records.size() == options_.skip_header && dialect_.empty_lines != EmptyLines::kNull) {
    idle |= kHeaderIgnoresDroppedLines;
  }
  std::erase_if(readings_, [&](Reading reading) { return (reading & idle) != 0; });
}

bool RealFile::Visit(const Visitor& visit) const {
  constexpr std::uint64_t kMostHeld = std::uint64_t{32} << 20;
  std::uint64_t released = 0;
  const bool valid = VisitModel(content(), options_, dialect_, readings_[reading_],
                                [&](std::string_view record, std::uint64_t offset) {
                                  visit(record, offset);
                                  if (offset - released < kMostHeld) return;
                                  ReleasePages();
                                  released = offset;
                                });
  ReleasePages();
  return valid;
}

bool RealFile::Matches(const Digest& digest) {
  for (reading_ = 0; reading_ < readings_.size() && !stop_.stop_requested(); ++reading_) {
    if (reading_ == digests_.size()) {
      Digest& other = digests_.emplace_back();
      Visit([&](std::string_view record, std::uint64_t) { other.Add(record); });
    }
    if (digests_[reading_] != digest) continue;
    readings_ = {readings_[reading_]};
    digests_ = {digest};
    reading_ = 0;
    return true;
  }
  reading_ = 0;
  return false;
}

std::uint64_t RealFile::StartAtOrBefore(std::uint64_t offset) const {
  const auto after = std::ranges::upper_bound(starts_, offset);
  return after == starts_.begin() ? 0 : after[-1];
}

std::uint64_t RealFile::StartAfter(std::uint64_t offset) const {
  const auto after = std::ranges::upper_bound(starts_, offset);
  return after == starts_.end() ? starts_.back() : *after;
}

void RealFile::ReleasePages() const {
  // The content is a mapped file, so its pages come back when they are next read.
  const std::string_view mapped = content();
  if (!mapped.empty()) madvise(const_cast<char*>(mapped.data()), mapped.size(), MADV_DONTNEED);
}

}  // namespace splitcheck
