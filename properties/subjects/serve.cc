// The adapter's side of the protocol, for a subject in C++.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "adapter.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/compare.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/protocol.h"

namespace splitcheck {
namespace {

Json ReplyToJson(const Reply& reply) {
  if (reply.outcome == Outcome::kRefused) return {{"refused", reply.message}};
  if (reply.outcome == Outcome::kBroken) return {{"broken", reply.message}};
  if (reply.outcome != Outcome::kOk) return {{"error", reply.message}};
  Json splits = Json::array();
  for (std::size_t i = 0; i < reply.split_ends.size(); ++i) {
    Json& records = splits.emplace_back(Json::array());
    const Slice split = SplitOf(reply, i);
    for (std::size_t j = split.first; j < split.last; ++j)
      records.push_back(ToHex(reply.records[j]));
  }
  Json json = reply.splits_hidden ? Json{{"records", std::move(splits[0])}}
                                  : Json{{"splits", std::move(splits)}};
  if (reply.counted) json["counted"] = *reply.counted;
  if (!reply.offsets.empty()) json["offsets"].push_back(reply.offsets);
  return json;
}

Json AnswerWrite(Subject& subject, const Json& asked) {
  WrittenRecords records;
  for (const Json& block : asked["write"]) {
    records.blocks.emplace_back();
    for (const Json& hex : block)
      records.blocks.back().push_back(ValueOrThrow(FromHex(TextFromJson(hex))));
  }
  const WriteReply reply =
      subject.Write(records, SettingsFromJson(asked.value("settings", Json::object())));
  if (reply.outcome != Outcome::kOk) return ReplyToJson({reply.outcome, reply.message});
  std::ofstream file(TextFromJson(asked["path"]), std::ios::binary);
  if (!(file << reply.bytes << std::flush)) return {{"error", "the file cannot be written"}};
  return {{"written", true}, {"marks", reply.marks}};
}

Json Answer(Subject& subject, const Json& asked) {
  if (asked.contains("write")) return AnswerWrite(subject, asked);
  const Capabilities& can = subject.capabilities();
  Schedules schedules;
  Case sent;
  DriverOf(can.drive).ParseField(asked, schedules, sent.content);
  Settings options = OptionsFromJson(asked["options"], BytesAs::kHex);
  const auto read_sizes = asked.value("read_sizes", std::vector<std::uint64_t>());
  std::vector<std::unique_ptr<StoredFile>> opened;
  std::vector<const StoredFile*> files;
  for (const Json& path : asked.value("paths", asked.value("path", Json()))) {
    files.push_back(
        opened.emplace_back(ValueOrThrow(StoredFile::Open(TextFromJson(path), read_sizes))).get());
    if (CodecOf(options) == Codec::kNone) SetCodec(CodecOfFileName(TextFromJson(path)), options);
  }
  const StoredFile inline_file(sent);
  Settings settings = SettingsFromJson(asked.value("settings", Json::object()));
  for (const OwnSetting& setting : can.settings) {
    const Setting* given = settings.Find(setting.name);
    if (given != nullptr && *given == setting.At(0)) settings.Erase(setting.name);
  }
  const Request request =
      schedules.Apply(0, {.file = files.empty() ? &inline_file : files[0],
                          .options = &options,
                          .handoff = HandoffFromJson(asked),
                          .columns = asked.value("columns", 0U),
                          .files = std::span(files).first(can.several_files ? files.size() : 0),
                          .settings = &settings});
  Reply reply;
  subject.Read(request, reply);
  return ReplyToJson(reply);
}

}  // namespace

// An exception must end a forked child, and not unwind into its parent's code.
void ServeAdapter(Subject& subject, int input, int output) noexcept {  // NOLINT(*-exception-escape)
  std::FILE* in = fdopen(input, "r");
  std::FILE* out = fdopen(output, "w");
  const auto say = [&](const std::string& line) {
    std::fprintf(out, "%s\n", line.c_str());
    std::fflush(out);
  };
  say(FormatHello(subject.capabilities()));
  char* line = nullptr;
  std::size_t capacity = 0;
  while (getline(&line, &capacity, in) > 0) say(FormatJson(Answer(subject, Json::parse(line)), -1));
  std::free(line);
}

Result<std::unique_ptr<Subject>> Isolate(std::unique_ptr<Subject> subject,
                                         const ProcessLimits& limits) {
  const auto launch = [shared = std::shared_ptr(std::move(subject))] {
    return Child::Fork([&](int descriptor) { ServeAdapter(*shared, descriptor, descriptor); });
  };
  return ConnectAdapter(launch, limits);
}

}  // namespace splitcheck
