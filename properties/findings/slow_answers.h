// Counts the slow answers to requests that belong to no case, such as the probe's.
#pragma once

#include "splitcheck/properties/subject.h"

namespace splitcheck {

class SlowAnswerCounter final : public Subject {
 public:
  explicit SlowAnswerCounter(Subject& inner) : inner_(inner) {}

  std::uint64_t count() const { return count_; }

  const Capabilities& capabilities() const override { return inner_.capabilities(); }

  void Read(const Request& request, Reply& reply) override {
    inner_.Read(request, reply);
    count_ += reply.slow_answers;
  }

  void ReadAll(std::span<const Request> requests, std::span<Reply> replies) override {
    inner_.ReadAll(requests, replies);
    for (const Reply& reply : replies) count_ += reply.slow_answers;
  }

  WriteReply Write(const WrittenRecords& records, const Settings& settings) override {
    return inner_.Write(records, settings);
  }

  void SetImpatient(bool impatient) override { inner_.SetImpatient(impatient); }
  bool Restart(std::chrono::duration<double> most) override { return inner_.Restart(most); }

 private:
  Subject& inner_;
  std::uint64_t count_ = 0;
};

}  // namespace splitcheck
