// One worker's use of a subject that it shares with others. While one waits for replies, the rest
// make their next cases and write their files, so a subject in another process is seldom idle.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

// A worker keeps the subject from its first request until its next turn. Only a turn's batch that
// was answered in good order gives it back at once. So no other worker's request comes between
// those that look into a failure.
class SharedSubject final : public Subject {
 public:
  // All who share `inner` give the same `mutex`. A turn is not sent once `is_over` is true.
  SharedSubject(Subject& inner, std::mutex& mutex, std::function<bool()> is_over);

  void BeginTurn();
  // Returns the seconds that the turn spent waiting for the subject.
  double EndTurn();
  // Waits for the subject now, and not in the middle of work that has a deadline.
  void Keep();
  void GiveBack();

  const Capabilities& capabilities() const override { return inner_.capabilities(); }
  void Read(const Request& request, Reply& reply) override;
  void ReadAll(std::span<const Request> requests, std::span<Reply> replies) override;
  void SetImpatient(bool impatient) override { impatient_ = impatient; }
  bool Restart(std::chrono::duration<double> most) override;

 private:
  // False: the replies have ended as stopped.
  bool MaySend(std::span<const Request> requests, std::span<Reply> replies);

  Subject& inner_;
  std::unique_lock<std::mutex> lock_;
  const std::function<bool()> is_over_;
  bool impatient_ = false;
  bool in_turn_ = false;
  bool turn_is_unsent_ = false;
  std::chrono::duration<double> waited_{0};
};

}  // namespace splitcheck
