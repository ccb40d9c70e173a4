// Faults in resuming a split, and in giving part of it away.
#include <algorithm>

#include "gzip_reader.h"

namespace splitcheck::mutants {
namespace {

struct HandoffReader : GzipReader {
  void Run() override {
    const std::optional<Handoff>& handoff = request->handoff;
    first = std::max(Align(), HeaderEnd());
    const std::size_t next = ReadLines(first, handoff ? handoff->after_records : kAll);
    if (!handoff) return;
    if (handoff->kind == Handoff::Kind::kResume) return Resume(Checkpoint(next));
    const bool inside = handoff->at > start && handoff->at < end && !IsGzip();
    if (inside && IsUnread(handoff->at)) return GiveAway(handoff->at, next);
    ReadLines(next);
  }

  void Emit(const Line& line) override {
    latest = line.start;
    TextReader::Emit(line);
  }

  virtual std::size_t Checkpoint(std::size_t next) { return next; }
  virtual void Resume(std::size_t checkpoint) { ReadLines(checkpoint); }

  virtual bool IsUnread(std::size_t at) { return earlier_owns ? at >= latest : at > latest; }
  virtual void GiveAway(std::size_t at, std::size_t next) {
    const std::uint64_t old_end = std::exchange(end, at);
    ReadLines(next);
    ReadRest(at, old_end);
  }
  void ReadRest(std::size_t from, std::size_t to) {
    start = from;
    end = to;
    ReadLines(std::max(Align(), HeaderEnd()));
  }

  std::size_t first = 0;
  std::size_t latest = 0;
};

struct SavesIoPosition : HandoffReader {
  std::size_t Checkpoint(std::size_t next) override {
    while (next < file.size() && next != origin && !IsBufferEdge(next)) ++next;
    return next;
  }
};

struct OmitsDroppedLines : HandoffReader {
  void Emit(const Line& line) override {
    const std::size_t before = records.size();
    HandoffReader::Emit(line);
    if (records.size() == before) uncounted += line.next - line.start;
  }
  std::size_t Checkpoint(std::size_t next) override { return next - uncounted; }

  std::size_t uncounted = 0;
};

struct AssumesOneByteTerminators : HandoffReader {
  std::size_t Checkpoint(std::size_t) override {
    std::size_t offset = first;
    for (const std::string& record : records) offset += record.size() + 1;
    return offset;
  }
};

struct ComparesWithUnknownLength : HandoffReader {
  void Resume(std::size_t checkpoint) override {
    const std::int64_t length = IsGzip() ? -1 : static_cast<std::int64_t>(end - start);
    if (std::cmp_less_equal(checkpoint - start, length)) ReadLines(checkpoint);
  }
};

struct DiscardsAgain : HandoffReader {
  void Resume(std::size_t checkpoint) override {
    ReadLines(start == 0 ? checkpoint : Scan(checkpoint).next);
  }
};

struct SkipsHeaderAgain : HandoffReader {
  void Resume(std::size_t checkpoint) override {
    for (std::uint64_t line = 0; line < options.skip_header; ++line)
      checkpoint = Scan(checkpoint).next;
    ReadLines(checkpoint);
  }
};

struct FinishedAtEnd : HandoffReader {
  void Resume(std::size_t checkpoint) override {
    if (checkpoint < end) ReadLines(checkpoint);
  }
};

struct DropsResidual : HandoffReader {
  void GiveAway(std::size_t at, std::size_t next) override {
    end = at;
    ReadLines(next);
  }
};

struct AcceptsReadPoint : HandoffReader {
  bool IsUnread(std::size_t at) override { return at >= latest; }
};

struct KeepsStaleEnd : HandoffReader {
  void GiveAway(std::size_t at, std::size_t next) override {
    ReadLines(next);
    ReadRest(at, end);
  }
};

}  // namespace

ReaderTable HandoffFaults() {
  const Capabilities all = {.options = {Option::kSkipHeader, Option::kMaxLineLength},
                            .codecs = {Codec::kGzip},
                            .resume = true,
                            .dynamic_split = true};
  const auto resumes = [](const std::vector<Option>& options = {}, std::vector<Codec> codecs = {}) {
    return Intent{.can = {.options = options, .codecs = std::move(codecs), .resume = true}};
  };
  const Intent splits = {.owner = Owner::kLater, .can = {.dynamic_split = true}};
  return {
      {"right-handoff-earlier", kNoFault, "Resumes, and gives part of a split away",
       Text<HandoffReader>({.can = all})},
      {"right-handoff-later", kNoFault, "The same, where the later split owns a record on a cut",
       Text<HandoffReader>({.owner = Owner::kLater, .can = all})},
      {"resume-io-position", 4, "Saves how far it has read, not the next record",
       Text<SavesIoPosition>(resumes())},
      {"resume-omits-dropped", 5, "Leaves dropped lines out of its checkpoint",
       Text<OmitsDroppedLines>(resumes({Option::kMaxLineLength}))},
      {"resume-length-plus-one", 5, "Counts one byte for every terminator",
       Text<AssumesOneByteTerminators>(resumes())},
      {"resume-unknown-length", 2, "Compares its checkpoint with a length of -1",
       Text<ComparesWithUnknownLength>(resumes({}, {Codec::kGzip}))},
      {"resume-discards-again", 4, "Discards a line again when it resumes",
       Text<DiscardsAgain>(resumes())},
      {"resume-skips-again", 4, "Skips the header again when it resumes",
       Text<SkipsHeaderAgain>(resumes({Option::kSkipHeader}))},
      {"resume-at-end", 4, "Takes a checkpoint at its end for finished",
       Text<FinishedAtEnd>(resumes())},
      {"residual-dropped", 4, "Shortens its range, and hands over nothing",
       Text<DropsResidual>(splits)},
      {"split-point-already-read", 4, "Gives away a record that it has read",
       Text<AcceptsReadPoint>(splits)},
      {"stale-end", 4, "Reads on to the end that it has given away", Text<KeepsStaleEnd>(splits)}};
}

}  // namespace splitcheck::mutants
