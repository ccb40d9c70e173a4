#include "splitcheck/properties/records.h"

#include <isa-l/crc.h>
#include <zlib.h>

namespace splitcheck {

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
  ++count;
  crc_sum +=
      crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(record.data()), record.size());
  joined_crc = crc32_gzip_refl(joined_crc, reinterpret_cast<const unsigned char*>(record.data()),
                               record.size());
  joined_crc = crc32_gzip_refl(joined_crc, reinterpret_cast<const unsigned char*>("\n"), 1);
  joined_size += record.size() + 1;
}

void Digest::Append(const Digest& later) {
  count += later.count;
  crc_sum += later.crc_sum;
  joined_crc = crc32_combine(joined_crc, later.joined_crc, static_cast<z_off_t>(later.joined_size));
  joined_size += later.joined_size;
  has_order &= later.has_order;
}

}  // namespace splitcheck
