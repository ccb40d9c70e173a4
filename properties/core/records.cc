#include "splitcheck/properties/records.h"

#include <isa-l/crc.h>
#include <zlib.h>

#include <array>

namespace splitcheck {
namespace {

// Up to this size, setting up ISA-L's CRC-32 costs more than the bytes do.
constexpr std::size_t kShortRecord = 48;

struct CrcTables {
  // What a byte adds to the register when so many more bytes follow it.
  std::array<std::array<std::uint32_t, 256>, kShortRecord + 1> before_zeros;
  std::array<std::uint32_t, kShortRecord + 1> of_zeros;  // The CRC of so many.
};

constexpr CrcTables kTables = [] {
  constexpr std::uint32_t kPolynomial = 0xEDB88320;
  CrcTables tables = {};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t& value = tables.before_zeros[0][byte] = byte;
    for (int bit = 0; bit < 8; ++bit) value = value >> 1 ^ ((value & 1) != 0 ? kPolynomial : 0);
  }
  const auto add_zero = [&](std::uint32_t value) {
    return value >> 8 ^ tables.before_zeros[0][value & 0xFF];
  };
  for (std::size_t zeros = 1; zeros <= kShortRecord; ++zeros) {
    tables.of_zeros[zeros] = ~add_zero(~tables.of_zeros[zeros - 1]);
    for (std::size_t byte = 0; byte < 256; ++byte) {
      tables.before_zeros[zeros][byte] = add_zero(tables.before_zeros[zeros - 1][byte]);
    }
  }
  return tables;
}();

std::uint32_t AddByte(std::uint32_t crc_register, unsigned char byte) {
  return crc_register >> 8 ^ kTables.before_zeros[0][(crc_register ^ byte) & 0xFF];
}

}  // namespace

std::string FormatRow(std::span<const Field> fields) {
  std::string row;
  for (const Field& field : fields) {
    if (!row.empty()) row += ',';
    if (!field) {
      row += "NULL";
      continue;
    }
    row += '"';
    for (const char byte : *field) row.append(byte == '"' ? 2 : 1, byte);
    row += '"';
  }
  return row;
}

std::vector<std::string> RecordList::Copy(std::size_t first, std::size_t last) const {
  std::vector<std::string> copies;
  copies.reserve(last - first);
  for (std::size_t i = first; i < last; ++i) copies.emplace_back((*this)[i]);
  return copies;
}

void Digest::Add(std::string_view record) {
  const std::size_t size = record.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(record.data());
  ++count;
  joined_size += size + 1;
  if (size > kShortRecord) {
    crc_sum += crc32_gzip_refl(0, bytes, size);
    joined_crc = ~AddByte(~crc32_gzip_refl(joined_crc, bytes, size), '\n');
    return;
  }
  // A CRC is linear, so one pass over the bytes serves both, and no lookup waits for another.
  std::uint32_t crc = kTables.of_zeros[size];
  for (std::size_t i = 0; i < size; ++i) crc ^= kTables.before_zeros[size - 1 - i][bytes[i]];
  crc_sum += crc;
  const std::uint32_t earlier = joined_crc;
  joined_crc = ~AddByte(~crc, '\n');
  for (std::size_t i = 0; i < sizeof earlier; ++i) {
    const std::uint32_t rest = earlier >> 8 * i;
    if (i > size) return void(joined_crc ^= rest);
    joined_crc ^= kTables.before_zeros[size - i][rest & 0xFF];
  }
}

void Digest::Append(const Digest& later) {
  count += later.count;
  crc_sum += later.crc_sum;
  joined_crc = crc32_combine(joined_crc, later.joined_crc, static_cast<z_off_t>(later.joined_size));
  joined_size += later.joined_size;
  has_order &= later.has_order;
}

}  // namespace splitcheck
