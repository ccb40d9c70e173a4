// `check --file`: a user's own file in place of generated ones.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "cli/chosen_reader.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "splitcheck/properties/search.h"

namespace splitcheck::cli {

class FileFlags {
 public:
  // Adds --file and --opaque.
  void Declare(Command command);

  bool given() const { return path_ || opaque_; }
  const std::optional<std::filesystem::path>& path() const { return path_; }

  // Takes from `config` what a search shares with it: known failures, grammar, callbacks and stop.
  Result<Report> Check(const ChosenReader& reader, const InputFlags& input,
                       std::optional<std::chrono::duration<double>> budget,
                       const SearchConfig& config) const;

 private:
  std::optional<std::filesystem::path> path_;
  bool opaque_ = false;
};

}  // namespace splitcheck::cli
