#include "splitcheck/reader/input_files.h"

#include <fmt/format.h>

#include <algorithm>

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

bool IsHidden(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('_') || name.starts_with('.');
}

tl::unexpected<Error> CannotList(const fs::path& path, std::string_view why) {
  return Fail(ErrorCause::kIo, 0, fmt::format("{:?}: {}", path.string(), why));
}

Result<void> Expand(const fs::path& path, std::vector<fs::path>& ancestors,
                    std::vector<fs::path>& files) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) return CannotList(path, error.message());
  if (!fs::is_directory(status)) {
    // Opening a pipe would wait for a writer, and leaving it out could lose records.
    if (!ancestors.empty() && !fs::is_regular_file(status)) {
      return CannotList(path, "a folder may hold only regular files and folders");
    }
    files.push_back(path);
    return {};
  }
  for (const fs::path& ancestor : ancestors) {
    if (fs::equivalent(ancestor, path, error)) return CannotList(path, "a cycle of links");
  }

  std::vector<fs::path> entries;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!IsHidden(entry->path())) entries.push_back(entry->path());
  }
  if (error) return CannotList(path, error.message());
  std::ranges::sort(entries);

  ancestors.push_back(path);
  for (const fs::path& entry : entries) {
    if (auto expanded = Expand(entry, ancestors, files); !expanded) return expanded;
  }
  ancestors.pop_back();
  return {};
}

}  // namespace

Result<std::vector<fs::path>> ListInputFiles(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  std::vector<fs::path> ancestors;
  for (const fs::path& path : paths) {
    if (auto expanded = Expand(path, ancestors, files); !expanded) return Forward(expanded);
  }
  return files;
}

}  // namespace splitcheck
