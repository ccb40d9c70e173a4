// Where a report goes.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/command.h"
#include "splitcheck/properties/report.h"

namespace splitcheck::cli {

class ReportFlags {
 public:
  void Declare(const Command& command);

  // Writes every form that was asked for, and gives the verdict's exit status.
  Result<Exit> Publish(const Report& report) const;

 private:
  bool json_ = false;
  std::optional<std::filesystem::path> junit_;
  std::optional<std::filesystem::path> html_;
};

// Adds --known.
void DeclareKnown(Command command, KnownFailures& known);

}  // namespace splitcheck::cli
