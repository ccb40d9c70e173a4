#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "splitcheck/reader/record_reader.h"

namespace splitcheck::internal {

// Records as PrintRecords() writes them.
class OutputBuffer {
 public:
  // False, and adds nothing, if the record is not valid UTF-16.
  bool Add(const Record& record, const ReadOptions& options);
  // False, and adds nothing, if the records must be added one by one.
  bool Add(const RecordBatch& batch, const ReadOptions& options);

  std::size_t size() const { return size_; }
  // Empties the buffer. The view lasts until the next call.
  std::string_view Take() { return {bytes_.data(), std::exchange(size_, 0)}; }

 private:
  char* Room(std::size_t size);
  bool AddText(std::string_view text, Encoding encoding);
  bool AddField(std::string_view text, Encoding encoding, char end);

  std::string bytes_;
  std::size_t size_ = 0;  // Of the output in `bytes_`.
  std::string joined_;    // A batch in UTF-16, with its terminators replaced.
};

}  // namespace splitcheck::internal
