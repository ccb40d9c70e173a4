#include "trial.h"

#include <algorithm>

#include "splitcheck/properties/splitting.h"

namespace splitcheck {

bool Trial::Prepare(const Case& test_case, const Capabilities& can, const Format& format) {
  case_ = &test_case;
  if (!Expect(can, format)) return false;
  if (can.several_files) {
    for (const Range part : test_case.Files()) {
      several_files_.push_back(&files_.emplace_back(test_case, can.suffix, part));
    }
  } else {
    files_.emplace_back(test_case, can.suffix);
  }
  schedules_.Clear();
  if (!test_case.hole) {
    Plan(can);
  } else if (!PlanAroundHole()) {
    return false;
  }
  MakeRequests();
  answered_ = 0;
  return true;
}

bool Trial::Expect(const Capabilities& can, const Format& format) {
  known_ = Known::kRecords;
  expected_.records.Clear();
  expected_.offsets.clear();
  expected_.columns = 0;
  if (const auto* written = std::get_if<WrittenRecords>(&case_->held_to)) {
    for (const std::vector<std::string>& block : written->blocks) {
      for (const std::string& record : block) expected_.records.Add(record);
    }
  } else if (std::holds_alternative<RecordSpans>(case_->held_to)) {
    known_ = Known::kCount;
  } else if (std::holds_alternative<OwnReadOnly>(case_->held_to)) {
    known_ = Known::kValid;
  } else if (!format.Model(*case_, 0, expected_)) {
    const auto is_valid = [&](Reading reading) {
      return reading != 0 && format.Model(*case_, reading, expected_);
    };
    if (std::ranges::none_of(format.ReadingsOf(*case_), is_valid)) return false;
  }

  untuned_ = case_->settings;
  for (const OwnSetting& setting : can.settings) {
    if (!setting.changes_records) untuned_.Erase(setting.name);
  }
  if (!untuned_.empty()) known_ = Known::kNothing;
  return true;
}

void Trial::Plan(const Capabilities& can) {
  const Driver& driver = DriverOf(can.drive);
  const auto size = [](const StoredFile& file) { return file.size(); };
  const std::string_view stored = std::ranges::max_element(files_, {}, size)->bytes();
  driver.PlanUnsplit(stored, schedules_);
  const bool overshoots = can.past_end && can.drive == Drive::kRanges && case_->overshoot != 0;
  const bool unsplit =
      case_->splitting == Splitting(Cuts{}) || (can.drive == Drive::kRanges && stored.size() < 2);
  if (!unsplit || overshoots) driver.PlanSplit(case_->splitting, stored, can, schedules_);
  if (overshoots && !overlapping()) schedules_.ranges().back().length += case_->overshoot;
  // A handoff or a tuning must not change even the unsplit read.
  if (schedules_.size() == 1 && (case_->handoff || untuned_ != case_->settings)) {
    driver.PlanUnsplit(stored, schedules_);
  }
}

bool Trial::PlanAroundHole() {
  // A reader may look back from a cut to the line end before it, and must not meet the hole.
  const std::size_t line_end = case_->content.find('\n', case_->hole->at);
  if (line_end == std::string::npos || IsEvery(case_->splitting)) return false;
  const std::uint64_t size = case_->content.size();
  std::vector<std::uint64_t> cuts = CutsOf(case_->splitting, size);
  std::erase_if(cuts, [&](std::uint64_t cut) { return cut <= line_end + 1; });
  if (cuts.empty()) return false;

  schedules_.AddPartition(cuts[0], std::span(cuts).subspan(1), size);
  for (std::uint64_t& cut : cuts) cut += case_->hole->length;
  schedules_.AddPartition(cuts[0], std::span(cuts).subspan(1), size + case_->hole->length);
  without_hole_ = *case_;
  without_hole_->hole.reset();
  files_.emplace_back(*without_hole_);
  return true;
}

void Trial::MakeRequests() {
  const Request split{.file = &file(),
                      .options = &case_->options,
                      .handoff = case_->handoff,
                      .columns = expected_.columns,
                      .files = several_files_,
                      .settings = &case_->settings};
  requests_.clear();
  for (std::size_t i = 0; i < schedules_.size(); ++i) {
    requests_.push_back(schedules_.Apply(i, split));
  }
  requests_[0].handoff.reset();
  requests_[0].settings = &untuned_;
  if (case_->hole) requests_[0].file = &files_.back();
  if (replies_.size() < requests_.size()) replies_.resize(requests_.size());
}

void Trial::AskForPartitions() {
  const std::uint64_t size = file().size();
  schedules_.Clear();
  schedules_.AddPartition(0, {}, size);
  AnyCuts(case_->splitting, size, [&](std::span<const std::uint64_t> cuts) {
    schedules_.AddPartition(0, cuts, size);
    return false;
  });
  MakeRequests();
  answered_ = 1;
}

void Trial::Finish() {
  files_.clear();
  several_files_.clear();
}

const Reply& Trial::ReplyTo(std::size_t index, Subject& subject) {
  if (index >= answered_) {
    replies_[index].Clear();
    subject.Read(requests_[index], replies_[index]);
    answered_ = index + 1;
  }
  return replies_[index];
}

std::uint64_t Trial::SlowAnswers() const {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < answered_; ++i) count += replies_[i].slow_answers;
  return count;
}

void Trial::Deliver(std::span<Reply> replies) {
  std::ranges::move(replies, replies_.begin());
  answered_ = replies.size();
}

}  // namespace splitcheck
