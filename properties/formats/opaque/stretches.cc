#include "splitcheck/properties/stretches.h"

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

// A string that may frame records, and how far past its start the next record or frame does.
struct Marker {
  std::string_view word;
  std::size_t shift = 0;
};

std::vector<Marker> LikelyMarkers(std::string_view content) {
  constexpr std::size_t kMarker = 4;
  if (content.empty()) return {};
  const std::string_view last = content.substr(content.size() - std::min(content.size(), kMarker));
  std::vector<Marker> markers = {{"\n", 1}, {last, last.size()}, {content.substr(0, kMarker)}};
  for (const std::string_view word : EarlyRecurringWords(content, kMarker))
    markers.push_back({word});
  return markers;
}

}  // namespace

std::vector<Offsets> RecurringPlaces(std::string_view content) {
  std::vector<Offsets> lists;
  for (const auto& [word, shift] : LikelyMarkers(content)) {
    Offsets places;
    for (std::size_t at = 0; (at = content.find(word, at)) != std::string::npos;
         at += word.size()) {
      places.push_back(at + shift);
    }
    if (!places.empty() && std::ranges::count(lists, places) == 0) lists.push_back(places);
  }
  return lists;
}

std::vector<Offsets> DivisionsInto(std::uint64_t part_size, std::string_view content) {
  std::vector<Offsets> divisions;
  for (const Marker& marker : LikelyMarkers(content)) {
    Offsets edges;
    for (std::uint64_t from = 0; edges.empty() || edges.back() < content.size();
         from = edges.back() + part_size) {
      const std::string_view near = content.substr(std::min(from, content.size()), part_size);
      const std::size_t found = near.find(marker.word);
      if (found == near.npos && near.size() == part_size) break;
      edges.push_back(found == near.npos ? content.size() : from + found + marker.shift);
    }
    if (edges.size() < 2 || edges.back() < content.size()) continue;
    for (const std::uint64_t header : {std::uint64_t{0}, edges.front()}) {
      edges.front() = header;
      if (std::ranges::count(divisions, edges) == 0) divisions.push_back(edges);
    }
  }
  return divisions;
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
