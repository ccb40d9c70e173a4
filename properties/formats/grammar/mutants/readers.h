// What the readers of the bundled grammars have in common.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "properties/mutants/reader_tables.h"

namespace splitcheck::mutants::grammars {

using Records = std::vector<std::string>;
inline constexpr std::size_t kNowhere = std::string_view::npos;

// Which byte of a record decides the split that reads it.
enum class Owner { kFirstByte, kByteBefore, kMiddleByte, kLastByte };

// A right reader of byte ranges, once it is told where records start and end. A mutant overrides
// one step.
class RangeReader {
 public:
  static constexpr Drive kDrive = Drive::kRanges;

  explicit RangeReader(Owner owner = Owner::kFirstByte) : owner_(owner) {}
  virtual ~RangeReader() = default;

  void Read(std::string_view file, std::span<const Range> ranges, Reply& reply);

 protected:
  // The first start at or after `from`, found with no knowledge of what came before.
  virtual std::size_t Resync(std::size_t from) const = 0;
  virtual std::size_t EndOf(std::size_t start) const = 0;
  // The start of the next record, from the end of one or from the start of the file.
  virtual std::size_t NextAfter(std::size_t end) const { return Resync(end); }
  virtual bool Keeps(std::string_view /*record*/) const { return true; }
  virtual bool IsPastTheEnd(std::size_t owning_byte) const { return owning_byte >= range_.end(); }
  virtual void Emit(std::string_view record) { records_.emplace_back(record); }

  std::string_view file_;
  Range range_;
  Records records_;           // Of this split.
  std::size_t last_end_ = 0;  // Of the last record that this split met, or 0.
  bool dropped_last_ = false;

 private:
  std::size_t FirstStart() const;

  const Owner owner_;
};

// A parser that is fed chunks.
class ChunkReader {
 public:
  static constexpr Drive kDrive = Drive::kChunks;

  virtual ~ChunkReader() = default;

  void Read(std::string_view file, std::span<const Range> chunks, Reply& reply);

 protected:
  virtual void Feed(std::string_view chunk) = 0;
  virtual void Finish() {}

  Records records_;
};

// Each request gets a fresh copy of `reader`.
template <typename Reader>
Behaviour Of(const char* grammar, const Reader& reader, bool filters = false) {
  return {{.drive = Reader::kDrive, .grammar = grammar, .filters = filters},
          [reader](const Request& request, Reply& reply) {
            Reader(reader).Read(request.file->bytes(), request.ranges, reply);
          }};
}

}  // namespace splitcheck::mutants::grammars
