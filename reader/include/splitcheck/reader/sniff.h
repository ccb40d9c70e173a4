// What a file's first bytes say about it. The readers never ask: this is for a program that wants
// to refuse a mislabelled file, or to choose an encoding.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck {

// More of a file than this changes no answer. It holds a whole bzip2 block.
inline constexpr std::size_t kSniffBytes = std::size_t{1} << 20;

// If this is false of a file's first kMagicBytes, no more of it changes an answer.
inline constexpr std::size_t kMagicBytes = 16;
bool MayBeCompressed(std::string_view head);

// The codec that a file starting with `head` is in, or kNone. Deflate, snappy and lz4 have no magic
// that text could not have too, so they count only if `head` decodes. An empty snappy or lz4 file
// gives kNone: to learn that a file is not in its stated codec, read it and look for kMislabelled.
Codec SniffCodec(std::string_view head);

// "a tar archive", "Parquet data" and so on, for a container or codec that no Codec opens. It looks
// at the first kForeignBytes.
inline constexpr std::size_t kForeignBytes = 512;
std::optional<std::string_view> SniffForeignFormat(std::string_view head,
                                                   std::string_view file_name);

// By the UTF-16 byte order mark of the decoded bytes; kBytes if there is none.
Encoding SniffEncoding(std::string_view head);

// The byte order mark that a reader removes. That of kBytes is UTF-8's.
std::string_view MarkOf(Encoding encoding);

// False only if the decoded file has no UTF-16 or UTF-32 byte order mark. This decodes nothing,
// whereas the first bytes of a bzip2 file cost a whole block.
bool MayHaveWideMark(std::string_view head, Codec codec);

// Likewise false only if the decoded file starts with no NUL, and so is no container.
bool MayHaveNul(std::string_view head, Codec codec);

// The first `count` decoded bytes of a file that starts with `head`, or as many as it yields.
std::string DecodeHead(std::string_view head, Codec codec, std::size_t count);

}  // namespace splitcheck
