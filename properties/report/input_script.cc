#include "input_script.h"

#include <fmt/core.h>

#include <vector>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/runs.h"

namespace splitcheck {
namespace {

// It doubles the pattern for as long as it can, so a large file takes few calls.
constexpr std::string_view kRepeat = R"(repeat() {
  unit=$1 n=$2
  while [ "$n" -gt 0 ]; do
    if [ $((n % 2)) = 0 ] && [ ${#unit} -lt 32768 ]; then unit=$unit$unit n=$((n / 2))
    else printf "$unit"; n=$((n - 1)); fi
  done
}
)";

// A format for printf, in single quotes. POSIX has octal escapes, but no \x.
std::string PrintfFormat(std::string_view bytes) {
  std::string format = "'";
  for (const char byte : bytes) {
    const bool passes_for_option = byte == '-' && format.size() == 1;
    if (byte == '\n' || byte == '\r' || byte == '\t' || byte == '\\') {
      format += Escape({&byte, 1});
    } else if (byte < ' ' || byte > '~' || byte == '\'' || passes_for_option) {
      format += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    } else {
      format.append(byte == '%' ? 2 : 1, byte);
    }
  }
  return format + '\'';
}

std::string Commands(std::string_view bytes, const std::string& redirection, bool& repeats) {
  constexpr std::size_t kBytesInALine = 256;
  std::vector<std::string> commands;
  const std::vector<Run> runs =
      bytes.size() <= kBytesInALine ? std::vector{Run{bytes}} : FindRuns(bytes);
  for (const Run& run : runs) {
    if (run.count > 1) {
      repeats = true;
      commands.push_back(fmt::format("repeat {} {}", PrintfFormat(run.bytes), run.count));
      continue;
    }
    for (std::size_t at = 0; at == 0 || at < run.bytes.size(); at += kBytesInALine) {
      commands.push_back("printf " + PrintfFormat(run.bytes.substr(at, kBytesInALine)));
    }
  }
  if (commands.size() == 1) return commands[0] + ' ' + redirection + '\n';
  std::string group = "{\n";
  for (const std::string& command : commands) group.append("  ").append(command) += '\n';
  return group + "} " + redirection + '\n';
}

}  // namespace

std::string InputScript(const RawFile& file) {
  const std::string_view bytes = file.bytes;
  const std::string_view head = bytes.substr(0, file.hole ? file.hole->at : bytes.size());
  bool repeats = false;
  std::string script = Commands(head, "> " + file.name, repeats);
  if (file.hole) {
    script += fmt::format("dd if=/dev/null of={} bs=1 seek={} 2>/dev/null\n", file.name,
                          head.size() + file.hole->length);
    script += Commands(bytes.substr(head.size()), ">> " + file.name, repeats);
  }
  return repeats ? std::string(kRepeat) + script : script;
}

}  // namespace splitcheck
