// A case's file as a reader sees it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "splitcheck/properties/case.h"
#include "splitcheck/reader/source.h"

namespace splitcheck {

// The content under `codec`, divided as `layout` says, on the codecs' own libraries.
std::string Encode(std::string_view content, Codec codec, const Layout& layout);

// Making one for an uncompressed case costs no copy, allocation or system call. Not thread-safe.
class StoredFile {
 public:
  // `value` must outlive this.
  explicit StoredFile(const Case& value);
  // A user's own file, which is never changed or removed.
  static Result<std::unique_ptr<StoredFile>> Open(const std::filesystem::path& path);

  StoredFile(const StoredFile&) = delete;
  StoredFile& operator=(const StoredFile&) = delete;
  ~StoredFile();

  // Counts the hole.
  std::uint64_t size() const;

  // The stored bytes, without the hole.
  std::string_view bytes() const;

  // The file for one split's reader, valid until the next call. It has the hole, and follows the
  // case's read sizes from their start; with neither, it has a View().
  const ByteSource& NewSource() const;

  // The file on disk, under a name that no other case has had, with the codec's suffix. It is
  // written on first use and removed with this object.
  Result<std::filesystem::path> Path() const;

 private:
};

}  // namespace splitcheck
