
#include "steps.h"

namespace splitcheck {

std::vector<ShrinkStep> RecordSteps(Format& format, const Case& test_case) {
  std::vector<ShrinkStep> steps;
  AddHalvings(std::bind_front(DeleteRecords, std::ref(format)), test_case.content.size(), 1, steps);
  return steps;
}

std::vector<ShrinkStep> ByteSteps(const Case& test_case, const std::string& syntax,
                                  std::vector<ShrinkStep> structural) {
  const std::size_t size = test_case.content.size();
  const ShrinkStep flatten_data = std::bind_front(FlattenData, syntax);
  std::vector<ShrinkStep> steps = {DeleteWholeSplits};
  if (size > kSmallContent) {
    // Most faults are small, and a few halvings show it. A file that must stay large is made
    // uniform before the finer deletions, which leaves few of them that differ.
    AddHalvings(DeleteTail, size, size / 4, steps);
    AddHalvings(DeleteHead, size, size / 4, steps);
    steps.insert(steps.end(), {flatten_data, DeleteFiller});
    AddHalvings(DeleteTail, size, 1, steps);
    AddHalvings(DeleteHead, size, 1, steps);
    AddHalvings(FlattenStretches, size, 1, steps);
    AddHalvings(std::bind_front(EmptyRecordsInStretches, syntax), size, 4, steps);
  }
  std::ranges::move(structural, std::back_inserter(steps));
  steps.emplace_back(DeleteWholeSizes);
  AddHalvings(DeleteStretches, size, 4, steps);
  for (const std::size_t length : {3, 2, 1}) {
    steps.emplace_back(std::bind_front(DeleteStretches, length));
  }
  steps.insert(steps.end(),
               {flatten_data, std::bind_front(FlattenByteSets, syntax), ShortenEverywhere,
                SimplifyBytes, DivideOffset, DeletePairsAndStretches});
  // A planner's arithmetic may go wrong only at scattered sizes.
  const bool by_count = std::holds_alternative<SplitCount>(test_case.splitting);
  for (std::size_t length = size; by_count && size <= kSmallContent && length > 4; --length) {
    steps.emplace_back(std::bind_front(DeleteHead, length));
  }
  return steps;
}

}  // namespace splitcheck
