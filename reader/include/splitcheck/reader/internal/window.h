// Not part of the interface. It is here so that a RecordReader needs no heap memory.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <string_view>

#include "splitcheck/reader/error.h"
#include "splitcheck/reader/source.h"

namespace splitcheck::internal {

inline constexpr std::uint64_t kNowhere = std::numeric_limits<std::uint64_t>::max();

// What fills a window. A position counts the bytes that it yields.
class Feed : public ByteStream {
 public:
  // Moves towards `position` and returns where the next Read() starts. That is earlier if the feed
  // must read its way there, and later if `position` is before the first byte.
  virtual Result<std::uint64_t> Seek(std::uint64_t /*position*/, std::uint64_t current) {
    return current;
  }

  // Says that the window has let go of the bytes before `position`.
  virtual void Forget(std::uint64_t /*position*/) {}
};

// The bytes at positions [begin(), end()) of a stream: all of them if they are in memory, else a
// buffer that slides and grows. Any call that is not const may move the bytes.
class Window {
 public:
  // `read_size` is as ReadOptions::buffer_size. Sources and streams stay the caller's.
  void Open(const ByteSource& source, std::uint64_t read_size);
  void Open(ByteStream& stream, std::uint64_t read_size);
  void Open(std::unique_ptr<Feed> feed, std::uint64_t read_size);

  std::uint64_t begin() const { return begin_; }
  std::uint64_t end() const { return end_; }
  // Whether end() is known to be the stream's end.
  bool complete() const { return complete_; }
  const char* At(std::uint64_t position) const { return data_ + (position - begin_); }

  // Adds at least a byte or becomes complete. It may drop the bytes before `keep_from`.
  Result<void> Extend(std::uint64_t keep_from);

  // The bytes from `position` to end(): `count` or more, unless the stream ends first. If the
  // stream starts after `position`, they are from begin().
  Result<std::string_view> Fetch(std::uint64_t position, std::uint64_t count);

  // Empties the window, for a feed that has been moved to `position` by other means.
  void Restart(std::uint64_t position);

 private:
  struct Free {
    void operator()(char* buffer) const { std::free(buffer); }
  };

  const char* data_ = nullptr;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  bool complete_ = true;
  std::unique_ptr<Feed> feed_;
  std::unique_ptr<char, Free> buffer_;
  std::size_t capacity_ = 0;
  std::size_t read_size_ = 0;
  std::size_t smallest_read_ = 0;
  std::size_t largest_read_ = 0;
};

}  // namespace splitcheck::internal
