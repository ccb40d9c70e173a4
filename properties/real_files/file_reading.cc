#include "file_reading.h"

#include <fmt/format.h>

#include <algorithm>

#include "splitcheck/properties/compare.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

constexpr std::size_t kMostRanges = 1 << 16;
// A subject in this process that gives no digests holds a request's records.
constexpr std::uint64_t kUsualBytesAsRecords = std::uint64_t{8} << 20;

void Ask(Subject& subject, Request request, FileReading& reading) {
  request.digests = true;
  Reply reply;
  subject.Read(request, reply);
  reading.outcome = reply.outcome;
  reading.message = reply.message;
  reading.splits_hidden = reply.splits_hidden;
  reading.slow_answers += reply.slow_answers;
  if (reply.outcome != Outcome::kOk) return;
  for (std::size_t i = reply.digests.size(); i < reply.split_ends.size(); ++i) {
    Digest& digest = reply.digests.emplace_back();
    const Slice split = SplitOf(reply, i);
    for (std::size_t j = split.first; j < split.last; ++j) digest.Add(reply.records[j]);
  }
  std::uint64_t count = 0;
  for (Digest& split : reply.digests) {
    split.has_order &= subject.capabilities().ordered;
    count += reading.splits.emplace_back(split).count;
  }
  reading.miscounted |= reply.counted.value_or(count) != count;
}

std::string DescribeSplitting(const std::optional<Splitting>& splitting) {
  if (!splitting) return "unsplit";
  if (const auto* size = std::get_if<SplitSize>(&*splitting)) {
    return fmt::format("at a split size of {}", size->bytes);
  }
  if (const auto* count = std::get_if<SplitCount>(&*splitting)) {
    return "in " + Counted(count->splits, "split");
  }
  const std::vector<std::uint64_t>& cuts = std::get<Cuts>(*splitting).at;
  if (cuts.size() > 4) return fmt::format("with {} cuts from {} on", cuts.size(), cuts.front());
  return fmt::format("cut at {}", fmt::join(cuts, ", "));
}

}  // namespace

Digest FileReading::Total() const {
  Digest total;
  for (const Digest& split : splits) total.Append(split);
  return total;
}

bool FileReading::Failed() const {
  return outcome == Outcome::kError || outcome == Outcome::kCrash || outcome == Outcome::kHang;
}

bool FileReading::IsWrong(const Digest& expected) const {
  return outcome == Outcome::kOk ? miscounted || Total() != expected : Failed();
}

bool FileReading::WasSplit(Drive drive) const {
  if (splits_hidden || DriverOf(drive).traits.takes_cuts) return parts > 1;
  return std::ranges::count_if(splits, [](const Digest& split) { return split.count != 0; }) > 1;
}

FileReading ReadRanges(Subject& subject, const Request& whole, std::span<const Range> ranges) {
  FileReading reading{.parts = ranges.size()};
  Request request = whole;
  for (; !ranges.empty() && reading.outcome == Outcome::kOk;
       ranges = ranges.subspan(request.ranges.size())) {
    std::size_t count = 0;
    for (std::uint64_t bytes = 0; count < std::min(ranges.size(), kMostRanges) &&
                                  (subject.capabilities().digests || bytes < kUsualBytesAsRecords);
         ++count) {
      bytes += ranges[count].length;
    }
    request.ranges = ranges.first(count);
    Ask(subject, request, reading);
  }
  return reading;
}

FileReading ReadFile(Subject& subject, const Request& whole, std::optional<Splitting> splitting) {
  const Capabilities& can = subject.capabilities();
  const Driver& driver = DriverOf(can.drive);
  std::string_view longest = whole.file->bytes();
  for (const StoredFile* file : whole.files) {
    if (file->size() > longest.size()) longest = file->bytes();
  }
  Schedules schedules;
  if (splitting) driver.PlanSplit(*splitting, longest, can, schedules);
  driver.PlanUnsplit(longest, schedules);  // For a splitting that leaves the file whole.
  const Request request = schedules.Apply(0, whole);

  FileReading reading{.parts = driver.PartsIn(request)};
  if (can.drive == Drive::kRanges) {
    reading = ReadRanges(subject, whole, request.ranges);
  } else {
    Ask(subject, request, reading);
  }
  reading.splitting = std::move(splitting);
  return reading;
}

FailureKind KindOf(const FileReading& reading, const Digest& expected) {
  if (reading.outcome == Outcome::kCrash) return FailureKind::kCrash;
  if (reading.outcome == Outcome::kHang) return FailureKind::kHang;
  if (reading.outcome == Outcome::kError) return FailureKind::kError;
  const Digest total = reading.Total();
  if (total.count != expected.count) {
    return total.count < expected.count ? FailureKind::kLost : FailureKind::kDuplicated;
  }
  return total.crc_sum == expected.crc_sum && total != expected ? FailureKind::kReordered
                                                                : FailureKind::kAltered;
}

std::string Describe(const FileReading& reading, const Digest& expected,
                     std::string_view standard) {
  const std::string start = DescribeSplitting(reading.splitting) + ", the reader ";
  if (reading.Failed()) return start + "fails";
  const std::string gives = start + "gives " + Counted(reading.Total().count, "record");
  if (reading.Total() == expected) return gives + ", but counts another number";
  const FailureKind kind = KindOf(reading, expected);
  if (kind == FailureKind::kReordered) return gives + ", but in another order";
  if (kind == FailureKind::kAltered) return gives + ", but with the wrong bytes";
  return fmt::format("{}, where {} {}", gives, standard, Counted(expected.count, "record"));
}

}  // namespace splitcheck
