// What the reader's tests share.
#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::test {

using Lines = std::vector<std::string>;

// What one or more readers gave, up to the first error.
struct Outcome {
  Lines values;
  Lines keys;
  std::vector<std::uint64_t> offsets;
  std::uint64_t dropped = 0;
  std::optional<Error> error;

  void Add(const Record& record);
  void Drain(RecordReader& reader);
  std::optional<ErrorCause> cause() const;
};

Outcome Read(std::string_view file, Range range, const ReadOptions& options = {});

// Plans the file and reads each split: with what the planner found out, or as a bare range.
enum class Hints { kKeep, kDrop };
Outcome ReadAll(const ByteSource& source, const ReadOptions& options,
                std::uint64_t split_size = kDefaultSplitSize, Hints hints = Hints::kKeep);

// Expects these values, with unchanging offsets, at every split size and at several buffer sizes.
void ExpectRecords(std::string_view file, const ReadOptions& options, const Lines& values);
// Likewise expects some split to fail with this cause.
void ExpectError(std::string_view file, const ReadOptions& options, ErrorCause cause);

// One member, frame or stream of gzip, deflate, zstd or bzip2; one block of snappy or lz4.
std::string Compress(Codec codec, std::string_view text);
std::string Repeat(std::string_view text, std::size_t times);

// Has no View(), counts what is read, and can misbehave.
class TestSource final : public ByteSource {
 public:
  explicit TestSource(std::string_view bytes) : bytes_(bytes) {}

  std::uint64_t size() const override { return bytes_.size(); }
  Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const override;

  std::size_t longest_read = SIZE_MAX;
  std::uint64_t failing_read = UINT64_MAX;  // Counted from 0.
  mutable std::atomic<std::uint64_t> reads = 0;
  mutable std::atomic<std::uint64_t> bytes_read = 0;

 private:
  std::string_view bytes_;
};

// A new directory that is removed with this object.
class TempDirectory {
 public:
  TempDirectory();
  ~TempDirectory();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace splitcheck::test
