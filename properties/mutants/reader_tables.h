// How test readers are listed: each file of mutants ends in a table.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "splitcheck/properties/subject.h"

namespace splitcheck::mutants {

struct Behaviour {
  Capabilities can;
  std::function<void(const Request&, Reply&)> read;  // It reports an error by throwing.
  std::function<WriteReply(const WrittenRecords&)> write;
  bool needs_process = false;  // It really crashes or hangs.
};

inline constexpr std::nullopt_t kNoFault = std::nullopt;

// The first three are as in TestReader.
struct ReaderRow {
  const char* name;
  std::optional<std::size_t> trigger_size;  // Or kNoFault.
  const char* summary;
  Behaviour behaviour;
};

using ReaderTable = std::vector<ReaderRow>;

ReaderTable RightReaders();
ReaderTable RowReaders();
ReaderTable RangeFaults();
ReaderTable LineEndFaults();
ReaderTable DelimiterFaults();
ReaderTable HeaderFaults();
ReaderTable QuoteFaults();
ReaderTable TextFaults();
ReaderTable LimitFaults();
ReaderTable GzipFaults();
ReaderTable BlockFaults();
ReaderTable HandoffFaults();
ReaderTable ChunkReaders();
ReaderTable ContainerReaders();
ReaderTable SeveralFileReaders();

namespace grammars {
ReaderTable LineReaders();
ReaderTable XmlReaders();
ReaderTable StreamReaders();
}  // namespace grammars

}  // namespace splitcheck::mutants
