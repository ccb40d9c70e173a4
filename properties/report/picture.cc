#include "picture.h"

#include <algorithm>
#include <array>

#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

// The marks that lie in `file`, a part of the case's content.
FilePicture PictureOf(const Failure& failure, Drive drive, Range file) {
  constexpr std::size_t kMostStretches = 40;
  const Case& test_case = failure.failing;
  const std::string_view content =
      std::string_view(test_case.content).substr(file.start, file.length);
  std::vector<Stretch> stretches(1);
  const auto add = [&](Stretch::Mark mark, const std::vector<std::uint64_t>& offsets) {
    for (const std::uint64_t offset : offsets) {
      stretches.push_back({mark, std::min<std::uint64_t>(offset, content.size())});
    }
  };
  if (test_case.hole) add(Stretch::Mark::kHole, {test_case.hole->at});
  if (test_case.codec() == Codec::kNone) {
    add(Stretch::Mark::kCut, KnownCuts(failure, drive));
  } else if (test_case.file_ends.empty()) {
    add(Stretch::Mark::kMember, test_case.layout.member_ends);
    add(Stretch::Mark::kBlock, test_case.layout.block_ends);
  }
  std::ranges::stable_sort(stretches, {}, &Stretch::offset);

  std::string caption = Counted(content.size(), "byte");
  if (test_case.codec() != Codec::kNone) caption += ", decoded";
  if (stretches.size() > kMostStretches) {
    caption += "; not drawn: " + Counted(stretches.size() - kMostStretches, "later mark");
    stretches.resize(kMostStretches);
  }
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const std::uint64_t end = i + 1 < stretches.size() ? stretches[i + 1].offset : content.size();
    stretches[i].bytes = content.substr(stretches[i].offset, end - stretches[i].offset);
  }
  return {drive == Drive::kChunks ? "stream" : "file", caption, std::move(stretches)};
}

}  // namespace

std::vector<FilePicture> Pictures(const Finding& finding, Drive drive) {
  constexpr std::size_t kMostFiles = 8;
  if (!finding.has_case || finding.is_private) return {};
  const std::vector<Range> files = finding.failure.failing.Files();
  std::vector<FilePicture> pictures;
  for (std::size_t i = 0; i < std::min(files.size(), kMostFiles); ++i) {
    pictures.push_back(PictureOf(finding.failure, drive, files[i]));
    if (files.size() > 1) pictures.back().label += ' ' + std::to_string(i + 1);
  }
  if (files.size() > kMostFiles) {
    pictures.back().caption += "; not drawn: " + Counted(files.size() - kMostFiles, "later file");
  }
  return pictures;
}

std::vector<std::uint64_t> KnownCuts(const Failure& failure, Drive drive) {
  const Case& test_case = failure.failing;
  const auto* given = std::get_if<Cuts>(&test_case.splitting);
  if (drive == Drive::kSize || drive == Drive::kCount) return {};
  if (test_case.hole) {
    // Only some of the case's cuts are used, and the ranges tell which.
    std::vector<std::uint64_t> cuts;
    for (const SplitRecords& split : failure.actual) {
      if (!split.range) continue;
      const std::uint64_t start = split.range->start;
      cuts.push_back(start - (start >= test_case.hole->length ? test_case.hole->length : 0));
    }
    return cuts;
  }
  if (given == nullptr) return {};
  const bool as_given = drive == Drive::kChunks || test_case.codec() != Codec::kNone;
  return as_given ? given->at : CutsOf(test_case.splitting, test_case.content.size());
}

std::string NameOfMark(Stretch::Mark mark, const Case& test_case) {
  if (mark == Stretch::Mark::kHole) return "hole of " + Counted(test_case.hole->length, "NUL");
  return std::array{"", "cut", "member", "block"}.at(static_cast<std::size_t>(mark));
}

}  // namespace splitcheck
