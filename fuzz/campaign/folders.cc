#include "folders.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

// Takes the result of a call that opened `name`.
Result<Descriptor> Own(int descriptor, const fs::path& name) {
  if (descriptor < 0) return SystemFailure(name);
  return Descriptor(new int(descriptor), [](const int* owned) {
    close(*owned);
    delete owned;
  });
}

Result<Descriptor> OpenFolder(const fs::path& folder) {
  std::error_code ignored;  // Opening it reports whatever matters.
  fs::create_directories(folder, ignored);
  return Own(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder);
}

}  // namespace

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

std::uint64_t LargestFileUnder(const fs::path& folder) {
  std::uint64_t largest = 0;
  if (!fs::is_directory(folder)) return largest;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) largest = std::max<std::uint64_t>(largest, entry.file_size());
  }
  return largest;
}

Result<Descriptor> LockFolder(const fs::path& folder, IfLocked if_locked) {
  Result<Descriptor> opened = OpenFolder(folder);
  const int how = if_locked == IfLocked::kWait ? LOCK_EX : LOCK_EX | LOCK_NB;
  if (!opened || flock(**opened, how) == 0) return opened;
  if (errno == EWOULDBLOCK) return nullptr;
  return SystemFailure(folder);
}

fs::path PathOf(const Descriptor& open) { return fmt::format("/proc/{}/fd/{}", getpid(), *open); }

Result<Descriptor> MakeMemoryFile(std::uint64_t size) {
  Result<Descriptor> opened = Own(memfd_create("splitcheck", MFD_CLOEXEC), "memfd_create");
  if (!opened || ftruncate(**opened, static_cast<off_t>(size)) == 0) return opened;
  return SystemFailure("ftruncate");
}

Result<TemporaryFolder> TemporaryFolder::Make() {
  Result<fs::path> path = ScratchPath("");
  if (!path) return Forward(path);
  Result<Descriptor> opened = OpenFolder(*path);
  if (!opened) return Forward(opened);
  TemporaryFolder folder;
  folder.open_ = std::move(*opened);
  folder.path_.reset(new fs::path(*path), [](const fs::path* owned) {
    std::error_code ignored;
    fs::remove_all(*owned, ignored);
    delete owned;
  });
  return folder;
}

fs::path TemporaryFolder::shell_safe_path() const { return PathOf(open_); }

fs::path TemporaryFolder::ShellSafeNameFor(const fs::path& path) {
  const std::string name = std::to_string(++links_);
  fs::create_symlink(fs::absolute(path), *path_ / name);
  return shell_safe_path() / name;
}

Result<Workspace> Workspace::Open(const fs::path& out) {
  Workspace workspace;
  workspace.root_ = out / "work";
  Result<Descriptor> lock = LockFolder(workspace.root_, IfLocked::kGiveUp);
  if (!lock) return Forward(lock);
  if (!*lock) return BadArgument("another campaign is using " + out.string() + "; see --out");
  workspace.lock_ = std::move(*lock);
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
