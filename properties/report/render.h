// A report in each of its forms. A subject's bytes and words stay text in all of them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

// For a terminal: the broken rule, the file with its cuts, expected beside actual, how to replay.
// Lines keep to `width` columns, except those that are to be copied. With 0, none is broken.
std::string RenderFinding(const Finding& finding, Drive drive = Drive::kRanges,
                          std::size_t width = 0);

// A table of the causes if there are several, every finding, the evidence and the verdict.
std::string RenderText(const Report& report, std::size_t width = 0);

std::string RenderJson(const Report& report);
std::string RenderJunit(const Report& report);

// One page that needs no other file and runs no script.
std::string RenderHtml(const Report& report);

// "pass", "fail", "broken", "untested" or "incomplete".
std::string_view Name(RunVerdict verdict);

// One sentence, such as "A record is lost when the file is split."
std::string BrokenRule(const Failure& failure, Drive drive = Drive::kRanges);

// All that may be told of a private finding's failure: what the user gave, and numbers.
Failure WithoutBytes(const Failure& failure);

// The failing case, named by its kind and with its broken rule as the note.
SavedCase AsSavedCase(const Failure& failure, Drive drive = Drive::kRanges);
Result<std::filesystem::path> SaveFailure(const Failure& failure,
                                          const std::filesystem::path& folder,
                                          Drive drive = Drive::kRanges);

// This program's `replay` of a saved case, on the reader that these arguments name.
std::string CommandToReplay(const std::filesystem::path& saved,
                            const std::vector<std::string>& reader);

// One line each, such as "skip_header=1" and "line_ends=lf,crlf terminator=strip ...".
std::string DescribeOptions(const Settings& options);
std::string DescribeDialect(const Dialect& dialect);

// What a probe learned, as text or as JSON whose dialect an adapter can declare.
std::string RenderProbe(const Capabilities& capabilities, const ProbeResult& probed, bool as_json);

// Reads back what RenderJson wrote.
Result<Report> ParseReport(std::string_view json_text);

// Adds up the shards of one run, and gathers the symptoms of each cause. A shard that is missing,
// repeated or of another configuration is an error.
Result<Report> MergeShards(std::span<const Report> shards);

}  // namespace splitcheck
