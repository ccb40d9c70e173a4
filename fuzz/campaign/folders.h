// Where a campaign keeps its files. Failures of the file system are thrown, unless a Result says
// otherwise.
#pragma once

#include <dirent.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "splitcheck/reader/error.h"

namespace splitcheck::fuzz {

// Sorted, and without hidden files. None if there is no such folder.
std::vector<std::filesystem::path> FilesIn(const std::filesystem::path& folder);

// Removed with this object.
class ScratchFolder {
 public:
  static Result<ScratchFolder> Make();

  const std::filesystem::path& path() const { return path_; }

  // Other names for the folder and for any `path`, good while this object lives. libFuzzer runs
  // itself again through a shell and quotes nothing, so it must see no name that a user chose.
  std::filesystem::path plain_path() const;
  std::filesystem::path PlainNameFor(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  std::shared_ptr<DIR> open_;
  int links_ = 0;
};

// One program's part of a campaign's folder.
struct TargetFolder {
  TargetFolder(const std::filesystem::path& out, std::string_view name)
      : root(out / "work" / name) {}

  std::filesystem::path root;
  std::filesystem::path corpus = root / "corpus";
  std::filesystem::path next_corpus = root / "next";
  // Failing inputs. Each stays until it passes, or turns out to repeat another.
  std::filesystem::path artifacts = root / "artifacts";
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
  std::shared_ptr<std::FILE> lock_;
};

}  // namespace splitcheck::fuzz
