#include "splitcheck/reader/sniff.h"

#include <algorithm>
#include <bit>

#include "reader/codec/bzip2_block.h"
#include "reader/codec/magic.h"
#include "splitcheck/reader/internal/decoded_file.h"
#include "splitcheck/reader/internal/framing.h"

namespace splitcheck {
namespace {

using internal::BigEndian;

// A block's marker is printable ("1AY&SY"), but four bytes later come the top bits of an index
// into the block, which make a control character.
bool IsBzip2(std::string_view head) {
  if (head.size() < 14 || !internal::MayStartBzip2(head)) return false;
  const std::uint64_t marker = BigEndian(head.substr(4, 6));
  return marker == internal::kEndMarker ||
         (marker == internal::kBlockMarker && head.size() > 14 && (head[14] & 0x7F) < 7);
}

struct Trial {
  std::uint64_t decoded = 0;
  std::optional<Error> error;
};

// Decodes `head` until `enough` bytes have come out.
Trial TryToDecode(std::string_view head, Codec codec, std::uint64_t enough) {
  const MemorySource source(head);
  internal::DecodedFile file;
  file.Open(source, {.codec = codec});
  while (!file.complete() && file.end() < enough) {
    if (auto extended = file.Extend(file.end()); !extended) return {file.end(), extended.error()};
  }
  return {file.end(), std::nullopt};
}

// Text that starts "x^" can pass for deflate codes for a while, but has no checksum at its end and
// none of the bytes that are never text.
bool IsDeflate(std::string_view head) {
  if (head.size() < 8 || !internal::MayStartZlib(head)) return false;
  const bool binary = head.size() >= 1024 && head.find('\0') != std::string_view::npos &&
                      head.find('\xFF') != std::string_view::npos;
  const Trial trial = TryToDecode(head, Codec::kDeflate, binary ? 1 << 16 : internal::kNowhere);
  if (!trial.error || trial.error->cause == ErrorCause::kTrailingGarbage) return true;
  return binary && trial.error->cause == ErrorCause::kTruncated;
}

// The first block must decode to its stated size or, if `head` ends first, start to.
bool IsHadoopBlocks(std::string_view head, Codec codec) {
  if (head.size() < 10) return false;
  const std::uint64_t block_size = BigEndian(head.substr(0, 4));
  if (block_size == 0 || BigEndian(head.substr(4, 4)) > head.size() - 8) return false;
  const Trial trial = TryToDecode(head, codec, block_size);
  return trial.decoded >= block_size ||
         (trial.decoded >= 4096 && trial.error && trial.error->cause == ErrorCause::kTruncated);
}

// A bzip2 block lists the byte values in it: 16 bits for the groups of 16 that occur, then 16 bits
// for each such group.
bool MayHave(std::string_view head, Codec codec, int byte) {
  if (codec != Codec::kBzip2) return true;
  constexpr std::uint64_t kMarkerBit = 32;
  constexpr std::uint64_t kGroupsBit = kMarkerBit + internal::kMarkerBits + internal::kCrcBits + 25;
  const MemorySource source(head);
  internal::Window stored;
  stored.Open(source, 0);
  const auto groups = ReadBits(stored, kGroupsBit, byte / 16 + 1);
  if (!groups || ReadBits(stored, kMarkerBit, internal::kMarkerBits) != internal::kBlockMarker)
    return true;
  return (*groups & 1) != 0 &&
         ReadBits(stored, kGroupsBit + 16 * std::popcount(*groups) + byte % 16, 1) != 0U;
}

}  // namespace

bool MayBeCompressed(std::string_view head) {
  return head.size() < kMagicBytes || head.starts_with(internal::kGzipMagic) ||
         internal::MayStartZstd(head) || internal::MayStartBzip2(head) ||
         internal::MayStartZlib(head) || BigEndian(head.substr(0, 4)) == 0 ||
         BigEndian(head.substr(4, 4)) < kSniffBytes;
}

Codec SniffCodec(std::string_view head) {
  head = head.substr(0, kSniffBytes);
  if (head.starts_with(internal::kGzipMagic)) return Codec::kGzip;
  if (head.size() >= 4 && internal::MayStartZstd(head)) return Codec::kZstd;
  if (IsBzip2(head)) return Codec::kBzip2;
  if (IsDeflate(head)) return Codec::kDeflate;
  if (IsHadoopBlocks(head, Codec::kSnappy)) return Codec::kSnappy;
  if (IsHadoopBlocks(head, Codec::kLz4)) return Codec::kLz4;
  return Codec::kNone;
}

Encoding SniffEncoding(std::string_view head) {
  for (const Encoding encoding : {Encoding::kUtf16Le, Encoding::kUtf16Be}) {
    if (head.starts_with(MarkOf(encoding))) return encoding;
  }
  return Encoding::kBytes;
}

std::string_view MarkOf(Encoding encoding) {
  internal::Framing framing;
  framing.Configure({.encoding = encoding});
  return framing.byte_order_mark;
}

// Every wide mark has FE and FF, which UTF-8 never has.
bool MayHaveWideMark(std::string_view head, Codec codec) {
  return MayHave(head, codec, 0xFE) || MayHave(head, codec, 0xFF);
}

bool MayHaveNul(std::string_view head, Codec codec) { return MayHave(head, codec, 0); }

std::string DecodeHead(std::string_view head, Codec codec, std::size_t count) {
  const MemorySource source(head);
  internal::DecodedFile file;
  file.Open(source, {.codec = codec});
  // What came out before an error still counts, since `head` may end anywhere.
  std::ignore = file.Fetch(0, count);
  return {file.At(0), std::min<std::size_t>(file.end(), count)};
}

}  // namespace splitcheck
