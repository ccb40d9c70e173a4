// The requests that one case needs, their replies, and what those should hold.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/format.h"

namespace splitcheck {

// The first request is the baseline: the unsplit read or, for a file with a hole, the same ranges
// without it. Each of the others splits the file. Reusing a trial reuses its memory.
class Trial {
 public:
  // What is known of the unsplit read.
  enum class Known {
    kRecords,
    kCount,
    kValid,    // Only that the file is valid input.
    kNothing,  // The subject's own settings may even make it invalid.
  };

  // `test_case` must outlive the trial's use. False: it is not valid input for the subject.
  bool Prepare(const Case& test_case, const Capabilities& can, const Format& format);

  // Replaces the request for overlapping ranges with one for each partition, for a subject that
  // turns out to hide which range a record came from.
  void AskForPartitions();

  // Removes the case's files.
  void Finish();

  const Case& test_case() const { return *case_; }
  const StoredFile& file() const { return files_.front(); }
  Known known() const { return known_; }
  // With Known::kRecords: under the first reading in which the file is valid.
  const ModelOutput& expected() const { return expected_; }
  std::span<const Request> requests() const { return requests_; }
  // Whether the one split request holds every range of EverySplit or EveryCut, not a partition.
  bool overlapping() const { return schedules_.overlapping; }

  // Reads it from `subject`, unless it has come already. Indexes must be asked for in order.
  const Reply& ReplyTo(std::size_t index, Subject& subject);

  // Of the replies that have come.
  std::uint64_t SlowAnswers() const;

  // Takes the replies to all the requests.
  void Deliver(std::span<Reply> replies);

 private:
  bool Expect(const Capabilities& can, const Format& format);
  void Plan(const Capabilities& can);
  bool PlanAroundHole();
  void MakeRequests();

  const Case* case_ = nullptr;
  std::deque<StoredFile> files_;
  std::vector<const StoredFile*> several_files_;
  std::optional<Case> without_hole_;
  Known known_ = Known::kRecords;
  ModelOutput expected_;
  Settings untuned_;  // The case's settings for the baseline.
  Schedules schedules_;
  std::vector<Request> requests_;
  std::deque<Reply> replies_;  // So that adding requests moves no reply.
  std::size_t answered_ = 0;
};

}  // namespace splitcheck
