// A user's file, with the codec and the encoding that its name and first bytes call for.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input_flags.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/print_records.h"

namespace splitcheck::cli {

struct Input : PrintInput {
  std::filesystem::path name;

  Result<std::vector<Split>> Plan(std::uint64_t split_size) const;

  RecordReader Read(const Split& split) const { return {*source, split, options, stray_quotes}; }

  // Names the file, and adds a hint.
  tl::unexpected<Error> Blame(Error error) const { return tl::unexpected(blame(std::move(error))); }

  struct ShownRecord {
    std::string key;
    std::string value;
  };
  // A record's parts in a `form` such as ToHex. UTF-16 becomes UTF-8 first.
  Result<ShownRecord> Show(const Record& record, std::string (*form)(std::string_view)) const;
};

// Adds the flag that may help to a reader's error.
Error WithHint(Error error);

// A regular file. One whose content contradicts its name is refused, unless a flag settles it.
Result<Input> OpenInput(const std::filesystem::path& path, const InputFlags& flags);

// The same, but `-`, pipes and devices are opened as streams.
Result<Input> OpenInputOrStream(const std::filesystem::path& path, const InputFlags& flags);

inline constexpr const char* kOpaqueHelp =
    "The real file is of any format, so compare only with the unsplit read";

// A check of `path` with the options that the flags and the file call for. It is opaque if that is
// asked for, or if the reader has a grammar or a writer.
Result<FileCheck> FileCheckFor(const std::filesystem::path& path, const InputFlags& input,
                               bool opaque, const Capabilities& can);

// As Escape(), but printable UTF-8 stays as it is, so that the path can be used.
std::string ShownPath(const std::filesystem::path& path);

// Expands directories, and refuses one whose files are all hidden. `-` stays as it is.
Result<std::vector<std::filesystem::path>> ListInputs(
    const std::vector<std::filesystem::path>& paths);

// Up to `count` stored bytes.
Result<std::string> ReadBytes(const ByteSource& source, std::uint64_t offset, std::uint64_t count);

}  // namespace splitcheck::cli
