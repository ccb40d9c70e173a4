// What a file holds and how it is cut into records. The library guesses none of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck {

enum class Codec { kNone, kGzip, kDeflate, kZstd, kSnappy, kLz4, kBzip2 };
inline constexpr std::array kCodecs = {Codec::kNone,   Codec::kGzip, Codec::kDeflate, Codec::kZstd,
                                       Codec::kSnappy, Codec::kLz4,  Codec::kBzip2};

enum class Encoding { kBytes, kUtf16Le, kUtf16Be };

struct ReadOptions {
  Codec codec = Codec::kNone;

  // In UTF-16 the delimiter (given as UTF-8) and the three bytes below (ASCII) match whole code
  // units, and records are views of the file's own code units. In every encoding, one byte order
  // mark at the front of the first line is removed, and a file of nothing else has no records.
  Encoding encoding = Encoding::kBytes;

  // Ends a record; matches are leftmost and do not overlap. Empty: LF, CR and CRLF each end one.
  std::string delimiter;

  // Cuts each record into a key and a value at its first occurrence.
  std::optional<char> separator;

  // Each unescaped one opens or closes a quotation, inside which terminators are data. Quotes
  // stay in the record.
  std::optional<char> quote;

  // Makes data of the next byte or, if a terminator starts there, of that whole terminator (CRLF
  // counts as one). Escapes stay in the record.
  std::optional<char> escape;

  // Not zero: records have this many bytes, no terminator and no byte order mark.
  std::uint64_t record_length = 0;

  // Not zero: a line of this many bytes or more, counting its terminator but not a byte order
  // mark, is dropped and counted.
  std::uint64_t max_line_length = 0;

  // The file's first records to leave out. Over-long lines count as records here.
  std::uint64_t skip_header = 0;

  // Not zero: the planner gives each split this many lines, whatever the split size.
  std::uint64_t lines_per_split = 0;

  // Bytes asked of the source at a time. Zero is the reader's own choice.
  std::uint64_t buffer_size = 0;

  // A longer record is an error. This bounds memory, also on a compression bomb.
  std::uint64_t max_record_bytes = std::uint64_t{1} << 30;

  friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

// Refuses options that contradict each other: `record_length` with a delimiter, quote, escape,
// line limit, line count or UTF-16; a quote or escape that is the other one or part of a
// terminator; and, in UTF-16, a delimiter that is not UTF-8 or a special byte that is not ASCII.
Result<void> Validate(const ReadOptions& options);

// Whether several splits can share a file. Of the codecs only bzip2 can be entered in mid-file, and
// not with quotes, a header, UTF-16, fixed-length records or line groups, which count from the
// start.
bool IsSplittable(const ReadOptions& options);

// "none", "gzip", "deflate", "zstd", "snappy", "lz4", "bzip2".
std::string_view Name(Codec codec);
std::optional<Codec> CodecNamed(std::string_view name);

// ".gz" and so on; empty for kNone.
std::string_view Suffix(Codec codec);
// By suffix, in any letter case, as Hadoop does.
Codec CodecOfFileName(std::string_view file_name);

// "bytes", "utf-16le", "utf-16be".
std::string_view Name(Encoding encoding);
std::optional<Encoding> EncodingNamed(std::string_view name);

}  // namespace splitcheck
