// Keeps a real file's bytes out of reports, and out of the cases that can be shared.
#pragma once

#include <filesystem>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

// Replaces each character of a private finding's text that its failure does not need. If the
// experiments show that it needs all the others, the finding is private no longer. `real` is the
// content of the file that it came from.
void Scrub(Checker& checker, std::string_view real, const KnownFailures& known,
           const std::stop_token& stop, Finding& finding);

// Stands for a message of the reader's that is not shown.
inline constexpr std::string_view kWithheld = "the reader's words may quote the file";

// Takes the bytes and messages out of the private findings, and out of all else in which the reader
// may have quoted the file. Messages that no saved case can show again, and `refusals`, go to a
// private file in `folder`, unless that is empty.
void Redact(Report& report, std::set<std::string> refusals, const std::filesystem::path& folder);

}  // namespace splitcheck
