// Where a report goes.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "cli/commands.h"
#include "splitcheck/properties/report.h"

namespace splitcheck::cli {

class ReportFlags {
 public:
  void Declare(CLI::App& command);

  // An error if a report would overwrite one of `inputs`, or the other report.
  Result<void> CheckNoneIs(std::span<const std::filesystem::path> inputs) const;

  // Writes every form that was asked for, and gives the verdict's exit status.
  Result<Exit> Publish(const Report& report) const;

 private:
  bool json_ = false;
  std::optional<std::filesystem::path> junit_;
  std::optional<std::filesystem::path> html_;
};

// Adds --known. `path`, if given, is set to the file that it names.
void DeclareKnown(CLI::App& command, KnownFailures& known,
                  std::optional<std::filesystem::path>* path = nullptr);

}  // namespace splitcheck::cli
