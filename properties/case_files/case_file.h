// Cases on disk: one JSON file each, readable in a diff. Every release opens every earlier format.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/case.h"

namespace splitcheck {

// A file that asks for more content is refused.
inline constexpr std::uint64_t kLargestCase = std::uint64_t{512} << 20;

// Where a project keeps its regressions, unless it says otherwise.
inline constexpr const char* kUsualRegressions = "corpus/regressions";

struct SavedCase {
  Case value;
  std::string name;
  std::string note;
  std::filesystem::path path;  // Where it was loaded from. Not stored.
  // It holds bytes of a real file, and must not be shared or shown unasked.
  bool is_private = false;
};

std::string FormatCase(const SavedCase& saved);
Result<SavedCase> ParseCase(std::string_view text);

// Each path is a case file, or a folder whose *.json files are loaded, at any depth, in name order.
// An error's message names the file.
Result<std::vector<SavedCase>> LoadCases(std::span<const std::filesystem::path> paths);

// Writes `folder`/NAME.json whole or not at all, and returns its path. A different case that
// already has the name is kept, and the new one gets a suffix. A private case has that word in its
// name, and only its owner can read it.
Result<std::filesystem::path> SaveCase(const SavedCase& saved, const std::filesystem::path& folder);

// The stem with the word "private" in it, as the name of every private file must have.
std::string PrivateStem(const std::string& stem);

// A short hash of the case, the same on every machine.
std::string Fingerprint(const Case& value);

}  // namespace splitcheck
