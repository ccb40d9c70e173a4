#include "splitcheck/properties/export.h"

#include <fmt/core.h>

#include <cctype>
#include <fstream>

#include "input_script.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/protocol.h"

namespace splitcheck {
namespace {

// Notes each request and refuses it, so that a check goes on to the next.
class RequestRecorder final : public Subject {
 public:
  RequestRecorder(Capabilities can, std::vector<std::string> names)
      : can_(std::move(can)), names_(std::move(names)) {}

  const Capabilities& capabilities() const override { return can_; }

  void Read(const Request& given, Reply& reply) override {
    Request request = given;
    if (!ranges_instead.empty()) request.ranges = ranges_instead;
    const Result<std::string> line = FormatRequests({&request, 1}, can_);
    if (!line) return reply.End(Outcome::kBroken, line.error().message);
    Json json = Json::parse(*line);
    if (json.contains("path")) json["path"] = names_.front();
    if (json.contains("paths")) json["paths"] = names_;
    requests.push_back(
        {FormatJson(json, -1), {request.ranges.begin(), request.ranges.end()}, request.amount});
    reply.End(Outcome::kRefused, "");
  }

  std::vector<Range> ranges_instead;
  std::vector<ExportedRequest> requests;

 private:
  Capabilities can_;
  std::vector<std::string> names_;
};

Result<void> WriteRaw(const RawFile& file, const std::filesystem::path& path) {
  const std::string_view bytes = file.bytes;
  if (!file.hole) return WriteFileAtomically(path, bytes);
  const std::string_view head = bytes.substr(0, file.hole->at);
  if (auto written = WriteFileAtomically(path, head); !written) return written;
  std::error_code error;
  std::filesystem::resize_file(path, head.size() + file.hole->length, error);
  if (error) return tl::unexpected(InFile(path, {ErrorCause::kIo, 0, error.message()}));
  std::ofstream tail(path, std::ios::binary | std::ios::app);
  if (!(tail << bytes.substr(head.size()) << std::flush)) return SystemFailure(path);
  return {};
}

}  // namespace

std::vector<std::string> InputNames(const Case& test_case, const Capabilities& can) {
  std::string suffix = can.suffix + std::string(Suffix(test_case.codec()));
  std::erase_if(suffix, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '.'; });
  if (suffix.empty()) suffix = ".txt";
  if (test_case.file_ends.empty()) return {"input" + suffix};
  // Readers that sort their paths must find the same order.
  const std::size_t count = test_case.file_ends.size() + 1;
  std::vector<std::string> names;
  for (std::size_t i = 1; i <= count; ++i) {
    names.push_back(fmt::format("input-{:0{}}{}", i, std::to_string(count).size(), suffix));
  }
  return names;
}

Result<std::string> ExportInput(const Case& test_case, const Capabilities& can,
                                const std::filesystem::path& folder) {
  const std::vector<std::string> names = InputNames(test_case, can);
  const std::vector<Range> parts = test_case.Files();
  std::string script;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const StoredFile stored(test_case, can.suffix,
                            parts.size() > 1 ? std::optional(parts[i]) : std::nullopt);
    if (stored.error()) return tl::unexpected(*stored.error());
    const RawFile file{names[i], std::string(stored.bytes()), test_case.hole};
    if (auto written = WriteRaw(file, folder / file.name); !written) return Forward(written);
    script += InputScript(file);
  }
  return WriteFileAtomically(folder / kInputScriptName, script).map([&] { return script; });
}

Result<std::vector<ExportedRequest>> RequestsOf(const Failure& failure, const Capabilities& can) {
  Case failing = failure.failing;
  RequestRecorder recorder(can, InputNames(failing, can));
  if (failing.hole) {
    // Only the read of the file with the hole is exported. It differs from others in its ranges.
    failing.hole.reset();
    failing.splitting = Cuts{};
    for (const SplitRecords& split : failure.actual) {
      if (split.range) recorder.ranges_instead.push_back(*split.range);
    }
  }
  const Verdict verdict = Checker(recorder, Dialect{}).Check(failing);
  if (verdict.status != Verdict::Status::kRefused) {
    return BadArgument("the case's requests cannot be written: " + verdict.message);
  }
  return std::move(recorder.requests);
}

}  // namespace splitcheck
