#include "properties/search/large_layouts.h"

#include <algorithm>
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
    stored_size = tried[length] = Encode(text.substr(0, length), codec, {}).size();
    if (stored_size == target || i + 1 == kMostTries) break;
    if (stored_size < target && length == text.size()) return 0;
    const bool longer = stored_size < target;
    length = std::clamp<std::uint64_t>(length * target / stored_size, 1, text.size());
    while (tried.contains(length) && length > 1 && length < text.size()) length += longer ? 1 : -1;
  }
  return length;
}

void EndMembersAtStoredPowers(std::uint64_t offset, Case& value) {
  // Each try compresses the member again, which for larger ones costs more than reading them.
  const std::uint64_t largest = value.options.codec == Codec::kBzip2 ? 1 << 16 : 1 << 20;
  std::uint64_t decoded_end = 0;
  std::uint64_t stored_end = 0;
  for (std::uint64_t power = 64; power <= largest && decoded_end < value.content.size();
       power *= 2) {
    if (power + offset <= stored_end) continue;
    std::uint64_t stored_size = 0;
    const std::uint64_t length =
        PrefixOfStoredSize(std::string_view(value.content).substr(decoded_end), value.options.codec,
                           power + offset - stored_end, stored_size);
    if (length == 0) return;
    value.layout.member_ends.push_back(decoded_end += length);
    stored_end += stored_size;
  }
}

}  // namespace

void ChooseLargeLayout(std::string_view letters, Random& random, Case& value) {
  const std::uint64_t size = value.content.size();
  const auto offset = static_cast<std::uint64_t>(random.OneOf({0, 0, 0, 0, -1, 1, -2, 4}));
  auto& ends = random.Percent(70) ? value.layout.member_ends : value.layout.block_ends;
  const std::uint64_t choice = random.Below(100);
  if (choice < 45) {
    for (char& byte : value.content) {
      if (letters.find(byte) != std::string_view::npos) byte = random.Pick(letters);
    }
    EndMembersAtStoredPowers(offset, value);
  } else if (choice < 65) {
    for (std::uint64_t power = 16; power + offset < size; power *= 2)
      ends.push_back(power + offset);
  } else if (choice < 85) {
    const std::uint64_t step = 1 + size / (2 + random.Skewed(1200));
    for (std::uint64_t end = step; end < size; end += step) ends.push_back(end);
  }
}

}  // namespace splitcheck
