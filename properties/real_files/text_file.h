// What the model makes of a real file of text.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>
#include <vector>

#include "real_file.h"
#include "splitcheck/properties/model.h"

namespace splitcheck {

class TextFile {
 public:
  using Visitor = std::function<void(std::string_view record, std::uint64_t offset)>;

  // Runs the model over `file`, which must outlive this. An error means that it is valid under no
  // reading that the dialect leaves open, or has the cause kStopped.
  static Result<TextFile> Index(const RealFile& file, const ReadOptions& options,
                                const Dialect& dialect, std::stop_token stop);

  std::string_view content() const { return file_->content(); }
  void ReleasePages() const { file_->ReleasePages(); }
  const ReadOptions& options() const { return options_; }
  const Dialect& dialect() const { return dialect_; }
  std::size_t columns() const { return columns_; }

  // Under the reading that matched, or else the first valid one.
  const Digest& expected() const { return expected_; }

  // Whether these are the file's records under any reading. Once one has matched, no other counts.
  bool Matches(const Digest& digest);

  // Whether a right reader of this dialect may take the file for malformed.
  bool MayBeInvalid();
  // Holds the reader to the first reading in which the file is valid.
  void SettleOnValidReading();

  // Another pass of the model. False if the file is not valid, or the run was stopped.
  bool Visit(const Visitor& visit) const { return Visit(reading_, visit); }

  // Record starts, of which only some are remembered. The end of the content counts as one.
  std::uint64_t first_start() const { return starts_.front(); }
  std::uint64_t StartAtOrBefore(std::uint64_t offset) const;
  std::uint64_t StartAfter(std::uint64_t offset) const;

 private:
  struct OtherReading {
    Reading reading = 0;
    bool tried = false;
    std::optional<Digest> digest;  // None if the file is not valid in it.
  };

  TextFile(const RealFile& file, ReadOptions options, const Dialect& dialect, std::stop_token stop);
  bool Visit(Reading reading, const Visitor& visit) const;
  Result<void> IndexUnder(Reading reading);
  const std::optional<Digest>& DigestUnder(OtherReading& other) const;
  Error WhyInvalid(std::uint64_t last_start) const;
  Reading IdleQuestions() const;

  const RealFile* file_;
  ReadOptions options_;
  Dialect dialect_;
  std::stop_token stop_;
  Reading reading_ = 0;
  std::vector<OtherReading> others_;  // Those that are still open.
  Digest expected_;
  std::size_t columns_ = 0;
  bool has_empty_field_ = false;
  std::vector<std::uint64_t> starts_;
};

}  // namespace splitcheck
