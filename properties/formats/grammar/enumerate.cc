#include "enumerate.h"

namespace splitcheck::grammar {

std::optional<std::size_t> Enumerator::Next(const std::function<void(Deriver&)>& derive) {
  while (true) {
    if (!AdvanceLastDeparture()) {
      if (lengths_seen_ < lengths_begun_) return std::nullopt;
      ++lengths_begun_;
    }
    arities_.clear();
    departures_made_ = 0;
    derive(*this);
    if (departures_.size() + 1 == lengths_begun_) {
      lengths_seen_ = lengths_begun_;
      return departures_.size();
    }
    departures_.push_back({arities_, departures_.empty() ? 0 : departures_.back().decision + 1});
  }
}

bool Enumerator::AdvanceLastDeparture() {
  for (; !departures_.empty(); departures_.pop_back()) {
    auto& [arities, decision, outcome] = departures_.back();
    for (; decision < arities.size(); ++decision, outcome = 0) {
      if (++outcome < arities[decision]) return true;
    }
  }
  return false;
}

std::uint32_t Enumerator::Decide(std::size_t arity) {
  if (arity < 2) return 0;
  arities_.push_back(arity);
  const bool departs = departures_made_ < departures_.size() &&
                       departures_[departures_made_].decision + 1 == arities_.size();
  return departs ? departures_[departures_made_++].outcome : 0;
}

}  // namespace splitcheck::grammar
