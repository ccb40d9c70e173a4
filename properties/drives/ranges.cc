#include <fmt/format.h>

#include "drivers.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

// Each range is read on its own, so n²/2 of them stand for all 2^(n-1) partitions.
class Ranges final : public Driver {
 public:
  Ranges() : Driver({.name = "ranges", .takes_cuts = true}) {}

  void PlanUnsplit(std::string_view stored, Schedules& schedules) const override {
    schedules.AddPartition(0, {}, stored.size());
  }

  // IndexOfRange depends on this order.
  void PlanSplit(const Splitting& splitting, std::string_view stored, const Capabilities& /*can*/,
                 Schedules& schedules) const override {
    const std::uint64_t size = stored.size();
    if (!IsEvery(splitting) || size < 2) {
      return schedules.AddPartition(0, CutsOf(splitting, size), size);
    }
    const bool every_range = std::holds_alternative<EverySplit>(splitting);
    std::vector<Range>& ranges = schedules.ranges();
    for (std::uint64_t end = 1; end <= size; ++end) ranges.push_back({0, end});
    for (std::uint64_t start = 1; start < size; ++start) {
      for (std::uint64_t end = every_range ? start + 1 : size; end <= size; ++end) {
        ranges.push_back({start, end - start});
      }
    }
    schedules.EndRanges();
    schedules.overlapping = true;
  }

  Splitting SplittingOf(const Request& request) const override {
    Cuts cuts;
    for (const Range range : request.ranges) {
      if (range.start != 0) cuts.at.push_back(range.start);
    }
    return cuts;
  }

  std::uint64_t PartsIn(const Request& request) const override { return request.ranges.size(); }

  Splitting Draw(std::uint64_t size, Choices& choices) const override {
    if (size <= 16 && !choices.Percent(30)) return EverySplit{};
    if (size <= 120 && !choices.Percent(60)) return EveryCut{};
    if (choices.Percent(45)) return Cuts{DrawOffsets(1 + choices.Skewed(8), size, choices)};
    return DrawSplitSize(size, choices);
  }

  std::vector<Splitting> Alternatives(const Splitting& /*now*/, std::uint64_t size) const override {
    if (size <= 14) return {EverySplit{}};
    return {EveryCut{}, SplitSize{1}};
  }

  // There may be thousands, too many to build a tree for.
  void AppendField(const Request& request, std::string& line) const override {
    line += R"("ranges":[)";
    for (const Range& range : request.ranges) {
      fmt::format_to(std::back_inserter(line), "{}[{},{}]",
                     &range == request.ranges.data() ? "" : ",", range.start, range.length);
    }
    line += ']';
  }

  void ParseField(const Json& request, Schedules& schedules,
                  std::string& /*stored*/) const override {
    for (const Json& range : request.at("ranges")) {
      schedules.ranges().push_back({range.at(0), range.at(1)});
    }
    schedules.EndRanges();
  }
};

}  // namespace

const Driver& RangesDriver() {
  static const Ranges kDriver;
  return kDriver;
}

std::size_t IndexOfRange(const Splitting& every, std::uint64_t size, std::uint64_t start,
                         std::uint64_t end) {
  if (start == 0) return end - 1;
  if (std::holds_alternative<EveryCut>(every)) return size + start - 1;
  return start * size - start * (start - 1) / 2 + (end - start - 1);
}

}  // namespace splitcheck
