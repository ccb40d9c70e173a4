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
  void Declare(Command command) {
    command.Positionals("PATH", paths_, "Files, folders of them, or - for standard input");
    const auto set_range = [this](std::string_view text) {
      return ParseRange(text).map([&](Range range) { range_ = range; });
    };
    command.Value("--range", "START:LENGTH", set_range, "Only the records that this split owns");
    command.Flag("--count", count_, "Print only the number of records");
    command.Number("--jobs", "N", jobs_, "Threads; the output is the same (1)");
    DeclareQuotesAnywhere(command, quotes_anywhere_);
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
                 .threads = jobs_.value_or(1),
                 .range = range_,
                 .split_size = *size};
    if (!count_) job.write = [&](std::string_view bytes) { return printer.Add(bytes); };
    Result<PrintTotals> totals = PrintRecords(job);
    Result<void> flushed = printer.Flush();
    if (!totals) return Forward(totals);
    if (!flushed) return Forward(flushed);
    if (totals->dropped_lines != 0) {
      Tell("dropped " + Counted(totals->dropped_lines, "line") + " at or over --max-line-length");
    }
    return Print(count_ ? std::to_string(totals->records) + '\n' : "").map([] {
      return Exit::kPassed;
    });
  }

 private:
  Result<std::optional<PrintInput>> OpenNextFile() {
    if (next_file_ == files_.size()) return std::nullopt;
    const std::filesystem::path& path = files_[next_file_++];
    Result<Input> input = range_ ? OpenInput(path, flags_) : OpenInputOrStream(path, flags_);
    if (!input) return Forward(input);
    if (quotes_anywhere_) input->stray_quotes = StrayQuotes::kOpen;
    return std::move(*input);
  }

  std::vector<std::string> paths_;
  std::optional<Range> range_;
  bool count_ = false;
  bool quotes_anywhere_ = false;
  std::optional<std::uint64_t> jobs_;
  InputFlags flags_;

  std::vector<std::filesystem::path> files_;
  std::size_t next_file_ = 0;
};

}  // namespace

void AddRead(Command root) {
  root.Add<Read>("read", "Print each record and a line feed",
                 "splitcheck read --range 134217728:134217728 --count events.txt.bz2");
}

}  // namespace splitcheck::cli
