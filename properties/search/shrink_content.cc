#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string>

#include "properties/search/case_edits.h"
#include "properties/search/shrink_steps.h"

namespace splitcheck {
namespace {

// Up to this size, every position is tried.
constexpr std::size_t kSmall = 48;

// The plainest bytes first. A byte is only ever replaced by a plainer one.
constexpr std::string_view kPlainBytes = "ab\n";

std::string_view PlainerThan(char byte) { return kPlainBytes.substr(0, kPlainBytes.find(byte)); }

// Where to try chunks of `length` bytes: everywhere if they are few, and otherwise at the ends of
// the file, beside its first marks, and where its first and last runs of one byte begin.
std::vector<std::size_t> ChunkStarts(const Case& value, std::size_t length) {
  const std::string& content = value.content;
  const std::size_t last = content.size() - length;
  std::set<std::size_t> starts = {0, last};
  const std::size_t step = content.size() <= kSmall ? 1 : length;
  if (last / step <= kSmall) {
    for (std::size_t start = 0; start < last; start += step) starts.insert(start);
  }
  const auto beside = [&](std::size_t mark) {
    if (mark <= last) starts.insert(mark);
    if (mark >= length && mark <= content.size()) starts.insert(mark - length);
  };
  constexpr std::size_t kMostMarks = 6;
  const auto* cuts = std::get_if<Cuts>(&value.splitting);
  for (const auto* marks : {cuts != nullptr ? &cuts->at : nullptr, &value.layout.member_ends}) {
    for (std::size_t i = 0; marks != nullptr && i < std::min(marks->size(), kMostMarks); ++i) {
      beside((*marks)[i]);
    }
  }
  for (std::size_t at = 0, runs = 0; at < content.size() && runs < kMostMarks; ++runs) {
    beside(at = content.find_first_not_of(content[at], at));
  }
  for (std::size_t at = content.size() - 1, runs = 0; at < content.size() && runs < kMostMarks;
       ++runs) {
    beside((at = content.find_last_not_of(content[at], at)) + 1);
  }

  // Within a run of one byte and between two marks, any chunk is as good as another.
  std::vector<std::size_t> distinct;
  for (const std::size_t start : starts) {
    const bool same_as_previous =
        !distinct.empty() && content.size() > kSmall &&
        content.find_first_not_of(content[distinct.back()], distinct.back()) >= start + length &&
        (cuts == nullptr || std::ranges::upper_bound(cuts->at, distinct.back()) ==
                                std::ranges::upper_bound(cuts->at, start + length - 1)) &&
        value.layout == Layout{};
    if (!same_as_previous) distinct.push_back(start);
  }
  // From the end, since a deletion there moves nothing off an edge.
  std::ranges::reverse(distinct);
  return distinct;
}

// Offers `shorter` as it is, then with the sizes that may have spanned the `lost` bytes reduced.
bool OfferWithSizes(Case shorter, std::size_t lost, const Offer& offer) {
  if (offer(shorter)) return true;
  if (shorter.overshoot != 0) {
    Case same_end = shorter;
    same_end.overshoot += lost;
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

bool DeleteChunks(std::size_t length, const Case& value, const Offer& offer) {
  const std::size_t size = value.content.size();
  if (length == 0 || length > size) return false;
  for (const std::size_t start : ChunkStarts(value, length)) {
    if (OfferWithSizes(Without(value, start, length), length, offer)) return true;
  }
  // A cut at a fraction of the file stays on its byte only if both ends shrink.
  return std::holds_alternative<SplitCount>(value.splitting) && 2 * length <= size &&
         offer(Edited(value, std::array{Edit{0, length, {}}, Edit{size - length, length, {}}}));
}

// Whole splits or buffers off the front leave the later edges on their bytes.
bool DeleteWholeSizes(const Case& value, const Offer& offer) {
  Case copy = value;
  const std::size_t size = value.content.size();
  std::vector<std::uint64_t> units = {1000, 100};
  for (const std::uint64_t* unit : SizesIn(copy)) units.push_back(*unit);
  for (const std::uint64_t unit : units) {
    for (std::uint64_t count = size / unit; count > 0; count /= 2) {
      if (offer(Without(value, 0, count * unit))) return true;
      if (count * unit + unit < size && offer(Without(value, unit, count * unit))) return true;
    }
  }
  return false;
}

bool FlattenChunks(std::size_t length, const Case& value, const Offer& offer) {
  if (length > value.content.size()) return false;
  const std::string flat(length, kPlainBytes[0]);
  return std::ranges::any_of(ChunkStarts(value, length), [&](std::size_t start) {
    if (value.content.compare(start, length, flat) == 0) return false;
    Case flatter = value;
    flatter.content.replace(start, length, flat);
    return offer(std::move(flatter));
  });
}

std::string DistinctBytes(std::string_view content) {
  std::array<bool, 256> seen = {};
  std::string bytes;
  for (const char byte : content) {
    if (!std::exchange(seen.at(static_cast<unsigned char>(byte)), true)) bytes += byte;
  }
  return bytes;
}

// A class of bytes at once, then halves of the bytes in use, and so down to single ones.
bool FlattenByteSets(const Case& value, const Offer& offer) {
  std::string bytes = DistinctBytes(value.content);
  std::erase(bytes, kPlainBytes[0]);
  std::string data = bytes;
  std::erase_if(data, [&](char byte) {
    const ReadOptions& options = value.options;
    return byte == '\r' || byte == '\n' || byte == '\0' || byte == options.quote ||
           byte == options.escape || options.delimiter.find(byte) != std::string::npos;
  });
  const auto offer_flat = [&](std::string_view set) {
    std::array<bool, 256> in_set = {};
    for (const char byte : set) in_set.at(static_cast<unsigned char>(byte)) = true;
    Case flatter = value;
    for (char& byte : flatter.content) {
      if (in_set[static_cast<unsigned char>(byte)]) byte = kPlainBytes[0];
    }
    return offer(std::move(flatter));
  };
  for (std::size_t part = data.size(); part > 1; part = (part + 1) / 2) {
    for (std::size_t first = 0; first < data.size(); first += part) {
      if (offer_flat(std::string_view(data).substr(first, part))) return true;
    }
  }
  return std::ranges::any_of(bytes, [&](const char& byte) { return offer_flat({&byte, 1}); });
}

// Single bytes, and the short substrings at the ends of the content and before its first line end.
std::set<std::string> Substrings(const std::string& content) {
  constexpr std::size_t kMostBytes = 16;
  constexpr std::size_t kWindow = 8;
  std::set<std::string> substrings;
  for (const char byte : DistinctBytes(content).substr(0, kMostBytes)) substrings.insert({byte});
  for (std::size_t length = 2; length <= 4; ++length) {
    for (std::size_t i = 0; i < kWindow && i + length <= content.size(); ++i) {
      substrings.insert(content.substr(i, length));
      substrings.insert(content.substr(content.size() - length - i, length));
    }
  }
  return substrings;
}

bool ShortenEverywhere(const Case& value, const Offer& offer) {
  const std::string& content = value.content;
  return std::ranges::any_of(Substrings(content), [&](const std::string& from) {
    // Deleting a lone occurrence is another step's work.
    const bool repeats = content.find(from, content.find(from) + from.size()) != std::string::npos;
    if (repeats && offer(Substituted(value, from, ""))) return true;
    if (from.size() == 1) return false;
    if (repeats && offer(Substituted(value, from, from.substr(from.size() / 2)))) return true;
    return from.size() > 2 && offer(Substituted(value, from, kPlainBytes.substr(0, 1)));
  });
}

bool SimplifyBytes(const Case& value, const Offer& offer) {
  const std::string& content = value.content;
  for (const char& byte : DistinctBytes(content).substr(0, kSmall)) {
    for (const char& plainer : PlainerThan(byte)) {
      if (offer(Substituted(value, {&byte, 1}, {&plainer, 1}))) return true;
    }
  }
  for (std::size_t i = 0; content.size() <= kSmall && i < content.size(); ++i) {
    for (const char plainer : PlainerThan(content[i])) {
      Case simpler = value;
      simpler.content[i] = plainer;
      if (offer(std::move(simpler))) return true;
    }
  }
  return false;
}

// Every row loses its first or last field, so that all keep the same number.
bool DeleteColumn(const Case& value, const Offer& offer) {
  const std::string_view content = value.content;
  std::vector<Edit> first_fields;
  std::vector<Edit> last_fields;
  std::size_t row_start = 0;
  std::size_t comma = std::string_view::npos;
  bool quoted = false;
  for (std::size_t i = 0; i <= content.size(); ++i) {
    const char byte = i < content.size() ? content[i] : '\n';
    quoted ^= byte == value.options.quote;
    if (!quoted && byte == ',') {
      if (comma == std::string_view::npos) first_fields.push_back({row_start, i + 1 - row_start});
      comma = i;
    } else if (!quoted && (byte == '\r' || byte == '\n')) {
      if (comma != std::string_view::npos) last_fields.push_back({comma, i - comma});
      comma = std::string_view::npos;
      row_start = i + 1;
    }
  }
  return !last_fields.empty() &&
         (offer(Edited(value, last_fields)) || offer(Edited(value, first_fields)));
}

// For what only goes in twos, such as quotes, and for longer stretches than the usual chunks.
bool DeletePairsAndStretches(const Case& value, const Offer& offer) {
  constexpr std::size_t kTiny = 20;
  const std::string& content = value.content;
  for (std::size_t i = 0; content.size() <= kSmall && i < content.size(); ++i) {
    for (std::size_t j = i + 2; j < content.size(); ++j) {
      const bool alike = content[i] == content[j] && content[i] != kPlainBytes[0];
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

}  // namespace

std::vector<ShrinkStep> ContentSteps(std::size_t size) {
  using Chunks = bool (*)(std::size_t, const Case&, const Offer&);
  std::vector<ShrinkStep> steps;
  const auto add = [&](Chunks chunks, std::size_t length) {
    steps.emplace_back(std::bind_front(chunks, length));
  };
  // Powers of two keep later bytes on the edges of any smaller buffer.
  std::size_t length = std::bit_floor(size);
  for (; length > std::max<std::size_t>(size / 8, 4); length /= 2) add(DeleteChunks, length);
  steps.insert(steps.end(), {DeleteWholeSizes, FlattenByteSets, DeleteColumn});
  // A large file that must stay large is made uniform first, which leaves few distinct chunks.
  for (std::size_t flat = std::bit_floor(size); size > kSmall && flat > 0; flat /= 2) {
    add(FlattenChunks, flat);
  }
  for (; length > 4; length /= 2) add(DeleteChunks, length);
  for (length = 4; length > 0; --length) add(DeleteChunks, length);
  steps.insert(steps.end(), {ShortenEverywhere, SimplifyBytes, DeletePairsAndStretches});
  return steps;
}

}  // namespace splitcheck
