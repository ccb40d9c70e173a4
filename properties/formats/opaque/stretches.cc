#include "stretches.h"

#include <algorithm>
#include <set>
#include <string>
#include <unordered_map>

namespace splitcheck {
namespace {

// A marker first shows near the start of a file. Words that recur equally often are most likely
// parts of one marker, so one stands for them.
std::vector<std::string_view> EarlyRecurringWords(std::string_view content, std::size_t length) {
  constexpr std::size_t kSample = std::size_t{256} << 10;
  constexpr std::size_t kEarly = 1024;
  constexpr std::size_t kMostWords = 6;
  content = content.substr(0, kSample);
  std::unordered_map<std::string_view, std::size_t> counts;
  for (std::size_t at = 0; at + length <= content.size(); ++at) {
    const std::string_view word = content.substr(at, length);
    if (at < kEarly || counts.contains(word)) ++counts[word];
  }
  std::vector<std::string_view> words;
  std::set<std::size_t> counts_seen = {1};
  for (std::size_t at = 0; at < kEarly && at + length <= content.size(); ++at) {
    const std::string_view word = content.substr(at, length);
    if (words.size() < kMostWords && counts_seen.insert(counts[word]).second) words.push_back(word);
  }
  return words;
}

}  // namespace

std::vector<Offsets> RecurringPlaces(std::string_view content) {
  constexpr std::size_t kMarker = 4;
  std::vector<Offsets> lists;
  const auto add = [&](std::string_view word, std::size_t shift) {
    Offsets places;
    for (std::size_t at = 0; !word.empty() && (at = content.find(word, at)) != std::string::npos;
         at += word.size()) {
      places.push_back(at + shift);
    }
    if (!places.empty() && std::ranges::count(lists, places) == 0) lists.push_back(places);
  };
  const std::string_view last = content.substr(content.size() - std::min(content.size(), kMarker));
  add("\n", 1);
  add(last, last.size());
  add(content.substr(0, kMarker), 0);
  for (const std::string_view word : EarlyRecurringWords(content, kMarker)) add(word, 0);
  return lists;
}

std::vector<Range> StretchesBetween(Offsets places, std::uint64_t file_size, std::size_t gaps) {
  constexpr std::size_t kMostStarts = 24;
  // A record may span several gaps, so that neither a round length nor a round start need fit.
  constexpr std::size_t kSlack = 4;
  if (places.empty() || places.front() != 0) places.insert(places.begin(), 0);
  if (places.back() != file_size) places.push_back(file_size);
  const std::size_t all = places.size() - 1;
  std::vector<Range> stretches;
  const auto add = [&](std::size_t first, std::size_t count) {
    if (first + count > all || count == all) return;
    stretches.push_back({places[first], places[first + count] - places[first]});
  };
  const std::size_t step = std::max(gaps <= kSlack ? 1 : gaps, all / kMostStarts);
  for (std::size_t count = gaps; count < gaps + (gaps < kSlack / 2 ? 1 : kSlack); ++count) {
    for (std::size_t kept = 0; kept < 2 && count + kept <= all; ++kept) {
      add(all - count - kept, count);
      add(kept, count);
    }
    for (std::size_t first = step + 1; first + count + 1 < all; first += step) add(first, count);
  }
  return stretches;
}

}  // namespace splitcheck
