// Readers of a small container: a header, then blocks. A block is a marker, a count, the length of
// the rest, and that many records, each after its length. Numbers have three bytes.

#include "properties/mutants/reader_tables.h"

namespace splitcheck::mutants {
namespace {
namespace containers {

enum class Trait {
  kOwnsByMarker,
  kOwnsByFirstRecord,
  kOwnsByMidpoint,
  kSearchesForMarker,
  kEveryOverlap,
  kFirstBlockOnly,
  kEmptyBlockEnds,
  kNumbersRestart,
  kCountIgnoresRange,
  kFalseMarker,
  kMarkerAcrossCut,
  kMarkerAcrossBuffer,
  kOneBatchOfBlock,
};
using enum Trait;

constexpr std::string_view kHeader = "BOX1";
constexpr std::string_view kMarker = "\xF0SYNC\x0F";
constexpr std::size_t kBlockHead = kMarker.size() + 6;
// With kNumbersRestart, the writer puts a deleted row at this position in the file.
constexpr std::size_t kDeletedRow = 1;

bool Searches(Trait trait) {
  return trait == kSearchesForMarker || trait == kFalseMarker || trait == kMarkerAcrossBuffer;
}

std::string Number(std::size_t number) {
  return {static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::size_t NumberAt(std::string_view file, std::size_t at) {
  std::size_t number = 0;
  for (std::size_t i = 0; i < 3; ++i)
    number = number << 8 | static_cast<unsigned char>(file.at(at + i));
  return number;
}

WriteReply Write(Trait trait, const WrittenRecords& written) {
  std::string file(kHeader);
  std::size_t row = 0;
  for (const std::vector<std::string>& block : written.blocks) {
    std::string body;
    const std::size_t first_row = row;
    for (const std::string& record : block) {
      if (trait == kNumbersRestart && row == kDeletedRow) (body += Number(1) + '-'), ++row;
      (body += Number(record.size())) += record;
      ++row;
    }
    if (body.size() >> 24 != 0) return {Outcome::kRefused, "a block holds under 16 MiB"};
    if (Searches(trait) && trait != kFalseMarker && body.find(kMarker) != std::string::npos) {
      return {Outcome::kRefused, "a block cannot hold the marker"};
    }
    ((file += kMarker) += Number(row - first_row) + Number(body.size())) += body;
  }
  return {.bytes = file};
}

std::size_t FirstBlock(Trait trait, std::string_view file, Range range) {
  constexpr std::size_t kBuffer = 4096;
  if (!Searches(trait)) return kHeader.size();
  if (trait != kMarkerAcrossBuffer) return file.find(kMarker, range.start);
  for (std::size_t at = range.start; at < file.size(); at += kBuffer) {
    const std::size_t found = file.substr(at, kBuffer).find(kMarker);
    if (found != std::string::npos) return at + found;
  }
  return file.size();
}

bool Owns(Trait trait, Range range, std::size_t start, std::size_t end) {
  if (trait == kEveryOverlap) return start < range.end() && range.start < end;
  if (trait == kMarkerAcrossCut)
    return range.start <= start && start + kMarker.size() <= range.end();
  const std::size_t at = trait == kOwnsByMidpoint      ? (start + end) / 2
                         : trait == kOwnsByFirstRecord ? start + kBlockHead - 1
                                                       : start;
  return range.start <= at && at < range.end();
}

void Read(Trait trait, const Request& request, Reply& reply) {
  const std::string_view file = request.file->bytes();
  std::size_t counted = 0;
  for (const Range range : request.ranges) {
    std::size_t row = 0;
    for (std::size_t at = FirstBlock(trait, file, range), end = 0;
         at < std::min(file.size(), range.end()); at = end) {
      std::size_t count = NumberAt(file, at + kMarker.size());
      end = at + kBlockHead + NumberAt(file, at + kMarker.size() + 3);
      counted += count;
      if (!Owns(trait, range, at, end)) continue;
      if (trait == kEmptyBlockEnds && count == 0) break;
      if (trait == kOneBatchOfBlock) count = std::min<std::size_t>(count, 1024);
      for (std::size_t next = at + kBlockHead; count > 0; --count) {
        const std::string_view record = file.substr(next + 3, NumberAt(file, next));
        if (trait != kNumbersRestart || row++ != kDeletedRow) reply.records.Add(record);
        next += 3 + record.size();
      }
      if (trait == kFirstBlockOnly && range.length < file.size()) break;
    }
    reply.EndSplit();
  }
  reply.counted = trait == kCountIgnoresRange ? counted : reply.records.size();
}

Behaviour With(Trait trait) {
  return {{.writes = true, .suffix = ".box"},
          std::bind_front(Read, trait),
          std::bind_front(Write, trait)};
}

}  // namespace containers
}  // namespace

ReaderTable ContainerReaders() {
  using enum containers::Trait;
  return {
      {"right-box-marker", kNoFault, "A container whose blocks go by their markers",
       With(kOwnsByMarker)},
      {"right-box-first-byte", kNoFault, "Its blocks go by the end of their heads",
       With(kOwnsByFirstRecord)},
      {"right-box-midpoint", kNoFault, "Its blocks go by their midpoints", With(kOwnsByMidpoint)},
      {"right-box-search", kNoFault, "It searches for a marker that no record holds",
       With(kSearchesForMarker)},
      {"box-every-overlap", 19, "A block goes to every range that overlaps it",
       With(kEveryOverlap)},
      {"box-first-block-only", 31, "A split reads only its first block", With(kFirstBlockOnly)},
      {"box-empty-block-ends", 31, "A block without records ends the split", With(kEmptyBlockEnds)},
      {"box-numbers-restart", 44, "Rows are deleted by a number that restarts",
       With(kNumbersRestart)},
      {"box-count-ignores-range", 19, "Its count includes other splits' blocks",
       With(kCountIgnoresRange)},
      {"box-false-marker", 38, "A marker inside a record is taken for a block", With(kFalseMarker)},
      {"box-marker-across-cut", 19, "A cut inside a marker loses the block",
       With(kMarkerAcrossCut)},
      {"box-marker-across-buffer", 4115, "A marker across a refill is missed",
       With(kMarkerAcrossBuffer)},
      {"box-one-batch", 3091, "Only 1,024 records of a block are read", With(kOneBatchOfBlock)}};
}

}  // namespace splitcheck::mutants
