#include "cli/check_file.h"

#include "cli/console.h"
#include "cli/input.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/reference_subject.h"

namespace splitcheck::cli {

void FileFlags::Declare(Command command) {
  command.Path("--file", "PATH", path_, "Check this real file in place of generated ones");
  command.Flag("--opaque", opaque_,
               "With --file: it is of any format, so compare only with the unsplit read");
}

Result<Report> FileFlags::Check(const ChosenReader& reader, const InputFlags& input,
                                std::optional<std::chrono::duration<double>> budget,
                                const SearchConfig& config) const {
  if (!path_) return BadArgument("--opaque needs --file");
  Result<std::optional<std::uint64_t>> split_size = input.SplitSize();
  if (!split_size) return Forward(split_size);
  Result<Input> opened = OpenInput(*path_, input);
  if (!opened) return Forward(opened);
  BlameForBusErrors(*path_);
  auto subject = reader.Start();
  if (!subject) return Forward(subject);
  if (reader.is_reference()) subject = MakeReferenceSubject(Drive::kSize);
  FileCheck check{*path_,       opened->options,   *split_size,        budget,
                  config.known, config.on_finding, config.on_progress, config.stop};
  if (!reader.is_reference() && !budget) check.budget = std::chrono::seconds(30);
  return CheckFile(**subject, check).map_error(WithHint);
}

}  // namespace splitcheck::cli
