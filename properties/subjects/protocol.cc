#include "splitcheck/properties/protocol.h"

#include <algorithm>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kLargestBatch = 4096;

constexpr std::array<std::pair<const char*, bool Capabilities::*>, 13> kFlags = {
    {{"ordered", &Capabilities::ordered},
     {"huge_files", &Capabilities::huge_files},
     {"past_end", &Capabilities::past_end},
     {"short_reads", &Capabilities::short_reads},
     {"offsets", &Capabilities::offsets},
     {"resume", &Capabilities::resume},
     {"dynamic_split", &Capabilities::dynamic_split},
     {"digests", &Capabilities::digests},
     {"empty_chunks", &Capabilities::empty_chunks},
     {"whole_characters", &Capabilities::whole_characters},
     {"several_files", &Capabilities::several_files},
     {"filters", &Capabilities::filters},
     {"writes", &Capabilities::writes}}};

// The two fields that declare a subject's own settings, and whether theirs change the records.
constexpr std::array kSettingFields = {std::pair("settings", true), std::pair("tuning", false)};

// A misspelt name would turn its search off, so it is an error.
std::vector<std::string> NamesIn(const Json& hello, const char* field, const char* what,
                                 const std::vector<std::string_view>& known) {
  std::vector<std::string> names;
  if (!hello.contains(field)) return names;
  for (const Json& name : ListFromJson(hello[field])) {
    if (std::ranges::count(known, names.emplace_back(TextFromJson(name))) == 0) {
      throw std::invalid_argument(Unknown(what, names.back(), known));
    }
  }
  return names;
}

void ReadOptionsAndCodecs(const Json& hello, Capabilities& can) {
  std::vector<std::string_view> known;
  for (const OptionSpec& option : AllOptions()) known.push_back(option.name);
  for (const std::string_view name : NamesIn(hello, "options", "option", known)) {
    if (name != kCodecOption.name) can.options.emplace_back(name);
  }
  known.clear();
  for (const Codec codec : kCodecs) known.push_back(Name(codec));
  for (const std::string& name : NamesIn(hello, "codecs", "codec", known)) {
    if (CodecNamed(name) != Codec::kNone) can.codecs.push_back(*CodecNamed(name));
  }
}

void ReadOwnSettings(const Json& hello, Capabilities& can) {
  for (const auto& [field, changes_records] : kSettingFields) {
    if (!hello.contains(field)) continue;
    for (const auto& [name, values] : ObjectFromJson(hello[field])) {
      if (!values.is_array() || values.empty()) {
        throw std::invalid_argument(Shown(name) + " in " + field + " needs a list of values");
      }
      if (std::ranges::count(can.settings, name, &OwnSetting::name) != 0) {
        throw std::invalid_argument(Shown(name) + " is in both settings and tuning");
      }
      can.settings.push_back({name, {}, changes_records});
      for (const Json& value : values) can.settings.back().values.push_back(FormatJson(value, -1));
    }
  }
}

// This writes the file.
Result<std::string> PathOf(const StoredFile& file) {
  Result<std::filesystem::path> path = file.Path();
  if (!path) return Forward(path);
  if (!IsUtf8(path->native())) {
    return BadArgument(Escape(path->native()) + ": JSON cannot carry a path that is not UTF-8");
  }
  return path->string();
}

Result<std::string> FormatRequest(const Request& request, const Capabilities& can) {
  const Driver& driver = DriverOf(can.drive);
  Json json = Json::object();
  Settings options = *request.options;
  for (const StoredFile* file :
       request.files.empty() ? std::span(&request.file, 1) : request.files) {
    if (driver.traits.one_pass) break;
    Result<std::string> path = PathOf(*file);
    if (!path) return path;
    if (CodecOfFileName(*path) == CodecOf(options)) SetCodec(Codec::kNone, options);
    (can.several_files ? json["paths"].emplace_back() : json["path"]) = std::move(*path);
  }
  json["options"] = OptionsToJson(options, BytesAs::kHex);
  if (request.handoff) AddHandoff(*request.handoff, json);
  if (request.columns != 0) json["columns"] = request.columns;
  if (request.digests && can.digests) json["digests"] = true;
  for (const std::uint64_t size : request.file->read_sizes()) json["read_sizes"].push_back(size);
  if (!can.settings.empty()) json["settings"] = SettingsToJson(can.AllSettings(request.settings));
  std::string line = FormatJson(json, -1);
  line.back() = ',';
  driver.AppendField(request, line);
  return line + '}';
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
    std::vector<std::string_view> drives;
    for (const Drive drive : AllDrives()) drives.push_back(Name(drive));
    can.drive = static_cast<Drive>(
        ReadField(hello, "drive", [&](const Json& name) { return IndexOfName(name, drives); }));
    ReadOptionsAndCodecs(hello, can);
    ReadOwnSettings(hello, can);
    can.grammar = hello.value("grammar", "");
    can.suffix = hello.value("suffix", "");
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
  for (const OptionName& option : can.options) hello["options"].push_back(option.name);
  for (const OwnSetting& setting : can.settings) {
    Json& values = hello[setting.changes_records ? "settings" : "tuning"][setting.name];
    for (const std::string& value : setting.values) values.push_back(Json::parse(value));
  }
  if (!can.grammar.empty()) hello["grammar"] = can.grammar;
  if (!can.suffix.empty()) hello["suffix"] = can.suffix;
  for (const Codec codec : can.codecs) hello["codecs"].push_back(Name(codec));
  for (const auto& [name, flag] : kFlags) hello[name] = can.*flag;
  hello.erase("digests");
  return FormatJson(hello, -1);
}

std::string FormatWrite(const WrittenRecords& records, const std::filesystem::path& path,
                        const Settings& settings, const Capabilities& can) {
  std::string line = R"({"write":[)";
  for (const std::vector<std::string>& block : records.blocks) {
    line += &block == records.blocks.data() ? "[" : ",[";
    for (const std::string& record : block) {
      ((line += &record == block.data() ? "\"" : ",\"") += ToHex(record)) += '"';
    }
    line += ']';
  }
  line += R"(],"path":)" + JsonString(path.string());
  if (!can.settings.empty()) {
    line += R"(,"settings":)" + FormatJson(SettingsToJson(can.AllSettings(&settings)), -1);
  }
  return line + "}\n";
}

Result<void> ParseWriteReply(std::string_view line, WriteReply& reply) {
  return ParseJson(line, [&](const Json& said) {
    Json fields = Json::object();
    fields.merge_patch(said);
    if (fields.value("written", false)) {
      for (const Json& mark : fields.value("marks", Json::array()))
        reply.marks.push_back(CountFromJson(mark));
      return;
    }
    if (fields.contains("broken")) throw std::invalid_argument(TextFromJson(fields["broken"]));
    const bool refused = fields.contains("refused");
    if (!refused && !fields.contains("error")) {
      throw std::invalid_argument("it has none of written, refused and error");
    }
    reply = {refused ? Outcome::kRefused : Outcome::kError,
             TextFromJson(fields[refused ? "refused" : "error"])};
  });
}

Result<std::string> FormatRequests(std::span<const Request> requests, const Capabilities& can) {
  std::string list;
  for (const Request& request : requests) {
    const Result<std::string> one = FormatRequest(request, can);
    if (!one) return one;
    list.append(list.empty() ? "" : ",").append(*one);
  }
  return requests.size() == 1 ? list + '\n' : R"({"batch":[)" + list + "]}\n";
}

}  // namespace splitcheck
