#include "splitcheck/reader/source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "reader/errors.h"

namespace splitcheck {
namespace {

std::string LastSystemError() { return std::generic_category().message(errno); }

// Runs read() or pread() until no signal interrupts it.
template <typename Call>
Result<std::size_t> ReadUninterrupted(std::uint64_t offset, Call call) {
  while (true) {
    const ssize_t count = call();
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) {
      return FailAt(ErrorCause::kIo, offset, fmt::format("a read failed ({})", LastSystemError()));
    }
  }
}

class FileSource final : public ByteSource {
 public:
  static Result<std::unique_ptr<FileSource>> Open(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return Fail(ErrorCause::kIo, 0, LastSystemError());
    auto file = std::make_unique<FileSource>(descriptor);
    struct stat status{};
    if (fstat(descriptor, &status) != 0) return Fail(ErrorCause::kIo, 0, LastSystemError());
    if (!S_ISREG(status.st_mode)) return Fail(ErrorCause::kIo, 0, "not a regular file");
    file->size_ = static_cast<std::uint64_t>(status.st_size);
    // Files such as those of /proc have content but claim to have none.
    if (char byte = 0; file->size_ == 0 && pread(descriptor, &byte, 1, 0) > 0) {
      return Fail(ErrorCause::kIo, 0, "the file does not state its size; read it as a stream");
    }
    return file;
  }

  explicit FileSource(int descriptor) : descriptor_(descriptor) {}
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::uint64_t size() const override { return size_; }

  Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const override {
    if (offset >= size_ || out.empty()) return 0;
    const std::size_t wanted = std::min<std::uint64_t>(out.size(), size_ - offset);
    auto count = ReadUninterrupted(
        offset, [&] { return pread(descriptor_, out.data(), wanted, static_cast<off_t>(offset)); });
    if (count && *count == 0) return Shrank(offset, size_);
    return count;
  }

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
};

class MappedSource final : public ByteSource {
 public:
  MappedSource(void* address, std::size_t size) : address_(address), size_(size) {}
  MappedSource(const MappedSource&) = delete;
  MappedSource& operator=(const MappedSource&) = delete;
  ~MappedSource() override { munmap(address_, size_); }

  std::uint64_t size() const override { return size_; }
  Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const override {
    return MemorySource(*View()).ReadAt(offset, out);
  }
  std::optional<std::string_view> View() const override {
    return std::string_view(static_cast<const char*>(address_), size_);
  }

 private:
  void* address_;
  std::size_t size_;
};

}  // namespace

Result<std::size_t> MemorySource::ReadAt(std::uint64_t offset, std::span<char> out) const {
  return offset < bytes_.size() ? bytes_.copy(out.data(), out.size(), offset) : 0;
}

Result<std::unique_ptr<ByteSource>> OpenFile(const std::filesystem::path& path) {
  auto file = FileSource::Open(path);
  if (!file) return Forward(file);
  return std::move(*file);
}

Result<std::unique_ptr<ByteSource>> MapFile(const std::filesystem::path& path) {
  auto file = FileSource::Open(path);
  if (!file) return Forward(file);
  const std::uint64_t size = (*file)->size();
  if (size == 0) return std::make_unique<MemorySource>("");  // mmap() refuses a length of zero.
  void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, (*file)->descriptor(), 0);
  if (address == MAP_FAILED) {
    return Fail(ErrorCause::kIo, 0, fmt::format("cannot map the file ({})", LastSystemError()));
  }
  return std::make_unique<MappedSource>(address, size);
}

Result<std::size_t> DescriptorStream::Read(std::span<char> out) {
  if (delivered_ == peeked_.size()) return ReadDescriptor(out);
  const std::size_t count = peeked_.copy(out.data(), out.size(), delivered_);
  delivered_ += count;
  return count;
}

Result<std::string_view> DescriptorStream::Peek(std::size_t count) {
  peeked_.erase(0, std::exchange(delivered_, 0));
  while (peeked_.size() < count && !ended_) {
    char chunk[16384];
    auto size = ReadDescriptor(chunk);
    if (!size) return Forward(size);
    peeked_.append(chunk, *size);
  }
  return std::string_view(peeked_).substr(0, count);
}

Result<std::size_t> DescriptorStream::ReadDescriptor(std::span<char> out) {
  if (ended_) return 0;  // A terminal would wait for more.
  auto count =
      ReadUninterrupted(offset_, [&] { return read(descriptor_, out.data(), out.size()); });
  if (count) {
    offset_ += *count;
    ended_ = *count == 0;
  }
  return count;
}

}  // namespace splitcheck
