// The codecs that a case's file can be stored in.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/reader/options.h"

namespace splitcheck {

// Where the compressed form of the content is divided. Offsets are into the content, in rising
// order; one past its end counts as its end.
struct Layout {
  // Ends of all members (gzip members, zstd frames, bzip2 streams, Hadoop blocks) but the last.
  // An offset that repeats, is 0 or is the content's size makes an empty member.
  std::vector<std::uint64_t> member_ends;
  // Ends of blocks inside a member: spliced bzip2 blocks, whose markers fall at any bit; flush
  // points in deflate and zstd; chunks in Hadoop's framing. Blocks are never empty.
  std::vector<std::uint64_t> block_ends;

  friend bool operator==(const Layout&, const Layout&) = default;
};

// The blocks of one member, which lie end to end in memory. An empty member has one empty block.
using Blocks = std::span<const std::string_view>;

// Names and suffixes are the reference reader's: see Name(Codec) and Suffix(Codec).
struct CodecInfo {
  Result<std::string> (*encode_member)(Blocks blocks);
  std::string_view magic;  // What every file starts with, if anything.
  bool splits = false;     // A reader can start in the middle of a file.
};

CodecInfo InfoOf(Codec codec);

// The content under `codec`, divided as `layout` says.
Result<std::string> Encode(std::string_view content, Codec codec, const Layout& layout);

}  // namespace splitcheck
