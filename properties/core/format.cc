#include "splitcheck/properties/format.h"

#include <algorithm>

#include "splitcheck/properties/json.h"
#include "splitcheck/properties/runs.h"

namespace splitcheck {
namespace {

std::optional<Range> BytesOf(const Outline& outline, Range records) {
  if (records.length == 0 || records.end() > outline.records.size()) return std::nullopt;
  const std::uint64_t start = outline.records[records.start].start;
  return Range{start, outline.records[records.end() - 1].end() - start};
}

}  // namespace

bool Pins::Has(std::string_view name) const { return std::ranges::count(names, name) != 0; }

bool Pins::AreKeptBy(const Case& test_case) const {
  Settings its_options = test_case.options;
  Settings its_settings = test_case.settings;
  for (const std::string& name : names) {
    its_options.Copy(name, values);
    its_settings.Copy(name, settings);
  }
  return its_options == test_case.options && its_settings == test_case.settings;
}

std::vector<std::string> SearchSpace::SettingTokens() const {
  std::vector<std::string> tokens;
  for (const OwnSetting& setting : capabilities.settings) {
    for (const std::string& text : setting.values) {
      const Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
      if (setting.changes_records && value.is_string() && text != R"("")") tokens.push_back(value);
    }
  }
  return tokens;
}

bool SearchSpace::Varies(const OptionName& option) const {
  if (pins.Has(option.name)) return false;
  return option.name == kCodecOption.name ? !capabilities.codecs.empty()
                                          : std::ranges::count(capabilities.options, option) != 0;
}

Settings Format::DrawOptions(Choices& choices) const {
  Settings options = space_.pins.values;
  if (space_.Varies(kCodecOption.name) && choices.Percent(30)) {
    SetCodec(choices.Pick(space_.capabilities.codecs), options);
  }
  return options;
}

std::optional<Case> Format::WithoutRecords(const Case& test_case, Range records) {
  const std::optional<Range> bytes = BytesOf(OutlineOf(test_case), records);
  if (!bytes) return std::nullopt;
  const Edit edit{bytes->start, bytes->length, {}};
  return Edited(test_case, {&edit, 1});
}

std::optional<Case> Format::Repeated(const Case& test_case, Range records, std::uint64_t copies) {
  const std::optional<Range> bytes = BytesOf(OutlineOf(test_case), records);
  if (!bytes) return std::nullopt;
  const std::string run = Repeat(test_case.content.substr(bytes->start, bytes->length), copies);
  const Edit edit{bytes->start, bytes->length, run};
  return Edited(test_case, {&edit, 1});
}

}  // namespace splitcheck
