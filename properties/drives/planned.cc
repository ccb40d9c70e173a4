// The drives whose subjects plan their own splits, from a size or from a count.
#include <fmt/core.h>

#include <algorithm>

#include "drivers.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

class Planned : public Driver {
 public:
  using Driver::Driver;

  void PlanUnsplit(std::string_view /*stored*/, Schedules& schedules) const override {
    schedules.AddAmount(std::nullopt);
  }

  // Each way to split is a whole request, so few files get them all.
  Splitting Draw(std::uint64_t size, Choices& choices) const override {
    if (size <= 24 && !choices.Percent(80)) return EveryCut{};
    return DrawOne(size, choices);
  }

  std::vector<Splitting> Alternatives(const Splitting& now, std::uint64_t size) const override {
    if (size <= 32) return {EveryCut{}};
    const auto* step = std::get_if<SplitSize>(&now);
    if (step == nullptr || step->bytes <= 2) return {SplitSize{1}};
    return {SplitSize{1}, SplitSize{step->bytes - 1}, SplitSize{step->bytes + 1}};
  }

  void AppendField(const Request& request, std::string& line) const override {
    line += fmt::format("\"{}\":{}", traits.name,
                        request.amount ? std::to_string(*request.amount) : "null");
  }

  void ParseField(const Json& request, Schedules& schedules,
                  std::string& /*stored*/) const override {
    const Json amount = request.value(std::string(traits.name), Json());
    schedules.AddAmount(amount.is_null() ? std::nullopt : std::optional(CountFromJson(amount)));
  }

 private:
  virtual Splitting DrawOne(std::uint64_t size, Choices& choices) const = 0;
};

class BySize final : public Planned {
 public:
  BySize() : Planned({.name = "size"}) {}

  void PlanSplit(const Splitting& splitting, std::string_view stored, const Capabilities& /*can*/,
                 Schedules& schedules) const override {
    if (IsEvery(splitting)) {
      for (std::uint64_t size = std::max<std::uint64_t>(stored.size(), 1); size > 0; --size) {
        schedules.AddAmount(size);
      }
    } else if (const auto size = SplitSizeOf(splitting, stored.size())) {
      schedules.AddAmount(size);
    }
  }

  Splitting SplittingOf(const Request& request) const override {
    return request.amount ? Splitting(SplitSize{*request.amount}) : Cuts{};
  }

  std::uint64_t PartsIn(const Request& request) const override {
    std::uint64_t size = request.files.empty() ? request.file->size() : 0;
    for (const StoredFile* file : request.files) size += file->size();
    return DivideUp(size, request.amount.value_or(size));
  }

 private:
  Splitting DrawOne(std::uint64_t size, Choices& choices) const override {
    return DrawSplitSize(size, choices);
  }
};

class ByCount final : public Planned {
 public:
  ByCount() : Planned({.name = "count"}) {}

  void PlanSplit(const Splitting& splitting, std::string_view stored, const Capabilities& /*can*/,
                 Schedules& schedules) const override {
    if (IsEvery(splitting)) {
      // A count may exceed the file's size.
      for (std::uint64_t count = 2; count <= std::max<std::uint64_t>(stored.size(), 1) + 1;
           ++count) {
        schedules.AddAmount(count);
      }
    } else if (const auto* count = std::get_if<SplitCount>(&splitting)) {
      schedules.AddAmount(std::max<std::uint64_t>(count->splits, 1));
    } else if (const auto size = SplitSizeOf(splitting, stored.size())) {
      schedules.AddAmount(DivideUp(stored.size(), *size));
    }
  }

  Splitting SplittingOf(const Request& request) const override {
    return request.amount ? Splitting(SplitCount{*request.amount}) : Cuts{};
  }

  std::uint64_t PartsIn(const Request& request) const override {
    return request.amount.value_or(1);
  }

 private:
  Splitting DrawOne(std::uint64_t size, Choices& choices) const override {
    if (choices.Percent(40)) return DrawSplitSize(size, choices);
    const std::uint64_t most = std::min(size + 2, kMostDrawnSplits);
    return SplitCount{2 + (choices.Percent(50) ? choices.Skewed(most) : choices.Below(most))};
  }
};

}  // namespace

const Driver& SizeDriver() {
  static const BySize kDriver;
  return kDriver;
}

const Driver& CountDriver() {
  static const ByCount kDriver;
  return kDriver;
}

}  // namespace splitcheck
