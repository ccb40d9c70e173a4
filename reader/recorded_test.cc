// The results that were recorded from Hadoop; see testdata/README.md.

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "reader/test_support.h"

namespace splitcheck::test {
namespace {

using nlohmann::json;

std::vector<json> Load(const char* path) {
  std::vector<json> objects;
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);) objects.push_back(json::parse(line));
  return objects;
}

std::string Bytes(const json& object, const char* field) {
  const std::string hex = object.value(field, "");
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

ReadOptions OptionsOf(const json& recorded) {
  const json& given = recorded["options"];
  ReadOptions options{.codec = CodecNamed(recorded["codec"].get<std::string>()).value(),
                      .delimiter = Bytes(given, "delimiter"),
                      .record_length = given.value("record_length", 0U),
                      .max_line_length = given.value("max_line_length", 0U),
                      .lines_per_split = given.value("lines_per_split", 0U)};
  if (given.contains("separator")) options.separator = Bytes(given, "separator").at(0);
  return options;
}

void AddRecords(const json& split, Outcome& outcome) {
  for (const json& record : split["records"]) {
    outcome.values.push_back(Bytes(record, "value_hex"));
    outcome.keys.push_back(Bytes(record, "key_hex"));
    if (record.contains("offset")) outcome.offsets.push_back(record["offset"]);
  }
}

void ExpectSame(const Outcome& actual, const Outcome& expected) {
  ASSERT_FALSE(actual.error) << actual.error->message;
  EXPECT_EQ(actual.values, expected.values);
  EXPECT_EQ(actual.keys, expected.keys);
  if (!expected.offsets.empty()) {
    EXPECT_EQ(actual.offsets, expected.offsets);
  }
}

TEST(Recorded, Plans) {
  const std::vector<json> plans = Load("reader/testdata/plans.jsonl");
  ASSERT_EQ(plans.size(), 300);
  for (const json& plan : plans) {
    const SplitSizes sizes{plan["min_size"], plan["max_size"], plan["block_size"]};
    std::vector<Range> expected;
    for (const json& range : plan["splits"]) expected.push_back({range[0], range[1]});
    EXPECT_EQ(PlanRanges(plan["file_length"], sizes.split_size()).value(), expected) << plan;
  }
}

TEST(Recorded, Cases) {
  const std::vector<json> cases = Load("reader/testdata/cases.jsonl");
  ASSERT_EQ(cases.size(), 1500);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const std::string file = Bytes(recorded, "file_hex");
    const MemorySource source(file);
    ReadOptions options = OptionsOf(recorded);
    const std::uint64_t split_size = recorded.value("split_size", kDefaultSplitSize);

    Outcome all;
    for (const json& split : recorded["splits"]) AddRecords(split, all);
    ExpectSame(ReadAll(source, options, split_size), all);
    if (recorded.contains("any_plan")) continue;

    const std::vector<Split> plan = PlanSplits(source, options, split_size).value();
    ASSERT_EQ(plan.size(), recorded["splits"].size());
    for (std::size_t i = 0; i < plan.size(); ++i) {
      const json& split = recorded["splits"][i];
      ASSERT_EQ(plan[i].range, (Range{split["start"], split["length"]}));
      Outcome expected;
      AddRecords(split, expected);
      for (const std::uint64_t buffer_size : {0, 1}) {
        options.buffer_size = buffer_size;
        ExpectSame(Read(file, plan[i].range, options), expected);
        RecordReader reader(source, plan[i], options);
        EXPECT_EQ(reader.Count().value(), expected.values.size());
      }
    }
  }
}

}  // namespace
}  // namespace splitcheck::test
