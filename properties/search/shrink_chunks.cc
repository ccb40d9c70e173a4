// Steps that delete or flatten a stretch of the content.
#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string>

#include "properties/search/case_edits.h"
#include "properties/search/shrink_steps.h"

namespace splitcheck {
namespace {

// The first few offsets that a fault may be tied to.
std::vector<std::uint64_t> Marks(const Case& value) {
  const std::size_t most = Breadth(value) == kSmallContent ? 6 : 3;
  std::vector<std::uint64_t> marks;
  const auto add = [&](std::span<const std::uint64_t> offsets) {
    for (const std::uint64_t offset : offsets.first(std::min(most, offsets.size()))) {
      marks.push_back(offset);
    }
  };
  if (const auto* cuts = std::get_if<Cuts>(&value.splitting)) add(cuts->at);
  if (const auto* size = std::get_if<SplitSize>(&value.splitting)) add({&size->bytes, 1});
  add(value.layout.member_ends);

  // Where the first and last runs of one byte meet.
  const std::string& content = value.content;
  for (std::size_t at = 0, runs = 0; at < content.size() && runs < most; ++runs) {
    marks.push_back(at = content.find_first_not_of(content[at], at));
  }
  for (std::size_t at = content.size() - 1, runs = 0; at < content.size() && runs < most; ++runs) {
    marks.push_back((at = content.find_last_not_of(content[at], at)) + 1);
  }
  return marks;
}

// Everywhere if the places are few, and otherwise at the ends and beside the marks. The last comes
// first, since a deletion there moves nothing off an edge.
std::set<std::size_t, std::greater<>> ChunkStarts(const Case& value, std::size_t length) {
  const std::size_t size = value.content.size();
  const std::size_t last = size - length;
  std::set<std::size_t, std::greater<>> starts = {0, last};
  const std::size_t step = size <= kSmallContent ? 1 : length;
  if (last / step <= Breadth(value)) {
    for (std::size_t start = 0; start < last; start += step) starts.insert(start);
  }
  for (const std::uint64_t mark : Marks(value)) {
    if (mark <= last) starts.insert(mark);
    if (mark >= length && mark <= size) starts.insert(mark - length);
  }
  return starts;
}

// Offers `shorter` as it is, then with the sizes that may have spanned the `lost` bytes reduced.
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

}  // namespace

bool DeleteTail(std::size_t length, const Case& value, const Offer& offer) {
  const std::size_t size = value.content.size();
  return length <= size && offer(Without(value, size - length, length));
}

bool DeleteHead(std::size_t length, const Case& value, const Offer& offer) {
  return length <= value.content.size() && OfferWithSizes(Without(value, 0, length), length, offer);
}

bool DeleteChunks(std::size_t length, const Case& value, const Offer& offer) {
  const std::size_t size = value.content.size();
  if (length > size) return false;
  for (const std::size_t start : ChunkStarts(value, length)) {
    if (OfferWithSizes(Without(value, start, length), length, offer)) return true;
  }
  // A cut at a fraction of the file stays on its byte only if both ends shrink.
  return std::holds_alternative<SplitCount>(value.splitting) && 2 * length <= size &&
         offer(Edited(value, std::array{Edit{0, length, {}}, Edit{size - length, length, {}}}));
}

bool DeleteRows(std::size_t length, const Case& value, const Offer& offer) {
  const std::string& content = value.content;
  if (length > content.size() || !(value.options.quote || content.find(',') != content.npos)) {
    return false;
  }
  std::vector<std::size_t> rows = {0};
  bool quoted = false;
  for (std::size_t i = 0; i < content.size(); ++i) {
    quoted ^= content[i] == value.options.quote;
    const bool ends_row = content[i] == '\n' || (content[i] == '\r' && content[i + 1] != '\n');
    if ((!quoted && ends_row) || i + 1 == content.size()) rows.push_back(i + 1);
  }
  return std::ranges::any_of(ChunkStarts(value, length), [&](std::size_t start) {
    const std::size_t first = *std::prev(std::ranges::upper_bound(rows, start));
    const std::size_t lost = *std::ranges::lower_bound(rows, start + length) - first;
    return OfferWithSizes(Without(value, first, lost), lost, offer);
  });
}

bool DeleteWholeSizes(const Case& value, const Offer& offer) {
  Case copy = value;
  const std::size_t size = value.content.size();
  std::vector<std::uint64_t> units = {1000};
  if (size < 2000) units.push_back(100);
  for (const std::uint64_t* unit : SizesIn(copy)) units.push_back(*unit);
  for (const std::uint64_t unit : units) {
    for (std::uint64_t count = std::bit_floor(size / unit); count > 0; count /= 2) {
      if (offer(Without(value, 0, count * unit))) return true;
      if (count * unit + unit < size && offer(Without(value, unit, count * unit))) return true;
    }
  }
  // A later split's buffer may start a step before it, which the first split's cannot.
  const auto* split = std::get_if<SplitSize>(&value.splitting);
  if (split == nullptr || split->bytes < 2 || split->bytes > size) return false;
  Case stepped_back = Without(value, 0, split->bytes - 1);
  stepped_back.splitting = SplitSize{split->bytes + 1};
  return offer(std::move(stepped_back));
}

bool DeleteWholeSplits(const Case& value, const Offer& offer) {
  const auto* count = std::get_if<SplitCount>(&value.splitting);
  if (count == nullptr) return false;
  const std::size_t size = value.content.size();
  for (std::uint64_t gone = std::bit_floor(count->splits); gone > 0; gone /= 2) {
    if (gone + 2 > count->splits) continue;
    const std::size_t length = size * gone / count->splits;
    for (Case fewer : {Without(value, size - length, length), Without(value, 0, length)}) {
      fewer.splitting = SplitCount{count->splits - gone};
      if (offer(std::move(fewer))) return true;
    }
  }
  return false;
}

bool DivideOffset(const Case& value, const Offer& offer) {
  constexpr std::size_t kLongestTail = 4;
  const std::size_t size = value.content.size();
  if (size <= kSmallContent) return false;
  const auto* cuts = std::get_if<Cuts>(&value.splitting);
  const std::size_t origin = cuts != nullptr && !cuts->at.empty() ? cuts->at[0] : 0;
  const std::size_t middle = value.content.find_first_not_of(value.content[size / 4], size / 4);
  const std::size_t end = middle == std::string::npos || middle < size / 2 ? size : middle;
  for (const std::size_t from : std::set<std::size_t>{0, origin < size / 8 ? origin : 0}) {
    for (std::size_t edge = end - 1; edge <= std::min(end + kLongestTail, size); ++edge) {
      for (const std::size_t parts : {2, 3, 5, 7}) {
        const std::size_t lost = (edge - from) / parts * (parts - 1);
        if ((edge - from) % parts != 0 || size / 16 + from + lost >= end) continue;
        if (OfferWithSizes(Without(value, from + size / 16, lost), lost, offer)) return true;
      }
    }
  }
  return false;
}

bool ScaleDownWithBuffer(const Case& value, const Offer& offer) {
  const std::string& content = value.content;
  if (content.size() > kLargeContent) {
    Case head = Without(value, kLargeContent / 2, content.size() - kLargeContent / 2);
    head.options.buffer_size = 1;
    if (offer(std::move(head))) return true;
  }
  for (std::size_t longest = 1; longest <= 6; ++longest) {
    std::vector<Edit> edits;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < content.size() && kept <= kSmallContent;) {
      const std::size_t end = std::min(content.find_first_not_of(content[at], at), content.size());
      if (end - at > longest) edits.push_back({at + longest, end - at - longest, {}});
      kept += std::min(end - std::exchange(at, end), longest);
    }
    if (kept > kSmallContent || edits.empty()) return false;
    Case small = Edited(value, edits);
    small.read_sizes.clear();
    if (small.splitting != Splitting(Cuts{})) small.splitting = EveryCut{};
    for (small.options.buffer_size = 1; small.options.buffer_size <= 4;
         ++small.options.buffer_size) {
      if (offer(small)) return true;
    }
  }
  return false;
}

bool DeletePairsAndStretches(const Case& value, const Offer& offer) {
  constexpr std::size_t kTiny = 20;
  const std::string& content = value.content;
  for (std::size_t i = 0; content.size() <= kSmallContent && i < content.size(); ++i) {
    for (std::size_t j = i + 2; j < content.size(); ++j) {
      const bool alike = content[i] == content[j] && content[i] != kPlainByte;
      if (!alike && content.size() > kTiny) continue;
      if (j - i > 3 && offer(Without(value, i, j - i + (alike ? 0 : 1)))) return true;
      if ((alike || content.size() <= kTiny / 2) &&
          OfferWithSizes(Edited(value, std::array{Edit{i, 1, {}}, Edit{j, 1, {}}}), 1, offer)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace splitcheck
