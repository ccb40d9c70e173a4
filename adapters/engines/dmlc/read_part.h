// Reads one part with dmlc's InputSplit, in each way that its API offers. It needs only dmlc.
#pragma once

#include <dmlc/io.h>
#include <dmlc/recordio.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace dmlc_part {

using Records = std::vector<std::string>;

// A line comes with all the line ends that follow it, the last of which may have become a NUL.
inline std::string_view WithoutLineEnds(std::string_view line) {
  if (line.ends_with('\0')) line.remove_suffix(1);
  return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

inline std::string_view BytesOf(dmlc::InputSplit::Blob blob) {
  return {static_cast<const char*>(blob.dptr), blob.size};
}

inline Records ByRecord(dmlc::InputSplit& split, bool text) {
  Records records;
  for (dmlc::InputSplit::Blob blob{}; split.NextRecord(&blob);) {
    records.emplace_back(text ? WithoutLineEnds(BytesOf(blob)) : BytesOf(blob));
  }
  return records;
}

// Divides each chunk of RecordIO again, as among a parser's threads.
inline Records ByChunk(dmlc::InputSplit& split) {
  constexpr unsigned kThreads = 3;
  Records records;
  for (dmlc::InputSplit::Blob chunk{}; split.NextChunk(&chunk);) {
    for (unsigned thread = 0; thread < kThreads; ++thread) {
      dmlc::RecordIOChunkReader reader(chunk, thread, kThreads);
      for (dmlc::InputSplit::Blob blob{}; reader.NextRecord(&blob);) {
        records.emplace_back(BytesOf(blob));
      }
    }
  }
  return records;
}

// Lists each record's number and offset, as MXNet's im2rec does.
inline void WriteIndex(const std::string& uri, const std::filesystem::path& index) {
  const std::unique_ptr<dmlc::SeekStream> input(dmlc::SeekStream::CreateForRead(uri.c_str()));
  dmlc::RecordIOReader reader(input.get());
  std::ofstream output(index);
  std::string record;
  for (std::size_t number = 0, at = 0; reader.NextRecord(&record); at = reader.Tell()) {
    output << number++ << '\t' << at << '\n';
  }
}

// `type` is one of InputSplit::Create's. `access` is one of:
//   records      NextRecord on a new split
//   chunks       NextChunk, for RecordIO
//   second_pass  NextRecord after a whole pass and BeforeFirst
//   reset        NextRecord after a whole pass of the next part and ResetPartition
inline Records Read(const std::string& uri, const std::string& type, unsigned index, unsigned count,
                    std::string_view access) {
  const bool text = type == "text";
  const bool indexed = type == "indexed_recordio";
  const std::string index_uri = uri + "." + std::to_string(getpid()) + ".idx";
  if (indexed) WriteIndex(uri, index_uri);
  const unsigned first = access == "reset" ? (index + 1) % count : index;
  const std::unique_ptr<dmlc::InputSplit> split(dmlc::InputSplit::Create(
      uri.c_str(), indexed ? index_uri.c_str() : nullptr, first, count, type.c_str()));
  if (indexed) std::filesystem::remove(index_uri);
  if (access == "chunks") return ByChunk(*split);
  if (access != "records") ByRecord(*split, text);
  if (access == "second_pass") split->BeforeFirst();
  if (access == "reset") split->ResetPartition(index, count);
  return ByRecord(*split, text);
}

}  // namespace dmlc_part
