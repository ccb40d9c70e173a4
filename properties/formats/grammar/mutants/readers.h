// What the readers of the bundled grammars have in common.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "properties/mutants/mutants.h"

namespace splitcheck::grammar::mutants {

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

class Catalog {
 public:
  explicit Catalog(std::vector<TestReader>& readers) : readers_(readers) {}

  // What the readers that are added from now on declare.
  Capabilities declared;

  template <typename Reader>
  void Right(const char* name, const char* summary, const Reader& reader = Reader()) {
    Add({name, summary, false}, Reader::kDrive, Fresh(reader));
  }

  template <typename Reader>
  void Faulty(const char* name, std::size_t trigger_size, const char* summary) {
    Add({name, summary, true, trigger_size}, Reader::kDrive, Fresh(Reader()));
  }

  using Read = std::function<void(std::string_view, std::span<const Range>, Reply&)>;

 private:
  template <typename Reader>
  static Read Fresh(const Reader& reader) {
    return [reader](std::string_view file, std::span<const Range> ranges, Reply& reply) {
      Reader(reader).Read(file, ranges, reply);
    };
  }

  void Add(TestReader reader, Drive drive, const Read& read);

  std::vector<TestReader>& readers_;
};

void AddLineReaders(Catalog& catalog);
void AddXmlReaders(Catalog& catalog);
void AddStreamReaders(Catalog& catalog);

}  // namespace splitcheck::grammar::mutants
