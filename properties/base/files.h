// Whole files in and out. An error's message names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// A larger file is refused.
inline constexpr std::uint64_t kLargestWholeFile = std::uint64_t{1} << 30;

Result<std::string> ReadWholeFile(const std::filesystem::path& path);

// Replaces `path` whole or not at all, whatever happens to the process or the disk. Makes its
// folder if need be. A device or a pipe is simply written to.
Result<void> WriteFileAtomically(const std::filesystem::path& path, std::string_view bytes);

// As WriteFileAtomically, for a file that only its owner can read at any moment.
Result<void> WritePrivateFile(const std::filesystem::path& path, std::string_view bytes);

// Puts the file's name before the message.
Error InFile(const std::filesystem::path& path, Error error);

// The present errno, as an error.
tl::unexpected<Error> SystemFailure(const std::filesystem::path& path);

// A name that no other call gives, in a private folder that is removed when the process exits.
Result<std::filesystem::path> ScratchPath(std::string_view suffix);

}  // namespace splitcheck
