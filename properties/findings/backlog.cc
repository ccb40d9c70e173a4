#include "splitcheck/properties/backlog.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace splitcheck {
namespace {

auto RankOf(const WaitingFailure& waiting) {
  return std::pair(waiting.may_be_slow, waiting.finding.failure.failing.content.size());
}

}  // namespace

void Backlog::Add(WaitingFailure waiting) {
  const std::string signature = Signature(waiting.finding.failure);
  if (const auto rival = waiting_.find(signature); rival != waiting_.end()) {
    waiting.pauses = rival->second.pauses = std::max(waiting.pauses, rival->second.pauses);
    if (RankOf(waiting) < RankOf(rival->second)) rival->second = std::move(waiting);
    return;
  }
  const auto seen = sightings_since_taken_.find(signature);
  if (waiting.pauses > 0 || seen == sightings_since_taken_.end() ||
      NoveltyOf(waiting) == Novelty::kNewSymptom || std::has_single_bit(++seen->second)) {
    waiting_.emplace(signature, std::move(waiting));
  }
}

WaitingFailure Backlog::TakeBest() {
  auto entry = waiting_.extract(BestEntry());
  sightings_since_taken_.emplace(entry.key(), 1);
  // What may turn out to be no failure cannot stand for others.
  if (!entry.mapped().may_be_slow) symptoms_taken_.insert(Symptom(entry.mapped().finding.failure));
  return std::move(entry.mapped());
}

void Backlog::Welcome(const std::string& signature) {
  const auto seen = sightings_since_taken_.find(signature);
  if (seen != sightings_since_taken_.end()) seen->second = 0;
}

Novelty Backlog::NoveltyOf(const WaitingFailure& waiting) const {
  const Failure& failure = waiting.finding.failure;
  if (!waiting.may_be_slow && (waiting.pauses > 0 || !symptoms_taken_.contains(Symptom(failure)))) {
    return Novelty::kNewSymptom;
  }
  return sightings_since_taken_.contains(Signature(failure)) ? Novelty::kRepeat
                                                             : Novelty::kNewSignature;
}

Backlog::BySignature::const_iterator Backlog::BestEntry() const {
  return std::ranges::min_element(waiting_, {}, [&](const auto& entry) {
    return std::tuple(NoveltyOf(entry.second), entry.second.pauses, RankOf(entry.second));
  });
}

}  // namespace splitcheck
