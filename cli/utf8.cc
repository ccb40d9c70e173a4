#include "cli/utf8.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace splitcheck::cli {
namespace {

constexpr std::size_t kLanes = 8;
using Units = std::uint16_t __attribute__((vector_size(2 * kLanes)));
using Bytes = std::uint8_t __attribute__((vector_size(kLanes)));

// `T` is one unit or a vector of them.
template <typename T, std::endian kOrder>
T Load(const char* bytes) {
  T units;
  std::memcpy(&units, bytes, sizeof units);
  return kOrder == std::endian::native ? units : static_cast<T>(units << 8 | units >> 8);
}

// Writes each unit's low byte, and returns whether that was right. `count` is at least kLanes.
template <std::endian kOrder>
bool WriteAscii(const char* in, std::size_t count, char* out) {
  Units seen{};
  const auto narrow = [&](std::size_t at) {
    const auto units = Load<Units, kOrder>(in + 2 * at);
    const auto bytes = __builtin_convertvector(units, Bytes);
    std::memcpy(out + at, &bytes, kLanes);
    seen |= units;
  };
  for (std::size_t at = 0; at + kLanes < count; at += kLanes) narrow(at);
  narrow(count - kLanes);
  return std::bit_cast<std::uint64_t>(__builtin_convertvector(seen > 0x7F, Bytes)) == 0;
}

template <std::endian kOrder>
char* Write(const char* in, std::size_t count, char* out) {
  if (count >= kLanes && WriteAscii<kOrder>(in, count, out)) return out + count;
  const auto put = [&out](std::uint32_t byte) { *out++ = static_cast<char>(byte); };
  for (std::size_t at = 0; at < count; ++at) {
    std::uint32_t point = Load<std::uint16_t, kOrder>(in + 2 * at);
    if (point < 0x800) {
      // No branch, since text in most alphabets changes between the two at every space.
      const std::uint32_t wide = point >= 0x80;
      out[0] = static_cast<char>(0xC0 | point >> 6);
      out += wide;
      put((point & 0x7F >> wide) | wide << 7);
      continue;
    }
    if (point < 0xD800 || point >= 0xE000) {
      put(0xE0 | point >> 12);
    } else {
      if (point >= 0xDC00 || ++at == count) return nullptr;
      const std::uint32_t low = Load<std::uint16_t, kOrder>(in + 2 * at) - 0xDC00;
      if (low >= 0x400) return nullptr;
      point = 0x10000 + ((point - 0xD800) << 10 | low);
      put(0xF0 | point >> 18);
      put(0x80 | (point >> 12 & 0x3F));
    }
    put(0x80 | (point >> 6 & 0x3F));
    put(0x80 | (point & 0x3F));
  }
  return out;
}

}  // namespace

char* WriteUtf8(std::string_view units, Encoding encoding, char* out) {
  return encoding == Encoding::kUtf16Le
             ? Write<std::endian::little>(units.data(), units.size() / 2, out)
             : Write<std::endian::big>(units.data(), units.size() / 2, out);
}

}  // namespace splitcheck::cli
