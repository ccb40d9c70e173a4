#include "splitcheck/properties/driver.h"

#include "drivers.h"

namespace splitcheck {
namespace {

const Driver* Find(Drive drive) {
  // clang-format off
  switch (drive) {
    case Drive::kRanges: return &RangesDriver();
    case Drive::kSize: return &SizeDriver();
    case Drive::kCount: return &CountDriver();
    case Drive::kChunks: return &ChunksDriver();
  }
  // clang-format on
  return nullptr;
}

}  // namespace

const Driver& DriverOf(Drive drive) { return *Find(drive); }

std::vector<Drive> AllDrives() {
  std::vector<Drive> drives;
  while (Find(static_cast<Drive>(drives.size())) != nullptr) {
    drives.push_back(static_cast<Drive>(drives.size()));
  }
  return drives;
}

void Schedules::Clear() {
  ranges_.clear();
  list_.clear();
  overlapping = false;
}

void Schedules::AddAmount(std::optional<std::uint64_t> amount) {
  list_.push_back({ranges_.size(), amount});
}

void Schedules::AddPartition(std::uint64_t start, std::span<const std::uint64_t> cuts,
                             std::uint64_t end) {
  for (const std::uint64_t cut : cuts) {
    ranges_.push_back({start, cut - start});
    start = cut;
  }
  ranges_.push_back({start, end - start});
  EndRanges();
}

Request Schedules::Apply(std::size_t index, Request request) const {
  const std::size_t first = index == 0 ? 0 : list_[index - 1].ranges_end;
  request.ranges = std::span(ranges_).subspan(first, list_[index].ranges_end - first);
  request.amount = list_[index].amount;
  return request;
}

Reply ReadOnce(Subject& subject, const Request& request,
               const std::optional<Splitting>& splitting) {
  const Capabilities& can = subject.capabilities();
  Schedules schedules;
  if (splitting) DriverOf(can.drive).PlanSplit(*splitting, request.file->bytes(), can, schedules);
  DriverOf(can.drive).PlanUnsplit(request.file->bytes(), schedules);
  Reply reply;
  subject.Read(schedules.Apply(0, request), reply);
  return reply;
}

}  // namespace splitcheck
