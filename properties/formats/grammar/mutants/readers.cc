#include "readers.h"

namespace splitcheck::mutants::grammars {

std::size_t RangeReader::FirstStart() const {
  if (range_.start == 0) return NextAfter(0);
  if (owner_ == Owner::kFirstByte || owner_ == Owner::kByteBefore) return Resync(range_.start);
  // A record that starts earlier may be this split's.
  for (std::size_t back = 1; back < range_.start; back *= 2) {
    if (const std::size_t start = Resync(range_.start - back); start <= range_.start) return start;
  }
  return NextAfter(0);
}

void RangeReader::Read(std::string_view file, std::span<const Range> ranges, Reply& reply) {
  file_ = file;
  for (const Range range : ranges) {
    range_ = range;
    records_.clear();
    last_end_ = 0;
    dropped_last_ = false;
    for (std::size_t start = FirstStart(); start < file.size(); start = NextAfter(last_end_)) {
      const std::size_t end = EndOf(start);
      const std::size_t byte = owner_ == Owner::kFirstByte    ? start
                               : owner_ == Owner::kByteBefore ? start - (start > 0 ? 1 : 0)
                               : owner_ == Owner::kMiddleByte ? (start + end) / 2
                                                              : end - 1;
      if (IsPastTheEnd(byte)) break;
      const std::string_view record = file.substr(start, end - start);
      dropped_last_ = !Keeps(record);
      if (!dropped_last_ && (byte >= range.start || owner_ == Owner::kFirstByte)) Emit(record);
      last_end_ = end;
    }
    for (const std::string& record : records_) reply.records.Add(record);
    reply.EndSplit();
  }
}

void ChunkReader::Read(std::string_view file, std::span<const Range> chunks, Reply& reply) {
  for (const Range chunk : chunks) Feed(file.substr(chunk.start, chunk.length));
  Finish();
  for (const std::string& record : records_) reply.records.Add(record);
  reply.splits_hidden = true;
  reply.EndSplit();
}

}  // namespace splitcheck::mutants::grammars
