#include "cli/check_file.h"

#include <algorithm>

#include "cli/console.h"
#include "cli/input.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/reference_subject.h"

namespace splitcheck::cli {

Result<FileCheck> FileCheckFor(const std::filesystem::path& path, const InputFlags& input,
                               bool opaque, const Capabilities& can) {
  Result<std::optional<std::uint64_t>> split_size = input.SplitSize();
  if (!split_size) return Forward(split_size);
  FileCheck check{.path = path,
                  .options = input.options(),
                  .pins = input.pins(),
                  .opaque = opaque || ImpliesOpaque(can),
                  .split_size = *split_size};
  if (check.opaque) {
    // The bytes of any other codec are the reader's own business.
    const Codec named = CodecOfFileName(path.filename().native());
    if (!input.IsGiven(Option::kCodec) && std::ranges::count(can.codecs, named) != 0) {
      check.options.codec = named;
    }
  } else if (Result<Input> opened = OpenInput(path, input)) {
    check.options = opened->options;
  } else {
    if (opened.error().cause == ErrorCause::kUnsupported) {
      opened.error().message += "; --opaque checks a reader on a file of any format";
    }
    return Forward(opened);
  }
  BlameForBusErrors(path);
  return check;
}

void FileFlags::Declare(Command command) {
  command.Path("--file", "PATH", path_, "Check this real file in place of generated ones");
  command.Flag("--opaque", opaque_, kOpaqueHelp);
}

Result<Report> FileFlags::Check(const ChosenReader& reader, const InputFlags& input,
                                std::optional<std::chrono::duration<double>> budget,
                                const std::filesystem::path& out,
                                const SearchConfig& config) const {
  if (!path_) return BadArgument("--opaque needs --file");
  // A mistake in the name should not wait for an engine to start.
  if (auto readable = OpenFile(*path_); !readable && *path_ != "-") {
    return tl::unexpected(InFile(*path_, readable.error()));
  }
  auto subject = reader.is_reference() ? MakeReferenceSubject(Drive::kSize) : reader.Start();
  if (!subject) return Forward(subject);
  Result<FileCheck> check =
      FileCheckFor(*path_, input, opaque_ || !config.grammar.empty(), (*subject)->capabilities());
  if (!check) return Forward(check);
  check->budget = budget;
  if (!reader.is_reference() && !budget) check->budget = std::chrono::seconds(30);
  check->known = config.known;
  check->out = out;
  check->on_finding = config.on_finding;
  check->on_progress = config.on_progress;
  check->stop = config.stop;
  return CheckFile(**subject, std::move(*check)).map_error(WithHint);
}

}  // namespace splitcheck::cli
