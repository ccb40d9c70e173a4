// The sentences that the forms of a summary share. All of them are printable.
#pragma once

#include <string>
#include <vector>

#include "splitcheck/fuzz/campaign.h"

namespace splitcheck::fuzz {

// "pass", "fail", "broken", "incomplete" or "untested".
std::string VerdictOf(const Summary& summary);
std::string Headline(const Summary& summary);

// The campaign's own remarks, and why each untested target is so.
std::vector<std::string> Remarks(const Summary& summary);

std::string Title(const CampaignFinding& finding);
std::string Details(const CampaignFinding& finding);

std::string Describe(const SourceCoverage& coverage);

// "42 s", "12 min" or "7.5 h".
std::string DescribeTime(double seconds);

// With thousands separated.
std::string Grouped(std::uint64_t number);

}  // namespace splitcheck::fuzz
