// A failing case as a folder that a maintainer can use without splitcheck.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

// One read that shows the failure.
struct ExportedRequest {
  std::string line;  // As the protocol has it, with the exported files' names as paths.
  std::vector<Range> ranges;
  std::optional<std::uint64_t> amount;
};

// How to see the failure, once the input is made.
struct Reproduction {
  std::string explanation;  // Markdown.
  std::string commands;     // For a shell.
  std::string script_name;  // The file that the commands run, if there is one...
  std::string script;       // ...and its text.
};

inline constexpr const char* kInputScriptName = "make-input.sh";
inline constexpr const char* kMarkdownName = "report.md";

// The names of the case's files, such as input.txt, or input-1.txt.gz and input-2.txt.gz.
std::vector<std::string> InputNames(const Case& test_case, const Capabilities& can);

// Writes each file in its stored form, and the script that makes them all. Returns the script.
Result<std::string> ExportInput(const Case& test_case, const Capabilities& can,
                                const std::filesystem::path& folder);

// The read that fails, last. The unsplit read comes before it if that is what it differs from.
Result<std::vector<ExportedRequest>> RequestsOf(const Failure& failure, const Capabilities& can);

// Of the report's last finding, or of the input alone if it has none. A reader's bytes and words
// are only ever inside code blocks.
std::string RenderMarkdown(const Report& report, const std::string& input_script,
                           const Reproduction& reproduction, const std::string& version);

}  // namespace splitcheck
