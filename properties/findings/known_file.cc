#include "splitcheck/properties/known_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "splitcheck/properties/files.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/trigger.h"

namespace splitcheck {
namespace {

// A shrunk case has the wider trigger, but it may be another fault's.
std::optional<Trigger> TriggerCovering(Checker& checker, const Failure& failure,
                                       const std::stop_token& stop) {
  ShrinkLimits limits{.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30),
                      .stop = stop};
  Failure example = Shrink(checker, failure, limits);
  limits.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  Trigger trigger = FindTrigger(checker, example, limits);
  if (trigger.conditions.Match(failure)) return trigger;
  example = failure;
  limits.accept = [](const Failure&) { return false; };
  trigger = FindTrigger(checker, example, limits);
  return trigger.conditions.Match(failure) ? std::optional(trigger) : std::nullopt;
}

// One line for each condition.
std::string FormatRules(const Json& rules) {
  std::vector<std::string> texts;
  for (const Json& rule : rules) {
    std::vector<std::string> lines;
    for (const auto& [key, value] : rule.items()) {
      lines.push_back(fmt::format("      {}: {}", Json(key).dump(),
                                  value.dump(-1, ' ', false, Json::error_handler_t::replace)));
    }
    texts.push_back(fmt::format("    {{\n{}\n    }}", fmt::join(lines, ",\n")));
  }
  return fmt::format("{{\n  \"format\": {},\n  \"rules\": [\n{}\n  ]\n}}\n", kKnownFormat,
                     fmt::join(texts, ",\n"));
}

// In format 1, `{quote}` was no placeholder.
void Upgrade(Json& file) {
  for (Json& rule : file["rules"]) {
    if (file["format"] != 1 || !rule.contains("content") || !rule["content"].is_string()) continue;
    auto& pattern = rule["content"].get_ref<std::string&>();
    for (std::size_t at = 0; (at = pattern.find("{quote}", at)) != std::string::npos;)
      pattern.insert(at + 6, "\\");
  }
}

}  // namespace

Result<KnownFile> KnownFile::Open(const std::filesystem::path& path) {
  KnownFile file;
  file.path_ = path;
  file.text_ = FormatRules(Json::array());
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return file;
  Result<std::string> text = ReadWholeFile(path);
  if (!text) return Forward(text);
  Result<KnownFailures> known = KnownFailures::Parse(*text);
  if (!known) return tl::unexpected(InFile(path, known.error()));
  file.text_ = std::move(*text);
  file.known_ = std::move(*known);
  return file;
}

Result<std::string> KnownFile::Add(Checker& checker, const Failure& failure,
                                   KnownFailures::Rule rule, const std::stop_token& stop) {
  if (const std::optional<std::size_t> index = known_.Match(failure)) {
    return "the rule " + known_.rules()[*index].name + " covers it already";
  }
  const std::optional<Trigger> trigger = TriggerCovering(checker, failure, stop);
  if (!trigger) return BadArgument("no rule could be found that covers the case");

  const std::string name = rule.name;
  for (int number = 2;
       std::ranges::count(known_.rules(), rule.name, &KnownFailures::Rule::name) != 0; ++number) {
    rule.name = fmt::format("{}-{}", name, number);
  }
  Json added = {
      {"name", rule.name},
      {"reason", rule.reason.empty() ? "It fails on " + trigger->words + '.' : rule.reason}};
  if (!rule.link.empty()) added["link"] = rule.link;
  added.update(Json::parse(trigger->rule));
  Result<void> parsed = ParseJson(text_, [&](Json file) {
    Upgrade(file);
    file["rules"].push_back(added);
    text_ = FormatRules(file["rules"]);
    known_ = ValueOrThrow(KnownFailures::Parse(text_));
  });
  if (!parsed) return Forward(parsed);
  changed_ = true;
  return fmt::format("added the rule {} for {}", rule.name, trigger->words);
}

Result<void> KnownFile::Save() const {
  return changed_ ? WriteFileAtomically(path_, text_) : Result<void>();
}

}  // namespace splitcheck
