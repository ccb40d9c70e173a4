// Checkpoints and dynamic splits.

#include <gtest/gtest.h>

#include <thread>

#include "reader/test_support.h"
#include "splitcheck/reader/range_tracker.h"

namespace splitcheck::test {
namespace {

struct Example {
  std::string file;
  ReadOptions options;
};

std::vector<Example> Examples() {
  std::string blocks;
  for (const char* text : {"a|", "|", "||b||c", "", "||", "d|||"}) {
    blocks += Compress(Codec::kBzip2, text);
  }
  return {
      {"\xEF\xBB\xBF\nb\r\n\r\rc", {}},
      {"\n\n\n", {}},
      {"h\n'\n'\ntoo long\nb\n", {.quote = '\'', .max_line_length = 5, .skip_header = 1}},
      {"|||||a||", {.delimiter = "||"}},
      {"aabbcc", {.record_length = 2}},
      {Compress(Codec::kGzip, "h\na\r\nb\nc"), {.codec = Codec::kGzip, .skip_header = 1}},
      {blocks, {.codec = Codec::kBzip2, .delimiter = "||"}},
  };
}

void Take(RecordReader& reader, std::size_t count, Outcome& outcome) {
  for (Record record; count != 0 && reader.Next(record); --count) outcome.Add(record);
}

void ExpectWhole(const Outcome& outcome, const Example& example) {
  const Outcome whole = Read(example.file, {0, UINT64_MAX}, example.options);
  EXPECT_FALSE(outcome.error);
  EXPECT_EQ(outcome.values, whole.values);
  EXPECT_EQ(outcome.offsets, whole.offsets);
  EXPECT_EQ(outcome.dropped, whole.dropped);
}

TEST(Checkpoint, StartsAtTheNextRecord) {
  const MemorySource source("a\nb\nc\n");
  RecordReader reader(source, Range{0, source.size()});
  Record record;
  reader.Next(record);  // "a"

  const Split rest = reader.Checkpoint();
  RecordReader resumed(source, rest);
  resumed.Next(record);  // "b"
  EXPECT_EQ(record.value, "b");
}

TEST(Checkpoint, ResumesAfterAnyRecordOfAnySplit) {
  for (const Example& example : Examples()) {
    const MemorySource source(example.file);
    for (std::uint64_t cut = 0; cut <= example.file.size(); ++cut) {
      for (std::size_t taken = 0; taken < 7; ++taken) {
        Outcome outcome;
        for (const Range range : {Range{0, cut}, Range{cut, UINT64_MAX}}) {
          RecordReader first(source, range, example.options);
          Take(first, taken, outcome);
          outcome.dropped += first.dropped_lines();
          RecordReader second(source, first.Checkpoint(), example.options);
          outcome.Drain(second);
        }
        ExpectWhole(outcome, example);
      }
    }
  }
}

TEST(Checkpoint, AfterAFailedReadRetriesWithNothingLost) {
  for (Example example : Examples()) {
    example.options.buffer_size = 2;
    for (std::uint64_t failing = 0;; ++failing) {
      TestSource source(example.file);
      source.failing_read = failing;
      RecordReader first(source, Range{0, UINT64_MAX}, example.options);
      Outcome outcome;
      outcome.Drain(first);
      if (!outcome.error) break;
      RecordReader second(source, first.Checkpoint(), example.options);
      outcome.Drain(second);
      ExpectWhole(outcome, example);
    }
  }
}

TEST(Checkpoint, OfAnotherFileIsRefused) {
  for (const Codec codec : kCodecs) {
    const std::string file = Compress(codec, "a\nb\n");
    const MemorySource source(file);
    const RecordReader reader(source, Split{{0, 9}, Cursor{0, 99}}, {.codec = codec});
    ASSERT_TRUE(reader.error()) << Name(codec);
    EXPECT_EQ(reader.error()->cause, ErrorCause::kBadArgument);
  }
}

TEST(TrySplit, ShortensTheReadersSplit) {
  const MemorySource source("a\nb\nc\n");
  RangeTracker tracker(Split{{0, source.size()}});
  RecordReader reader(source, tracker);

  // On any thread, at any time:
  const std::optional<Split> rest = tracker.TrySplit(3);  // "c" is no longer the reader's.
  EXPECT_EQ(reader.Count().value(), 2);
  EXPECT_EQ(RecordReader(source, rest.value()).Count().value(), 1);
}

TEST(TrySplit, GivesAwayExactlyTheUnreadRest) {
  for (const Example& example : Examples()) {
    const MemorySource source(example.file);
    for (std::uint64_t at = 0; at <= example.file.size(); ++at) {
      for (std::size_t taken = 0; taken < 7; ++taken) {
        RangeTracker tracker(Split{{0, example.file.size()}});
        RecordReader primary(source, tracker, example.options);
        Outcome outcome;
        Take(primary, taken, outcome);
        const std::optional<Split> rest = tracker.TrySplit(at);
        outcome.Drain(primary);
        if (rest) {
          RecordReader residual(source, *rest, example.options);
          outcome.Drain(residual);
        }
        ExpectWhole(outcome, example);
      }
    }
  }
}

TEST(TrySplit, IsRefusedOnlyUpToTheLastAnchorRead) {
  const MemorySource source("a\nb\nc\nd\n");
  RangeTracker tracker(Split{{0, 8}});
  RecordReader reader(source, tracker);
  Outcome outcome;
  Take(reader, 2, outcome);
  EXPECT_FALSE(tracker.TrySplit(1));
  EXPECT_FALSE(tracker.TrySplit(8));
  EXPECT_EQ(tracker.TrySplit(2).value().range, (Range{2, 6}));
  EXPECT_EQ(reader.Checkpoint().range, (Range{0, 2}));
  EXPECT_EQ(reader.Count().value(), 0);
}

TEST(TrySplit, IsRefusedForAnUnsplittableFile) {
  const std::string file = Compress(Codec::kGzip, "a\nb\n");
  const MemorySource source(file);
  RangeTracker tracker(Split{{0, file.size()}});
  const RecordReader reader(source, tracker, {.codec = Codec::kGzip});
  EXPECT_FALSE(tracker.TrySplit(5));
}

TEST(TrySplit, RacesWithTheReader) {
  Example example;
  for (int i = 0; i < 3000; ++i) example.file += std::to_string(i) + "\n";
  const MemorySource source(example.file);
  for (int round = 0; round < 20; ++round) {
    RangeTracker tracker(Split{{0, example.file.size()}});
    RecordReader primary(source, tracker);
    std::vector<Split> taken = {tracker.TrySplit(example.file.size() - 1).value()};
    std::atomic<bool> started = false;
    std::thread thief([&] {
      started = true;
      while (const auto rest = tracker.TrySplit(taken.back().range.start - 3)) {
        taken.push_back(*rest);
      }
    });
    while (!started) std::this_thread::yield();
    Outcome outcome;
    outcome.Drain(primary);
    thief.join();
    for (auto split = taken.rbegin(); split != taken.rend(); ++split) {
      RecordReader residual(source, *split);
      outcome.Drain(residual);
    }
    ExpectWhole(outcome, example);
  }
}

}  // namespace
}  // namespace splitcheck::test
