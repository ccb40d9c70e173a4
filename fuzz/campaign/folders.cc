#include "fuzz/campaign/folders.h"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {

namespace fs = std::filesystem;

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

Result<ScratchFolder> ScratchFolder::Make() {
  Result<fs::path> path = ScratchPath("");
  if (!path) return Forward(path);
  fs::create_directory(*path);
  DIR* const opened = opendir(path->c_str());
  if (opened == nullptr) return SystemFailure(*path);
  ScratchFolder folder;
  folder.path_ = *path;
  folder.open_.reset(opened, [owned = *path](DIR* open) {
    closedir(open);
    std::error_code ignored;
    fs::remove_all(owned, ignored);
  });
  return folder;
}

fs::path ScratchFolder::plain_path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), dirfd(open_.get()));
}

fs::path ScratchFolder::PlainNameFor(const fs::path& path) {
  const std::string name = std::to_string(++links_);
  fs::create_symlink(fs::absolute(path), path_ / name);
  return plain_path() / name;
}

Result<Workspace> Workspace::Open(const fs::path& out) {
  Workspace workspace;
  workspace.root_ = out / "work";
  fs::create_directories(workspace.root_);
  std::FILE* lock = std::fopen((workspace.root_ / ".lock").c_str(), "we");
  if (lock == nullptr) return SystemFailure(workspace.root_);
  workspace.lock_.reset(lock, [](std::FILE* file) { std::fclose(file); });
  if (flock(fileno(lock), LOCK_EX | LOCK_NB) != 0) {
    return BadArgument("another campaign is using " + out.string() + "; see --out");
  }
  return workspace.CheckSpace()
      .and_then([&] { return WriteFileAtomically(workspace.root_ / ".gitignore", "*\n"); })
      .and_then([&] {
        return WriteFileAtomically(workspace.root_ / ".reserve", std::string(1 << 20, '-'));
      })
      .map([&] { return workspace; });
}

Result<void> Workspace::CheckSpace() const {
  constexpr std::uintmax_t kLeastFree = std::uintmax_t{2} << 20;
  if (fs::space(root_).available >= kLeastFree) return {};
  fs::remove(root_ / ".reserve");
  return Fail(ErrorCause::kIo, 0, root_.string() + ": the disk is full, with under 2 MiB free");
}

}  // namespace splitcheck::fuzz
