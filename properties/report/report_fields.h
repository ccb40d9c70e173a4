// The fields of a report that are written, read and merged alike, by their names in JSON.
#pragma once

#include <array>
#include <utility>

#include "splitcheck/properties/report.h"

namespace splitcheck {

inline constexpr std::array kSummedCounts = {
    std::pair("cases", &Report::cases),
    std::pair("split_reads", &Report::split_reads),
    std::pair("split_cases", &Report::split_cases),
    std::pair("judged_cases", &Report::judged_cases),
    std::pair("unverified_cases", &Report::unverified_cases),
    std::pair("waived_cases", &Report::waived_cases),
    std::pair("slow_answers", &Report::slow_answers),
    std::pair("skipped", &Report::skipped)};

inline constexpr std::array kReasons = {std::pair("broken", &Report::broken),
                                        std::pair("untested", &Report::untested),
                                        std::pair("incomplete", &Report::incomplete)};

}  // namespace splitcheck
