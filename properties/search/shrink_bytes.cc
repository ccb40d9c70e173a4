// Steps that change every occurrence of a byte or a substring, in the file or in a chunk of it.
#include <algorithm>
#include <array>
#include <string>

#include "properties/search/case_edits.h"
#include "properties/search/shrink_steps.h"

namespace splitcheck {
namespace {

// The plainest bytes first. A byte is only ever replaced by a plainer one.
constexpr std::string_view kPlainBytes = "ab\n";

std::string_view PlainerThan(char byte) { return kPlainBytes.substr(0, kPlainBytes.find(byte)); }

std::string DistinctBytes(std::string_view content) {
  std::array<bool, 256> seen = {};
  std::string bytes;
  for (const char byte : content) {
    if (!std::exchange(seen.at(static_cast<unsigned char>(byte)), true)) bytes += byte;
  }
  return bytes;
}

// Single bytes, the filler first, and then the short substrings at the ends of the content.
std::vector<std::string> Substrings(const std::string& content) {
  const std::size_t most_bytes = content.size() <= kLargeContent ? 16 : 4;
  const std::size_t window = content.size() <= kLargeContent ? 8 : 1;
  std::vector<std::string> substrings;
  const auto add = [&](const std::string& one) {
    if (std::ranges::count(substrings, one) == 0) substrings.push_back(one);
  };
  if (content.find(kPlainByte) != std::string::npos) add({kPlainByte});
  for (const char byte : DistinctBytes(content).substr(0, most_bytes)) add({byte});
  for (std::size_t length = 2; length <= 4; ++length) {
    for (std::size_t i = 0; i < window && i + length <= content.size(); ++i) {
      add(content.substr(i, length));
      add(content.substr(content.size() - length - i, length));
    }
  }
  return substrings;
}

// The bytes in use that the options give no meaning to, but for the plain one.
std::string DataBytes(const Case& value) {
  const ReadOptions& options = value.options;
  std::string data = DistinctBytes(value.content);
  std::erase_if(data, [&](char byte) {
    return byte == kPlainByte || byte == '\r' || byte == '\n' || byte == options.quote ||
           byte == options.escape || options.delimiter.find(byte) != std::string::npos ||
           (byte == '\0' && options.encoding != Encoding::kBytes);
  });
  return data;
}

bool OfferFlattened(const Case& value, std::string_view bytes, const Offer& offer) {
  std::array<bool, 256> in_set = {};
  for (const char byte : bytes) in_set.at(static_cast<unsigned char>(byte)) = true;
  Case flatter = value;
  for (char& byte : flatter.content) {
    if (in_set[static_cast<unsigned char>(byte)]) byte = kPlainByte;
  }
  return flatter.content != value.content && offer(std::move(flatter));
}

// Where the chunks start that hold any of `bytes`. None if there are many: with so many that
// mattered at twice the length, the fault needs them all.
std::vector<std::size_t> ChunksHolding(std::string_view bytes, std::size_t length,
                                       const Case& value) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; (at = value.content.find_first_of(bytes, at)) != std::string::npos;) {
    if (starts.size() == Breadth(value)) return {};
    starts.push_back(at - at % length);
    at = starts.back() + length;
  }
  return starts;
}

}  // namespace

bool FlattenData(const Case& value, const Offer& offer) {
  const std::string data = DataBytes(value);
  std::string letters = data;
  std::erase_if(letters, [](char byte) { return byte < 'a' || byte > 'z'; });
  return OfferFlattened(value, data, offer) || OfferFlattened(value, letters, offer);
}

bool FlattenByteSets(const Case& value, const Offer& offer) {
  const std::string data = DataBytes(value);
  for (std::size_t part = (data.size() + 1) / 2; part > 1; part = (part + 1) / 2) {
    for (std::size_t first = 0; first < data.size(); first += part) {
      if (OfferFlattened(value, std::string_view(data).substr(first, part), offer)) return true;
    }
  }
  return std::ranges::any_of(DistinctBytes(value.content), [&](const char& byte) {
    return OfferFlattened(value, {&byte, 1}, offer);
  });
}

bool DeleteFiller(const Case& value, const Offer& offer) {
  const std::string plain(1, kPlainByte);
  const auto offer_with = [&](std::string_view from, std::string_view to) {
    return value.content.find(from) != std::string::npos && offer(Substituted(value, from, to));
  };
  return offer_with(plain, "") || offer_with(plain + plain, plain) || offer_with("\r\n", "\n") ||
         offer_with("\r", "\n");
}

bool EmptyRecordsInChunks(std::size_t length, const Case& value, const Offer& offer) {
  const std::string data = kPlainByte + DataBytes(value);
  return std::ranges::any_of(ChunksHolding(data, length, value), [&](std::size_t start) {
    const std::string_view head = std::string_view(value.content).substr(0, start + length);
    std::vector<Edit> edits;
    for (std::size_t at = start; (at = head.find_first_of(data, at)) != std::string::npos;) {
      const std::size_t end = std::min(head.find_first_not_of(data, at), head.size());
      edits.push_back({at, end - at, {}});
      at = end;
    }
    // Deleting one stretch is another step's work.
    return edits.size() > 1 && offer(EditedThroughout(value, edits));
  });
}

bool FlattenChunks(std::size_t length, const Case& value, const Offer& offer) {
  std::string others = DistinctBytes(value.content);
  std::erase(others, kPlainByte);
  return std::ranges::any_of(ChunksHolding(others, length, value), [&](std::size_t start) {
    Case flatter = value;
    const std::size_t count = std::min(length, value.content.size() - start);
    flatter.content.replace(start, count, count, kPlainByte);
    return offer(std::move(flatter));
  });
}

bool ShortenEverywhere(const Case& value, const Offer& offer) {
  const std::string& content = value.content;
  return std::ranges::any_of(Substrings(content), [&](const std::string& from) {
    // Deleting a lone occurrence is another step's work.
    const bool repeats = content.find(from, content.find(from) + from.size()) != std::string::npos;
    if (repeats && offer(Substituted(value, from, ""))) return true;
    if (from.size() == 1) return false;
    if (repeats && offer(Substituted(value, from, from.substr(from.size() / 2)))) return true;
    return from.size() > 2 && offer(Substituted(value, from, kPlainBytes.substr(0, 1)));
  });
}

bool SimplifyBytes(const Case& value, const Offer& offer) {
  const std::string& content = value.content;
  for (const char& byte : DistinctBytes(content).substr(0, kSmallContent)) {
    for (const char& plainer : PlainerThan(byte)) {
      if (offer(Substituted(value, {&byte, 1}, {&plainer, 1}))) return true;
    }
  }
  for (std::size_t i = 0; content.size() <= kSmallContent && i < content.size(); ++i) {
    for (const char plainer : PlainerThan(content[i])) {
      Case simpler = value;
      simpler.content[i] = plainer;
      if (offer(std::move(simpler))) return true;
    }
  }
  return false;
}

bool DeleteColumn(const Case& value, const Offer& offer) {
  const std::string_view content = value.content;
  std::vector<Edit> first_fields;
  std::vector<Edit> last_fields;
  std::size_t row_start = 0;
  std::size_t comma = std::string_view::npos;
  bool quoted = false;
  for (std::size_t i = 0; i <= content.size(); ++i) {
    const char byte = i < content.size() ? content[i] : '\n';
    quoted ^= byte == value.options.quote;
    if (!quoted && byte == ',') {
      if (comma == std::string_view::npos) first_fields.push_back({row_start, i + 1 - row_start});
      comma = i;
    } else if (!quoted && (byte == '\r' || byte == '\n')) {
      if (comma != std::string_view::npos) last_fields.push_back({comma, i - comma});
      comma = std::string_view::npos;
      row_start = i + 1;
    }
  }
  return !last_fields.empty() &&
         (offer(Edited(value, last_fields)) || offer(Edited(value, first_fields)));
}

}  // namespace splitcheck
