#include <array>

#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/range_tracker.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kAll = std::numeric_limits<std::uint64_t>::max();
// One split of a real file may take long, so cancellation is also looked for inside it.
constexpr std::uint64_t kBytesBetweenAsks = std::uint64_t{8} << 20;

class ReferenceSubject final : public Subject {
 public:
  explicit ReferenceSubject(Drive drive) { capabilities_.drive = drive; }

  const Capabilities& capabilities() const override { return capabilities_; }

  void Read(const Request& request, Reply& reply) override {
    options_ = ToReadOptions(*request.options);
    for (const Range range : request.ranges) ReadSplit(request, {range}, reply);
    if (!request.ranges.empty()) return;
    const Result<std::vector<Split>> splits =
        PlanSplits(request.file->NewSource(), options_, request.amount.value_or(kAll));
    if (!splits) return reply.End(Outcome::kError, splits.error().message);
    for (const Split& split : *splits) ReadSplit(request, split, reply);
  }

 private:
  void ReadSplit(const Request& request, const Split& split, Reply& reply) {
    if (reply.outcome != Outcome::kOk) return;
    if (IsCancelled(request.file->decoded_size())) return reply.End(Outcome::kStopped, "");
    if (request.digests) reply.digests.emplace_back();
    if (request.handoff) {
      ReadWithHandoff(request, split, reply);
    } else {
      RecordReader reader(request.file->NewSource(), split, options_);
      Take(reader, kAll, request, reply);
    }
    reply.EndSplit();
  }

  void ReadWithHandoff(const Request& request, const Split& split, Reply& reply) {
    RangeTracker tracker(split);
    RecordReader first(request.file->NewSource(), tracker, options_);
    Take(first, request.handoff->after_records, request, reply);
    std::optional<Split> rest;
    if (request.handoff->kind == Handoff::Kind::kResume) {
      rest = first.Checkpoint();
    } else {
      rest = tracker.TrySplit(request.handoff->at);
      Take(first, kAll, request, reply);
    }
    if (!rest) return;
    RecordReader second(request.file->NewSource(), *rest, options_);
    Take(second, kAll, request, reply);
  }

  void Take(RecordReader& reader, std::uint64_t most, const Request& request, Reply& reply) {
    const bool decoded_offsets = options_.codec != Codec::kBzip2 || !IsSplittable(options_);
    const auto add = [&](std::string_view record, std::uint64_t offset) {
      if (request.digests) return reply.digests.back().Add(record);
      reply.records.Add(record);
      if (decoded_offsets) reply.offsets.push_back(offset);
    };
    std::uint64_t asked_at = 0;
    for (Record record; most > 0 && reader.Next(record); --most) {
      if (record.offset - asked_at > kBytesBetweenAsks) {
        if (IsCancelled(record.offset - asked_at)) return reply.End(Outcome::kStopped, "");
        asked_at = record.offset;
      }
      if (options_.separator) {
        add(FormatRow(std::array<Field, 2>{record.key, record.value}), record.offset);
      } else {
        add(record.value, record.offset);
      }
    }
    if (reader.error()) reply.End(Outcome::kError, reader.error()->message);
  }

  ReadOptions options_;  // Of the present request.
  Capabilities capabilities_ = {.name = "reference",
                                .options = {kOptions.begin() + 1, kOptions.end()},
                                .codecs = {kCodecs.begin() + 1, kCodecs.end()},
                                .dialect = Declare({}),
                                .huge_files = true,
                                .past_end = true,
                                .short_reads = true,
                                .offsets = true,
                                .resume = true,
                                .dynamic_split = true,
                                .digests = true};
};

}  // namespace

std::unique_ptr<Subject> MakeReferenceSubject(Drive drive) {
  return std::make_unique<ReferenceSubject>(drive);
}

}  // namespace splitcheck
