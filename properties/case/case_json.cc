#include <algorithm>

#include "properties/case/json.h"
#include "properties/case/runs.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_file.h"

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
  for (const auto& [bytes, count] : parts) {
    const std::size_t start = content.size();
    const std::size_t end = start + count * bytes.size();
    if (count > 0) content += bytes;
    while (content.size() < end) content.append(content, start, end - content.size());
  }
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

}  // namespace

Json CaseToJson(const Case& value) {
  Json json = {{"content", ContentToJson(value.content)},
               {"options", OptionsToJson(value.options, BytesAs::kEscapes)}};
  if (!value.layout.member_ends.empty()) json["member_ends"] = value.layout.member_ends;
  if (!value.layout.block_ends.empty()) json["block_ends"] = value.layout.block_ends;
  AddSplitting(value.splitting, json);
  if (!value.read_sizes.empty()) json["read_sizes"] = value.read_sizes;
  if (value.overshoot != 0) json["overshoot"] = value.overshoot;
  if (value.hole) json["hole"] = {{"at", value.hole->at}, {"length", value.hole->length}};
  if (value.handoff) AddHandoff(*value.handoff, json);
  return json;
}

Case CaseFromJson(const Json& json) {
  RequireOnlyKeys(json, {"format", "name", "note", "content", "options", "member_ends",
                         "block_ends", "every", "cuts", "split_size", "split_count", "read_sizes",
                         "overshoot", "hole", "resume_after", "dynamic_split"});
  Case value{.content = ReadField(json, "content", ContentFromJson)};
  if (json.contains("options")) {
    value.options = ReadField(json, "options", [](const Json& options) {
      return OptionsFromJson(options, BytesAs::kEscapes);
    });
  }
  ValueOrThrow(Validate(value.options));
  value.layout = {OffsetsFromJson(json, "member_ends"), OffsetsFromJson(json, "block_ends")};
  value.splitting = SplittingFromJson(json, value.content.size());
  value.read_sizes = NumbersFromJson(json, "read_sizes", 1);
  if (json.contains("overshoot")) value.overshoot = NumberField(json, "overshoot");
  if (json.contains("hole")) {
    const Json& hole = json["hole"];
    RequireOnlyKeys(hole, {"at", "length"});
    value.hole = Hole{NumberField(hole, "at"), NumberField(hole, "length")};
    if (value.hole->at > value.content.size() || value.options.codec != Codec::kNone) {
      throw std::invalid_argument("a hole must lie within uncompressed content");
    }
  }
  value.handoff = HandoffFromJson(json);
  return value;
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
