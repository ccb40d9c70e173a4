// Where a campaign keeps its files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "splitcheck/reader/error.h"

namespace splitcheck::fuzz {

// Sorted, and without hidden files. None if there is no such folder.
std::vector<std::filesystem::path> FilesIn(const std::filesystem::path& folder);

// The size of the largest file at any depth, which is how libFuzzer reads a corpus. 0 for none.
std::uint64_t LargestFileUnder(const std::filesystem::path& folder);

// An open file or folder, which is closed with the last copy.
using Descriptor = std::shared_ptr<const int>;

// Makes `folder` if need be, and keeps others who lock it out while the result lives. If it is
// taken, this waits for it or gives null.
enum class IfLocked { kWait, kGiveUp };
Result<Descriptor> LockFolder(const std::filesystem::path& folder, IfLocked if_locked);

// A path by which a child process can open it.
std::filesystem::path PathOf(const Descriptor& open);

// A file of zeros in memory.
Result<Descriptor> MakeMemoryFile(std::uint64_t size);

// Removed with this object.
class TemporaryFolder {
 public:
  static Result<TemporaryFolder> Make();

  const std::filesystem::path& path() const { return *path_; }

  // Other names for the folder and for any `path`, good while this object lives. libFuzzer runs
  // itself again through a shell and quotes nothing, so it must see no name that a user chose.
  std::filesystem::path shell_safe_path() const;
  std::filesystem::path ShellSafeNameFor(const std::filesystem::path& path);

 private:
  std::shared_ptr<const std::filesystem::path> path_;
  Descriptor open_;
  int links_ = 0;
};

// One program's part of a campaign's folder.
struct TargetFolder {
  TargetFolder(const std::filesystem::path& out, std::string_view name)
      : root(out / "work" / name) {}

  std::filesystem::path root;
  std::filesystem::path corpus = root / "corpus";
  std::filesystem::path next_corpus = root / "next";
  // Failing inputs. One is removed only when another one is known to show the same fault.
  std::filesystem::path artifacts = root / "artifacts";
  // Inputs that failed in an earlier campaign and then passed. Every campaign runs them again.
  std::filesystem::path passing = root / "passing";
  std::filesystem::path binary_link = root / "program";
};

// Keeps other campaigns out of the working folder, and that folder out of git.
class Workspace {
 public:
  static Result<Workspace> Open(const std::filesystem::path& out);

  // An error if the disk is nearly full. It then frees a reserve, so that the last findings and the
  // summary can still be written.
  Result<void> CheckSpace() const;

 private:
  std::filesystem::path root_;
  Descriptor lock_;
};

}  // namespace splitcheck::fuzz
