// The requests that one case needs, and their replies.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "splitcheck/properties/model.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

// The first request is the baseline: the unsplit read or, for a file with a hole, the same ranges
// without it. Each of the others splits the file. Reusing a trial reuses its memory.
class Trial {
 public:
  // `value` must outlive the trial's use. False: it is not valid input in this dialect.
  bool Prepare(const Case& value, const Capabilities& capabilities, const Dialect& dialect);

  // Replaces the request for overlapping ranges with one for each partition, for a subject that
  // turns out to hide which range a record came from.
  void AskForPartitions();

  // Removes the case's files.
  void Finish();

  const Case& value() const { return *value_; }
  std::uint64_t stored_size() const { return file_->bytes().size(); }
  const ModelOutput& model() const { return model_; }  // Under reading 0.
  std::span<const Request> requests() const { return requests_; }
  // Whether the one split request holds every range of EverySplit or EveryCut, not a partition.
  bool overlapping() const { return overlapping_; }

  // Reads it from `subject`, unless it has come already. Indexes must be asked for in order.
  const Reply& ReplyTo(std::size_t index, Subject& subject);

  // Takes the replies to all the requests.
  void Deliver(std::span<Reply> replies);

  // For EverySplit and EveryCut, the place of [start, end) among the ranges of the request.
  std::size_t IndexOfRange(std::uint64_t start, std::uint64_t end) const;

 private:
  bool PlanRanges(bool past_end);
  bool PlanAroundHole(const std::vector<std::uint64_t>& cuts);

  const Case* value_ = nullptr;
  std::optional<StoredFile> file_;
  std::optional<Case> without_hole_;
  std::optional<StoredFile> file_without_hole_;
  ModelOutput model_;
  std::vector<Range> baseline_ranges_;
  std::vector<Range> ranges_;
  std::vector<Request> requests_;
  std::deque<Reply> replies_;  // So that adding requests moves no reply.
  std::size_t answered_ = 0;
  bool overlapping_ = false;
};

}  // namespace splitcheck
