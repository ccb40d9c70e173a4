// A report in each of its forms. A subject's bytes and words stay text in all of them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

// For a terminal: the broken rule, the file with its cuts, expected beside actual, how to replay.
std::string RenderFinding(const Finding& finding);

// Every finding, then the totals and the verdict.
std::string RenderText(const Report& report);

std::string RenderJson(const Report& report);
std::string RenderJunit(const Report& report);

// One page that needs no other file and runs no script.
std::string RenderHtml(const Report& report);

// One sentence, such as "A record is lost when the file is split."
std::string BrokenRule(const Failure& failure);

// The failing case, named by its kind and with its broken rule as the note.
SavedCase AsSavedCase(const Failure& failure);
Result<std::filesystem::path> SaveFailure(const Failure& failure,
                                          const std::filesystem::path& folder);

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

// Adds up the shards of one run, and keeps the smallest of each distinct finding. A shard that is
// missing, repeated or from another run is an error.
Result<Report> MergeShards(std::span<const Report> shards);

}  // namespace splitcheck
