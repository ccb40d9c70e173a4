#include "properties/subjects/protocol.h"

#include <fmt/format.h>

#include "properties/case/json.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kLargestBatch = 4096;

constexpr std::array<std::pair<const char*, bool Capabilities::*>, 8> kFlags = {
    {{"ordered", &Capabilities::ordered},
     {"huge_files", &Capabilities::huge_files},
     {"past_end", &Capabilities::past_end},
     {"short_reads", &Capabilities::short_reads},
     {"offsets", &Capabilities::offsets},
     {"resume", &Capabilities::resume},
     {"dynamic_split", &Capabilities::dynamic_split},
     {"digests", &Capabilities::digests}}};

// A name from a later release is passed over, as an unknown field is.
template <typename T>
std::vector<T> KnownNames(const Json& hello, const char* key,
                          std::optional<T> (*named)(std::string_view), T implied) {
  std::vector<T> known;
  if (!hello.contains(key)) return known;
  for (const Json& name : ListFromJson(hello[key])) {
    const std::optional<T> value = named(name.get<std::string>());
    if (value && *value != implied) known.push_back(*value);
  }
  return known;
}

Result<std::string> FormatRequest(const Request& request, Drive drive) {
  const Result<std::filesystem::path> path = request.file->Path();
  if (!path) return tl::unexpected(path.error());
  if (!IsUtf8(path->native())) {
    return BadArgument(Escape(path->native()) + ": JSON cannot carry a path that is not UTF-8");
  }
  ReadOptions options = *request.options;
  if (CodecOfFileName(path->filename().string()) == options.codec) options.codec = Codec::kNone;

  Json json = {{"path", path->string()}, {"options", OptionsToJson(options, BytesAs::kHex)}};
  if (request.handoff) AddHandoff(*request.handoff, json);
  if (request.columns != 0) json["columns"] = request.columns;
  if (request.digests) json["digests"] = true;
  for (const std::uint64_t size : request.file->read_sizes()) json["read_sizes"].push_back(size);
  if (drive != Drive::kRanges) {
    json[drive == Drive::kSize ? "size" : "count"] =
        request.amount ? Json(*request.amount) : Json();
    return FormatJson(json, -1);
  }
  // There may be thousands, too many to build a tree for.
  std::string line = FormatJson(json, -1);
  line.back() = ',';
  line += R"("ranges":[)";
  for (const Range& range : request.ranges) {
    fmt::format_to(std::back_inserter(line), "{}[{},{}]",
                   &range == request.ranges.data() ? "" : ",", range.start, range.length);
  }
  return line + "]}";
}

}  // namespace

Result<Capabilities> ParseHello(std::string_view line) {
  Capabilities can;
  const Result<void> parsed = ParseJson(line, [&](const Json& said) {
    // Merging leaves out the fields that are null.
    Json hello = Json::object();
    hello.merge_patch(said);
    if (ReadField(hello, "protocol", CountFromJson) != 1)
      throw std::invalid_argument("only protocol 1 is known");
    can.name = hello.value("name", "adapter");
    can.drive = static_cast<Drive>(ReadField(hello, "drive", [](const Json& name) {
      return IndexOfName(name, {"ranges", "size", "count"});
    }));
    can.options = KnownNames(hello, "options", OptionNamed, Option::kCodec);
    can.codecs = KnownNames(hello, "codecs", CodecNamed, Codec::kNone);
    if (hello.contains("dialect")) can.dialect = DialectFromJson(hello["dialect"]);
    for (const auto& [name, flag] : kFlags) can.*flag = hello.value(name, can.*flag);
    if (hello.contains("batch")) {
      can.batch = std::clamp<std::uint64_t>(CountFromJson(hello["batch"]), 1, kLargestBatch);
    }
  });
  if (!parsed) return tl::unexpected(parsed.error());
  return can;
}

std::string FormatHello(const Capabilities& can) {
  Json hello = {{"protocol", 1},
                {"name", can.name},
                {"drive", Name(can.drive)},
                {"dialect", DialectToJson(can.dialect)}};
  for (const Option option : can.options) hello["options"].push_back(Name(option));
  for (const Codec codec : can.codecs) hello["codecs"].push_back(Name(codec));
  for (const auto& [name, flag] : kFlags) hello[name] = can.*flag;
  hello.erase("digests");
  return FormatJson(hello, -1);
}

Result<std::string> FormatRequests(std::span<const Request> requests, Drive drive) {
  std::string list;
  for (const Request& request : requests) {
    const Result<std::string> one = FormatRequest(request, drive);
    if (!one) return one;
    list.append(list.empty() ? "" : ",").append(*one);
  }
  return requests.size() == 1 ? list + '\n' : R"({"batch":[)" + list + "]}\n";
}

}  // namespace splitcheck
