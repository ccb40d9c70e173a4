#include <bzlib.h>

#include <bit>
#include <cstdint>

#include "encoders.h"

namespace splitcheck {
namespace {

constexpr std::string_view kHeader = "BZh1";
constexpr std::uint64_t kEndMarker = 0x177245385090;
constexpr int kMarkerBits = 48;
constexpr int kCrcBits = 32;
// The first run-length pass grows data by a quarter at most, so this much fits in one block.
constexpr std::size_t kLargestBlock = 79'000;

std::uint64_t BitsAt(std::string_view bytes, std::uint64_t first, int count) {
  std::uint64_t bits = 0;
  for (std::uint64_t bit = first; bit < first + count; ++bit) {
    bits = bits << 1 | (static_cast<unsigned char>(bytes[bit / 8]) >> (7 - bit % 8) & 1);
  }
  return bits;
}

class BitWriter {
 public:
  void Write(std::uint64_t bits, int count) {
    pending_ = pending_ << count | bits;
    for (pending_count_ += count; pending_count_ >= 8; pending_count_ -= 8) {
      bytes_ += static_cast<char>(pending_ >> (pending_count_ - 8));
    }
  }

  std::string Finish() && {
    Write(0, 7);
    return std::move(bytes_);
  }

 private:
  std::string bytes_{kHeader};
  std::uint64_t pending_ = 0;
  int pending_count_ = 0;
};

// libbz2 writes only whole streams, so the block is cut out of one. Returns its CRC.
Result<std::uint32_t> AppendBlock(std::string_view text, BitWriter& writer) {
  std::string stream(text.size() + text.size() / 100 + 600, '\0');
  auto size = static_cast<unsigned>(stream.size());
  const int status = BZ2_bzBuffToBuffCompress(stream.data(), &size, const_cast<char*>(text.begin()),
                                              static_cast<unsigned>(text.size()), 1, 0, 0);
  if (status != BZ_OK) return EncoderFailure("libbz2", "status " + std::to_string(status));
  const std::uint64_t start = 8 * kHeader.size();
  const std::uint64_t crc = BitsAt(stream, start + kMarkerBits, kCrcBits);
  std::uint64_t end = 8 * std::uint64_t{size} - kMarkerBits - kCrcBits;
  while (BitsAt(stream, end, kMarkerBits) != kEndMarker) --end;  // Past the padding.

  for (std::uint64_t i = start / 8; i < end / 8; ++i) {
    writer.Write(static_cast<unsigned char>(stream[i]), 8);
  }
  const int rest = static_cast<int>(end % 8);
  writer.Write(BitsAt(stream, end - rest, rest), rest);
  return static_cast<std::uint32_t>(crc);
}

}  // namespace

Result<std::string> EncodeBzip2(Blocks blocks) {
  BitWriter writer;
  std::uint32_t stream_crc = 0;
  for (const std::string_view block : blocks) {
    for (std::size_t done = 0; done < block.size(); done += kLargestBlock) {
      Result<std::uint32_t> crc = AppendBlock(block.substr(done, kLargestBlock), writer);
      if (!crc) return Forward(crc);
      stream_crc = std::rotl(stream_crc, 1) ^ *crc;
    }
  }
  writer.Write(kEndMarker, kMarkerBits);
  writer.Write(stream_crc, kCrcBits);
  return std::move(writer).Finish();
}

}  // namespace splitcheck
