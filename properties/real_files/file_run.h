// What the checks of a text file and of an opaque one share: reading the whole file, counting, and
// handing failures on.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "file_reading.h"
#include "real_file.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/triage.h"

namespace splitcheck {

// A size that would make more is not tried unless the user asks for it.
inline constexpr std::uint64_t kMostSplits = 20'000;

class FileRun {
 public:
  // What came of a read, the least telling first.
  enum class Standing {
    kRight,
    kKnown,     // It is wrong, as known failures cover, and may hide another failure.
    kReported,  // It is wrong, and a finding says so.
  };

  // All of these must outlive it.
  FileRun(Checker& checker, Triage& triage, const RealFile& file, const FileCheck& check);

  const RealFile& file() const { return file_; }
  const FileCheck& check() const { return check_; }
  const Capabilities& can() const { return checker_.subject().capabilities(); }
  const Settings& settings() const { return checker_.format().space().pins.settings; }
  Triage& triage() const { return triage_; }
  Drive drive() const { return checker_.subject().capabilities().drive; }
  void set_columns(std::size_t columns) { whole_.columns = columns; }

  // Whether it is stopped or broken, has a finding, or the file has changed.
  bool Ended() const;
  // Or has used up its budget.
  bool Over() const;

  // Calls `check_size` with the user's size, or else with about ten, until the run is over.
  void ForEachSize(const std::function<void(std::uint64_t size)>& check_size);

  // These count nothing. A read of a file that has changed has Outcome::kStopped.
  FileReading Read(std::optional<Splitting> splitting);
  FileReading Read(std::span<const Range> ranges);
  FileReading ReadUnsplit(const Case& part);
  std::vector<Verdict> Check(std::span<const Case> cases);

  // For a read of the whole file, under the stage "file".
  void Count(const FileReading& reading, Standing standing);
  // For part of the file. The verdict's failures are not taken.
  void Count(Verdict verdict, Standing standing, const char* stage);

  // Hands on a failure that holds real bytes. `origin` says how the whole file fails.
  Standing Submit(Failure failure, const std::string& origin);
  // For a wrong read that no case repeats.
  Standing SubmitWithoutCase(const FileReading& wrong, const Digest& expected,
                             const std::string& origin);

  // Says in the report why nothing could be tested. With `message`, the reader's own, `why` ends in
  // a colon and a blank.
  void GiveUp(const std::string& why, const std::string& message = {});
  void NoteNotSearched(const std::string& sentence);

  // Notes what was left out, and returns the reader's messages that are not in the report. An error
  // means that the file has changed.
  Result<std::set<std::string>> Finish();

 private:
  FileReading Noted(FileReading reading);
  bool IsKnown(Failure& failure);

  Checker& checker_;
  Triage& triage_;
  const RealFile& file_;
  const FileCheck& check_;
  const Settings options_;
  const StoredFile* const stored_ = &file_.stored();
  Request whole_;
  const double began_ = triage_.Seconds();

  Result<void> unchanged_;
  bool reported_ = false;
  bool gave_up_ = false;
  bool has_order_ = true;
  std::uint64_t judged_reads_ = 0;  // Split ones, of the whole file.
  std::uint64_t refused_reads_ = 0;
  std::uint64_t waived_reads_ = 0;
  std::map<Oracle, int> known_shrunk_;
  std::set<std::string> messages_;
};

// An error means that the file is not valid input.
Result<void> CheckText(FileRun& run, const Dialect& dialect);
void CheckOpaque(FileRun& run);

}  // namespace splitcheck
