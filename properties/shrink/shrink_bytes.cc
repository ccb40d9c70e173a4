// Steps that change every occurrence of a byte or a substring, in the file or in a stretch of it.
#include <algorithm>
#include <array>
#include <string>

#include "splitcheck/properties/case_edits.h"
#include "steps.h"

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

// The bytes in use that are neither syntax nor the plain one.
std::string DataBytes(const std::string& syntax, const Case& test_case) {
  std::string data = DistinctBytes(test_case.content);
  std::erase_if(data,
                [&](char byte) { return byte == kPlainByte || syntax.find(byte) != syntax.npos; });
  return data;
}

bool OfferFlattened(const Case& test_case, std::string_view bytes, const Offer& offer) {
  std::array<bool, 256> in_set = {};
  for (const char byte : bytes) in_set.at(static_cast<unsigned char>(byte)) = true;
  Case flatter = test_case;
  for (char& byte : flatter.content) {
    if (in_set[static_cast<unsigned char>(byte)]) byte = kPlainByte;
  }
  return flatter.content != test_case.content && offer(std::move(flatter));
}

// Where the stretches start that hold any of `bytes`. None if there are many: with so many that
// mattered at twice the length, the fault needs them all.
std::vector<std::size_t> StretchesHolding(std::string_view bytes, std::size_t length,
                                          const Case& test_case) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0;
       (at = test_case.content.find_first_of(bytes, at)) != std::string::npos;) {
    if (starts.size() == Breadth(test_case)) return {};
    starts.push_back(at - at % length);
    at = starts.back() + length;
  }
  return starts;
}

}  // namespace

bool FlattenData(const std::string& syntax, const Case& test_case, const Offer& offer) {
  const std::string data = DataBytes(syntax, test_case);
  std::string letters = data;
  std::erase_if(letters, [](char byte) { return byte < 'a' || byte > 'z'; });
  return OfferFlattened(test_case, data, offer) || OfferFlattened(test_case, letters, offer);
}

bool FlattenByteSets(const std::string& syntax, const Case& test_case, const Offer& offer) {
  const std::string data = DataBytes(syntax, test_case);
  for (std::size_t part = (data.size() + 1) / 2; part > 1; part = (part + 1) / 2) {
    for (std::size_t first = 0; first < data.size(); first += part) {
      if (OfferFlattened(test_case, std::string_view(data).substr(first, part), offer)) return true;
    }
  }
  return std::ranges::any_of(DistinctBytes(test_case.content), [&](const char& byte) {
    return OfferFlattened(test_case, {&byte, 1}, offer);
  });
}

bool DeleteFiller(const Case& test_case, const Offer& offer) {
  const std::string plain(1, kPlainByte);
  const auto offer_with = [&](std::string_view from, std::string_view to) {
    return test_case.content.find(from) != std::string::npos &&
           offer(Substituted(test_case, from, to));
  };
  return offer_with(plain, "") || offer_with(plain + plain, plain) || offer_with("\r\n", "\n") ||
         offer_with("\r", "\n");
}

bool EmptyRecordsInStretches(const std::string& syntax, std::size_t length, const Case& test_case,
                             const Offer& offer) {
  const std::string data = kPlainByte + DataBytes(syntax, test_case);
  return std::ranges::any_of(StretchesHolding(data, length, test_case), [&](std::size_t start) {
    const std::string_view head = std::string_view(test_case.content).substr(0, start + length);
    std::vector<Edit> edits;
    for (std::size_t at = start; (at = head.find_first_of(data, at)) != std::string::npos;) {
      const std::size_t end = std::min(head.find_first_not_of(data, at), head.size());
      edits.push_back({at, end - at, {}});
      at = end;
    }
    // Deleting one stretch is another step's work.
    return edits.size() > 1 && offer(EditedThroughout(test_case, edits));
  });
}

bool FlattenStretches(std::size_t length, const Case& test_case, const Offer& offer) {
  std::string others = DistinctBytes(test_case.content);
  std::erase(others, kPlainByte);
  return std::ranges::any_of(StretchesHolding(others, length, test_case), [&](std::size_t start) {
    Case flatter = test_case;
    const std::size_t count = std::min(length, test_case.content.size() - start);
    flatter.content.replace(start, count, count, kPlainByte);
    return offer(std::move(flatter));
  });
}

bool ShortenEverywhere(const Case& test_case, const Offer& offer) {
  const std::string& content = test_case.content;
  return std::ranges::any_of(Substrings(content), [&](const std::string& from) {
    // Deleting a lone occurrence is another step's work.
    const bool repeats = content.find(from, content.find(from) + from.size()) != std::string::npos;
    if (repeats && offer(Substituted(test_case, from, ""))) return true;
    if (from.size() == 1) return false;
    if (repeats && offer(Substituted(test_case, from, from.substr(from.size() / 2)))) return true;
    return from.size() > 2 && offer(Substituted(test_case, from, kPlainBytes.substr(0, 1)));
  });
}

bool SimplifyBytes(const Case& test_case, const Offer& offer) {
  const std::string& content = test_case.content;
  for (const char& byte : DistinctBytes(content).substr(0, kSmallContent)) {
    for (const char& plainer : PlainerThan(byte)) {
      if (offer(Substituted(test_case, {&byte, 1}, {&plainer, 1}))) return true;
    }
  }
  for (std::size_t i = 0; content.size() <= kSmallContent && i < content.size(); ++i) {
    for (const char plainer : PlainerThan(content[i])) {
      Case simpler = test_case;
      simpler.content[i] = plainer;
      if (offer(std::move(simpler))) return true;
    }
  }
  return false;
}

}  // namespace splitcheck
