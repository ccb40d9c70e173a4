#include "excerpts.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <unordered_map>

#include "splitcheck/properties/padding.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kLargestExcerpt = 24 * kMiB;
constexpr std::uint64_t kLargestForEveryCut = 1024;

// The header, then `padding`, then the whole records that cover [from, to).
struct Excerpt {
  Excerpt(const TextFile& file, std::uint64_t from, std::uint64_t to)
      : begin(file.StartAtOrBefore(from)),
        end(file.StartAfter(to)),
        header(std::min(file.first_start(), begin)) {}

  std::uint64_t PlaceOf(std::uint64_t offset) const {
    return header + padding.size() + offset - begin;
  }

  std::optional<Case> ToCase(const TextFile& file, Splitting splitting) const {
    if (PlaceOf(end) > kLargestExcerpt) return std::nullopt;
    Case test_case{.options = ToSettings(file.options()),
                   .splitting = std::move(splitting),
                   .held_to = file.dialect()};
    SetCodec(Codec::kNone, test_case.options);
    test_case.content.append(file.content(), 0, header).append(padding);
    test_case.content.append(file.content(), begin, end - begin);
    file.ReleasePages();
    return test_case;
  }

  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t header;
  std::string padding;
};

// The start of the first record that the first wrong split should have given.
std::uint64_t FirstDoubtfulOffset(const TextFile& file, const FileReading& wrong) {
  std::uint64_t offset_of_split = 0;
  std::size_t split = 0;
  Digest digest;
  bool found = false;
  file.Visit([&](std::string_view record, std::uint64_t offset) {
    while (!found && split < wrong.splits.size() && digest.count == wrong.splits[split].count) {
      found = digest != wrong.splits[split++];
      if (!found) offset_of_split = offset;
      digest = {};
    }
    if (!found) digest.Add(record);
  });
  return offset_of_split;
}

bool VisitCompressed(const TextFile& file, const CaseVisitor& visit) {
  for (const std::uint64_t size : {std::uint64_t{256}, kMiB / 16, 2 * kMiB}) {
    std::optional<Case> test_case = Excerpt(file, 0, size).ToCase(file, SplitCount{7});
    if (!test_case) return false;
    test_case->options = ToSettings(file.options());
    if (test_case->content.size() <= kLargestForEveryCut) test_case->splitting = EveryCut{};
    const std::uint64_t third = test_case->content.size() / 3;
    for (const Layout& layout : {Layout{}, Layout{{third, 2 * third}}, Layout{{0}, {third}}}) {
      test_case->layout = layout;
      if (visit(*test_case)) return true;
    }
  }
  return false;
}

// For a fault that is not at a cut: the file in overlapping parts, each padded so that the edges
// of the reader's buffers fall on the same bytes as they did.
void VisitAlignedParts(const TextFile& file, std::uint64_t from, std::uint64_t split_size,
                       const CaseVisitor& visit) {
  const std::uint64_t size = file.content().size();
  const std::uint64_t period = std::min(split_size, kMiB);
  const std::uint64_t step = std::clamp(256 * period, kMiB / 16, 2 * kMiB);
  const Padding padding(file.content(), file.options(), file.dialect());
  for (std::uint64_t done = 0; done < size; done += step) {
    const std::uint64_t at = (from / step * step + done) % ((size + step - 1) / step * step);
    Excerpt excerpt(file, at - std::min(at, step / 16), at + step);
    const std::uint64_t wanted = at % split_size % period;
    const std::uint64_t shift = (wanted + period - excerpt.PlaceOf(at) % period) % period;
    excerpt.padding =
        padding.Records(shift).value_or(padding.Records(shift + 64 * period).value_or(""));
    const std::optional<Case> test_case = excerpt.ToCase(file, SplitSize{period});
    if (test_case && visit(*test_case)) return;
  }
}

bool IsPlain(unsigned char byte) { return std::isalnum(byte) != 0 || byte == ' '; }

// Which other bytes a record has, how it ends, and roughly how long it is.
std::uint64_t ShapeOf(std::string_view line) {
  std::uint64_t present = 0;
  for (const unsigned char byte : line) {
    if (!IsPlain(byte)) present |= std::uint64_t{1} << (byte < 0x80 ? byte % 61 : 63);
  }
  const auto inner_ends =
      std::ranges::count_if(line, [](char c) { return c == '\r' || c == '\n'; });
  return present ^ (std::bit_width(line.size()) / 2 + 32 * std::min<std::uint64_t>(inner_ends, 4)) *
                       0x9E3779B97F4A7C15;
}

}  // namespace

std::optional<Case> ExcerptAround(const TextFile& file, std::uint64_t cut, std::uint64_t margin) {
  const Excerpt excerpt(file, cut - std::min(cut, margin), cut + margin);
  return excerpt.ToCase(file, Cuts{{excerpt.PlaceOf(cut)}});
}

std::optional<Case> NextExcerpt(const TextFile& file, std::uint64_t& start, std::uint64_t length) {
  const Excerpt excerpt(file, start, start + length);
  start = excerpt.end;
  return excerpt.ToCase(file, Cuts{});
}

void VisitSuspects(const TextFile& file, const FileReading& wrong, std::uint64_t split_size,
                   const CaseVisitor& visit) {
  const auto offer = [&](const std::optional<Case>& test_case) {
    return test_case && visit(*test_case);
  };
  const std::uint64_t size = file.content().size();
  if (file.options().codec != Codec::kNone && VisitCompressed(file, visit)) return;

  const std::uint64_t doubtful = FirstDoubtfulOffset(file, wrong);
  const std::uint64_t cut_before = doubtful / split_size * split_size;
  const std::array likely = {cut_before, cut_before + split_size, doubtful, size};
  for (const std::uint64_t margin : {std::uint64_t{256}, kMiB / 16, 2 * kMiB}) {
    for (const std::uint64_t cut : likely) {
      if (offer(ExcerptAround(file, std::min(cut, size), margin))) return;
    }
    if (margin > 256) continue;
    // A reader that plans for itself may have cut a few bytes from where we suppose.
    for (const std::uint64_t small_size : {61, 7, 1}) {
      const Excerpt near(file, doubtful - std::min(doubtful, margin), doubtful + margin);
      if (near.PlaceOf(near.end) > 2048 * small_size) continue;
      if (offer(near.ToCase(file, SplitSize{small_size}))) return;
    }
    if (size <= 2 * kMiB && offer(Excerpt(file, 0, size).ToCase(file, SplitSize{split_size})))
      return;
    const bool located = wrong.outcome == Outcome::kOk && !wrong.splits_hidden;
    for (std::uint64_t cut = split_size; !located && cut < size; cut += split_size) {
      if (offer(ExcerptAround(file, cut, margin))) return;
    }
  }
  VisitAlignedParts(file, doubtful, split_size, visit);
}

std::vector<std::uint64_t> UnusualCuts(const TextFile& file) {
  constexpr std::size_t kMostShapes = 4096;
  constexpr std::size_t kCutsInRecord = 12;
  struct Sighting {
    std::uint64_t count = 0;
    Range last;
  };
  std::unordered_map<std::uint64_t, Sighting> shapes;
  std::uint64_t start = 0;
  const auto end_line = [&](std::string_view, std::uint64_t end) {
    const std::uint64_t shape = ShapeOf(file.content().substr(start, end - start));
    if (end > start && (shapes.size() < kMostShapes || shapes.contains(shape))) {
      Sighting& sighting = shapes[shape];
      sighting = {sighting.count + 1, {start, end - start}};
    }
    start = end;
  };
  file.Visit(end_line);
  end_line({}, file.content().size());

  std::vector<Sighting> sightings;
  sightings.reserve(shapes.size());
  for (const auto& [shape, sighting] : shapes) sightings.push_back(sighting);
  std::ranges::sort(sightings, {},
                    [](const Sighting& one) { return std::pair(one.count, one.last.start); });
  std::vector<std::uint64_t> cuts;
  for (const Sighting& sighting : sightings) {
    const Range line = sighting.last;
    std::vector<std::uint64_t> inside = {line.start + line.length / 2, line.start};
    for (std::uint64_t at = line.start; at < line.end(); ++at) {
      // Line ends and other control bytes come before punctuation.
      const auto byte = static_cast<unsigned char>(file.content()[at]);
      if (IsPlain(byte)) continue;
      if (byte < ' ') inside.insert(inside.begin(), {at, at + 1});
      if (byte >= ' ' && inside.size() < kCutsInRecord) inside.push_back(at + 1);
      inside.resize(std::min(inside.size(), kCutsInRecord));
    }
    cuts.insert(cuts.end(), inside.begin(), inside.end());
  }
  std::erase_if(cuts, [&](std::uint64_t cut) { return cut == 0 || cut >= file.content().size(); });
  return cuts;
}

}  // namespace splitcheck
