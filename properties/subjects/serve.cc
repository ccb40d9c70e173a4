// The adapter's side of the protocol, for a subject in C++.
#include <cstdio>
#include <cstdlib>

#include "properties/case/json.h"
#include "properties/check/compare.h"
#include "properties/subjects/adapter.h"
#include "properties/subjects/protocol.h"
#include "splitcheck/properties/bytes_text.h"

namespace splitcheck {
namespace {

Json ReplyToJson(const Reply& reply) {
  if (reply.outcome == Outcome::kRefused) return {{"refused", reply.message}};
  if (reply.outcome != Outcome::kOk) return {{"error", reply.message}};
  Json splits = Json::array();
  for (std::size_t i = 0; i < reply.split_ends.size(); ++i) {
    Json& records = splits.emplace_back(Json::array());
    const Slice split = SplitOf(reply, i);
    for (std::size_t j = split.first; j < split.last; ++j)
      records.push_back(ToHex(reply.records[j]));
  }
  if (reply.splits_hidden) return {{"records", std::move(splits[0])}};
  Json json = {{"splits", std::move(splits)}};
  if (!reply.offsets.empty()) json["offsets"].push_back(reply.offsets);
  return json;
}

Json Answer(Subject& subject, const Json& asked) {
  const std::filesystem::path path = asked["path"].get<std::string>();
  const auto read_sizes = asked.value("read_sizes", std::vector<std::uint64_t>());
  const auto file = ValueOrThrow(StoredFile::Open(path, read_sizes));
  ReadOptions options = OptionsFromJson(asked["options"], BytesAs::kHex);
  if (options.codec == Codec::kNone) options.codec = CodecOfFileName(path.filename().string());
  std::vector<Range> ranges;
  for (const Json& range : asked.value("ranges", Json::array()))
    ranges.push_back({range[0], range[1]});
  const Json amount = asked.value("size", asked.value("count", Json()));

  Request request{file.get(), &options, ranges};
  if (!amount.is_null()) request.amount = CountFromJson(amount);
  request.handoff = HandoffFromJson(asked);
  request.columns = asked.value("columns", 0);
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

Result<std::unique_ptr<Subject>> Isolate(std::unique_ptr<Subject> subject, ProcessLimits limits) {
  const auto launch = [shared = std::shared_ptr(std::move(subject))] {
    return Child::Fork([&](int descriptor) { ServeAdapter(*shared, descriptor, descriptor); });
  };
  return ConnectAdapter(launch, limits);
}

}  // namespace splitcheck
