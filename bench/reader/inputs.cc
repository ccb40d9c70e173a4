#include "bench/reader/inputs.h"

#include <unistd.h>

#include <cstdio>
#include <random>
#include <stdexcept>
#include <vector>

namespace splitcheck::bench {
namespace {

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

}  // namespace

Input::Input(const Shape& shape, std::uint64_t size)
    : file_(std::tmpfile()), options_(shape.options) {
  if (file_ == nullptr) throw std::runtime_error("cannot make a temporary file");
  path_ = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fileno(file_));
  const bool plain = options_.codec == Codec::kNone;
  const std::string command = std::string(Name(options_.codec)) + " -c > " + path_;
  std::FILE* const writer = plain ? std::fopen(path_.c_str(), "w") : popen(command.c_str(), "w");
  if (writer == nullptr) throw std::runtime_error("cannot open " + path_);
  std::vector<char> buffer(shape.write_size);
  std::setvbuf(writer, buffer.data(), _IOFBF, buffer.size());

  std::mt19937_64 random(1);
  static const std::string prose = MakeProse(random);
  random.seed(2);
  const std::size_t unit_size = options_.encoding == Encoding::kBytes ? 1 : 2;
  const std::size_t mean = shape.record_size / unit_size;
  std::string record;
  std::string encoded;
  for (std::size_t at = 0; *truth_.decoded_bytes < size; at += record.size()) {
    const std::size_t length = mean / 2 + random() % (mean + 1) - shape.terminator.size();
    if (at + length > prose.size()) at = 0;
    record.assign(prose, at, length);
    if (options_.quote) {
      record[length / 4] = record[length - 1] = *options_.quote;
      if (random() % 8 == 0) record[length / 2] = '\n';
    }
    record += shape.terminator;
    if (unit_size == 2) {
      encoded.assign(2 * record.size(), '\0');
      for (std::size_t i = 0; i < record.size(); ++i) encoded[2 * i] = record[i];
    }
    const std::string& bytes = unit_size == 2 ? encoded : record;
    std::fwrite(bytes.data(), 1, bytes.size(), writer);
    ++*truth_.records;
    *truth_.value_bytes += length * unit_size;
    *truth_.decoded_bytes += bytes.size();
  }
  if ((plain ? std::fclose(writer) : pclose(writer)) != 0) {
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
