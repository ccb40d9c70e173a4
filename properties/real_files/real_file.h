// A user's file of any format, which may be far larger than memory.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string_view>

#include "splitcheck/properties/stored_file.h"

namespace splitcheck {

class RealFile {
 public:
  // The reader is given a name that ends in `suffix` and then the codec's, or in anything if both
  // are empty. A compressed file is decoded into a scratch file.
  static Result<std::unique_ptr<RealFile>> Open(const std::filesystem::path& path, Codec codec,
                                                std::string_view suffix,
                                                const std::stop_token& stop);

  const StoredFile& stored() const { return *stored_; }
  std::string_view content() const { return (decoded_ ? decoded_ : stored_)->bytes(); }

  // An error if it has been written to, replaced or removed since it was opened.
  Result<void> CheckUnchanged() const;

  // Gives back the memory that looking at the content has taken.
  void ReleasePages() const;

 private:
  RealFile() = default;
  Result<void> Decode(Codec codec, const std::stop_token& stop);

  std::filesystem::path path_;  // As the reader is given it.
  struct stat opened_ = {};
  std::unique_ptr<StoredFile> stored_;
  std::unique_ptr<StoredFile> decoded_;
};

}  // namespace splitcheck
