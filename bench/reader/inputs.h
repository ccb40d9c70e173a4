// The files that the reader is timed on.
#pragma once

#include <cstdint>
#include <string>

#include "splitcheck/reader/options.h"

namespace splitcheck::bench {

// What a contender saw. It leaves out what it does not look at.
struct Tally {
  std::optional<std::uint64_t> records;
  std::optional<std::uint64_t> value_bytes;
  std::optional<std::uint64_t> decoded_bytes;
};

struct Shape {
  // Records of words vary in size, terminator included, from half of this to one and a half times.
  std::size_t record_size = 100;
  std::string terminator = "\n";
  // With a quote, each record has a quoted field, and one in eight of those holds a line end.
  // With an escape, one record in eight holds an escaped line end.
  ReadOptions options;
  // Linux may cache a file in pieces as large as its writes, and small ones are far slower to map.
  std::size_t write_size = 4 << 20;
  bool cyrillic = false;  // Only in UTF-16.
};

// A file in the page cache. Unless it is given a name, nothing is left behind.
class Input {
 public:
  // Of about `size` decoded bytes. It is compressed by the codec's usual command, if it has one.
  Input(const Shape& shape, std::uint64_t size, const char* name = nullptr);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  const std::string& path() const { return path_; }
  const ReadOptions& options() const { return options_; }
  const Tally& truth() const { return truth_; }

  // Whether the tally says something, and only what is true.
  bool Confirms(const Tally& tally) const;

 private:
  std::FILE* file_;
  std::string path_;
  ReadOptions options_;
  Tally truth_{0, 0, 0};
};

}  // namespace splitcheck::bench
