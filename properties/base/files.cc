#include "splitcheck/properties/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <memory>
#include <system_error>

#include "splitcheck/properties/leftovers.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

bool WriteAndFlush(const File& file, std::string_view bytes) {
  return file && std::fwrite(bytes.begin(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0;
}

// If it returns false, errno says why.
bool Replace(const fs::path& path, std::string_view bytes, mode_t mode) {
  std::error_code ignored;  // Opening the file reports whatever matters.
  fs::create_directories(path.parent_path(), ignored);
  const fs::path partial = path.parent_path() / (".partial-" + std::to_string(gettid()));
  fs::remove(partial, ignored);  // One that a killed process has left would keep its own mode.
  const int descriptor = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  const File file(descriptor < 0 ? nullptr : fdopen(descriptor, "w"));
  if (WriteAndFlush(file, bytes) && fsync(descriptor) == 0 &&
      std::rename(partial.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int cause = errno;
  fs::remove(partial, ignored);
  errno = cause;
  return false;
}

}  // namespace

Error InFile(const fs::path& path, Error error) {
  error.message = path.string() + ": " + error.message;
  return error;
}

tl::unexpected<Error> SystemFailure(const fs::path& path) {
  return tl::unexpected(InFile(path, {ErrorCause::kIo, 0, std::generic_category().message(errno)}));
}

Result<std::string> ReadWholeFile(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return SystemFailure(path);
  std::error_code not_regular;
  const std::uint64_t stated_size = fs::file_size(path, not_regular);
  std::string bytes;
  for (std::size_t size = 0; std::feof(file.get()) == 0; bytes.resize(size)) {
    if (size > kLargestWholeFile || (!not_regular && stated_size > kLargestWholeFile)) {
      return tl::unexpected(InFile(path, {.message = "it is over the limit of 1 GiB"}));
    }
    bytes.resize(2 * size + 4096);
    size += std::fread(&bytes[size], 1, bytes.size() - size, file.get());
    if (std::ferror(file.get()) != 0) return SystemFailure(path);
  }
  return bytes;
}

Result<void> WriteFileAtomically(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // Opening the file reports whatever matters.
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    if (!WriteAndFlush(File(std::fopen(path.c_str(), "we")), bytes)) return SystemFailure(path);
    return {};
  }
  const fs::path target =
      fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
  return Replace(target, bytes, 0666) ? Result<void>() : SystemFailure(path);
}

Result<void> WritePrivateFile(const fs::path& path, std::string_view bytes) {
  return Replace(path, bytes, 0600) ? Result<void>() : SystemFailure(path);
}

Result<fs::path> ScratchPath(std::string_view suffix) {
  static std::atomic<std::uint64_t> count = 0;
  return ScratchFolder().map(
      [&](const fs::path& folder) { return folder / std::to_string(++count).append(suffix); });
}

}  // namespace splitcheck
