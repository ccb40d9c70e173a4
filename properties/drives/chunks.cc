#include <algorithm>

#include "drivers.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

using Offsets = std::vector<std::uint64_t>;

// Those of `cuts` that the subject takes, each moved back to where it does.
Offsets Allowed(const Offsets& cuts, std::string_view stored, const Capabilities& can) {
  Offsets allowed;
  for (std::uint64_t cut : cuts) {
    cut = std::min<std::uint64_t>(cut, stored.size());
    while (can.whole_characters && cut > 0 && cut < stored.size() && (stored[cut] & 0xC0) == 0x80) {
      --cut;
    }
    const bool is_inside = cut > (allowed.empty() ? 0 : allowed.back()) && cut < stored.size();
    if (is_inside || can.empty_chunks) allowed.push_back(cut);
  }
  return allowed;
}

// A parser carries state from chunk to chunk, so no few chunkings stand for the others.
class Chunks final : public Driver {
 public:
  Chunks() : Driver({.name = "chunks", .takes_cuts = true, .one_pass = true}) {}

  void PlanUnsplit(std::string_view stored, Schedules& schedules) const override {
    if (!stored.empty()) schedules.ranges().push_back({0, stored.size()});
    schedules.EndRanges();
  }

  void PlanSplit(const Splitting& splitting, std::string_view stored, const Capabilities& can,
                 Schedules& schedules) const override {
    const auto add = [&](const Offsets& cuts) {
      if (!cuts.empty()) schedules.AddPartition(0, cuts, stored.size());
    };
    if (const auto* cuts = std::get_if<Cuts>(&splitting))
      return add(Allowed(cuts->at, stored, can));
    static const Splitting kBytes = SplitSize{1};
    const Splitting& even = IsEvery(splitting) ? kBytes : splitting;
    const Offsets places =
        Allowed(CutsOf(even, stored.size()), stored, {.whole_characters = can.whole_characters});
    if (!IsEvery(splitting)) return add(places);

    for (const std::uint64_t place : places) add({place});
    if (can.empty_chunks) {
      add({0});
      for (const std::uint64_t place : places) add({place, place});
      add({stored.size()});
    }
    if (std::holds_alternative<EverySplit>(splitting) && places.size() <= kMostPlacesInFull) {
      for (std::uint64_t subset = 3; subset >> places.size() == 0; ++subset) {
        Offsets cuts;
        for (std::size_t i = 0; i < places.size(); ++i) {
          if ((subset >> i & 1) != 0) cuts.push_back(places[i]);
        }
        if (cuts.size() > 1) add(cuts);
      }
      return;
    }
    const bool in_threes =
        std::holds_alternative<EverySplit>(splitting) && places.size() <= kMostPlacesInThrees;
    for (std::size_t i = 0; in_threes && i < places.size(); ++i) {
      for (std::size_t j = i + 1; j < places.size(); ++j) add({places[i], places[j]});
    }
    if (places.size() > 1) add(places);
  }

  Splitting SplittingOf(const Request& request) const override {
    Cuts cuts;
    for (std::size_t i = 1; i < request.ranges.size(); ++i)
      cuts.at.push_back(request.ranges[i].start);
    return cuts;
  }

  std::uint64_t PartsIn(const Request& request) const override { return request.ranges.size(); }

  // Each chunking is a request, and chunks of one byte meet most faults at once.
  Splitting Draw(std::uint64_t size, Choices& choices) const override {
    if (size <= 60 && !choices.Percent(88)) {
      if (size <= 6) return EverySplit{};
      return EveryCut{};
    }
    if (!choices.Percent(75)) return SplitSize{1 + size / kMostDrawnSplits};
    if (!choices.Percent(70)) return DrawSplitSize(size, choices);
    const std::uint64_t count = 1 + choices.Skewed(std::min(size, kMostDrawnSplits));
    return Cuts{DrawOffsets(count, size, choices)};
  }

  std::vector<Splitting> Alternatives(const Splitting& /*now*/, std::uint64_t size) const override {
    if (size <= 6) return {EverySplit{}};
    if (size <= 60) return {EveryCut{}};
    return {SplitSize{1}};
  }

  void AppendField(const Request& request, std::string& line) const override {
    line += R"("chunks":[)";
    for (const Range& chunk : request.ranges) {
      line += &chunk == request.ranges.data() ? "\"" : ",\"";
      (line += ToHex(request.file->bytes().substr(chunk.start, chunk.length))) += '"';
    }
    line += ']';
  }

  void ParseField(const Json& request, Schedules& schedules, std::string& stored) const override {
    for (const Json& hex : request.at("chunks")) {
      const std::string chunk = ValueOrThrow(FromHex(TextFromJson(hex)));
      schedules.ranges().push_back({stored.size(), chunk.size()});
      stored += chunk;
    }
    schedules.EndRanges();
  }

 private:
  // Up to the first, EverySplit is every chunking. Past it, those into two and into single bytes,
  // and up to the second also those into three.
  static constexpr std::size_t kMostPlacesInFull = 9;
  static constexpr std::size_t kMostPlacesInThrees = 24;
};

}  // namespace

const Driver& ChunksDriver() {
  static const Chunks kDriver;
  return kDriver;
}

}  // namespace splitcheck
