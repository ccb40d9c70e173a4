// A case's file as a reader sees it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/case.h"
#include "splitcheck/reader/source.h"

namespace splitcheck {

// Making one for an uncompressed case costs no copy, allocation or system call. Not thread-safe.
class StoredFile {
 public:
  // The case's whole content, or the file that is `part` of it. Both `test_case` and `suffix`,
  // which is as in Capabilities, must outlive this.
  explicit StoredFile(const Case& test_case, std::string_view suffix = {},
                      std::optional<Range> part = {});
  // A user's own file, which is never changed or removed.
  static Result<std::unique_ptr<StoredFile>> Open(const std::filesystem::path& path,
                                                  std::span<const std::uint64_t> read_sizes = {});

  StoredFile(const StoredFile&) = delete;
  StoredFile& operator=(const StoredFile&) = delete;
  ~StoredFile();

  // Set if the content could not be compressed. The file is then empty.
  const std::optional<Error>& error() const { return error_; }

  // Counts the hole.
  std::uint64_t size() const { return source_.size(); }

  // About how many bytes a reader of the whole file goes through.
  std::uint64_t decoded_size() const { return decoded_size_; }
  void set_decoded_size(std::uint64_t size) { decoded_size_ = size; }

  Codec codec() const { return codec_; }
  std::span<const std::uint64_t> read_sizes() const { return source_.read_sizes; }

  // The stored bytes, without the hole.
  std::string_view bytes() const { return source_.bytes; }

  // The file for one split's reader, valid until the next call. It has the hole, and follows the
  // case's read sizes from their start; with neither, it has a View().
  const ByteSource& NewSource() const {
    source_.reads = 0;
    return source_;
  }

  // The file on disk, under a name that no other case has had, with the codec's suffix. It is
  // written on first use and removed with this object.
  Result<std::filesystem::path> Path() const;

 private:
  struct Source final : ByteSource {
    std::uint64_t size() const override { return bytes.size() + hole.length; }
    Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const override;
    std::optional<std::string_view> View() const override;

    std::string_view bytes;
    Hole hole;
    std::span<const std::uint64_t> read_sizes;
    mutable std::size_t reads = 0;
    std::unique_ptr<ByteSource> copying;  // For a large real file, whose pages must not pile up.
  };

  StoredFile() = default;

  Codec codec_ = Codec::kNone;
  std::uint64_t decoded_size_ = 0;
  std::string_view suffix_;
  std::string encoded_;
  std::optional<Error> error_;
  std::unique_ptr<ByteSource> mapped_;
  Source source_;
  mutable std::optional<std::filesystem::path> path_;
};

}  // namespace splitcheck
