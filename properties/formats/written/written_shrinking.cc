#include "written_shrinking.h"

#include <algorithm>
#include <numeric>

#include "splitcheck/properties/shrink_steps.h"

namespace splitcheck {
namespace {

// Each candidate costs a write as well as a read.
constexpr std::size_t kMostPlaces = 12;

// The starts of runs of `length` among `size` things: all, or those at the two ends.
std::vector<std::size_t> Places(std::size_t size, std::size_t length) {
  std::vector<std::size_t> starts;
  for (std::size_t end = size; end >= length; end -= length) starts.push_back(end - length);
  if (!starts.empty() && starts.back() != 0) starts.push_back(0);
  if (starts.size() > kMostPlaces) starts.erase(starts.begin() + 2, starts.end() - 2);
  return starts;
}

// One step's view of a case.
class Shrinking {
 public:
  Shrinking(Writer& writer, const Case& test_case, const Offer& offer)
      : writer_(writer), case_(test_case), offer_(offer), document_(Document::Of(test_case)) {}

  bool DeleteBlocks(std::size_t count) {
    return std::ranges::any_of(Places(document_.block_ends.size(), count), [&](std::size_t first) {
      const std::size_t start = first == 0 ? 0 : document_.block_ends[first - 1];
      const Range gone{start, document_.block_ends[first + count - 1] - start};
      Document fewer = document_;
      const auto ends = fewer.block_ends.begin() + static_cast<std::ptrdiff_t>(first);
      fewer.block_ends.erase(ends, ends + static_cast<std::ptrdiff_t>(count));
      for (std::size_t& end : std::span(fewer.block_ends).subspan(first)) end -= gone.length;
      const auto records = fewer.records.begin() + static_cast<std::ptrdiff_t>(start);
      fewer.records.erase(records, records + static_cast<std::ptrdiff_t>(gone.length));
      return Try(fewer, gone);
    });
  }

  bool DeleteRecords(std::size_t count) {
    // With one record in each block, deleting blocks has tried these.
    if (count > 1 && document_.block_ends.size() == document_.records.size()) return false;
    return std::ranges::any_of(Places(document_.records.size(), count), [&](std::size_t first) {
      Document fewer = document_;
      fewer.Replace({first, count}, {});
      return Try(fewer, {first, count});
    });
  }

  bool JoinBlocks(std::size_t count) {
    const std::size_t joints = std::max<std::size_t>(document_.block_ends.size(), 1) - 1;
    return std::ranges::any_of(Places(joints, count), [&](std::size_t first) {
      Document joined = document_;
      const auto ends = joined.block_ends.begin() + static_cast<std::ptrdiff_t>(first);
      joined.block_ends.erase(ends, ends + static_cast<std::ptrdiff_t>(count));
      const std::size_t start = document_.block_ends[first];
      return Try(joined, {start, document_.block_ends[first + count - 1] - start});
    });
  }

  // All the records become one letter, or as many letters as they have bytes.
  bool FlattenRecords(std::size_t longest) {
    Document flat = document_;
    for (std::string& record : flat.records) record.assign(std::min(record.size(), longest), 'a');
    return flat.records != document_.records && Try(flat, {0, flat.records.size()});
  }

  bool DeleteBytes(std::size_t length) {
    return AnyStretch(length,
                      [&](std::string& record, std::size_t at) { record.erase(at, length); });
  }

  bool FlattenBytes(std::size_t length) {
    return AnyStretch(length, [&](std::string& record, std::size_t at) {
      record.replace(at, length, length, 'a');
    });
  }

 private:
  // Changes stretches of the longest few records.
  template <typename Change>
  bool AnyStretch(std::size_t length, const Change& change) {
    std::vector<std::size_t> order(document_.records.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t i) { return document_.records[i].size(); });
    order.resize(std::min<std::size_t>(order.size(), 4));
    for (const std::size_t index : order) {
      std::set<std::string> tried = {document_.records[index]};
      for (const std::size_t at : Places(document_.records[index].size(), length)) {
        Document simpler = document_;
        std::string& record = simpler.records[index];
        change(record, at);
        if (tried.insert(record).second && writer_.MayHold(record) && Try(simpler, {index, 1}))
          return true;
      }
    }
    return false;
  }

  bool Try(const Document& simpler, Range changed) {
    std::optional<Case> file = writer_.Rewrite(case_, simpler, changed);
    if (!file) return false;
    const std::size_t lost =
        case_.content.size() - std::min(case_.content.size(), file->content.size());
    if (OfferWithSizes(*file, lost, offer_)) return true;
    // A cut may be tied to the file's start or to its end, and not to the records around it.
    const Splitting moved = std::exchange(file->splitting, case_.splitting);
    if (moved != case_.splitting && offer_(*file)) return true;
    file->splitting = Without(case_, 0, lost).splitting;
    return file->splitting != moved && file->splitting != case_.splitting &&
           offer_(std::move(*file));
  }

  Writer& writer_;
  const Case& case_;
  const Offer& offer_;
  const Document document_;
};

}  // namespace

std::vector<ShrinkStep> WrittenSteps(Writer& writer, const Case& test_case) {
  const Document document = Document::Of(test_case);
  std::size_t longest = 0;
  for (const std::string& record : document.records) longest = std::max(longest, record.size());

  std::vector<ShrinkStep> steps;
  const auto step_of = [&writer](bool (Shrinking::*step)(std::size_t)) {
    return [&writer, step](std::size_t amount, const Case& current, const Offer& offer) {
      return (Shrinking(writer, current, offer).*step)(amount);
    };
  };
  AddHalvings(step_of(&Shrinking::DeleteBlocks), document.block_ends.size(), 1, steps);
  AddHalvings(step_of(&Shrinking::DeleteRecords), document.records.size(), 1, steps);
  steps.emplace_back(std::bind_front(step_of(&Shrinking::FlattenRecords), 1));
  steps.emplace_back(std::bind_front(step_of(&Shrinking::FlattenRecords), longest));
  AddHalvings(step_of(&Shrinking::DeleteBytes), longest, 1, steps);
  AddHalvings(step_of(&Shrinking::JoinBlocks), document.block_ends.size(), 1, steps);
  AddHalvings(step_of(&Shrinking::FlattenBytes), longest, 1, steps);
  return steps;
}

}  // namespace splitcheck
