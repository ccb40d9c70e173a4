#include "streamed_digests.h"

#include <fmt/core.h>
#include <zlib.h>

#include <utility>

#include "splitcheck/properties/bytes_text.h"

namespace splitcheck {
namespace {

constexpr std::size_t kMostPending = std::size_t{64} << 10;

std::uint32_t ExtendCrc(std::uint32_t crc, std::string_view bytes) {
  return crc32_z(crc, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace

void SplitDigester::Append(std::string_view piece) {
  pending_ += piece;
  if (pending_.size() > kMostPending) Flush();
}

void SplitDigester::Flush() {
  flushed_crc_ = ExtendCrc(flushed_crc_, pending_);
  flushed_size_ += pending_.size();
  pending_.clear();
}

void SplitDigester::EndRecord() {
  if (flushed_size_ == 0) {
    digest_.Add(pending_);
    return pending_.clear();
  }
  Flush();
  const std::uint32_t crc = std::exchange(flushed_crc_, 0);
  digest_.Append({1, crc, ExtendCrc(crc, "\n"), std::exchange(flushed_size_, 0) + 1});
}

Digest SplitDigester::EndSplit() { return std::exchange(digest_, {}); }

void ReplyDigester::Filter(std::string_view bytes, std::string& line) {
  while (!bytes.empty() && !done_) {
    if (field_ != Field::kOther && in_string_) {
      done_ = !TakeHex(bytes);
    } else if (field_ == Field::kOther) {
      PassOn(bytes.front(), line);
      bytes.remove_prefix(1);
      continue;
    } else {
      done_ = !TakeToken(bytes.front(), line);
      bytes.remove_prefix(1);
    }
    if (done_) line += " <malformed>\n";
  }
  if (field_ == Field::kOther) line += bytes;
}

void ReplyDigester::PassOn(char byte, std::string& line) {
  if (byte == '\n' && depth_ != 0) done_ = true;
  if (in_string_) {
    in_string_ = escaped_ || byte != '"';
    escaped_ = !escaped_ && byte == '\\';
    key_ += byte;
  } else if (byte == '"') {
    in_string_ = true;
    key_.clear();
  } else if (byte == '[' || byte == '{') {
    if (++depth_ == 2 && byte == '[') StartList(line);
  } else if (byte == ']' || byte == '}') {
    done_ = --depth_ == 0;
  }
  line += byte;
}

void ReplyDigester::StartList(std::string& line) {
  const auto rename = [&](std::string_view name) {
    line.replace(line.rfind(key_), key_.size() - 1, name);
  };
  previous_ = '[';
  if (key_ == "offsets\"") {
    field_ = Field::kOffsets;
  } else if (key_ == "splits\"") {
    field_ = Field::kSplits;
    rename(kDigestedSplits);
  } else if (key_ == "records\"") {
    field_ = Field::kRecords;
    rename(kDigestedRecords);
  }
}

// A row is digested as FormatRow writes it.
bool ReplyDigester::TakeHex(std::string_view& bytes) {
  const std::size_t end = std::min(bytes.find('"'), bytes.size());
  hex_ += bytes.substr(0, end);
  const Result<std::string> piece = FromHex(std::string_view(hex_).substr(0, hex_.size() & ~1U));
  if (!piece || hex_.ends_with('\n')) return false;
  hex_.erase(0, 2 * piece->size());
  std::string_view rest = *piece;
  for (std::size_t at = 0; level() == 3 && (at = rest.find('"')) != std::string_view::npos;
       rest.remove_prefix(at + 1)) {
    split_.Append(rest.substr(0, at + 1));
    split_.Append("\"");
  }
  split_.Append(rest);
  in_string_ = end == bytes.size();
  bytes.remove_prefix(std::min(end + 1, bytes.size()));
  if (in_string_) return true;
  if (level() == 3) {
    split_.Append("\"");
  } else {
    split_.EndRecord();
  }
  return hex_.empty();
}

bool ReplyDigester::TakeToken(char byte, std::string& line) {
  if (byte == '\n') return false;
  if (field_ == Field::kOffsets) {
    depth_ += byte == '[' ? 1 : byte == ']' ? -1 : 0;
  } else if (!word_.empty()) {
    return std::exchange(word_, word_.substr(1)).front() == byte;
  } else if (byte == ',') {
    if (level() == 1) line += ',';
    if (level() == 3) split_.Append(",");
    return std::exchange(previous_, ',') == 'v';
  } else if (byte == ']') {
    if (std::exchange(previous_, 'v') == ',') return false;
    if (level() == 3) split_.EndRecord();
    if (level() == 2) EndSplit(line);
    --depth_;
  } else if (byte != ' ' && byte != '\t' && byte != '\r') {
    return TakeValue(byte, line);
  }
  if (depth_ == 1) {
    line += ']';
    field_ = Field::kOther;
  }
  return true;
}

bool ReplyDigester::TakeValue(char byte, std::string& line) {
  if (std::exchange(previous_, byte == '[' ? '[' : 'v') == 'v') return false;
  if (byte == '[') return ++depth_, level() <= 3;
  if (byte == '"') {
    in_string_ = true;
    if (level() == 3) split_.Append("\"");
    return level() >= 2;
  }
  word_ = "ull";
  if (level() == 1) EndSplit(line);  // Some languages write an empty list as null.
  if (level() == 3) split_.Append("NULL");
  return byte == 'n' && level() != 2;
}

void ReplyDigester::EndSplit(std::string& line) {
  const Digest digest = split_.EndSplit();
  line += fmt::format("[{},{},{},{}]", digest.count, digest.crc_sum, digest.joined_crc,
                      digest.joined_size);
}

}  // namespace splitcheck
