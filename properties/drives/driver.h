// All that differs between the ways to tell a subject how a file is divided.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/choices.h"
#include "splitcheck/properties/json_fwd.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

// How each of a file's requests divides it: by ranges, or by an amount. Reuse keeps the memory.
class Schedules {
 public:
  std::size_t size() const { return list_.size(); }
  void Clear();

  void AddAmount(std::optional<std::uint64_t> amount);
  // A schedule of the ranges from `start` to `end` that `cuts` make.
  void AddPartition(std::uint64_t start, std::span<const std::uint64_t> cuts, std::uint64_t end);
  // The ranges of all the schedules. EndRanges makes one of those that were added since the last.
  std::vector<Range>& ranges() { return ranges_; }
  void EndRanges() { AddAmount(std::nullopt); }

  // `request` under one of the schedules, valid until they change.
  Request Apply(std::size_t index, Request request) const;

  // The last schedule is no partition, but has every range of EverySplit or EveryCut.
  bool overlapping = false;

 private:
  struct Schedule {
    std::size_t ranges_end;
    std::optional<std::uint64_t> amount;
  };

  std::vector<Range> ranges_;
  std::vector<Schedule> list_;
};

class Driver {
 public:
  struct Traits {
    std::string_view name;
    bool takes_cuts = false;  // The file is divided where the case says, and not by the subject.
    bool one_pass = false;    // It is sent the bytes, and has no splits of its own to show.
  };

  explicit Driver(Traits its_traits) : traits(its_traits) {}
  virtual ~Driver() = default;

  // These add schedules for a file of the `stored` bytes. A splitting of another drive's kind gets
  // the nearest equivalent.
  virtual void PlanUnsplit(std::string_view stored, Schedules& schedules) const = 0;
  virtual void PlanSplit(const Splitting& splitting, std::string_view stored,
                         const Capabilities& can, Schedules& schedules) const = 0;

  // The splitting that a request with a partition or an amount stands for.
  virtual Splitting SplittingOf(const Request& request) const = 0;
  // About how many splits or chunks it asks for.
  virtual std::uint64_t PartsIn(const Request& request) const = 0;

  // For a small file of `size` stored bytes.
  virtual Splitting Draw(std::uint64_t size, Choices& choices) const = 0;
  // Others under which a file that was shrunk to `size` may still fail: all, if it is small enough.
  virtual std::vector<Splitting> Alternatives(const Splitting& now, std::uint64_t size) const = 0;

  // The drive's field in a request line, as `"name":value`; and back. A one-pass drive also sets
  // `stored`.
  virtual void AppendField(const Request& request, std::string& line) const = 0;
  virtual void ParseField(const Json& request, Schedules& schedules, std::string& stored) const = 0;

  const Traits traits;
};

const Driver& DriverOf(Drive drive);
inline std::string_view Name(Drive drive) { return DriverOf(drive).traits.name; }
// Every drive, in the order of the enumeration.
std::vector<Drive> AllDrives();

// One read of `request`'s file: unsplit, or under the first schedule that `splitting` gives.
Reply ReadOnce(Subject& subject, const Request& request,
               const std::optional<Splitting>& splitting = std::nullopt);

}  // namespace splitcheck
