#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/protocol.h"
#include "streamed_digests.h"

namespace splitcheck {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;

constexpr std::size_t kLongestMessage = 8000;
// Each takes some 50 bytes while a reply is parsed, however short it is.
constexpr std::size_t kMostValues = 10'000'000;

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

// Some languages write an empty list as null.
void AddSplit(element records, Reply& reply) {
  if (records.is_null()) return reply.EndSplit();
  for (const element record : array(records)) {
    reply.records.Add(record.is_array() ? RowOf(record) : BytesOf(record));
  }
  reply.EndSplit();
}

void AddOffsets(array splits, Reply& reply) {
  for (const element split : splits) {
    if (split.is_null()) continue;
    for (const element offset : array(split)) reply.offsets.push_back(std::uint64_t(offset));
  }
  if (reply.offsets.size() != reply.records.size()) {
    throw std::invalid_argument("it does not have one offset for each record");
  }
}

void AddDigests(array digests, Reply& reply) {
  for (const element digest : digests) {
    Digest& split =
        reply.digests.emplace_back(std::uint64_t(digest.at(0)), std::uint64_t(digest.at(1)));
    split.has_order = array(digest).size() >= 4;
    if (split.has_order) {
      split.joined_crc = static_cast<std::uint32_t>(std::uint64_t(digest.at(2)));
      split.joined_size = std::uint64_t(digest.at(3));
    }
    reply.EndSplit();
  }
}

bool HasRecords(object fields) {
  return std::ranges::any_of(std::array<std::string_view, 5>{"splits", "records", "digests",
                                                             ReplyDigester::kDigestedSplits,
                                                             ReplyDigester::kDigestedRecords},
                             [&](std::string_view key) { return Find(fields, key).has_value(); });
}

void ReadReply(object fields, const Request& request, bool reads_offsets, Reply& reply) {
  for (const auto& [key, outcome] : {std::pair("error", Outcome::kError),
                                     {"refused", Outcome::kRefused},
                                     {"broken", Outcome::kBroken}}) {
    const auto field = Find(fields, key);
    if (!field) continue;
    // An empty one beside records is a field that the adapter's language always writes.
    const std::string_view message = *field;
    if (message.empty() && HasRecords(fields)) continue;
    return reply.End(outcome, std::string(message.substr(0, kLongestMessage)));
  }
  if (const auto digests = Find(fields, "digests"); digests && request.digests) {
    AddDigests(*digests, reply);
    const auto hidden = Find(fields, "hidden");
    reply.splits_hidden = hidden && bool(*hidden);
  } else if (const auto of_splits = Find(fields, ReplyDigester::kDigestedSplits)) {
    AddDigests(*of_splits, reply);
  } else if (const auto of_records = Find(fields, ReplyDigester::kDigestedRecords)) {
    AddDigests(*of_records, reply);
    reply.splits_hidden = true;
  } else if (const auto splits = Find(fields, "splits")) {
    for (const element split : array(*splits)) AddSplit(split, reply);
    if (const auto offsets = Find(fields, "offsets"); offsets && reads_offsets)
      AddOffsets(*offsets, reply);
  } else if (const auto records = Find(fields, "records")) {
    AddSplit(*records, reply);
    reply.splits_hidden = true;
  } else {
    throw std::invalid_argument("it has none of splits, records, refused and error");
  }
  if (const auto counted = Find(fields, "counted")) reply.counted = std::uint64_t(*counted);
  if (!request.ranges.empty() && !reply.splits_hidden &&
      reply.split_ends.size() != request.ranges.size()) {
    throw std::invalid_argument(fmt::format("it has {} splits for {} ranges",
                                            reply.split_ends.size(), request.ranges.size()));
  }
}

// A message that quotes the file may hold bytes that are not UTF-8, or half a surrogate pair.
object ParseLeniently(simdjson::dom::parser& parser, std::string_view line) {
  auto root = parser.parse(line.data(), line.size());
  if (root.error() != simdjson::UTF8_ERROR && root.error() != simdjson::STRING_ERROR) return root;
  std::string ascii(line);
  for (std::size_t i = 0; i < ascii.size(); ++i) {
    if ((ascii[i] & 0x80) != 0) ascii[i] = '?';
    if (ascii[i] != '\\') continue;
    const std::string_view escape = line.substr(++i, 5);
    if (escape.starts_with("ud") || escape.starts_with("uD"))
      ascii.replace(i, escape.size(), "u003f");
  }
  return parser.parse(ascii);
}

}  // namespace

struct ReplyParser::Buffers {
  simdjson::dom::parser parser;
};

ReplyParser::ReplyParser() : buffers_(std::make_unique<Buffers>()) {}

ReplyParser::~ReplyParser() = default;

Result<void> ReplyParser::Parse(std::string_view line, std::span<const Request> requests,
                                std::span<Reply> replies) {
  if (line.size() > kMostValues && std::cmp_greater(std::ranges::count(line, ','), kMostValues)) {
    return Fail(ErrorCause::kOverLimit, 0,
                "the adapter's reply is over the limit of 10 million records and fields");
  }
  try {
    const object root = ParseLeniently(buffers_->parser, line);
    if (requests.size() == 1) {
      ReadReply(root, requests[0], reads_offsets, replies[0]);
      return {};
    }
    const array batch = root["batch"];
    if (batch.size() != requests.size())
      return BadArgument("it does not have one reply for each request");
    std::size_t index = 0;
    for (const element reply : batch) {
      ReadReply(reply, requests[index], reads_offsets, replies[index]);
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
