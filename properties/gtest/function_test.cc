// Each way to declare a reader: a right one passes, and a faulty one fails as it should.
#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "properties/gtest/test_support.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

Records Lines(const std::string& text) {
  std::istringstream stream(text);
  Records lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Records Share(const Records& all, Part part, std::size_t size) {
  const auto at = [&](std::uint64_t index) {
    return all.begin() + static_cast<std::ptrdiff_t>(size * index / part.count);
  };
  return {at(part.index), at(part.index + 1)};
}

Records ReadPart(const fs::path& path, Part part) {
  const Records lines = Lines(*ReadWholeFile(path));
  return Share(lines, part, lines.size());
}

Records ReadChunks(const std::vector<std::string_view>& chunks) {
  std::string text;
  for (const std::string_view chunk : chunks) text += chunk;
  return Lines(text);
}

Records ParseEachChunkAlone(const std::vector<std::string>& chunks) {
  Records lines;
  for (const std::string& chunk : chunks) std::ranges::copy(Lines(chunk), back_inserter(lines));
  return lines;
}

// As the suite runs it, in a process of its own.
std::string Checked(std::unique_ptr<Subject> subject) {
  const Result<Report> report = Search([&] { return gtest::Guard(std::move(subject)); },
                                       {.budget = std::nullopt, .max_cases = 150, .first = true});
  if (!report) return report.error().message;
  return report->broken ? "broken: " + *report->broken : RenderText(*report);
}

TEST(Function, OfAPartIsDrivenByCount) {
  EXPECT_EQ(MakeSubject(ReadPart)->capabilities().drive, Drive::kCount);
  EXPECT_THAT(Checked(MakeSubject(ReadPart, {.drive = Drive::kCount})), HasSubstr("PASS"));
  const auto drops_the_remainder = [](const fs::path& path, Part part) {
    const Records lines = Lines(*ReadWholeFile(path));
    return Share(lines, part, lines.size() / part.count * part.count);
  };
  EXPECT_THAT(Checked(MakeSubject(drops_the_remainder)),
              AllOf(HasSubstr("FAIL"), HasSubstr("lost")));
}

TEST(Function, OfChunksIsFedThem) {
  EXPECT_THAT(Checked(MakeSubject(ReadChunks, {.empty_chunks = true})), HasSubstr("PASS"));
  EXPECT_THAT(Checked(MakeSubject(ParseEachChunkAlone)),
              AllOf(HasSubstr("FAIL"), HasSubstr("(2 bytes)")));
}

TEST(Function, ReceivesItsOwnSettings) {
  const auto read = [](const std::vector<std::string>& chunks, const ReadOptions&,
                       const SettingValues& settings) {
    const bool faulty = settings.Text("comment") == "#" && settings.Number("threads") == 1 &&
                        !settings.Flag("strict");
    return faulty ? ParseEachChunkAlone(chunks) : ReadChunks({chunks.begin(), chunks.end()});
  };
  const auto with_comment = [&](std::vector<std::string> values) {
    return Checked(MakeSubject(
        read,
        {.settings = {{"comment", std::move(values)}, {"threads", {"1"}}, {"strict", {"false"}}}}));
  };
  EXPECT_THAT(with_comment({"null", R"(";")"}), HasSubstr("PASS"));
  EXPECT_THAT(with_comment({"null", R"("#")"}), AllOf(HasSubstr("FAIL"), HasSubstr("comment")));
  EXPECT_THAT(with_comment({"#"}), HasSubstr("'comment' needs values in JSON"));
  EXPECT_THAT(with_comment({"7"}), HasSubstr("'comment' is 7, which is not text"));
  EXPECT_THAT(Checked(MakeSubject(read)),
              HasSubstr("broken: the setting 'comment' is not declared"));
}

TEST(Function, IsNotCheckedUnderADeclarationThatContradictsIt) {
  EXPECT_THAT(Checked(MakeSubject(ReadPart, {.drive = Drive::kChunks})),
              HasSubstr("broken: `drive` says chunks, but the function's parameters say count"));
  EXPECT_THAT(Checked(MakeSubject(ReadPart, {.drive = Drive::kRanges})),
              HasSubstr("broken: `drive` says ranges, but the function's parameters say count"));
  EXPECT_THAT(Checked(MakeSubject(ReadPart, {.several_files = true})),
              HasSubstr("`several_files` needs"));
  EXPECT_THAT(Checked(MakeSubject(ReadPart, {.writes = true})), HasSubstr("`writes` needs"));
}

}  // namespace
}  // namespace splitcheck
