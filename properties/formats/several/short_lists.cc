#include <deque>

#include "parts.h"

namespace splitcheck {
namespace {

constexpr std::size_t kMostFiles = 3;

class EveryList {
 public:
  EveryList(ShortFiles single, std::optional<std::size_t> most_tokens, Shard part)
      : next_single_(std::move(single.next)),
        most_tokens_(most_tokens),
        part_(part),
        wanted_(part.index - 1) {}

  std::optional<std::size_t> operator()(Case& list) {
    // Within one choice of lengths, a list's number has one digit for each file.
    for (; lengths_.empty() || wanted_ >= Count(lengths_.front()); lengths_.pop_front()) {
      if (lengths_.empty() && !StartNextTotal()) return std::nullopt;
      if (wanted_ < Count(lengths_.front())) break;
      wanted_ -= Count(lengths_.front());
    }
    std::vector<Case> files;
    std::uint64_t number = wanted_;
    for (const std::size_t length : lengths_.front()) {
      files.push_back(by_length_[length][number % by_length_[length].size()]);
      number /= by_length_[length].size();
    }
    wanted_ += part_.count;
    list = Joined(files.front(), files);
    return total_ - 1;
  }

 private:
  using Lengths = std::vector<std::size_t>;

  std::uint64_t Count(const Lengths& lengths) const {
    std::uint64_t count = 1;
    for (const std::size_t length : lengths)
      count *= length < by_length_.size() ? by_length_[length].size() : 0;
    return count;
  }

  bool StartNextTotal() {
    const std::size_t total = total_++;
    if (most_tokens_ && total > *most_tokens_) return false;
    for (Case file; !ended_ && by_length_.size() <= total + 1;) {
      const std::optional<std::size_t> length = next_single_(file);
      ended_ = !length;
      if (ended_) break;
      by_length_.resize(std::max(by_length_.size(), *length + 1));
      by_length_[*length].push_back(file);
    }
    if (ended_ && total > kMostFiles * by_length_.size()) return false;
    lengths_.push_back({total});
    for (std::size_t first = 0; first + 1 <= total; ++first) {
      lengths_.push_back({first, total - 1 - first});
      for (std::size_t second = 0; first + second + 2 <= total; ++second) {
        lengths_.push_back({first, second, total - 2 - first - second});
      }
    }
    return true;
  }

  std::function<std::optional<std::size_t>(Case&)> next_single_;
  std::optional<std::size_t> most_tokens_;
  Shard part_;
  std::uint64_t wanted_;  // The next list's number, from the first of `lengths_`.
  std::vector<std::vector<Case>> by_length_;
  std::deque<Lengths> lengths_;  // The ways that are left to share the present total.
  std::size_t total_ = 0;        // One more than the present total.
  bool ended_ = false;
};

}  // namespace

ShortFiles ShortLists(ShortFiles single, std::optional<std::size_t> most_tokens, Shard part) {
  const double share = single.share;
  return {share, EveryList(std::move(single), most_tokens, part)};
}

}  // namespace splitcheck
