#include "line_reader.h"

#include <array>
#include <cstdint>
#include <fstream>
#include <istream>
#include <stdexcept>

namespace {

// A split starts one byte early, so that a line that begins exactly on the cut is not taken for the
// rest of the line before.
std::uint64_t FirstByte(splitcheck::Range range) { return range.start == 0 ? 0 : range.start - 1; }

// `input` stands at FirstByte(range).
std::vector<std::string> ReadLines(std::istream& input, splitcheck::Range range) {
  input.exceptions(std::ios::badbit);
  std::uint64_t position = FirstByte(range);
  std::string line;
  if (range.start > 0 && std::getline(input, line)) position += line.size() + 1;
  std::vector<std::string> lines;
  while (position < range.end() && std::getline(input, line)) {
    position += line.size() + 1;
    lines.push_back(line);
  }
  return lines;
}

class SourceBuffer : public std::streambuf {
 public:
  SourceBuffer(const splitcheck::ByteSource& source, std::uint64_t offset)
      : source_(source), offset_(offset) {}

 private:
  int_type underflow() override {
    const auto count = source_.ReadAt(offset_, buffer_);
    if (!count) throw std::runtime_error(count.error().message);
    offset_ += *count;
    setg(buffer_.data(), buffer_.data(), buffer_.data() + *count);
    return *count == 0 ? traits_type::eof() : traits_type::to_int_type(buffer_[0]);
  }

  const splitcheck::ByteSource& source_;
  std::uint64_t offset_;
  std::array<char, 4096> buffer_;
};

}  // namespace

std::vector<std::string> ReadSplit(const std::filesystem::path& path, splitcheck::Range range) {
  std::ifstream input(path, std::ios::binary);
  if (!input.seekg(static_cast<std::streamoff>(FirstByte(range)))) {
    throw std::runtime_error("cannot read " + path.string());
  }
  return ReadLines(input, range);
}

std::vector<std::string> ReadSourceSplit(const splitcheck::ByteSource& source,
                                         splitcheck::Range range) {
  SourceBuffer buffer(source, FirstByte(range));
  std::istream input(&buffer);
  return ReadLines(input, range);
}
