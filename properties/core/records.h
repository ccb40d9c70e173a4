#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace splitcheck {

// A field of a row; no value is NULL.
using Field = std::optional<std::string_view>;

// A row is compared and shown as one record: `"a","say ""b""",NULL`.
std::string FormatRow(std::span<const Field> fields);

// Byte strings stored end to end. Once it has grown, clearing and refilling allocate nothing.
class RecordList {
 public:
  std::size_t size() const { return starts_.size() - 1; }
  bool empty() const { return size() == 0; }

  std::string_view operator[](std::size_t index) const {
    return {bytes_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }

  void Add(std::string_view record) {
    const std::size_t start = starts_.back();
    if (bytes_.size() - start < record.size()) bytes_.resize(2 * (start + record.size()));
    record.copy(bytes_.data() + start, record.size());
    starts_.push_back(start + record.size());
  }

  void Clear() { starts_.resize(1); }

  // Copies of records [first, last), or of all.
  std::vector<std::string> Copy(std::size_t first, std::size_t last) const;
  std::vector<std::string> Copy() const { return Copy(0, size()); }

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_ = {0};
};

// Stands in for records that are too many to hold. The digests of parts add up to the whole's.
struct Digest {
  std::uint64_t count = 0;
  std::uint64_t crc_sum = 0;  // Of each record's CRC-32, modulo 2^64.
  // Of the records end to end, each followed by LF. These two show their order, if it is known.
  std::uint32_t joined_crc = 0;
  std::uint64_t joined_size = 0;
  bool has_order = true;

  void Add(std::string_view record);
  void Append(const Digest& later);

  // Order counts only if both know it.
  friend bool operator==(const Digest& left, const Digest& right) {
    return left.count == right.count && left.crc_sum == right.crc_sum &&
           (!left.has_order || !right.has_order || left.joined_crc == right.joined_crc);
  }
};

}  // namespace splitcheck
