#include "bench/reader/inputs.h"

#include <unistd.h>

#include <cstdio>
#include <random>
#include <stdexcept>
#include <vector>

#include "splitcheck/properties/stored_file.h"

namespace splitcheck::bench {
namespace {

// About the size of the blocks that Hadoop writes.
constexpr std::size_t kMemberSize = 256 << 10;

// Words of a skewed distribution, which compress about as prose does.
std::string MakeProse(std::mt19937_64& random) {
  std::vector<std::string> words(20000);
  for (std::string& word : words) {
    word.resize(2 + random() % 8);
    for (char& letter : word) letter = static_cast<char>('a' + random() % (1 + random() % 26));
  }
  std::string prose;
  while (prose.size() < 16 << 20) {
    prose += words[random() % (1 + random() % (1 + random() % words.size()))];
    prose += ' ';
  }
  return prose;
}

// Adds to `truth` what a reader should find.
std::string MakeContent(const Shape& shape, std::uint64_t size, Tally& truth) {
  std::mt19937_64 random(1);
  static const std::string kProse = MakeProse(random);
  random.seed(2);
  const ReadOptions& options = shape.options;
  const std::size_t unit_size = options.encoding == Encoding::kBytes ? 1 : 2;
  const std::size_t mean = shape.record_size / unit_size;
  std::string content;
  content.reserve(size + 2 * shape.record_size);
  std::string record;
  for (std::size_t at = 0; content.size() < size; at += record.size()) {
    const std::size_t length = options.record_length != 0
                                   ? options.record_length
                                   : mean / 2 + random() % (mean + 1) - shape.terminator.size();
    if (at + length > kProse.size()) at = 0;
    record.assign(kProse, at, length);
    if (options.separator) record[length / 8] = *options.separator;
    if (options.quote) {
      record[length / 4 - 1] = ',';
      record[length / 4] = record[length - 1] = *options.quote;
    }
    if ((options.quote || options.escape) && random() % 8 == 0) {
      record[length / 2] = '\n';
      if (options.escape) record[length / 2 - 1] = *options.escape;
    }
    record += shape.terminator;
    if (unit_size == 1) {
      content += record;
    } else {
      for (const char letter : record) {
        // U+0430 is the first small Cyrillic letter.
        const bool moved = shape.cyrillic && letter >= 'a';
        content.append(
            {static_cast<char>(moved ? letter - 'a' + 0x30 : letter), moved ? '\4' : '\0'});
      }
    }
    ++*truth.records;
    *truth.value_bytes += length * unit_size - (options.separator ? length / 8 + 1 : 0);
  }
  truth.decoded_bytes = content.size();
  return content;
}

// Returns whether it succeeded.
bool Store(std::string content, const Shape& shape, const std::string& path) {
  const Codec codec = shape.options.codec;
  const bool has_command = codec == Codec::kGzip || codec == Codec::kZstd || codec == Codec::kBzip2;
  if (codec != Codec::kNone && !has_command) {
    Layout layout;
    for (std::size_t end = kMemberSize; end < content.size(); end += kMemberSize) {
      layout.member_ends.push_back(end);
    }
    content = *Encode(content, codec, layout);
  }
  const std::string command = std::string(Name(codec)) + " -c > " + path;
  std::FILE* const writer =
      has_command ? popen(command.c_str(), "w") : std::fopen(path.c_str(), "w");
  if (writer == nullptr) return false;
  bool written = true;
  for (std::size_t at = 0; written && at < content.size(); at += shape.write_size) {
    const std::size_t count = std::min(shape.write_size, content.size() - at);
    written = write(fileno(writer), &content[at], count) == static_cast<ssize_t>(count);
  }
  return (has_command ? pclose(writer) : std::fclose(writer)) == 0 && written;
}

}  // namespace

Input::Input(const Shape& shape, std::uint64_t size, const char* name)
    : file_(name != nullptr ? std::fopen(name, "w") : std::tmpfile()), options_(shape.options) {
  if (file_ == nullptr) throw std::runtime_error("cannot make the input file");
  path_ = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fileno(file_));
  if (!Store(MakeContent(shape, size, truth_), shape, path_)) {
    throw std::runtime_error("cannot write the " + std::string(Name(options_.codec)) + " input");
  }
  fsync(fileno(file_));  // So that no write-back runs beside the timing.
}

Input::~Input() { std::fclose(file_); }

bool Input::Confirms(const Tally& tally) const {
  return (tally.records || tally.decoded_bytes) &&
         (!tally.records || tally.records == truth_.records) &&
         (!tally.value_bytes || tally.value_bytes == truth_.value_bytes) &&
         (!tally.decoded_bytes || tally.decoded_bytes == truth_.decoded_bytes);
}

}  // namespace splitcheck::bench
