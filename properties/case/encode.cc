#include <lz4.h>
#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "properties/case/encode_bzip2.h"
#include "splitcheck/properties/stored_file.h"

namespace splitcheck {
namespace {

// The blocks of one member. An empty member has one empty block.
using Blocks = std::span<const std::string_view>;

std::size_t TotalSize(Blocks blocks) { return blocks.back().end() - blocks.front().begin(); }

// Enough for any of the codecs, on data that does not compress.
std::size_t Bound(Blocks blocks) { return TotalSize(blocks) * 5 / 4 + 64 * (blocks.size() + 1); }

std::string EncodeZlib(Blocks blocks, bool gzip) {
  // Setting up a full-sized window costs more than compressing a small member.
  const bool small = TotalSize(blocks) < 256;
  z_stream stream = {};
  deflateInit2(&stream, 1, Z_DEFLATED, (small ? 9 : 15) + (gzip ? 16 : 0), small ? 1 : 8,
               Z_DEFAULT_STRATEGY);
  std::string out(Bound(blocks), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  for (const std::string_view& block : blocks) {
    stream.next_in = reinterpret_cast<const Bytef*>(block.data());
    stream.avail_in = static_cast<uInt>(block.size());
    deflate(&stream, &block == &blocks.back() ? Z_FINISH : Z_SYNC_FLUSH);
  }
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string EncodeZstd(Blocks blocks) {
  thread_local const std::shared_ptr<ZSTD_CCtx> kContext(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setPledgedSrcSize(kContext.get(), TotalSize(blocks));
  std::string out(Bound(blocks), '\0');
  ZSTD_outBuffer output{out.data(), out.size(), 0};
  for (const std::string_view& block : blocks) {
    ZSTD_inBuffer input{block.data(), block.size(), 0};
    ZSTD_compressStream2(kContext.get(), &output, &input,
                         &block == &blocks.back() ? ZSTD_e_end : ZSTD_e_flush);
  }
  out.resize(output.pos);
  return out;
}

void AppendBigEndian(std::size_t number, std::string& out) {
  for (int shift = 24; shift >= 0; shift -= 8) out += static_cast<char>(number >> shift);
}

std::string EncodeHadoopBlock(Blocks blocks, Codec codec) {
  // Hadoop's readers hold a chunk in a buffer of 256 KiB.
  constexpr std::size_t kLargestChunk = std::size_t{128} << 10;
  std::string out;
  AppendBigEndian(TotalSize(blocks), out);
  for (const std::string_view block : blocks) {
    for (std::size_t done = 0; done < block.size(); done += kLargestChunk) {
      const std::string_view text = block.substr(done, kLargestChunk);
      std::string chunk(Bound({&text, 1}), '\0');
      if (codec == Codec::kSnappy) {
        snappy::Compress(text.data(), text.size(), &chunk);
      } else {
        chunk.resize(LZ4_compress_default(text.data(), chunk.data(), static_cast<int>(text.size()),
                                          static_cast<int>(chunk.size())));
      }
      AppendBigEndian(chunk.size(), out);
      out += chunk;
    }
  }
  return out;
}

std::string EncodeMember(Blocks blocks, Codec codec) {
  if (codec == Codec::kBzip2) return EncodeBzip2(blocks);
  if (codec == Codec::kZstd) return EncodeZstd(blocks);
  if (codec == Codec::kSnappy || codec == Codec::kLz4) return EncodeHadoopBlock(blocks, codec);
  return EncodeZlib(blocks, codec == Codec::kGzip);
}

}  // namespace

std::string Encode(std::string_view content, Codec codec, const Layout& layout) {
  if (codec == Codec::kNone) return std::string(content);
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
    stored += EncodeMember(blocks, codec);
  }
  return stored;
}

}  // namespace splitcheck
