// What a search's report says about the search itself.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "splitcheck/properties/search.h"

namespace splitcheck {

std::string NameOf(Stage stage);

// See Report::configuration.
std::map<std::string, std::string> ConfigurationOf(const Format& format,
                                                   const SearchConfig& config);

// See Report::not_searched.
std::vector<std::string> NotSearched(const Format& format, const SearchConfig& config);

}  // namespace splitcheck
