#include "shared_subject.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "splitcheck/properties/driver.h"

namespace splitcheck {

SharedSubject::SharedSubject(Subject& inner, std::mutex& mutex, std::function<bool()> is_over)
    : inner_(inner), lock_(mutex, std::defer_lock), is_over_(std::move(is_over)) {}

void SharedSubject::BeginTurn() {
  GiveBack();
  in_turn_ = turn_is_unsent_ = true;
  waited_ = {};
}

double SharedSubject::EndTurn() {
  in_turn_ = turn_is_unsent_ = false;
  return waited_.count();
}

void SharedSubject::Keep() {
  if (lock_) return;
  const auto began = std::chrono::steady_clock::now();
  lock_.lock();
  waited_ += std::chrono::steady_clock::now() - began;
}

void SharedSubject::GiveBack() {
  if (lock_) lock_.unlock();
}

bool SharedSubject::MaySend(std::span<const Request> requests, std::span<Reply> replies) {
  // A file that cannot be written is reported by the subject, which tries again.
  for (const Request& request : requests) {
    if (DriverOf(capabilities().drive).traits.one_pass) break;
    std::ignore = request.file->Path();
    for (const StoredFile* file : request.files) std::ignore = file->Path();
  }
  Keep();
  if (turn_is_unsent_ && is_over_()) {
    for (Reply& reply : replies) reply.End(Outcome::kStopped, "");
    return false;
  }
  turn_is_unsent_ = false;
  inner_.SetImpatient(impatient_);
  return true;
}

void SharedSubject::Read(const Request& request, Reply& reply) {
  if (MaySend({&request, 1}, {&reply, 1})) inner_.Read(request, reply);
}

void SharedSubject::ReadAll(std::span<const Request> requests, std::span<Reply> replies) {
  if (!MaySend(requests, replies)) return;
  inner_.ReadAll(requests, replies);
  const auto in_good_order = [](const Reply& reply) { return reply.outcome <= Outcome::kRefused; };
  if (in_turn_ && std::ranges::all_of(replies, in_good_order)) GiveBack();
}

bool SharedSubject::Restart(std::chrono::duration<double> most) {
  Keep();
  return inner_.Restart(most);
}

}  // namespace splitcheck
