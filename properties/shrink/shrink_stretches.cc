// Steps that delete or flatten a stretch of the content.
#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string>

#include "splitcheck/properties/case_edits.h"
#include "steps.h"

namespace splitcheck {
namespace {

// The first few offsets that a fault may be tied to.
std::vector<std::uint64_t> Anchors(const Case& test_case) {
  const std::size_t most = Breadth(test_case) == kSmallContent ? 6 : 3;
  std::vector<std::uint64_t> anchors;
  const auto add = [&](std::span<const std::uint64_t> offsets) {
    for (const std::uint64_t offset : offsets.first(std::min(most, offsets.size()))) {
      anchors.push_back(offset);
    }
  };
  if (const auto* cuts = std::get_if<Cuts>(&test_case.splitting)) add(cuts->at);
  if (const auto* size = std::get_if<SplitSize>(&test_case.splitting)) add({&size->bytes, 1});
  add(test_case.layout.member_ends);

  // Where the first and last runs of one byte meet.
  const std::string& content = test_case.content;
  for (std::size_t at = 0, runs = 0; at < content.size() && runs < most; ++runs) {
    anchors.push_back(at = content.find_first_not_of(content[at], at));
  }
  for (std::size_t at = content.size() - 1, runs = 0; at < content.size() && runs < most; ++runs) {
    anchors.push_back((at = content.find_last_not_of(content[at], at)) + 1);
  }
  return anchors;
}

// Everywhere if the places are few, and otherwise at the ends and beside the anchors. The last
// comes first, since a deletion there moves nothing off an edge.
std::set<std::size_t, std::greater<>> StretchStarts(const Case& test_case, std::size_t length) {
  const std::size_t size = test_case.content.size();
  const std::size_t last = size - length;
  std::set<std::size_t, std::greater<>> starts = {0, last};
  const std::size_t step = size <= kSmallContent ? 1 : length;
  if (last / step <= Breadth(test_case)) {
    for (std::size_t start = 0; start < last; start += step) starts.insert(start);
  }
  for (const std::uint64_t anchor : Anchors(test_case)) {
    if (anchor <= last) starts.insert(anchor);
    if (anchor >= length && anchor <= size) starts.insert(anchor - length);
  }
  return starts;
}

}  // namespace

bool OfferWithSizes(Case shorter, std::size_t lost, const Offer& offer) {
  if (offer(shorter)) return true;
  if (shorter.overshoot != 0 || shorter.hole) {
    Case same_end = shorter;
    (same_end.hole ? same_end.hole->length : same_end.overshoot) += lost;
    if (offer(std::move(same_end))) return true;
  }
  Case all_reduced = shorter;
  std::size_t reducible = 0;
  for (std::uint64_t* size : SizesIn(all_reduced)) {
    if (*size <= lost) continue;
    *size -= lost;
    ++reducible;
  }
  for (std::uint64_t* size : SizesIn(shorter)) {
    if (*size <= lost) continue;
    *size -= lost;
    if (offer(shorter)) return true;
    *size += lost;
  }
  return reducible > 1 && offer(std::move(all_reduced));
}

bool DeleteTail(std::size_t length, const Case& test_case, const Offer& offer) {
  const std::size_t size = test_case.content.size();
  return length <= size && offer(Without(test_case, size - length, length));
}

bool DeleteHead(std::size_t length, const Case& test_case, const Offer& offer) {
  return length <= test_case.content.size() &&
         OfferWithSizes(Without(test_case, 0, length), length, offer);
}

bool DeleteStretches(std::size_t length, const Case& test_case, const Offer& offer) {
  const std::size_t size = test_case.content.size();
  if (length > size) return false;
  for (const std::size_t start : StretchStarts(test_case, length)) {
    if (OfferWithSizes(Without(test_case, start, length), length, offer)) return true;
  }
  // A cut at a fraction of the file stays on its byte only if both ends shrink.
  return std::holds_alternative<SplitCount>(test_case.splitting) && 2 * length <= size &&
         offer(WithEdits(test_case,
                         std::array{Edit{0, length, {}}, Edit{size - length, length, {}}}));
}

bool DeleteRecords(Format& format, std::size_t length, const Case& test_case, const Offer& offer) {
  if (length > test_case.content.size()) return false;
  const std::vector<Range> records = format.OutlineOf(test_case).records;
  std::set<std::pair<std::size_t, std::size_t>> tried;
  return std::ranges::any_of(StretchStarts(test_case, length), [&](std::size_t start) {
    const std::size_t first =
        std::ranges::upper_bound(records, start, {}, &Range::end) - records.begin();
    const std::size_t last =
        std::ranges::lower_bound(records, start + length, {}, &Range::start) - records.begin();
    if (first >= last || !tried.emplace(first, last).second) return false;
    std::optional<Case> fewer = format.WithoutRecords(test_case, {first, last - first});
    if (!fewer) return false;
    const std::size_t lost =
        test_case.content.size() - std::min(test_case.content.size(), fewer->content.size());
    return OfferWithSizes(std::move(*fewer), lost, offer);
  });
}

bool DeleteWholeSizes(const Case& test_case, const Offer& offer) {
  Case copy = test_case;
  const std::size_t size = test_case.content.size();
  std::vector<std::uint64_t> units = {1000};
  if (size < 2000) units.push_back(100);
  for (const std::uint64_t* unit : SizesIn(copy)) units.push_back(*unit);
  for (const std::uint64_t unit : units) {
    for (std::uint64_t count = std::bit_floor(size / unit); count > 0; count /= 2) {
      if (offer(Without(test_case, 0, count * unit))) return true;
      if (count * unit + unit < size && offer(Without(test_case, unit, count * unit))) return true;
    }
  }
  // A later split's buffer may start a step before it, which the first split's cannot.
  const auto* split = std::get_if<SplitSize>(&test_case.splitting);
  if (split == nullptr || split->bytes < 2 || split->bytes > size) return false;
  Case stepped_back = Without(test_case, 0, split->bytes - 1);
  stepped_back.splitting = SplitSize{split->bytes + 1};
  return offer(std::move(stepped_back));
}

bool DeleteWholeSplits(const Case& test_case, const Offer& offer) {
  const auto* count = std::get_if<SplitCount>(&test_case.splitting);
  if (count == nullptr) return false;
  const std::size_t size = test_case.content.size();
  for (std::uint64_t gone = std::bit_floor(count->splits); gone > 0; gone /= 2) {
    if (gone + 2 > count->splits) continue;
    const std::size_t length = size * gone / count->splits;
    for (Case fewer : {Without(test_case, size - length, length), Without(test_case, 0, length)}) {
      fewer.splitting = SplitCount{count->splits - gone};
      if (offer(std::move(fewer))) return true;
    }
  }
  return false;
}

bool DivideOffset(const Case& test_case, const Offer& offer) {
  constexpr std::size_t kLongestTail = 4;
  const std::size_t size = test_case.content.size();
  if (size <= kSmallContent) return false;
  const auto* cuts = std::get_if<Cuts>(&test_case.splitting);
  const std::size_t origin = cuts != nullptr && !cuts->at.empty() ? cuts->at[0] : 0;
  const std::size_t middle =
      test_case.content.find_first_not_of(test_case.content[size / 4], size / 4);
  const std::size_t end = middle == std::string::npos || middle < size / 2 ? size : middle;
  for (const std::size_t from : std::set<std::size_t>{0, origin < size / 8 ? origin : 0}) {
    for (std::size_t edge = end - 1; edge <= std::min(end + kLongestTail, size); ++edge) {
      for (const std::size_t parts : {2, 3, 5, 7}) {
        const std::size_t lost = (edge - from) / parts * (parts - 1);
        if ((edge - from) % parts != 0 || size / 16 + from + lost >= end) continue;
        if (OfferWithSizes(Without(test_case, from + size / 16, lost), lost, offer)) return true;
      }
    }
  }
  return false;
}

bool DeletePairsAndStretches(const Case& test_case, const Offer& offer) {
  constexpr std::size_t kTiny = 20;
  const std::string& content = test_case.content;
  for (std::size_t i = 0; content.size() <= kSmallContent && i < content.size(); ++i) {
    for (std::size_t j = i + 2; j < content.size(); ++j) {
      const bool alike = content[i] == content[j] && content[i] != kPlainByte;
      if (!alike && content.size() > kTiny) continue;
      if (j - i > 3 && offer(Without(test_case, i, j - i + (alike ? 0 : 1)))) return true;
      if ((alike || content.size() <= kTiny / 2) &&
          OfferWithSizes(WithEdits(test_case, std::array{Edit{i, 1, {}}, Edit{j, 1, {}}}), 1,
                         offer)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace splitcheck
