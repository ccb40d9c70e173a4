#include "cli/console.h"
#include "cli/input.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck::cli {
namespace {

constexpr std::uint64_t kMostThreads = 256;

Result<Range> ParseRange(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return BadArgument("it must be START:LENGTH");
  return ParseSize(text.substr(0, colon)).and_then([&](std::uint64_t start) {
    return ParseSize(text.substr(colon + 1)).map([&](std::uint64_t length) {
      return Range{start, length};
    });
  });
}

// Reading it would give some records twice.
Result<void> RefuseOutputAsInput(const std::vector<std::filesystem::path>& files) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file("/dev/stdout", unknown)) return {};
  for (const std::filesystem::path& file : files) {
    if (std::filesystem::equivalent(file == "-" ? "/dev/stdin" : file, "/dev/stdout", unknown)) {
      return BadArgument(Escape(file.string()) + ": this input is also the output");
    }
  }
  return {};
}

class Read {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "PATH", paths_, "Files, folders of them, or - for standard input");
    AddValue(command, "--range", "START:LENGTH", range_, ParseRange,
             "Only the records that this split owns");
    command.add_flag("--count", count_, "Print only the number of records");
    AddValue(command, "--jobs", "N", jobs_, AtLeast(1), "Threads; the output is the same (1)");
    flags_.DeclareQuotesAnywhere(command);
    flags_.Declare(command);
  }

  Result<Exit> Run() {
    if (jobs_ > kMostThreads) return Fail(ErrorCause::kOverLimit, 0, "--jobs takes up to 256");
    auto size = flags_.SplitSize();
    if (!size) return Forward(size);
    auto files = ListInputs(paths_);
    if (!files) return Forward(files);
    files_ = std::move(*files);
    if (range_ && files_.size() != 1) return BadArgument("--range takes one file");
    if (auto apart = RefuseOutputAsInput(files_); !apart) return Forward(apart);

    Printer printer;
    PrintJob job{.next_input = [this] { return OpenNextFile(); },
                 .threads = jobs_,
                 .range = range_,
                 .split_size = *size};
    if (!count_) job.write = [&](std::string_view bytes) { return printer.Add(bytes); };
    Result<PrintTotals> totals = PrintRecords(job);
    if (auto printed = printer.Finish(totals.map([](PrintTotals) {})); !printed) return printed;
    if (totals->dropped_lines != 0) {
      Tell("dropped " + Counted(totals->dropped_lines, "line") + " at or over --max-line-length");
    }
    return Conclude(count_ ? std::to_string(totals->records) + '\n' : "");
  }

 private:
  Result<std::optional<PrintInput>> OpenNextFile() {
    if (next_file_ == files_.size()) return std::nullopt;
    const std::filesystem::path& path = files_[next_file_++];
    return range_ ? OpenInput(path, flags_) : OpenInputOrStream(path, flags_);
  }

  std::vector<std::filesystem::path> paths_;
  std::optional<Range> range_;
  bool count_ = false;
  std::uint64_t jobs_ = 1;
  InputFlags flags_;

  std::vector<std::filesystem::path> files_;
  std::size_t next_file_ = 0;
};

}  // namespace

void AddRead(CLI::App& root) {
  AddCommand<Read>(root, "read", "Print each record and a line feed",
                   "splitcheck read --range 134217728:134217728 --count events.txt.bz2");
}

}  // namespace splitcheck::cli
