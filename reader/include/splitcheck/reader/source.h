// Where a reader's bytes come from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// Positioned reads of a file of known size. Readers on several threads may share one source.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  virtual std::uint64_t size() const = 0;

  // Copies bytes from `offset` into `out` and returns how many. Fewer than asked is not the end;
  // zero is, and comes only at or past size() or for an empty `out`.
  virtual Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const = 0;

  // All the bytes, if they are addressable. Readers then copy nothing.
  virtual std::optional<std::string_view> View() const { return std::nullopt; }
};

// Bytes that the caller keeps alive.
class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}

  std::uint64_t size() const override { return bytes_.size(); }
  Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const override;
  std::optional<std::string_view> View() const override { return bytes_; }

 private:
  std::string_view bytes_;
};

// A regular file, read by copying. One that shrinks meanwhile gives ErrorCause::kShrank.
Result<std::unique_ptr<ByteSource>> OpenFile(const std::filesystem::path& path);

// A regular file, mapped. It is faster, but the process gets SIGBUS if the file shrinks.
Result<std::unique_ptr<ByteSource>> MapFile(const std::filesystem::path& path);

// Bytes that can be read only once and in order, such as a pipe's.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Copies the next bytes into `out`, which is not empty, and returns how many. Zero is the end.
  virtual Result<std::size_t> Read(std::span<char> out) = 0;
};

// A file descriptor that the caller keeps open, such as standard input.
class DescriptorStream final : public ByteStream {
 public:
  explicit DescriptorStream(int descriptor) : descriptor_(descriptor) {}

  Result<std::size_t> Read(std::span<char> out) override;

  // The next `count` bytes, or all that are left, which Read() will still deliver. The view lasts
  // until the next call.
  Result<std::string_view> Peek(std::size_t count);

 private:
  Result<std::size_t> ReadDescriptor(std::span<char> out);

  int descriptor_;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
  std::string peeked_;
  std::size_t delivered_ = 0;  // Of `peeked_`.
};

}  // namespace splitcheck
