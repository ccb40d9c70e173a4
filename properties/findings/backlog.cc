#include "splitcheck/properties/backlog.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace splitcheck {
namespace {

std::size_t SizeOf(const Suspect& suspect) {
  return suspect.finding.failure.failing.content.size();
}

}  // namespace

void Backlog::Add(Suspect suspect) {
  const std::string signature = Signature(suspect.finding.failure);
  if (const auto rival = waiting_.find(signature); rival != waiting_.end()) {
    suspect.pauses = rival->second.pauses = std::max(suspect.pauses, rival->second.pauses);
    if (SizeOf(suspect) < SizeOf(rival->second)) rival->second = std::move(suspect);
    return;
  }
  const auto seen = sightings_since_taken_.find(signature);
  if (suspect.pauses > 0 || seen == sightings_since_taken_.end() ||
      std::has_single_bit(++seen->second)) {
    waiting_.emplace(signature, std::move(suspect));
  }
}

Suspect Backlog::TakeBest() {
  auto entry = waiting_.extract(BestEntry());
  sightings_since_taken_.emplace(entry.key(), 1);
  symptoms_taken_.insert(Symptom(entry.mapped().finding.failure));
  return std::move(entry.mapped());
}

Novelty Backlog::NoveltyOf(const Suspect& suspect) const {
  const Failure& failure = suspect.finding.failure;
  if (suspect.pauses > 0 || !symptoms_taken_.contains(Symptom(failure))) {
    return Novelty::kNewSymptom;
  }
  return sightings_since_taken_.contains(Signature(failure)) ? Novelty::kRepeat
                                                             : Novelty::kNewSignature;
}

Backlog::Waiting::const_iterator Backlog::BestEntry() const {
  return std::ranges::min_element(waiting_, {}, [&](const auto& entry) {
    return std::tuple(NoveltyOf(entry.second), entry.second.pauses, SizeOf(entry.second));
  });
}

}  // namespace splitcheck
