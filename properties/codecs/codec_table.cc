#include "splitcheck/properties/codec_table.h"

#include <algorithm>
#include <cstdlib>

#include "encoders.h"

namespace splitcheck {
namespace {

Result<std::string> EncodeMembers(std::string_view content, Codec codec, const Layout& layout) {
  std::string stored;
  std::uint64_t start = 0;
  auto block_end = layout.block_ends.begin();
  for (std::size_t member = 0; member <= layout.member_ends.size(); ++member) {
    const std::uint64_t end =
        member < layout.member_ends.size()
            ? std::clamp<std::uint64_t>(layout.member_ends[member], start, content.size())
            : content.size();
    std::vector<std::string_view> blocks;
    for (; block_end != layout.block_ends.end() && *block_end < end; ++block_end) {
      if (*block_end <= start) continue;
      blocks.push_back(content.substr(start, *block_end - start));
      start = *block_end;
    }
    blocks.push_back(content.substr(start, end - start));
    start = end;
    Result<std::string> encoded = InfoOf(codec).encode_member(blocks);
    if (!encoded) return encoded;
    stored += *encoded;
  }
  return stored;
}

}  // namespace

CodecInfo InfoOf(Codec codec) {
  // clang-format off
  switch (codec) {
    case Codec::kNone: return {EncodePlain, "", /*splits=*/true};
    case Codec::kGzip: return {EncodeGzip, "\x1f\x8b"};
    case Codec::kDeflate: return {EncodeDeflate};
    case Codec::kZstd: return {EncodeZstd, "\x28\xB5\x2F\xFD"};
    case Codec::kSnappy: return {EncodeSnappy};
    case Codec::kLz4: return {EncodeLz4};
    case Codec::kBzip2: return {EncodeBzip2, "BZh", /*splits=*/true};
  }
  // clang-format on
  std::abort();
}

Result<std::string> Encode(std::string_view content, Codec codec, const Layout& layout) {
  // A case is encoded to choose its cuts, and then again to be read.
  thread_local struct {
    Codec codec = Codec::kNone;
    Layout layout;
    std::string content;
    Result<std::string> stored;
  } last;
  constexpr std::size_t kLargestRemembered = std::size_t{32} << 20;
  if (content.size() > kLargestRemembered) return EncodeMembers(content, codec, layout);
  if (!last.stored || last.codec != codec || last.layout != layout || last.content != content) {
    last = {codec, layout, std::string(content), EncodeMembers(content, codec, layout)};
  }
  return last.stored;
}

}  // namespace splitcheck
