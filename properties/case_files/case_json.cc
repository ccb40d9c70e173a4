#include "splitcheck/properties/case_json.h"

#include <algorithm>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/runs.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

// No file system holds more, and sums of such numbers cannot overflow.
constexpr std::uint64_t kLargestOffset = std::uint64_t{1} << 62;

std::uint64_t NumberFromJson(const Json& json, std::uint64_t least) {
  const std::uint64_t number = CountFromJson(json);
  if (number < least || number > kLargestOffset) {
    throw std::invalid_argument(std::to_string(number) + " is out of range");
  }
  return number;
}

std::uint64_t NumberField(const Json& object, const char* key, std::uint64_t least = 0) {
  return ReadField(object, key, [&](const Json& json) { return NumberFromJson(json, least); });
}

std::vector<std::uint64_t> NumbersFromJson(const Json& object, const char* key,
                                           std::uint64_t least = 0) {
  std::vector<std::uint64_t> numbers;
  if (!object.contains(key)) return numbers;
  ReadField(object, key, [&](const Json& list) {
    for (const Json& number : ListFromJson(list)) numbers.push_back(NumberFromJson(number, least));
  });
  return numbers;
}

std::vector<std::uint64_t> OffsetsFromJson(const Json& object, const char* key) {
  std::vector<std::uint64_t> offsets = NumbersFromJson(object, key);
  if (!std::ranges::is_sorted(offsets)) {
    throw std::invalid_argument(std::string(key) + " are not in rising order");
  }
  return offsets;
}

Json ContentToJson(std::string_view content) {
  Json parts = Json::array();
  for (const Run& run : FindRuns(content)) {
    parts.push_back(run.count == 1 ? Json(Escape(run.bytes))
                                   : Json{{"repeat", Escape(run.bytes)}, {"count", run.count}});
  }
  if (parts.empty()) return "";
  return parts.size() == 1 && parts[0].is_string() ? parts[0] : parts;
}

std::string ContentFromJson(const Json& json) {
  std::vector<std::pair<std::string, std::uint64_t>> parts;
  std::uint64_t size = 0;
  for (const Json& part : json.is_array() ? json : Json::array({json})) {
    if (part.is_object()) RequireOnlyKeys(part, {"repeat", "count"});
    std::string bytes = ValueOrThrow(
        Unescape(part.is_object() ? ReadField(part, "repeat", TextFromJson) : TextFromJson(part)));
    const std::uint64_t count = part.is_object() ? ReadField(part, "count", CountFromJson) : 1;
    if (bytes.empty()) continue;
    if (count > (kLargestCase - size) / bytes.size()) {
      throw std::invalid_argument("the content is over the limit of 512 MiB");
    }
    size += count * bytes.size();
    parts.emplace_back(std::move(bytes), count);
  }
  std::string content;
  content.reserve(size);
  for (const auto& [bytes, count] : parts) content += Repeat(bytes, count);
  return content;
}

void AddSplitting(const Splitting& splitting, Json& json) {
  if (std::holds_alternative<EverySplit>(splitting)) json["every"] = "split";
  if (std::holds_alternative<EveryCut>(splitting)) json["every"] = "cut";
  if (const auto* cuts = std::get_if<Cuts>(&splitting)) json["cuts"] = cuts->at;
  if (const auto* size = std::get_if<SplitSize>(&splitting)) json["split_size"] = size->bytes;
  if (const auto* count = std::get_if<SplitCount>(&splitting)) json["split_count"] = count->splits;
}

Splitting SplittingFromJson(const Json& json, std::size_t content_size) {
  if (json.count("every") + json.count("cuts") + json.count("split_size") +
          json.count("split_count") !=
      1) {
    throw std::invalid_argument("it needs exactly one of cuts, split_size, split_count and every");
  }
  if (json.contains("cuts")) return Cuts{OffsetsFromJson(json, "cuts")};
  if (json.contains("split_size")) return SplitSize{NumberField(json, "split_size", 1)};
  if (json.contains("split_count")) return SplitCount{NumberField(json, "split_count", 1)};
  const bool in_two = IndexOfName(json["every"], {"split", "cut"}) == 1;
  // The replies to all ranges take memory cubic in the size, and those to all cuts quadratic.
  if (content_size > (in_two ? 8192 : 512)) {
    throw std::invalid_argument(
        "\"every\" takes up to 512 bytes for \"split\", and 8192 for \"cut\"");
  }
  return in_two ? Splitting(EveryCut{}) : Splitting(EverySplit{});
}

// Each record and each split costs tens of bytes of memory, however few it has in the file.
void RequireFewPieces(const Case& test_case) {
  constexpr std::uint64_t kMost = std::uint64_t{1} << 24;
  const std::string_view content = test_case.content;
  if (content.size() <= kMost) return;
  const ReadOptions options = ToReadOptions(test_case.options);
  std::uint64_t records = 0;
  if (options.record_length != 0) {
    records = content.size() / options.record_length;
  } else if (test_case.format.empty()) {
    const std::string ends = options.delimiter.empty() ? "\r\n" : options.delimiter.substr(0, 1);
    for (const char end : ends) {
      std::uint64_t count = 0;
      for (std::size_t at = 0; count <= kMost && (at = content.find(end, at)) != content.npos;
           ++at) {
        ++count;
      }
      records = std::max(records, count);
    }
  }
  const auto* size = std::get_if<SplitSize>(&test_case.splitting);
  const auto* count = std::get_if<SplitCount>(&test_case.splitting);
  if (records > kMost || (size != nullptr && content.size() / size->bytes > kMost) ||
      (count != nullptr && count->splits > kMost)) {
    throw std::invalid_argument("it is over the limit of 16,777,216 records or splits");
  }
}

void AddHeldTo(const HeldTo& held_to, Json& json) {
  if (const auto* dialect = std::get_if<Dialect>(&held_to)) {
    json["dialect"] = DialectToJson(Declare(*dialect));
  } else if (const auto* written = std::get_if<WrittenRecords>(&held_to)) {
    json["records"] = Json::array();
    for (const std::vector<std::string>& block : written->blocks) {
      Json& records = json["records"].emplace_back(Json::array());
      for (const std::string& record : block) records.push_back(ContentToJson(record));
    }
  } else if (const auto* records = std::get_if<RecordSpans>(&held_to)) {
    json["record_spans"] = Json::array();
    for (const Range span : records->spans)
      json["record_spans"].push_back({span.start, span.length});
  } else if (std::holds_alternative<OwnReadOnly>(held_to)) {
    json["records"] = "unknown";
  }
}

WrittenRecords WrittenFromJson(const Json& blocks) {
  WrittenRecords written;
  std::uint64_t size = 0;
  for (const Json& block : ListFromJson(blocks)) {
    std::vector<std::string>& records = written.blocks.emplace_back();
    for (const Json& record : ListFromJson(block)) {
      size += records.emplace_back(ContentFromJson(record)).size();
      if (size > kLargestCase) throw std::invalid_argument("they are over the limit of 512 MiB");
    }
  }
  return written;
}

HeldTo HeldToFromJson(const Json& json, std::uint64_t content_size) {
  if (json.count("dialect") + json.count("records") + json.count("record_spans") > 1) {
    throw std::invalid_argument("it has more than one of dialect, records and record_spans");
  }
  if (json.contains("dialect"))
    return WithDeclared({}, ReadField(json, "dialect", DialectFromJson));
  if (json.contains("records")) {
    if (json["records"] == "unknown") return OwnReadOnly{};
    return ReadField(json, "records", WrittenFromJson);
  }
  if (!json.contains("record_spans")) return {};
  RecordSpans records;
  for (const Json& pair : ListFromJson(json["record_spans"])) {
    const Range span{CountFromJson(pair.at(0)), CountFromJson(pair.at(1))};
    if (span.end() > content_size) throw std::invalid_argument("a record span is past the content");
    records.spans.push_back(span);
  }
  return records;
}

}  // namespace

Json CaseToJson(const Case& test_case) {
  Json json = {{"content", ContentToJson(test_case.content)},
               {"options", OptionsToJson(test_case.options, BytesAs::kEscapes)}};
  if (!test_case.layout.member_ends.empty()) json["member_ends"] = test_case.layout.member_ends;
  if (!test_case.layout.block_ends.empty()) json["block_ends"] = test_case.layout.block_ends;
  AddSplitting(test_case.splitting, json);
  if (!test_case.read_sizes.empty()) json["read_sizes"] = test_case.read_sizes;
  if (test_case.overshoot != 0) json["overshoot"] = test_case.overshoot;
  if (test_case.hole)
    json["hole"] = {{"at", test_case.hole->at}, {"length", test_case.hole->length}};
  if (test_case.handoff) AddHandoff(*test_case.handoff, json);
  if (!test_case.file_ends.empty()) json["file_ends"] = test_case.file_ends;
  if (!test_case.settings.empty()) json["settings"] = SettingsToJson(test_case.settings);
  if (!test_case.format.empty()) json["file_format"] = test_case.format;
  AddHeldTo(test_case.held_to, json);
  return json;
}

Case CaseFromJson(const Json& json) {
  RequireOnlyKeys(json, {"format",       "private",       "name",        "note",      "content",
                         "options",      "member_ends",   "block_ends",  "every",     "cuts",
                         "split_size",   "split_count",   "read_sizes",  "overshoot", "hole",
                         "resume_after", "dynamic_split", "file_ends",   "settings",  "file_format",
                         "dialect",      "records",       "record_spans"});
  Case test_case{.content = ReadField(json, "content", ContentFromJson)};
  if (json.contains("options")) {
    test_case.options = ReadField(json, "options", [](const Json& options) {
      return OptionsFromJson(options, BytesAs::kEscapes);
    });
  }
  ValueOrThrow(ValidateOptions(test_case.options));
  test_case.layout = {OffsetsFromJson(json, "member_ends"), OffsetsFromJson(json, "block_ends")};
  test_case.splitting = SplittingFromJson(json, test_case.content.size());
  test_case.read_sizes = NumbersFromJson(json, "read_sizes", 1);
  if (json.contains("overshoot")) test_case.overshoot = NumberField(json, "overshoot");
  if (json.contains("hole")) {
    const Json& hole = json["hole"];
    RequireOnlyKeys(hole, {"at", "length"});
    test_case.hole = Hole{NumberField(hole, "at"), NumberField(hole, "length")};
    if (test_case.hole->at > test_case.content.size() || test_case.codec() != Codec::kNone) {
      throw std::invalid_argument("a hole must lie within uncompressed content");
    }
  }
  test_case.handoff = HandoffFromJson(json);
  test_case.file_ends = OffsetsFromJson(json, "file_ends");
  if (!test_case.file_ends.empty() && test_case.file_ends.back() > test_case.content.size()) {
    throw std::invalid_argument("a file ends past the content");
  }
  if (json.contains("settings")) test_case.settings = ReadField(json, "settings", SettingsFromJson);
  if (json.contains("file_format")) test_case.format = ReadField(json, "file_format", TextFromJson);
  test_case.held_to = HeldToFromJson(json, test_case.content.size());
  RequireFewPieces(test_case);
  return test_case;
}

void AddHandoff(const Handoff& handoff, Json& json) {
  if (handoff.kind == Handoff::Kind::kResume) {
    json["resume_after"] = handoff.after_records;
  } else {
    json["dynamic_split"] = {{"after", handoff.after_records}, {"at", handoff.at}};
  }
}

std::optional<Handoff> HandoffFromJson(const Json& json) {
  if (json.contains("resume_after")) {
    if (json.contains("dynamic_split")) {
      throw std::invalid_argument("it has both resume_after and dynamic_split");
    }
    return Handoff{Handoff::Kind::kResume, ReadField(json, "resume_after", CountFromJson)};
  }
  if (!json.contains("dynamic_split")) return std::nullopt;
  const Json& split = json["dynamic_split"];
  RequireOnlyKeys(split, {"after", "at"});
  return Handoff{Handoff::Kind::kDynamicSplit, ReadField(split, "after", CountFromJson),
                 ReadField(split, "at", CountFromJson)};
}

}  // namespace splitcheck
