#include <algorithm>
#include <set>

#include "properties/search/case_edits.h"
#include "properties/search/shrink_steps.h"
#include "splitcheck/properties/case_options.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

// Offers `value` as `change` leaves it, if that differs.
template <typename Change>
bool OfferChanged(const Case& value, const Offer& offer, const Change& change) {
  Case changed = value;
  change(changed);
  return changed != value && offer(std::move(changed));
}

// Offers the list without all of it, then without each half, quarter and so on.
template <typename Select>
bool OfferShorterLists(const Case& value, const Offer& offer, const Select& list_in) {
  constexpr std::size_t kMostParts = 32;
  const std::size_t size = list_in(value).size();
  for (std::size_t part = size; part > 0 && size / part <= kMostParts; part /= 2) {
    for (std::size_t first = 0; first < size; first += part) {
      Case shorter = value;
      auto& list = list_in(shorter);
      list.erase(list.begin() + first, list.begin() + std::min(first + part, size));
      if (offer(std::move(shorter))) return true;
    }
  }
  return false;
}

bool DropDisturbances(const Case& value, const Offer& offer) {
  return OfferChanged(value, offer, [](Case& c) { c.handoff.reset(); }) ||
         OfferChanged(value, offer, [](Case& c) { c.overshoot = 0; }) ||
         OfferChanged(value, offer, [](Case& c) { c.hole.reset(); }) ||
         OfferShorterLists(value, offer, [](auto& c) -> auto& { return c.read_sizes; });
}

bool DropOptions(const Case& value, const Offer& offer) {
  for (const Option option : kOptions) {
    if (!IsSet(value.options, option)) continue;
    // First with the content rewritten to hold the same records without the option.
    Case rewritten = value;
    if (option == Option::kDelimiter) rewritten = Substituted(value, value.options.delimiter, "\n");
    if (option == Option::kEncoding) {
      rewritten.content =
          Transcode(value.content, value.options.encoding, Encoding::kBytes).value_or("");
    }
    for (Case plainer : {rewritten, value}) {
      CopyOption(option, ReadOptions{}, plainer.options);
      if (option == Option::kCodec) plainer.layout = {};
      if (offer(std::move(plainer))) return true;
      if (rewritten == value) break;
    }
  }
  return false;
}

bool ShortenDelimiter(const Case& value, const Offer& offer) {
  const std::string& delimiter = value.options.delimiter;
  std::set<std::string> shorter = {delimiter.substr(0, 1), delimiter.substr(0, 2),
                                   delimiter.substr(0, delimiter.size() / 2)};
  for (std::size_t i = 0; i < delimiter.size(); ++i) {
    shorter.insert(std::string(delimiter).erase(i, 1));
  }
  return std::ranges::any_of(shorter, [&](const std::string& replacement) {
    if (replacement.empty() || replacement == delimiter) return false;
    Case rewritten = Substituted(value, delimiter, replacement);
    Case same_content = value;
    rewritten.options.delimiter = same_content.options.delimiter = replacement;
    return offer(std::move(rewritten)) || offer(std::move(same_content));
  });
}

bool DropEdges(const Case& value, const Offer& offer) {
  return OfferShorterLists(value, offer, [](auto& c) -> auto& { return c.layout.member_ends; }) ||
         OfferShorterLists(value, offer, [](auto& c) -> auto& { return c.layout.block_ends; });
}

// Fewer splits are simpler.
bool DropSplits(const Case& value, const Offer& offer) {
  if (std::holds_alternative<Cuts>(value.splitting)) {
    return OfferShorterLists(value, offer,
                             [](auto& c) -> auto& { return std::get<Cuts>(c.splitting).at; });
  }
  const auto with = [&](const Splitting& splitting) {
    return OfferChanged(value, offer, [&](Case& c) { c.splitting = splitting; });
  };
  if (const auto* size = std::get_if<SplitSize>(&value.splitting)) {
    for (const std::uint64_t factor : {1024, 32, 2, 3, 5, 7}) {
      const std::uint64_t larger = std::max<std::uint64_t>(size->bytes, 1) * factor;
      if (size->bytes < value.content.size() / factor && with(SplitSize{larger})) return true;
    }
  }
  if (const auto* count = std::get_if<SplitCount>(&value.splitting)) {
    for (const std::uint64_t fewer : {2UL, 3UL, count->splits / 2, count->splits - 1}) {
      if (fewer >= 2 && fewer < count->splits && with(SplitCount{fewer})) return true;
    }
  }
  return false;
}

// Every number that is simpler when smaller, with its least value.
std::vector<std::pair<std::uint64_t*, std::uint64_t>> NumbersIn(Case& value) {
  ReadOptions& options = value.options;
  std::vector<std::pair<std::uint64_t*, std::uint64_t>> numbers = {
      {&options.buffer_size, 1}, {&options.max_line_length, 1}, {&options.record_length, 1},
      {&options.skip_header, 1}, {&options.lines_per_split, 1}, {&value.overshoot, 1}};
  for (std::uint64_t& size : value.read_sizes) numbers.emplace_back(&size, 1);
  if (value.handoff) numbers.emplace_back(&value.handoff->after_records, 0);
  return numbers;
}

bool LowerNumbers(const Case& value, const Offer& offer) {
  Case lowered = value;
  for (const auto& [number, least] : NumbersIn(lowered)) {
    const std::uint64_t was = *number;
    std::set lowers = {least, 1UL, 2UL, 3UL, 4UL};
    for (std::uint64_t step = was / 2; step > 0; step /= step > 1024 ? 256 : 2)
      lowers.insert(was - step);
    for (const std::uint64_t lower : lowers) {
      *number = lower;
      if (lower >= least && lower < was && offer(lowered)) return true;
    }
    *number = was;
  }
  return false;
}

// A header line goes together with the count that skips it.
bool DropHeaderLine(const Case& value, const Offer& offer) {
  const std::string& delimiter = value.options.delimiter;
  const std::size_t end =
      delimiter.empty() ? value.content.find_first_of("\r\n") : value.content.find(delimiter);
  if (value.options.skip_header == 0 || end == std::string::npos) return false;
  const std::size_t crlf = value.content.compare(end, 2, "\r\n") == 0 ? 2 : 1;
  Case shorter = Without(value, 0, end + (delimiter.empty() ? crlf : delimiter.size()));
  --shorter.options.skip_header;
  return offer(std::move(shorter));
}

}  // namespace

std::vector<ShrinkStep> SettingSteps() {
  return {DropDisturbances, DropOptions,  DropSplits,    DropEdges,
          ShortenDelimiter, LowerNumbers, DropHeaderLine};
}

std::vector<std::uint64_t*> SizesIn(Case& value) {
  std::vector<std::uint64_t*> sizes = {&value.options.buffer_size, &value.options.max_line_length,
                                       &value.options.record_length};
  if (!value.read_sizes.empty()) sizes.push_back(value.read_sizes.data());
  if (auto* size = std::get_if<SplitSize>(&value.splitting)) sizes.push_back(&size->bytes);
  std::erase_if(sizes, [](const std::uint64_t* size) { return *size == 0; });
  return sizes;
}

}  // namespace splitcheck
