// One value that holds everything needed to rerun a check. The generators, the fuzzers, the
// shrinker and replay all pass this type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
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

// A run of NUL bytes before content offset `at`, left sparse on disk. Only ranges that start at
// a cut past `at` are read. Uncompressed files only.
struct Hole {
  std::uint64_t at = 0;
  std::uint64_t length = 0;

  friend bool operator==(const Hole&, const Hole&) = default;
};

// Every way that the subject can be told to split the file. The cost is quadratic in its size.
struct EverySplit {
  friend bool operator==(const EverySplit&, const EverySplit&) = default;
};

// Every way to cut the file in two, or every split size.
struct EveryCut {
  friend bool operator==(const EveryCut&, const EveryCut&) = default;
};

// Offsets in the stored file, not counting a hole, in rising order. Those that are not strictly
// inside the file are ignored; with none, the file is read as one split.
struct Cuts {
  std::vector<std::uint64_t> at;

  friend bool operator==(const Cuts&, const Cuts&) = default;
};

struct SplitSize {
  std::uint64_t bytes = 1;

  friend bool operator==(const SplitSize&, const SplitSize&) = default;
};

struct SplitCount {
  std::uint64_t splits = 1;

  friend bool operator==(const SplitCount&, const SplitCount&) = default;
};

// A subject that is driven another way gets the nearest equivalent, so any case runs on any one.
using Splitting = std::variant<EverySplit, EveryCut, Cuts, SplitSize, SplitCount>;

// Interrupts the reading of each split, which must not change its records.
struct Handoff {
  enum class Kind {
    kResume,        // Take a checkpoint, and finish in a new reader.
    kDynamicSplit,  // Offer to give away the bytes from `at`; if taken, a new reader reads them.
  };

  Kind kind = Kind::kResume;
  std::uint64_t after_records = 0;  // Or after the split's last record, if it has fewer.
  std::uint64_t at = 0;             // A stored offset. It may lie outside the split.

  friend bool operator==(const Handoff&, const Handoff&) = default;
};

struct Case {
  std::string content;  // Decoded, and without the hole.
  ReadOptions options;
  Layout layout;
  Splitting splitting;
  // The most bytes that successive reads of the byte source return, used in a cycle that starts
  // afresh for each split. Empty: every read is complete. Never zero.
  std::vector<std::uint64_t> read_sizes;
  // How far the last range runs past the end of the file, for subjects that allow it.
  std::uint64_t overshoot = 0;
  std::optional<Hole> hole;
  std::optional<Handoff> handoff;

  friend bool operator==(const Case&, const Case&) = default;
};

}  // namespace splitcheck
