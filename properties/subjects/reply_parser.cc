#include <fmt/core.h>
#include <simdjson.h>

#include <stdexcept>

#include "properties/subjects/protocol.h"
#include "splitcheck/properties/bytes_text.h"

namespace splitcheck {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;

// A field that is null counts as absent.
std::optional<element> Find(object fields, std::string_view key) {
  element value;
  if (fields[key].get(value) != simdjson::SUCCESS || value.is_null()) return std::nullopt;
  return value;
}

std::string BytesOf(element hex) {
  Result<std::string> bytes = FromHex(std::string_view(hex));
  if (!bytes) throw std::invalid_argument(bytes.error().message);
  return std::move(*bytes);
}

std::string RowOf(array row) {
  std::vector<std::optional<std::string>> values;
  for (const element field : row) {
    values.push_back(field.is_null() ? std::nullopt : std::optional(BytesOf(field)));
  }
  return FormatRow(std::vector<Field>(values.begin(), values.end()));
}

void AddSplit(array records, Reply& reply) {
  for (const element record : records) {
    reply.records.Add(record.is_array() ? RowOf(record) : BytesOf(record));
  }
  reply.EndSplit();
}

void AddOffsets(array splits, Reply& reply) {
  for (const element split : splits) {
    for (const element offset : array(split)) reply.offsets.push_back(std::uint64_t(offset));
  }
  if (reply.offsets.size() != reply.records.size()) {
    throw std::invalid_argument("it does not have one offset for each record");
  }
}

void ReadReply(object fields, const Request& request, Reply& reply) {
  for (const auto& [key, outcome] :
       {std::pair("error", Outcome::kError), {"refused", Outcome::kRefused}}) {
    if (const auto message = Find(fields, key)) {
      return reply.End(outcome, std::string(std::string_view(*message)));
    }
  }
  if (const auto digests = Find(fields, "digests"); digests && request.digests) {
    for (const element digest : array(*digests)) {
      reply.digests.push_back({std::uint64_t(digest.at(0)), std::uint64_t(digest.at(1))});
      reply.EndSplit();
    }
    const auto hidden = Find(fields, "hidden");
    reply.splits_hidden = hidden && bool(*hidden);
  } else if (const auto splits = Find(fields, "splits")) {
    for (const element split : array(*splits)) AddSplit(split, reply);
    if (const auto offsets = Find(fields, "offsets")) AddOffsets(*offsets, reply);
  } else if (const auto records = Find(fields, "records")) {
    AddSplit(*records, reply);
    reply.splits_hidden = true;
  } else {
    throw std::invalid_argument("it has none of splits, records, refused and error");
  }
  if (!request.ranges.empty() && !reply.splits_hidden &&
      reply.split_ends.size() != request.ranges.size()) {
    throw std::invalid_argument(fmt::format("it has {} splits for {} ranges",
                                            reply.split_ends.size(), request.ranges.size()));
  }
}

}  // namespace

struct ReplyParser::Buffers {
  simdjson::dom::parser parser;
};

ReplyParser::ReplyParser() : buffers_(std::make_unique<Buffers>()) {}

ReplyParser::~ReplyParser() = default;

Result<void> ReplyParser::Parse(std::string_view line, std::span<const Request> requests,
                                std::span<Reply> replies) {
  if (line.empty()) return BadArgument("it is empty");
  try {
    const object root = buffers_->parser.parse(line.data(), line.size());
    if (requests.size() == 1) {
      ReadReply(root, requests[0], replies[0]);
      return {};
    }
    const array batch = root["batch"];
    if (batch.size() != requests.size())
      return BadArgument("it does not have one reply for each request");
    std::size_t index = 0;
    for (const element reply : batch) {
      ReadReply(reply, requests[index], replies[index]);
      ++index;
    }
    return {};
  } catch (const simdjson::simdjson_error& error) {
    const bool shape =
        error.error() == simdjson::INCORRECT_TYPE || error.error() == simdjson::NO_SUCH_FIELD;
    return BadArgument(shape ? "a value is missing or has the wrong type" : "it is not valid JSON");
  } catch (const std::invalid_argument& error) {
    return BadArgument(error.what());
  }
}

}  // namespace splitcheck
