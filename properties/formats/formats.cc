#include "splitcheck/properties/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/grammar_format.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/opaque_format.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/several_files.h"
#include "splitcheck/properties/text_format.h"
#include "splitcheck/properties/written_format.h"

namespace splitcheck {
namespace {

// A name may be both an option's and one of the subject's own settings', which then takes it.
Result<void> SeparateSettings(const Capabilities& can, Pins& pins) {
  for (const Setting& given : Settings(pins.settings)) {
    const OptionSpec* option = FindOption(given.name);
    if (std::ranges::count(can.settings, given.name, &OwnSetting::name) != 0) {
      pins.values.Erase(given.name);
    } else if (option != nullptr) {
      pins.settings.Erase(given.name);
      Settings unused;
      if (Result<void> valid = SetEscapedOption(*option, given.text, unused); !valid) return valid;
    }
  }
  return {};
}

// A pinned setting's value is a declared string, or else JSON, or else any string.
Result<void> ResolveSettings(const Capabilities& can, Pins& pins) {
  for (const std::string& name : pins.names) {
    const auto declared = std::ranges::find(can.settings, name, &OwnSetting::name);
    if (declared == can.settings.end()) {
      if (FindOption(name) != nullptr) continue;
      std::vector<std::string_view> names;
      for (const OptionSpec& option : AllOptions()) names.push_back(option.name);
      for (const OwnSetting& setting : can.settings) names.emplace_back(setting.name);
      return BadArgument(
          fmt::format("there is no option '{}'; the names are {}", name, fmt::join(names, ", ")));
    }
    const Setting* given = pins.settings.Find(name);
    if (given == nullptr) continue;
    const Json parsed = Json::parse(given->text, nullptr, /*allow_exceptions=*/false);
    std::string text = JsonString(given->text);
    if (!parsed.is_discarded() && std::ranges::count(declared->values, text) == 0) {
      text = FormatJson(parsed, -1);
    }
    pins.settings.Set({name, Setting::Type::kJson, 0, text});
    if (text == declared->values.front()) pins.settings.Erase(name);
  }
  return {};
}

Result<SearchSpace> SpaceFor(const Capabilities& can, Pins pins) {
  return SeparateSettings(can, pins)
      .and_then([&] { return ValidateOptions(pins.values); })
      .and_then([&] { return CheckDeclared(can, pins.values); })
      .and_then([&] { return ResolveSettings(can, pins); })
      .map([&] { return SearchSpace{can, std::move(pins)}; });
}

Result<std::unique_ptr<Format>> FormatOfEachFile(SearchSpace space, Subject& subject,
                                                 const std::string& grammar) {
  if (const std::string wanted = grammar.empty() ? space.capabilities.grammar : grammar;
      !wanted.empty()) {
    if (space.capabilities.writes) {
      return BadArgument("a reader that writes its own files takes no grammar");
    }
    return MakeGrammarFormat(space, wanted);
  }
  if (space.capabilities.writes) return MakeWrittenFormat(std::move(space), subject);
  const ProbeResult probed = Probe(subject);
  if (probed.broken) return Fail(ErrorCause::kBrokenSubject, 0, *probed.broken);
  if (probed.not_lines) return Fail(ErrorCause::kUnsupported, 0, *probed.not_lines);
  std::unique_ptr<Format> text = MakeTextFormat(space, probed.dialect);
  for (const Failure& failure : probed.failures) text->AddFailure(failure);
  return text;
}

}  // namespace

Result<std::unique_ptr<Format>> ChooseFormat(Subject& subject, Pins pins,
                                             const std::string& grammar) {
  const Capabilities& can = subject.capabilities();
  Result<SearchSpace> space = SpaceFor(can, std::move(pins));
  if (!space) return Forward(space);
  Result<std::unique_ptr<Format>> format = FormatOfEachFile(std::move(*space), subject, grammar);
  return format && can.several_files ? MakeSeveralFiles(std::move(*format)) : std::move(format);
}

Result<std::unique_ptr<Format>> ChooseFormatOf(const Case& saved, Subject& subject,
                                               std::string grammar) {
  constexpr std::string_view kOfGrammar = "grammar:";
  if (grammar.empty() && subject.capabilities().grammar.empty() &&
      saved.format.starts_with(kOfGrammar)) {
    grammar = saved.format.substr(kOfGrammar.size());
  }
  return ChooseFormat(subject, {}, grammar);
}

Result<std::unique_ptr<Format>> ChooseOpaqueFormat(Subject& subject, Pins pins) {
  return SpaceFor(subject.capabilities(), std::move(pins)).map([&](SearchSpace space) {
    return MakeOpaqueFormat(std::move(space), subject);
  });
}

std::vector<OptionSpec> AllOptions() {
  std::vector<OptionSpec> options(kOptions.size());
  std::ranges::transform(kOptions, options.begin(), SpecOf);
  return options;
}

const OptionSpec* FindOption(std::string_view name) {
  const auto* found = std::ranges::find(kOptions, name, [](Option one) { return Name(one); });
  return found == kOptions.end() ? nullptr : &SpecOf(*found);
}

Result<void> SetOption(const OptionSpec& option, std::string_view value, Settings& options) {
  Setting setting{std::string(option.name), option.type};
  Result<void> valid;
  if (setting.is_number()) {
    valid = ParseSize(value).map([&](std::uint64_t number) { setting.number = number; });
  } else {
    setting.text = value;
    valid = CheckTextOption(setting);
  }
  if (!valid) return BadArgument("bad " + setting.name + ": " + valid.error().message);
  // A default value is left out.
  Settings alone;
  alone.Set(std::move(setting));
  options.Copy(option.name, ToSettings(ToReadOptions(alone)));
  return {};
}

Result<void> SetEscapedOption(const OptionSpec& option, std::string_view text, Settings& options) {
  return Unescape(text).and_then(
      [&](const std::string& bytes) { return SetOption(option, bytes, options); });
}

Result<void> ValidateOptions(const Settings& options) { return Validate(ToReadOptions(options)); }

Result<void> ParsePin(std::string_view text, Pins& pins) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return BadArgument("it must be NAME=VALUE");
  const std::string_view value = text.substr(equals + 1);
  std::string name(text.substr(0, equals));
  std::string with_underscores = name;
  std::ranges::replace(with_underscores, '-', '_');
  const OptionSpec* option = FindOption(with_underscores);
  if (option != nullptr) name = with_underscores;
  if (pins.Has(name)) return BadArgument(name + " is given twice");
  pins.names.push_back(name);
  if (value.empty()) return {};
  pins.settings.Set({name, Setting::Type::kJson, 0, std::string(value)});
  if (option != nullptr) std::ignore = SetEscapedOption(*option, value, pins.values);
  return {};
}

}  // namespace splitcheck
