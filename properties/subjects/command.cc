// A command that prints one split, as a subject.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "pace.h"
#include "splitcheck/properties/child.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/shell_words.h"
#include "streamed_digests.h"

namespace splitcheck {
namespace {

using Values = std::map<std::string_view, std::string>;

// In one pass, so that a path that holds `{k}` stays as it is.
std::string Filled(std::string_view word, const Values& values) {
  std::string filled;
  while (!word.empty()) {
    const auto value = values.find(word.substr(0, word[0] == '{' ? word.find('}') + 1 : 0));
    filled += value != values.end() ? value->second : word.substr(0, 1);
    word.remove_prefix(value != values.end() ? value->first.size() : 1);
  }
  return filled;
}

// Cuts output that comes in pieces at LF, and perhaps at CR and CRLF too.
class LineCutter {
 public:
  explicit LineCutter(bool at_cr) : at_cr_(at_cr) {}

  // Calls `take` with each part of a line, and whether the line ends there.
  template <typename Take>
  void Cut(std::string_view piece, const Take& take) {
    while (!piece.empty()) {
      const std::size_t end = at_cr_ ? piece.find_first_of("\r\n") : piece.find('\n');
      const bool ended = end != std::string_view::npos;
      if (!after_cr_ || piece.front() != '\n') take(piece.substr(0, end), ended);
      after_cr_ = ended && piece[end] == '\r';
      piece.remove_prefix(ended ? end + 1 : piece.size());
    }
  }

 private:
  bool at_cr_;
  bool after_cr_ = false;
};

class CommandSubject final : public Subject {
 public:
  CommandSubject(std::vector<std::string> words, Drive drive, const ProcessLimits& limits)
      : words_(std::move(words)),
        capabilities_{.name = words_[0], .drive = drive},
        pace_(limits.timeout),
        stop_(limits.stop) {
    capabilities_.dialect.terminator = Terminator::kStrip;
    capabilities_.digests = true;
    cuts_at_cr_ = CutsAfterCr();
  }

  const Capabilities& capabilities() const override { return capabilities_; }

  void SetImpatient(bool impatient) override { pace_.impatient = impatient; }

  // The first timeout may have been the machine's doing.
  void Read(const Request& request, Reply& reply) override {
    ReadOnce(request, reply);
    if (reply.outcome != Outcome::kHang || pace_.impatient || std::exchange(timed_out_, true))
      return;
    reply.Clear();
    ReadOnce(request, reply);
    reply.slow_answers = reply.outcome == Outcome::kHang ? 0 : 1;
  }

 private:
  void ReadOnce(const Request& request, Reply& reply) {
    const std::size_t splits =
        request.ranges.empty() ? request.amount.value_or(1) : request.ranges.size();
    for (std::size_t i = 0; i < splits; ++i) {
      if (request.digests) {
        DigestSplit(request, i, reply);
      } else {
        const std::string output = Print(request, i, reply);
        LineCutter(cuts_at_cr_).Cut(output, [&](std::string_view line, bool ended) {
          if (ended || !line.empty()) reply.records.Add(line);
        });
      }
      if (reply.outcome != Outcome::kOk) return;
      reply.EndSplit();
    }
  }

  // Output is cut at LF. A command that copies its split unchanged, and takes a lone CR for a line
  // end, needs it cut there too.
  bool CutsAfterCr() {
    const Case cr_lines{.content = "a\rbcd\refg\r"};
    const StoredFile file(cr_lines);
    Schedules halves;
    DriverOf(capabilities_.drive).PlanSplit(SplitCount{2}, file.bytes(), capabilities_, halves);
    const Request request = halves.Apply(0, {.file = &file, .options = &cr_lines.options});
    Reply ignored;
    return Print(request, 0, ignored) == "a\rbcd\r";
  }

  void DigestSplit(const Request& request, std::size_t index, Reply& reply) {
    LineCutter lines(cuts_at_cr_);
    SplitDigester split;
    Print(request, index, reply, [&](std::string_view piece, std::string& /*kept*/) {
      lines.Cut(piece, [&](std::string_view part, bool ended) {
        split.Append(part);
        if (ended) split.EndRecord();
      });
    });
    if (split.in_record()) split.EndRecord();
    reply.digests.push_back(split.EndSplit());
  }

  std::string Print(const Request& request, std::size_t index, Reply& reply,
                    Child::Filter filter = {}) {
    const Result<std::unique_ptr<Child>> started =
        request.file->Path().and_then([&](const std::filesystem::path& path) {
          return Child::Spawn(Command(request, index, path));
        });
    if (!started) {
      reply.End(Outcome::kBroken, started.error().message);
      return "";
    }
    Child& child = **started;
    child.StopOn(stop_);
    child.FilterOutput(std::move(filter));
    child.CloseInput();
    const Pace::Work work{1, static_cast<double>(request.file->decoded_size())};
    const auto began = std::chrono::steady_clock::now();
    const Child::Seconds limit = pace_.Limit(work);
    const Child::Wait wait = child.WaitForEnd(limit);
    if (wait == Child::Wait::kStopped) {
      reply.End(Outcome::kStopped, "");
    } else if (wait == Child::Wait::kTooLong) {
      reply.End(Outcome::kError, "it printed more than the limit of 256 MiB for one split");
    } else if (wait == Child::Wait::kTimeout) {
      reply.End(Outcome::kHang, fmt::format("it did not end within {:.1f} s", limit.count()));
    } else if (child.signal() != 0 || child.exit_status() != 0) {
      reply.End(child.signal() != 0 ? Outcome::kCrash : Outcome::kError, child.DescribeEnd());
    } else {
      pace_.Observe(work, std::chrono::steady_clock::now() - began);
    }
    return std::move(child.output());
  }

  std::vector<std::string> Command(const Request& request, std::size_t index,
                                   const std::filesystem::path& path) const {
    Values values = {{"{path}", path.string()}};
    if (request.ranges.empty()) {
      values["{k}"] = std::to_string(index + 1);
      values["{n}"] = std::to_string(request.amount.value_or(1));
    } else {
      values["{start}"] = std::to_string(request.ranges[index].start);
      values["{length}"] = std::to_string(request.ranges[index].length);
    }
    std::vector<std::string> command;
    command.reserve(words_.size());
    for (const std::string& word : words_) command.push_back(Filled(word, values));
    return command;
  }

  std::vector<std::string> words_;
  Capabilities capabilities_;
  Pace pace_;
  std::stop_token stop_;
  bool cuts_at_cr_ = false;
  bool timed_out_ = false;
};

}  // namespace

Result<std::unique_ptr<Subject>> MakeCommandSubject(std::string_view command_template,
                                                    const ProcessLimits& limits) {
  Result<std::vector<std::string>> words = SplitWords(command_template);
  if (!words) return Forward(words);
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(*words,
                               [&](const auto& word) { return word.find(name) != word.npos; });
  };
  const bool by_count = has("{k}") && has("{n}") && !has("{start}") && !has("{length}");
  const bool by_range = has("{start}") && has("{length}") && !has("{k}") && !has("{n}");
  if (!has("{path}") || (!by_count && !by_range)) {
    return BadArgument("the command needs {path}, with either {k} and {n} or {start} and {length}");
  }
  return std::make_unique<CommandSubject>(std::move(*words),
                                          by_count ? Drive::kCount : Drive::kRanges, limits);
}

}  // namespace splitcheck
