#include "file_reading.h"

#include <fmt/core.h>

#include "splitcheck/properties/compare.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck {
namespace {

// As hex, with a record's punctuation, this many bytes stay within the limit on a reply.
constexpr std::uint64_t kMostBytesAsRecords = std::uint64_t{48} << 20;
constexpr std::uint64_t kUsualBytesAsRecords = std::uint64_t{8} << 20;

void Ask(Subject& subject, const Request& request, FileReading& reading) {
  Reply reply;
  subject.Read(request, reply);
  reading.outcome = reply.outcome;
  reading.message = reply.message;
  reading.splits_hidden = reply.splits_hidden;
  reading.splits.insert(reading.splits.end(), reply.digests.begin(), reply.digests.end());
  for (std::size_t i = 0; reply.digests.empty() && i < reply.split_ends.size(); ++i) {
    Digest& digest = reading.splits.emplace_back();
    const Slice split = SplitOf(reply, i);
    for (std::size_t j = split.first; j < split.last; ++j) digest.Add(reply.records[j]);
  }
  for (Digest& split : reading.splits) split.has_order &= subject.capabilities().ordered;
}

}  // namespace

Digest FileReading::Total() const {
  Digest total;
  for (const Digest& split : splits) total.Append(split);
  return total;
}

FileReading ReadAtSize(Subject& subject, const RealFile& file, std::uint64_t split_size) {
  const Capabilities& can = subject.capabilities();
  const std::uint64_t size = file.stored().size();
  const bool in_parts = can.drive == Drive::kRanges && file.options().codec == Codec::kNone;
  const std::uint64_t at_once = in_parts ? std::min(split_size, size) : file.content().size();
  if (!can.digests && at_once > kMostBytesAsRecords) {
    return {Outcome::kRefused, "a reply with over 48 MiB of records needs \"digests\""};
  }
  Result<std::vector<Range>> ranges = PlanRanges(size, split_size);
  if (!ranges) return {Outcome::kRefused, ranges.error().message};

  FileReading reading;
  const Settings options = ToSettings(file.options());
  Request request{.file = &file.stored(),
                  .options = &options,
                  .columns = file.columns(),
                  .digests = can.digests};
  if (can.drive != Drive::kRanges) {
    request.amount = can.drive == Drive::kSize ? split_size : ranges->size();
    Ask(subject, request, reading);
    return reading;
  }
  const std::uint64_t most_ranges =
      can.digests ? 1 << 16
                  : std::clamp<std::uint64_t>(kUsualBytesAsRecords / split_size, 1, 1 << 16);
  for (std::span<const Range> rest = *ranges; !rest.empty() && reading.outcome == Outcome::kOk;
       rest = rest.subspan(request.ranges.size())) {
    request.ranges = rest.first(std::min(rest.size(), most_ranges));
    Ask(subject, request, reading);
  }
  return reading;
}

void SettleReading(Subject& subject, RealFile& file) {
  if (!file.IsAmbiguous()) return;
  const FileReading whole =
      ReadAtSize(subject, file, std::max<std::uint64_t>(file.stored().size(), 1));
  if (whole.outcome == Outcome::kOk) file.Matches(whole.Total());
}

bool IsWrong(const FileReading& reading, RealFile& file) {
  if (reading.outcome == Outcome::kOk) return !file.Matches(reading.Total());
  return reading.outcome == Outcome::kError || reading.outcome == Outcome::kCrash ||
         reading.outcome == Outcome::kHang;
}

FailureKind KindOf(const FileReading& reading, const RealFile& file) {
  if (reading.outcome == Outcome::kCrash) return FailureKind::kCrash;
  if (reading.outcome == Outcome::kHang) return FailureKind::kHang;
  if (reading.outcome == Outcome::kError) return FailureKind::kError;
  const std::uint64_t count = reading.Total().count;
  if (count == file.expected().count) return FailureKind::kAltered;
  return count < file.expected().count ? FailureKind::kLost : FailureKind::kDuplicated;
}

std::string Describe(const FileReading& reading, const RealFile& file, std::uint64_t split_size) {
  const std::string at = fmt::format("at a split size of {}, the reader ", split_size);
  const FailureKind kind = KindOf(reading, file);
  if (kind <= FailureKind::kError) return at + "fails";
  const std::string count = Counted(reading.Total().count, "record");
  if (kind == FailureKind::kAltered) return at + "gives " + count + ", but with the wrong bytes";
  return at + "gives " + count + ", where the file has " + Counted(file.expected().count, "record");
}

}  // namespace splitcheck
