#include <fmt/core.h>

#include "phrases.h"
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

Json FindingToJson(const Finding& finding) {
  const Failure& failure = finding.failure;
  Json splits = Json::array();
  for (const SplitRecords& split : failure.actual) {
    Json& json = splits.emplace_back();
    if (split.range) json = {{"start", split.range->start}, {"length", split.range->length}};
    json["records_hex"] = HexList(split.records);
  }
  return {{"kind", Name(failure.kind)},
          {"content_hex", ToHex(failure.failing.content)},
          {"options", OptionsToJson(failure.failing.options, BytesAs::kHex)},
          {"settings", SettingsToJson(failure.failing.settings)},
          {"case", finding.case_path.empty() ? Json() : Json(finding.case_path.string())},
          {"replay", finding.replay_command},
          {"rule", BrokenRule(failure)},
          {"oracle", Name(failure.oracle)},
          {"message", failure.message},
          {"flaky", finding.flaky},
          {"repeated", finding.repeated},
          {"stage", finding.stage},
          {"origin", finding.origin},
          {"has_case", finding.has_case},
          {"cases_before", finding.cases_before},
          {"seconds_before", finding.seconds_before},
          {"input", CaseToJson(failure.failing)},
          {"expected_hex", HexList(failure.expected)},
          {"splits", std::move(splits)},
          {"splits_hidden", failure.splits_hidden}};
}

Finding FindingFromJson(const Json& json) {
  Failure failure{.failing = CaseFromJson(json.at("input")),
                  .kind = KindFromJson(json.at("kind")),
                  .oracle = OracleFromJson(json.at("oracle")),
                  .message = json.at("message"),
                  .expected = FromHexList(json.at("expected_hex")),
                  .splits_hidden = json.at("splits_hidden")};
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
          .repeated = json.at("repeated")};
}

// The counts that a report holds, by their names in JSON.
constexpr std::array<std::pair<const char*, std::uint64_t Report::*>, 6> kCounts = {
    {{"cases", &Report::cases},
     {"split_reads", &Report::split_reads},
     {"split_cases", &Report::split_cases},
     {"judged_cases", &Report::judged_cases},
     {"unverified_cases", &Report::unverified_cases},
     {"skipped", &Report::skipped}}};

}  // namespace

std::string RenderJson(const Report& report) {
  Json json = {{"verdict", Name(report.verdict())},
               {"reader", report.subject},
               {"seed", report.seed ? Json(*report.seed) : Json()},
               {"shard", {report.shard.index, report.shard.count}},
               {"seconds", report.seconds}};
  for (const auto& [name, count] : kCounts) json[name] = report.*count;
  json["cases_by_stage"] = report.cases_by_stage;
  json["refusals"] = report.refusals;
  json["format"] = report.format;
  json["dialect"] = report.dialect ? DialectToJson(Declare(*report.dialect)) : Json();
  json["interrupted"] = report.interrupted;
  json["replayed"] = report.replayed;
  if (report.broken) json["broken"] = *report.broken;
  json["remarks"] = Remarks(report);
  json["known"] = Json::array();
  for (const auto& [rule, matches] : report.known) {
    json["known"].push_back(
        {{"name", rule.name}, {"reason", rule.reason}, {"link", rule.link}, {"matches", matches}});
  }
  json["failures"] = Json::array();
  for (const Finding& finding : report.findings) json["failures"].push_back(FindingToJson(finding));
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
    report.subject = json.at("reader");
    if (!json.at("seed").is_null()) report.seed = CountFromJson(json["seed"]);
    report.shard = {CountFromJson(json.at("shard").at(0)), CountFromJson(json.at("shard").at(1))};
    report.seconds = json.at("seconds");
    for (const auto& [name, count] : kCounts) report.*count = CountFromJson(json.at(name));
    for (const auto& [name, counts] :
         {std::pair("cases_by_stage", &report.cases_by_stage), {"refusals", &report.refusals}}) {
      for (const auto& [key, count] : json.at(name).items()) (*counts)[key] = CountFromJson(count);
    }
    report.format = json.at("format");
    if (!json.at("dialect").is_null())
      report.dialect = WithDeclared({}, DialectFromJson(json["dialect"]));
    report.interrupted = json.at("interrupted");
    report.replayed = json.at("replayed");
    if (json.contains("broken")) report.broken = json["broken"];
    for (const Json& rule : ListFromJson(json.at("known"))) {
      report.known.push_back({{rule.at("name"), rule.at("reason"), rule.at("link")},
                              CountFromJson(rule.at("matches"))});
    }
    for (const Json& failure : ListFromJson(json.at("failures"))) {
      report.findings.push_back(FindingFromJson(failure));
    }
  });
  if (!parsed) return BadArgument("not a report: " + parsed.error().message);
  return report;
}

}  // namespace splitcheck
