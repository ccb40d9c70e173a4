#include <fmt/core.h>

#include "overview.h"
#include "report_fields.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

Json HexList(const std::vector<std::string>& records) {
  Json list = Json::array();
  for (const std::string& record : records) list.push_back(ToHex(record));
  return list;
}

std::vector<std::string> FromHexList(const Json& list) {
  std::vector<std::string> records;
  for (const Json& hex : ListFromJson(list)) {
    records.push_back(ValueOrThrow(FromHex(hex.get<std::string>())));
  }
  return records;
}

Json FindingToJson(const Finding& finding, const Capabilities& can) {
  const Failure hidden = WithoutBytes(finding.failure);
  const Failure& failure = finding.is_private ? hidden : finding.failure;
  Json symptoms = Json::array();
  for (const Finding& symptom : finding.symptoms) symptoms.push_back(FindingToJson(symptom, can));
  Json splits = Json::array();
  for (const SplitRecords& split : failure.actual) {
    Json& json = splits.emplace_back();
    if (split.range) json = {{"start", split.range->start}, {"length", split.range->length}};
    json["records_hex"] = HexList(split.records);
  }
  return {{"kind", Name(failure.kind)},
          {"content_hex", ToHex(failure.failing.content)},
          {"options", OptionsToJson(failure.failing.options, BytesAs::kHex)},
          {"settings", SettingsToJson(can.AllSettings(&failure.failing.settings))},
          {"case", finding.case_path.empty() ? Json() : Json(finding.case_path.string())},
          {"replay", finding.replay_command},
          {"rule", BrokenRule(failure, can.drive)},
          {"trigger", finding.trigger},
          {"cause_key", finding.cause_key},
          {"oracle", Name(failure.oracle)},
          {"message", failure.message},
          {"flaky", finding.flaky},
          {"repeated", finding.repeated},
          {"needs_earlier_requests", failure.needs_earlier_requests},
          {"private", finding.is_private},
          {"stage", finding.stage},
          {"origin", finding.origin},
          {"has_case", finding.has_case},
          {"cases_before", finding.cases_before},
          {"seconds_before", finding.seconds_before},
          {"input", CaseToJson(failure.failing)},
          {"expected_hex", HexList(failure.expected)},
          {"splits", std::move(splits)},
          {"splits_hidden", failure.splits_hidden},
          {"symptoms", std::move(symptoms)}};
}

Finding FindingFromJson(const Json& json) {
  Failure failure{.failing = CaseFromJson(json.at("input")),
                  .kind = KindFromJson(json.at("kind")),
                  .oracle = OracleFromJson(json.at("oracle")),
                  .message = json.at("message"),
                  .expected = FromHexList(json.at("expected_hex")),
                  .splits_hidden = json.at("splits_hidden"),
                  .needs_earlier_requests = json.at("needs_earlier_requests")};
  for (const Json& split : ListFromJson(json.at("splits"))) {
    SplitRecords& actual = failure.actual.emplace_back();
    actual.records = FromHexList(split.at("records_hex"));
    if (!split.contains("start")) continue;
    actual.range = Range{CountFromJson(split["start"]), CountFromJson(split.at("length"))};
  }
  return {.failure = std::move(failure),
          .flaky = json.at("flaky"),
          .stage = json.at("stage"),
          .origin = json.at("origin"),
          .has_case = json.at("has_case"),
          .cases_before = CountFromJson(json.at("cases_before")),
          .seconds_before = json.at("seconds_before"),
          .case_path = json.at("case").is_null() ? "" : json["case"].get<std::string>(),
          .replay_command = json.at("replay"),
          .repeated = json.at("repeated"),
          .is_private = json.at("private"),
          .trigger = json.at("trigger"),
          .cause_key = json.at("cause_key")};
}

const std::vector<std::string_view>& StatusNames() {
  static const std::vector<std::string_view> kNames = {"passed", "failed", "known", "refused",
                                                       "skipped"};
  return kNames;
}

Json OrNull(const std::optional<std::uint64_t>& number) { return number ? Json(*number) : Json(); }

std::optional<std::uint64_t> CountOrNone(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(CountFromJson(json));
}

void WriteSetUp(const Report& report, Json& json) {
  json["reader"] = report.subject;
  json["drive"] = Name(report.capabilities.drive);
  json["format"] = report.format;
  json["dialect"] = report.dialect ? DialectToJson(Declare(*report.dialect)) : Json();
  json["default_settings"] = SettingsToJson(report.capabilities.AllSettings(nullptr));
  json["configuration"] = report.configuration;
  json["seed"] = OrNull(report.seed);
  json["shard"] = {report.shard.index, report.shard.count};
  json["replayed"] = report.replayed;
}

void ReadSetUp(const Json& json, Report& report) {
  if (json.contains("verdict") && !json.contains("configuration")) {
    throw std::invalid_argument(
        "an earlier splitcheck wrote it, with no configuration; run that shard again");
  }
  report.subject = json.at("reader");
  std::vector<std::string_view> drives;
  for (const Drive drive : AllDrives()) drives.push_back(Name(drive));
  report.capabilities.drive = static_cast<Drive>(IndexOfName(json.at("drive"), drives));
  report.format = json.at("format");
  if (!json.at("dialect").is_null()) {
    report.dialect = WithDeclared({}, DialectFromJson(json["dialect"]));
  }
  for (const Setting& setting : SettingsFromJson(json.at("default_settings"))) {
    report.capabilities.settings.push_back({setting.name, {setting.text}});
  }
  for (const auto& [name, value] : ObjectFromJson(json.at("configuration"))) {
    report.configuration[name] = TextFromJson(value);
  }
  report.seed = CountOrNone(json.at("seed"));
  report.shard = {CountFromJson(json.at("shard").at(0)), CountFromJson(json.at("shard").at(1))};
  if (report.shard.index == 0 || report.shard.index > report.shard.count) {
    throw std::invalid_argument("there is no shard " + Shown(json["shard"]));
  }
  report.replayed = json.at("replayed");
}

void WriteEvidence(const Report& report, Json& json) {
  json["seconds"] = report.seconds;
  for (const auto& [name, count] : kSummedCounts) json[name] = report.*count;
  json["largest_file"] = report.largest_file;
  json["covered_length"] = OrNull(report.covered_length);
  json["not_searched"] = report.not_searched;
  json["cases_by_stage"] = report.cases_by_stage;
  json["stages"] = Json::object();
  for (const auto& [stage, outcome] : report.stages) {
    json["stages"][stage] = {{"judged_cases", outcome.judged_cases},
                             {"failed_cases", outcome.failed_cases}};
  }
  json["regressions"] = Json::array();
  for (const auto& [path, status, detail] : report.regressions) {
    json["regressions"].push_back({{"path", path.string()},
                                   {"status", StatusNames().at(static_cast<std::size_t>(status))},
                                   {"detail", detail}});
  }
  json["refusals"] = report.refusals;
  json["known"] = Json::array();
  for (const auto& [rule, matches] : report.known) {
    json["known"].push_back(
        {{"name", rule.name}, {"reason", rule.reason}, {"link", rule.link}, {"matches", matches}});
  }
  json["interrupted"] = report.interrupted;
  for (const auto& [name, reason] : kReasons) {
    if (report.*reason) json[name] = *(report.*reason);
  }
}

void ReadEvidence(const Json& json, Report& report) {
  report.seconds = json.at("seconds");
  for (const auto& [name, count] : kSummedCounts) report.*count = CountFromJson(json.at(name));
  report.largest_file = CountFromJson(json.at("largest_file"));
  report.covered_length = CountOrNone(json.at("covered_length"));
  for (const Json& sentence : ListFromJson(json.at("not_searched"))) {
    report.not_searched.push_back(TextFromJson(sentence));
  }
  for (const auto& [name, counts] :
       {std::pair("cases_by_stage", &report.cases_by_stage), {"refusals", &report.refusals}}) {
    for (const auto& [key, count] : json.at(name).items()) (*counts)[key] = CountFromJson(count);
  }
  for (const auto& [stage, outcome] : ObjectFromJson(json.at("stages"))) {
    report.stages[stage] = {CountFromJson(outcome.at("judged_cases")),
                            CountFromJson(outcome.at("failed_cases"))};
  }
  for (const Json& saved : ListFromJson(json.at("regressions"))) {
    const std::size_t status = IndexOfName(saved.at("status"), StatusNames());
    report.regressions.push_back({TextFromJson(saved.at("path")),
                                  static_cast<RegressionOutcome::Status>(status),
                                  saved.at("detail")});
  }
  for (const Json& rule : ListFromJson(json.at("known"))) {
    report.known.push_back(
        {{rule.at("name"), rule.at("reason"), rule.at("link")}, CountFromJson(rule.at("matches"))});
  }
  report.interrupted = json.at("interrupted");
  for (const auto& [name, reason] : kReasons) {
    if (json.contains(name)) report.*reason = TextFromJson(json[name]);
  }
}

}  // namespace

Failure WithoutBytes(const Failure& failure) {
  const Case& failing = failure.failing;
  return {.failing = {.options = failing.options,
                      .splitting = failing.splitting,
                      .settings = failing.settings,
                      .format = failing.format},
          .kind = failure.kind,
          .oracle = failure.oracle,
          .splits_hidden = failure.splits_hidden,
          .needs_earlier_requests = failure.needs_earlier_requests};
}

std::string RenderJson(const Report& report) {
  Json json = {{"verdict", Name(report.verdict())}, {"why", report.WhyInconclusive()}};
  WriteSetUp(report, json);
  WriteEvidence(report, json);
  json["remarks"] = Remarks(report);
  json["failures"] = Json::array();
  for (const Finding& finding : report.findings) {
    json["failures"].push_back(FindingToJson(finding, report.capabilities));
  }
  return FormatJson(json) + '\n';
}

std::string RenderProbe(const Capabilities& capabilities, const ProbeResult& probed, bool as_json) {
  const char* owner = std::array{"unknown", "earlier", "later"}.at(static_cast<int>(probed.owner));
  const std::string_view drive = Name(capabilities.drive);
  if (as_json) {
    return FormatJson({{"reader", capabilities.name},
                       {"drive", drive},
                       {"dialect", DialectToJson(Declare(probed.dialect))},
                       {"owner", owner}}) +
           '\n';
  }
  return fmt::format(
      "reader   {}\ndrive    {}\ndialect  {}\nowner    {}{}\n", Escape(capabilities.name), drive,
      DescribeDialect(probed.dialect), owner,
      probed.owner == Owner::kUnknown ? "" : " split reads a record that starts on a cut");
}

Result<Report> ParseReport(std::string_view json_text) {
  Report report;
  const Result<void> parsed = ParseJson(json_text, [&](const Json& json) {
    ReadSetUp(json, report);
    ReadEvidence(json, report);
    for (const Json& failure : ListFromJson(json.at("failures"))) {
      Finding& finding = report.findings.emplace_back(FindingFromJson(failure));
      for (const Json& symptom : ListFromJson(failure.at("symptoms"))) {
        finding.symptoms.push_back(FindingFromJson(symptom));
      }
    }
  });
  if (!parsed) return BadArgument("not a report that can be merged: " + parsed.error().message);
  return report;
}

}  // namespace splitcheck
