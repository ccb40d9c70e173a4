#include "splitcheck/properties/large_layouts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "splitcheck/properties/stored_file.h"

namespace splitcheck {
namespace {

// The length of the prefix of `text` that compresses to `target` bytes, or to nearly that; zero if
// all of it is too little. Stored size grows unevenly, so this closes in and then tries neighbours.
std::uint64_t PrefixOfStoredSize(std::string_view text, Codec codec, std::uint64_t target,
                                 std::uint64_t& stored_size) {
  constexpr int kMostTries = 16;
  std::map<std::uint64_t, std::uint64_t> tried;
  std::uint64_t length = std::min<std::uint64_t>(target, text.size());
  for (int i = 0; i < kMostTries; ++i) {
    stored_size = tried[length] = Encode(text.substr(0, length), codec, {}).value_or("").size();
    if (stored_size == 0) return 0;
    if (stored_size == target || i + 1 == kMostTries) break;
    if (stored_size < target && length == text.size()) return 0;
    const bool longer = stored_size < target;
    length = std::clamp<std::uint64_t>(length * target / stored_size, 1, text.size());
    while (tried.contains(length) && length > 1 && length < text.size()) length += longer ? 1 : -1;
  }
  return length;
}

void EndMembersAtStoredOffsets(std::span<const std::uint64_t> offsets, Case& test_case) {
  // Each try compresses the member again, which for larger ones costs more than reading them.
  const std::uint64_t largest = test_case.codec() == Codec::kBzip2 ? 1 << 16 : 1 << 20;
  constexpr std::uint64_t kSmallestMember = 40;
  std::uint64_t decoded_end = 0;
  std::uint64_t stored_end = 0;
  for (const std::uint64_t offset : offsets) {
    if (offset > largest + 4 || decoded_end == test_case.content.size()) return;
    if (offset < stored_end + kSmallestMember) continue;
    std::uint64_t stored_size = 0;
    const std::uint64_t length =
        PrefixOfStoredSize(std::string_view(test_case.content).substr(decoded_end),
                           test_case.codec(), offset - stored_end, stored_size);
    if (length == 0) return;
    test_case.layout.member_ends.push_back(decoded_end += length);
    stored_end += stored_size;
  }
}

}  // namespace

std::vector<std::uint64_t> RoundNumbers(std::uint64_t most) {
  std::vector<std::uint64_t> numbers;
  for (std::uint64_t power = 8; power <= most; power *= 2) numbers.push_back(power);
  for (std::uint64_t power = 10; power <= most; power *= 10) {
    for (const std::uint64_t factor : {1, 2, 5}) {
      if (factor * power <= most) numbers.push_back(factor * power);
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::uint64_t MostSplits(std::uint64_t size) {
  constexpr std::uint64_t kMostBytesRead = std::uint64_t{1} << 24;
  return std::clamp<std::uint64_t>(kMostBytesRead / (size + 1), 3, 2100);
}

void LayOutCompressed(std::string_view letters, std::optional<std::uint64_t> recipe, Random& random,
                      Case& test_case) {
  enum class Ends { kStored, kDecoded, kMany, kNone };
  constexpr std::array kTurns = {Ends::kNone, Ends::kStored, Ends::kDecoded, Ends::kStored,
                                 Ends::kNone, Ends::kMany,   Ends::kStored};
  const Ends kind = recipe ? kTurns.at(*recipe % kTurns.size()) : random.Pick(kTurns);
  const std::uint64_t size = test_case.content.size();
  const auto nudge =
      static_cast<std::uint64_t>(recipe ? 0 : random.OneOf({0, 0, -1, -1, 1, -2, 4}));
  const std::uint64_t splits = std::min(random.Between(2, 5), MostSplits(size));
  const bool binary = recipe ? *recipe != 3 : random.Percent(75);
  std::vector<std::uint64_t> offsets;
  for (const std::uint64_t round : RoundNumbers(size)) {
    if (std::has_single_bit(round) == binary) offsets.push_back(round + nudge);
  }

  auto& ends =
      recipe || random.Percent(70) ? test_case.layout.member_ends : test_case.layout.block_ends;
  if (kind == Ends::kStored) {
    for (char& byte : test_case.content) {
      if (letters.find(byte) != std::string_view::npos) byte = random.Pick(letters);
    }
    EndMembersAtStoredOffsets(offsets, test_case);
  } else if (kind == Ends::kDecoded) {
    ends = std::move(offsets);
  } else if (kind == Ends::kMany) {
    const std::uint64_t step =
        std::max<std::uint64_t>(size / (recipe ? 1200 : 2 + random.Skewed(1200)), 1);
    for (std::uint64_t end = step; end < size; end += step) ends.push_back(end);
  }
  test_case.splitting = SplitSize{1 + StoredFile(test_case).size() / splits};
}

}  // namespace splitcheck
