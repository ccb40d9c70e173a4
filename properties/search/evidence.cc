#include "evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/protocol.h"

namespace splitcheck {
namespace {

std::string DescribePins(const Pins& pins) {
  std::vector<std::string> words;
  for (const std::string& name : pins.names) {
    const Setting* value = pins.values.Find(name);
    if (value == nullptr) value = pins.settings.Find(name);
    words.push_back(Escape(name + '=' + (value != nullptr ? value->ToString() : "")));
  }
  std::ranges::sort(words);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::string NameOf(Stage stage) {
  return std::array{"exhaustive", "random", "large"}.at(static_cast<std::size_t>(stage));
}

std::map<std::string, std::string> ConfigurationOf(const Format& format,
                                                   const SearchConfig& config) {
  std::vector<std::string> stages;
  std::ranges::transform(config.stages, std::back_inserter(stages), NameOf);
  std::vector<std::string> rules;
  for (const KnownFailures::Rule& rule : config.known.rules()) {
    rules.push_back(fmt::format("{}#{:08x}", rule.name, rule.checksum));
  }
  return {{"reader", format.space().capabilities.name},
          {"capabilities", FormatHello(format.space().capabilities)},
          {"format", format.name()},
          {"options", DescribePins(format.space().pins)},
          {"stages", fmt::format("{}", fmt::join(stages, " "))},
          {"exhaustive", config.exhaustive_length ? std::to_string(*config.exhaustive_length) : ""},
          {"known", fmt::format("{}", fmt::join(rules, " "))}};
}

std::vector<std::string> NotSearched(const Format& format, const SearchConfig& config) {
  const auto& [can, pins] = format.space();
  std::vector<std::string> sentences = format.NotSearched();
  if (config.exhaustive_length) {
    sentences.emplace_back(
        "longer files, and options that are not pinned: run without --exhaustive as well");
  }
  if (!pins.names.empty()) {
    sentences.push_back(fmt::format("other values of {}: leave out the flags that pin them",
                                    fmt::join(pins.names, ", ")));
  }
  if (can.codecs.empty() && !can.writes) {
    sentences.emplace_back("compressed files: declare the codecs that it reads in \"codecs\"");
  }
  if (!can.ordered) {
    sentences.emplace_back("the order of records: leave out \"ordered\": false if it keeps them");
  }
  if (!can.huge_files && can.drive == Drive::kRanges && format.name().empty()) {
    sentences.emplace_back("offsets past 2 GiB: declare \"huge_files\": true");
  }
  return sentences;
}

}  // namespace splitcheck
