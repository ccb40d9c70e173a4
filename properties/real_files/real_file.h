// A file that may be far larger than memory, and what the model makes of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include "splitcheck/properties/model.h"
#include "splitcheck/properties/stored_file.h"

namespace splitcheck {

class RealFile {
 public:
  using Visitor = std::function<void(std::string_view record, std::uint64_t offset)>;

  // Runs the model over it. A compressed file is decoded into a scratch file first.
  static Result<std::unique_ptr<RealFile>> Open(const std::filesystem::path& path,
                                                const ReadOptions& options, const Dialect& dialect,
                                                std::stop_token stop);

  const StoredFile& stored() const { return *stored_; }
  std::string_view content() const { return (decoded_ ? decoded_ : stored_)->bytes(); }
  const ReadOptions& options() const { return options_; }
  const Dialect& dialect() const { return dialect_; }
  std::size_t columns() const { return columns_; }

  // Under the reading that matched, or else the first.
  const Digest& expected() const { return digests_[reading_]; }

  // Whether right readers may differ on this file.
  bool IsAmbiguous() const { return readings_.size() > 1; }

  // Whether these are the file's records under any reading. Once one has matched, no other counts.
  bool Matches(const Digest& digest);

  // Another pass of the model.
  bool Visit(const Visitor& visit) const;

  // Record starts, of which only some are remembered. The end of the content counts as one.
  std::uint64_t first_start() const { return starts_.front(); }
  std::uint64_t StartAtOrBefore(std::uint64_t offset) const;
  std::uint64_t StartAfter(std::uint64_t offset) const;

  // Gives back the memory that looking at the content has taken.
  void ReleasePages() const;

 private:
  RealFile(const ReadOptions& options, const Dialect& dialect);
  Result<void> Decode();
  Result<void> Index();
  void DropIdleReadings(bool has_empty_field);

  std::stop_token stop_;
  ReadOptions options_;
  Dialect dialect_;
  std::unique_ptr<StoredFile> stored_;
  std::unique_ptr<StoredFile> decoded_;
  std::size_t columns_ = 0;
  std::vector<Reading> readings_;
  std::vector<Digest> digests_;  // Of the first readings, as far as they were needed.
  std::size_t reading_ = 0;      // The one that Visit uses.
  std::vector<std::uint64_t> starts_;
};

}  // namespace splitcheck
