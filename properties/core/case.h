// One value that holds everything needed to rerun a check. The generators, the fuzzers, the
// shrinker and replay all pass this type.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "splitcheck/properties/codec_table.h"
#include "splitcheck/properties/dialect.h"
#include "splitcheck/properties/settings.h"
#include "splitcheck/reader/range.h"

namespace splitcheck {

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
// inside the file, or that repeat, make empty chunks for a subject that takes those, and are
// otherwise ignored. With none, the file is read as one split.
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

// The records that were written, block by block. Reads must give exactly these.
struct WrittenRecords {
  std::vector<std::vector<std::string>> blocks;

  friend bool operator==(const WrittenRecords&, const WrittenRecords&) = default;
};

// Where the records lie in the content. An unsplit read must give as many, whatever they hold.
struct RecordSpans {
  std::vector<Range> spans;

  friend bool operator==(const RecordSpans&, const RecordSpans&) = default;
};

// Nothing is known of the records.
struct OwnReadOnly {
  friend bool operator==(const OwnReadOnly&, const OwnReadOnly&) = default;
};

// What a reader is held to, besides its own unsplit read. A text case that does not say is held to
// the dialect of the reader that it runs on.
using HeldTo = std::variant<std::monostate, Dialect, WrittenRecords, RecordSpans, OwnReadOnly>;

// What a format remembers of how it made a file, such as a derivation. It is not saved or compared.
struct Structure {
  std::shared_ptr<const void> value;

  friend bool operator==(const Structure&, const Structure&) { return true; }
};

struct Case {
  std::string content;  // Decoded, and without the hole. Several files lie end to end.
  Settings options;     // The format's.
  Layout layout;
  Splitting splitting;
  // The most bytes that successive reads of the byte source return, used in a cycle that starts
  // afresh for each split. Empty: every read is complete. Never zero.
  std::vector<std::uint64_t> read_sizes;
  // How far the last range runs past the end of the file, for subjects that allow it.
  std::uint64_t overshoot = 0;
  std::optional<Hole> hole;
  std::optional<Handoff> handoff;
  std::vector<std::uint64_t> file_ends;  // In the content, of all files but the last.
  Settings settings;                     // The adapter's own.
  std::string format;                    // Empty for text; or such as "grammar:xml".
  HeldTo held_to;
  Structure structure;

  Codec codec() const { return CodecOf(options); }
  // Where each file lies in the content.
  std::vector<Range> Files() const;

  friend bool operator==(const Case&, const Case&) = default;
};

}  // namespace splitcheck
