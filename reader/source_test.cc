// Real files, pipes and directories.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "reader/test_support.h"
#include "splitcheck/reader/input_files.h"

namespace splitcheck::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Files : public testing::Test {
 protected:
  const TempDirectory directory;
  const fs::path& root = directory.path();
};

TEST_F(Files, ReadTheSameCopiedOrMapped) {
  for (const auto open : {OpenFile, MapFile}) {
    EXPECT_THAT(ReadAll(*open(directory.Write("a", "a\r\nb")).value(), {}, 1).values,
                ElementsAre("a", "b"));
    EXPECT_EQ(open(directory.Write("empty", "")).value()->size(), 0);
  }
}

TEST_F(Files, ThatAreMissingOrNotRegularAreRefused) {
  ASSERT_EQ(mkfifo((root / "pipe").c_str(), 0600), 0);
  for (const auto open : {OpenFile, MapFile}) {
    EXPECT_THAT(open(root / "missing").error().message, HasSubstr("No such file"));
    EXPECT_THAT(open(root).error().message, HasSubstr("not a regular file"));
    EXPECT_THAT(open(root / "pipe").error().message, HasSubstr("not a regular file"));
  }
}

TEST_F(Files, ThatShrinkAreAnErrorAndNotAShortResult) {
  const fs::path path = directory.Write("a", "a\nb\nc\n");
  const auto source = OpenFile(path).value();
  fs::resize_file(path, 3);
  for (std::uint64_t split_size = 1; split_size <= 6; ++split_size) {
    const Outcome outcome = ReadAll(*source, {}, split_size);
    ASSERT_EQ(outcome.cause(), ErrorCause::kShrank);
    EXPECT_EQ(outcome.error->offset, 3);
  }
}

TEST_F(Files, HaveTrueOffsetsPast4GiB) {
  constexpr std::uint64_t kEdge = std::uint64_t{1} << 32;
  const fs::path path = directory.Write("sparse", "");
  fs::resize_file(path, kEdge - 3);
  std::ofstream(path, std::ios::app) << "\na\r\nb\nc";
  for (const auto open : {OpenFile, MapFile}) {
    const auto source = open(path).value();
    Outcome outcome;
    for (const Range range : {Range{kEdge - 9999, 9999}, Range{kEdge, kEdge}}) {
      RecordReader reader(*source, range);
      outcome.Drain(reader);
    }
    EXPECT_THAT(outcome.values, ElementsAre("a", "b", "c"));
    EXPECT_THAT(outcome.offsets, ElementsAre(kEdge - 2, kEdge + 1, kEdge + 3));
  }
}

TEST_F(Files, AreListedInOrderWithoutHiddenOnes) {
  for (const char* name : {"b", "a/z", "a.txt", "_SUCCESS", ".b.crc", "_tmp/x"}) {
    directory.Write(name, "");
  }
  EXPECT_THAT(ListInputFiles(std::vector{root / "_SUCCESS", root}).value(),
              ElementsAre(root / "_SUCCESS", root / "a/z", root / "a.txt", root / "b"));
}

TEST_F(Files, ThatCannotBeListedAreNamed) {
  EXPECT_THAT(ListInputFiles(std::vector{root / "gone"}).error().message, HasSubstr("gone"));
  fs::create_directory_symlink(root, root / "loop");
  EXPECT_THAT(ListInputFiles(std::vector{root}).error().message, HasSubstr("cycle"));
}

TEST(Source, AFailedReadIsReportedWhicheverItIs) {
  for (const ReadOptions& options : std::vector<ReadOptions>{
           {},
           {.delimiter = "||", .skip_header = 1},
           {.quote = '\'', .lines_per_split = 1},
           {.record_length = 3},
       }) {
    for (const Hints hints : {Hints::kKeep, Hints::kDrop}) {
      for (std::uint64_t failing = 0;; ++failing) {
        TestSource source("a||\r\n|||'\n'b");
        source.longest_read = 2;
        source.failing_read = failing;
        const Outcome outcome = ReadAll(source, options, 3, hints);
        if (source.reads <= failing) break;
        ASSERT_EQ(outcome.cause(), ErrorCause::kIo) << "read " << failing;
      }
    }
  }
}

TEST(DescriptorStream, DeliversWhatWasPeekedAt) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], "a\nb", 3), 3);
  close(ends[1]);
  DescriptorStream stream(ends[0]);
  EXPECT_EQ(stream.Peek(2).value(), "a\n");
  EXPECT_EQ(stream.Peek(9).value(), "a\nb");
  RecordReader reader(stream);
  Outcome outcome;
  outcome.Drain(reader);
  EXPECT_THAT(outcome.values, ElementsAre("a", "b"));
  close(ends[0]);
  EXPECT_EQ(DescriptorStream(-1).Peek(1).error().cause, ErrorCause::kIo);
}

}  // namespace
}  // namespace splitcheck::test
