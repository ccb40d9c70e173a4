#include "cli/reproduction.h"

#include <fmt/core.h>

#include <array>
#include <map>

#include "cli/console.h"
#include "splitcheck/properties/child.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/shell_words.h"

namespace splitcheck::cli {
namespace {

using Requests = std::vector<ExportedRequest>;

std::string Filled(std::string word, const std::map<std::string, std::string>& values) {
  for (const auto& [name, value] : values) {
    for (std::size_t at = 0; (at = word.find(name, at)) != std::string::npos; at += value.size()) {
      word.replace(at, name.size(), value);
    }
  }
  return word;
}

Result<Reproduction> ByCommand(const std::string& command_template, const ExportedRequest& request,
                               const std::string& path) {
  Result<std::vector<std::string>> words = SplitWords(command_template);
  if (!words) return Forward(words);
  Reproduction reproduction{.explanation = "Each command after the input prints one split."};
  const std::size_t count =
      request.ranges.empty() ? request.amount.value_or(1) : request.ranges.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Range range = request.ranges.empty() ? Range{} : request.ranges[i];
    std::vector<std::string> command = *words;
    for (std::string& word : command) {
      word = Filled(word, {{"{path}", path},
                           {"{k}", std::to_string(i + 1)},
                           {"{n}", std::to_string(count)},
                           {"{start}", std::to_string(range.start)},
                           {"{length}", std::to_string(range.length)}});
    }
    reproduction.commands += JoinWords(command) + '\n';
  }
  return reproduction;
}

// `adapter` is empty for a reader that runs inside this program.
Result<Reproduction> ByRequest(const std::vector<std::string>& adapter,
                               const ExportedRequest& request,
                               const std::filesystem::path& folder) {
  constexpr std::size_t kLongestLine = 2'000;
  constexpr const char* kName = "request.txt";
  if (auto written = WriteFileAtomically(folder / kName, request.line + '\n'); !written) {
    return Forward(written);
  }
  const std::string print = request.line.size() > kLongestLine
                                ? fmt::format("cat {}", kName)
                                : "printf '%s\\n' " + JoinWords(std::array{request.line});
  if (adapter.empty()) return Reproduction{"This is the request that fails.", print + '\n'};
  return Reproduction{"The adapter's last line is its answer to this request, with records in hex.",
                      print + " | " + JoinWords(adapter) + '\n'};
}

// The launcher makes the script from the adapter's own source. It prints the script's name, the
// command that runs it, and its text.
Result<Reproduction> ByScript(std::vector<std::string> launch, const Requests& requests,
                              const std::filesystem::path& folder) {
  launch.insert(launch.begin() + 1, "--standalone");
  Result<std::unique_ptr<Child>> started = Child::Spawn(launch);
  if (!started) return Forward(started);
  Child& child = **started;
  child.StopOn(StopOnSignals());
  std::string lines;
  for (const ExportedRequest& request : requests) lines += request.line + '\n';
  child.Send(std::move(lines));
  child.CloseInput();
  const bool ended = child.WaitForEnd(std::chrono::minutes(1)) == Child::Wait::kEnded;
  if (!ended || child.signal() != 0 || child.exit_status() != 0) {
    return BadArgument("the script was not made: " +
                       (ended ? child.DescribeEnd() : "it was stopped"));
  }
  const std::string& output = child.output();
  const std::size_t command = output.find('\n') + 1;
  const std::size_t script = output.find('\n', command) + 1;
  Reproduction reproduction{
      "The script calls the engine's own API, and prints what each read gives.",
      output.substr(command, script - command), output.substr(0, command - 1),
      output.substr(script)};
  return WriteFileAtomically(folder / reproduction.script_name, reproduction.script).map([&] {
    return reproduction;
  });
}

}  // namespace

Result<Reproduction> Reproduce(const Failure& failure, const Capabilities& can,
                               const BundledAdapter& program, const std::filesystem::path& folder) {
  Result<Requests> requests = RequestsOf(failure, can);
  if (!requests) return Forward(requests);
  if (!program.command_template.empty()) {
    return ByCommand(program.command_template, requests->back(),
                     InputNames(failure.failing, can).front());
  }
  return program.name.empty() ? ByRequest(program.command, requests->back(), folder)
                              : ByScript(program.command, *requests, folder);
}

}  // namespace splitcheck::cli
