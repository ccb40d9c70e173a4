#include "splitcheck/properties/known_failures.h"

#include <algorithm>

#include "splitcheck/properties/conditions.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/records.h"

namespace splitcheck {

Result<KnownFailures> KnownFailures::Parse(std::string_view text) {
  KnownFailures known;
  const Result<void> parsed = ParseJson(text, [&](const Json& json) {
    RequireFormat(json, kKnownFormat);
    RequireOnlyKeys(json, {"format", "rules"});
    for (const Json& rule : ListFromJson(json.at("rules"))) {
      known.tests_.push_back(
          {std::bind_front(&Conditions::Match, Conditions(rule, json["format"]))});
      nlohmann::json conditions = rule;  // Its fields are sorted.
      for (const char* words : {"name", "reason", "link"}) conditions.erase(words);
      Digest digest;
      digest.Add(conditions.dump());
      known.rules_.push_back({rule.at("name").get<std::string>(),
                              rule.at("reason").get<std::string>(), rule.value("link", ""),
                              digest.crc_sum});
    }
  });
  if (!parsed) return BadArgument("not a known-failures file: " + parsed.error().message);
  return known;
}

Result<KnownFailures> KnownFailures::Load(const std::filesystem::path& path) {
  return ReadWholeFile(path).and_then([&](const std::string& text) {
    return Parse(text).map_error([&](const Error& error) { return InFile(path, error); });
  });
}

std::optional<std::size_t> KnownFailures::Match(const Failure& failure) const {
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    if (std::ranges::all_of(tests_[i], [&](const auto& test) { return test(failure); })) return i;
  }
  return std::nullopt;
}

}  // namespace splitcheck
