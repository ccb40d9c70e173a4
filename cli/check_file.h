// `check --file`: a user's own file in place of generated ones.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "cli/chosen_reader.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/search.h"

namespace splitcheck::cli {

inline constexpr const char* kOpaqueHelp =
    "The real file is of any format, so compare only with the unsplit read";

// A check of `path` with the options that the flags and the file call for. It is opaque if that is
// asked for, or if the reader has a grammar or a writer.
Result<FileCheck> FileCheckFor(const std::filesystem::path& path, const InputFlags& input,
                               bool opaque, const Capabilities& can);

class FileFlags {
 public:
  // Adds --file and --opaque.
  void Declare(Command command);

  bool given() const { return path_ || opaque_; }
  const std::optional<std::filesystem::path>& path() const { return path_; }

  // Takes from `config` what a search shares with it: known failures, grammar, callbacks and stop.
  Result<Report> Check(const ChosenReader& reader, const InputFlags& input,
                       std::optional<std::chrono::duration<double>> budget,
                       const std::filesystem::path& out, const SearchConfig& config) const;

 private:
  std::optional<std::filesystem::path> path_;
  bool opaque_ = false;
};

}  // namespace splitcheck::cli
