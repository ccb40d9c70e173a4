// The lines of adapter protocol 1. docs/protocol.md describes them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

Result<Capabilities> ParseHello(std::string_view line);

// Leaves out batches and digests, which ServeAdapter does not take.
std::string FormatHello(const Capabilities& can);

// Several requests make a batch. This writes their files.
Result<std::string> FormatRequests(std::span<const Request> requests, const Capabilities& can);

std::string FormatWrite(const WrittenRecords& records, const std::filesystem::path& path,
                        const Settings& settings, const Capabilities& can);
// Fills all of `reply` but its bytes.
Result<void> ParseWriteReply(std::string_view line, WriteReply& reply);

// Keeps its buffers between lines.
class ReplyParser {
 public:
  ReplyParser();
  ~ReplyParser();

  // Fills the cleared `replies`. An error means that `line` does not answer `requests`.
  Result<void> Parse(std::string_view line, std::span<const Request> requests,
                     std::span<Reply> replies);

  // False for an adapter that does not declare them, whose `offsets` is then an unknown field.
  bool reads_offsets = true;

 private:
  struct Buffers;

  std::unique_ptr<Buffers> buffers_;
};

}  // namespace splitcheck
