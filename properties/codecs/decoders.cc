#include "splitcheck/properties/decoders.h"

#include <bzlib.h>
#include <lz4.h>
#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <string>

namespace splitcheck {
namespace {

using Take = std::function<bool(std::string_view)>;

constexpr unsigned kPiece = 1 << 18;

// zlib's and libbz2's streams have the same fields. `step` returns whether the member goes on, and
// sets `ended` if it is complete. This returns whether there may be another member.
template <typename Stream, typename Step>
bool DecodeMember(Stream& stream, std::string_view& stored, std::string& out, const Take& take,
                  const Step& step) {
  for (bool ended = false; !ended;) {
    const auto offered = static_cast<unsigned>(std::min<std::size_t>(stored.size(), kPiece));
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(stored.begin()));
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
    stream.avail_out = kPiece;
    const bool valid = step(ended);
    stored.remove_prefix(offered - stream.avail_in);
    const bool stuck = stream.avail_in == offered && stream.avail_out == kPiece;
    if (!take({out.data(), kPiece - stream.avail_out}) || !valid || (stuck && !ended)) return false;
  }
  return !stored.empty();
}

void DecodeZlib(std::string_view stored, const Take& take) {
  constexpr int kEitherHeader = 32;
  std::string out(kPiece, '\0');
  z_stream stream = {};
  const auto step = [&](bool& ended) {
    const int status = inflate(&stream, Z_NO_FLUSH);
    ended = status == Z_STREAM_END;
    return ended || status == Z_OK;
  };
  bool more = inflateInit2(&stream, MAX_WBITS + kEitherHeader) == Z_OK;
  while (more)
    more = DecodeMember(stream, stored, out, take, step) && inflateReset(&stream) == Z_OK;
  inflateEnd(&stream);
}

void DecodeBzip2(std::string_view stored, const Take& take) {
  std::string out(kPiece, '\0');
  for (bool more = true; more;) {
    bz_stream stream = {};
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) return;
    more = DecodeMember(stream, stored, out, take, [&](bool& ended) {
      const int status = BZ2_bzDecompress(&stream);
      ended = status == BZ_STREAM_END;
      return ended || status == BZ_OK;
    });
    BZ2_bzDecompressEnd(&stream);
  }
}

void DecodeZstd(std::string_view stored, const Take& take) {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) return;
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  std::string out(kPiece, '\0');
  ZSTD_inBuffer input{stored.data(), stored.size(), 0};
  for (bool more = true; more;) {
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    more = ZSTD_isError(ZSTD_decompressStream(context.get(), &output, &input)) == 0 &&
           take({out.data(), output.pos}) && (input.pos < input.size || output.pos == output.size);
  }
}

// Each block is its content's size, and then chunks, each after its own size.
void DecodeHadoopBlocks(std::string_view stored, Codec codec, const Take& take) {
  const auto next_size = [&] {
    std::size_t size = 0;
    for (const unsigned char byte : stored.substr(0, 4)) size = size << 8 | byte;
    stored.remove_prefix(std::min<std::size_t>(stored.size(), 4));
    return size;
  };
  std::string out;
  for (std::size_t left = 0; !stored.empty(); left -= std::min(left, out.size())) {
    while (left == 0 && !stored.empty()) left = next_size();
    const std::size_t size = next_size();
    const std::string_view chunk = stored.substr(0, size);
    stored.remove_prefix(chunk.size());
    if (codec == Codec::kSnappy) {
      if (!snappy::Uncompress(chunk.begin(), chunk.size(), &out)) return;
    } else {
      constexpr std::size_t kLargestRatio = 255;
      out.resize(std::min(left, kLargestRatio * chunk.size()));
      const int count = LZ4_decompress_safe(
          chunk.begin(), out.data(), static_cast<int>(chunk.size()), static_cast<int>(out.size()));
      if (count < 0) return;
      out.resize(count);
    }
    if (!take(out)) return;
  }
}

}  // namespace

void Decode(std::string_view stored, Codec codec, const Take& take) {
  switch (codec) {
    case Codec::kNone:
      take(stored);
      return;
    case Codec::kGzip:
    case Codec::kDeflate:
      return DecodeZlib(stored, take);
    case Codec::kZstd:
      return DecodeZstd(stored, take);
    case Codec::kSnappy:
    case Codec::kLz4:
      return DecodeHadoopBlocks(stored, codec, take);
    case Codec::kBzip2:
      return DecodeBzip2(stored, take);
  }
}

}  // namespace splitcheck
