// The adapters for real engines that come with splitcheck.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "splitcheck/reader/error.h"

namespace splitcheck {

struct BundledAdapter {
  std::string name;
  std::string summary;
  std::vector<std::string> command;  // For StartAdapter, or else...
  std::string command_template;      // ...for MakeCommandSubject.
};

// Those that `folder`/adapters.json lists. A word of a command that starts with ./ is in `folder`.
Result<std::vector<BundledAdapter>> LoadBundledAdapters(const std::filesystem::path& folder);

}  // namespace splitcheck
