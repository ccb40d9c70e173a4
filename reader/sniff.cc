#include "splitcheck/reader/sniff.h"

#include <algorithm>

#include "reader/codec/bzip2_block.h"
#include "reader/codec/magic.h"
#include "splitcheck/reader/internal/decoded_file.h"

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
  const Trial trial = TryToDecode(head, Codec::kDeflate, internal::kNowhere);
  if (!trial.error || trial.error->cause == ErrorCause::kTrailingGarbage) return true;
  return trial.error->cause == ErrorCause::kTruncated && head.size() >= 1024 &&
         head.find('\0') != std::string_view::npos && head.find('\xFF') != std::string_view::npos;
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

}  // namespace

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
  if (head.starts_with("\xFF\xFE")) return Encoding::kUtf16Le;
  return head.starts_with("\xFE\xFF") ? Encoding::kUtf16Be : Encoding::kBytes;
}

std::string DecodeHead(std::string_view head, Codec codec, std::size_t count) {
  const MemorySource source(head);
  internal::DecodedFile file;
  file.Open(source, {.codec = codec});
  // What came out before an error still counts, since `head` may end anywhere.
  std::ignore = file.Fetch(0, count);
  return {file.At(0), std::min<std::size_t>(file.end(), count)};
}

}  // namespace splitcheck
