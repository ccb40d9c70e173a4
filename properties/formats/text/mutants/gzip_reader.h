#pragma once

#include <string>
#include <string_view>

#include "text_reader.h"

namespace splitcheck::mutants {

// Also reads gzip, of which the split at 0 reads all and the others nothing.
class GzipReader : public TextReader {
 protected:
  void Load() override;

  virtual bool IsGzip() { return options.codec == Codec::kGzip; }
  virtual void MoveRange();
  // Where the next member starts, given where one ended.
  virtual std::size_t NextMember(std::size_t member_end) { return member_end; }

  std::string Inflate(std::string_view stored);
};

}  // namespace splitcheck::mutants
