#include "encoders.h"

#include <lz4.h>
#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <memory>

namespace splitcheck {
namespace {

std::size_t TotalSize(Blocks blocks) { return blocks.back().end() - blocks.front().begin(); }

// Enough for any of the codecs, on data that does not compress.
std::size_t Bound(Blocks blocks) { return TotalSize(blocks) * 5 / 4 + 64 * (blocks.size() + 1); }

Result<std::string> EncodeZlib(Blocks blocks, bool gzip) {
  // Setting up a full-sized window costs more than compressing a small member.
  const bool small = TotalSize(blocks) < 256;
  z_stream stream = {};
  int status = deflateInit2(&stream, 1, Z_DEFLATED, (small ? 9 : 15) + (gzip ? 16 : 0),
                            small ? 1 : 8, Z_DEFAULT_STRATEGY);
  std::string out(Bound(blocks), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  for (std::size_t i = 0; i < blocks.size() && status == Z_OK; ++i) {
    stream.next_in = reinterpret_cast<const Bytef*>(blocks[i].data());
    stream.avail_in = static_cast<uInt>(blocks[i].size());
    status = deflate(&stream, i + 1 == blocks.size() ? Z_FINISH : Z_SYNC_FLUSH);
  }
  out.resize(stream.total_out);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) return EncoderFailure("zlib", zError(status));
  return out;
}

void AppendBigEndian(std::size_t number, std::string& out) {
  for (int shift = 24; shift >= 0; shift -= 8) out += static_cast<char>(number >> shift);
}

// `compress` fills the front of its second argument, and returns how much, or 0 if it fails.
Result<std::string> EncodeHadoopBlock(Blocks blocks, std::string_view library,
                                      std::size_t (*compress)(std::string_view, std::string&)) {
  // Hadoop's readers hold a chunk in a buffer of 256 KiB.
  constexpr std::size_t kLargestChunk = std::size_t{128} << 10;
  std::string out;
  AppendBigEndian(TotalSize(blocks), out);
  for (const std::string_view block : blocks) {
    for (std::size_t done = 0; done < block.size(); done += kLargestChunk) {
      const std::string_view text = block.substr(done, kLargestChunk);
      std::string chunk(Bound({&text, 1}), '\0');
      const std::size_t size = compress(text, chunk);
      if (size == 0) return EncoderFailure(library, "it gave no output");
      AppendBigEndian(size, out);
      out.append(chunk, 0, size);
    }
  }
  return out;
}

}  // namespace

Result<std::string> EncodePlain(Blocks blocks) {
  return std::string(blocks.front().begin(), blocks.back().end());
}

Result<std::string> EncodeGzip(Blocks blocks) { return EncodeZlib(blocks, /*gzip=*/true); }

Result<std::string> EncodeDeflate(Blocks blocks) { return EncodeZlib(blocks, /*gzip=*/false); }

Result<std::string> EncodeZstd(Blocks blocks) {
  thread_local const std::shared_ptr<ZSTD_CCtx> kContext(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!kContext) return Fail(ErrorCause::kOutOfMemory, 0, "zstd is out of memory");
  for (const std::size_t status :
       {ZSTD_CCtx_reset(kContext.get(), ZSTD_reset_session_only),
        ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_compressionLevel, 1),
        ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_checksumFlag, 1),
        ZSTD_CCtx_setPledgedSrcSize(kContext.get(), TotalSize(blocks))}) {
    if (ZSTD_isError(status) != 0) return EncoderFailure("zstd", ZSTD_getErrorName(status));
  }
  std::string out(Bound(blocks), '\0');
  ZSTD_outBuffer output{out.data(), out.size(), 0};
  for (const std::string_view& block : blocks) {
    ZSTD_inBuffer input{block.data(), block.size(), 0};
    const std::size_t unwritten = ZSTD_compressStream2(
        kContext.get(), &output, &input, &block == &blocks.back() ? ZSTD_e_end : ZSTD_e_flush);
    if (unwritten != 0) return EncoderFailure("zstd", ZSTD_getErrorName(unwritten));
  }
  out.resize(output.pos);
  return out;
}

Result<std::string> EncodeSnappy(Blocks blocks) {
  return EncodeHadoopBlock(blocks, "snappy", [](std::string_view text, std::string& chunk) {
    return snappy::Compress(text.data(), text.size(), &chunk);
  });
}

Result<std::string> EncodeLz4(Blocks blocks) {
  return EncodeHadoopBlock(blocks, "lz4", [](std::string_view text, std::string& chunk) {
    return static_cast<std::size_t>(LZ4_compress_default(
        text.data(), chunk.data(), static_cast<int>(text.size()), static_cast<int>(chunk.size())));
  });
}

}  // namespace splitcheck
