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
  std::size_t total_bytes() const { return starts_.back(); }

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

  // Copies of records [first, last).
  std::vector<std::string> Copy(std::size_t first, std::size_t last) const;

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_ = {0};
};

// Stands in for records that are too many to hold. The digests of parts add up to the whole's.
struct Digest {
  std::uint64_t count = 0;
  std::uint64_t crc_sum = 0;  // Of each record's CRC-32, modulo 2^64.

  void Add(std::string_view record);

  friend bool operator==(const Digest&, const Digest&) = default;
};

}  // namespace splitcheck
