// A small, right reader of one split. A mutant overrides one of its steps.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "properties/mutants/reader_tables.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck::mutants {

// What a reader is meant to be, and says that it is.
struct Intent {
  Owner owner = Owner::kEarlier;
  Dialect dialect;
  Capabilities can;
  bool declares_dialect = true;
  bool hides_splits = false;
  bool needs_process = false;  // It really crashes or hangs.
};

// It reports an error by throwing.
class TextReader {
 public:
  virtual ~TextReader() = default;

  // For the drives that leave the splits to the reader.
  virtual std::vector<Range> Plan(const Request& asked, Drive drive) const;

  std::vector<std::string> Read(const Request& asked, Range range, const Intent& intent);

 protected:
  struct Line {
    std::size_t start;
    std::size_t end;   // Of its text.
    std::size_t next;  // Past its terminator.
  };

  static constexpr std::size_t kAll = -1;

  // Sets `file`, and moves `start` and `end` into it if it is not the stored one.
  virtual void Load() { file = request->file->bytes(); }
  virtual void Run();

  // The start of the split's first record.
  virtual std::size_t Align();
  virtual bool Owns(std::size_t record_start);
  virtual std::size_t HeaderEnd();

  virtual Line Scan(std::size_t from);
  // Zero if none starts there.
  virtual std::size_t TerminatorAt(std::size_t position);
  virtual bool OpensQuote(std::size_t /*position*/, std::size_t /*line_start*/) { return true; }
  virtual std::size_t BomLength();
  virtual void Emit(const Line& line);
  // Sees each record as the last of `records`, and may also change it.
  virtual bool Keeps(const Line& /*line*/, std::string& /*record*/) { return true; }

  // Reads up to `most` owned lines, and returns where the next one starts.
  std::size_t ReadLines(std::size_t from, std::size_t most = kAll);

  // The first record start at or after `target`, found by looking back `step` bytes from it, or by
  // walking from the file's start.
  std::size_t AlignNear(std::size_t target, std::size_t step);
  std::size_t AlignByWalk(std::size_t target);
  // The least offset at which one of this split's records may start.
  std::size_t LeastStart() const { return start == 0 ? 0 : start + (earlier_owns ? 1 : 0); }

  // The code unit at `position`, or -1 past the end.
  int UnitAt(std::size_t position) const;
  std::size_t unit() const { return options.encoding == Encoding::kBytes ? 1 : 2; }

  // Buffers are filled from where the split's reading began.
  virtual std::size_t BufferSize() const {
    return options.buffer_size != 0 ? options.buffer_size : 4096;
  }
  bool IsBufferEdge(std::size_t position) const {
    return position > origin && (position - origin) % BufferSize() == 0;
  }

  const Request* request = nullptr;
  ReadOptions options;
  Dialect dialect;
  bool earlier_owns = true;
  std::string_view file;
  std::string held;  // For a reader whose `file` is not the stored bytes.
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::size_t origin = 0;
  std::vector<std::string> records;
};

// Each split gets a reader of its own from `make`.
Behaviour BehaviourOf(std::unique_ptr<TextReader> (*make)(), const Intent& intent);

template <typename Reader>
Behaviour Text(const Intent& intent = {}) {
  return BehaviourOf([]() -> std::unique_ptr<TextReader> { return std::make_unique<Reader>(); },
                     intent);
}

// The same reader, with a buffer whose size no option shows.
template <typename Reader, std::size_t kSize>
struct WithFixedBuffer : Reader {
  std::size_t BufferSize() const override { return kSize; }
};

}  // namespace splitcheck::mutants
