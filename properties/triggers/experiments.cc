#include "experiments.h"

#include <algorithm>

namespace splitcheck {

Experiments::Experiments(Checker& checker, const ShrinkLimits& limits)
    : checker_(checker), limits_(limits), was_impatient_(checker.impatient()) {
  checker.SetImpatient(true);
}

std::vector<Verdict> Experiments::Run(std::vector<Variant> variants) {
  // The clock is read between batches.
  const std::size_t widest = std::clamp<std::size_t>(capabilities().batch, 1, 16);
  std::vector<Verdict> verdicts(variants.size(), {.status = Verdict::Status::kSkipped});
  for (std::size_t next = 0; next < variants.size();) {
    if (limits_.stop.stop_requested() || std::chrono::steady_clock::now() >= limits_.deadline)
      break;
    std::vector<std::size_t> places;
    std::vector<Case> batch;
    for (; next < variants.size() && batch.size() < widest; ++next) {
      Variant& variant = variants[next];
      if (!variant || cases_left_ == 0 || variant->content.size() > bytes_left_ ||
          !format().space().pins.AreKeptBy(*variant)) {
        continue;
      }
      --cases_left_;
      bytes_left_ -= variant->content.size();
      places.push_back(next);
      batch.push_back(std::move(*variant));
    }
    if (batch.empty()) break;
    std::vector<Verdict> some = checker_.CheckAll(batch);
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (limits_.on_verdict) limits_.on_verdict(some[i]);
      if (some[i].status == Verdict::Status::kBroken) cases_left_ = 0;
      verdicts[places[i]] = std::move(some[i]);
    }
  }
  return verdicts;
}

const Failure* FailureLike(const Verdict& verdict, const Failure& like) {
  const auto found = std::ranges::find(verdict.failures, Symptom(like), Symptom);
  return found == verdict.failures.end() ? nullptr : &*found;
}

Variant WithFiller(Format& format, const Case& test_case, std::uint64_t offset, Pad::Filler filler,
                   std::uint64_t step) {
  for (const std::uint64_t steps : {1, 2, 3, 4, 6, 8, 16, 32, 64}) {
    const Pad pad{offset, steps * step, filler};
    if (Variant padded = format.Padded(test_case, {&pad, 1})) return padded;
  }
  return std::nullopt;
}

}  // namespace splitcheck
