// Builds the content and the cuts of one large file. Everything in it is in the file's encoding.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "option_values.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {

class LargeWriter {
 public:
  // A `plain` file has one terminator and a filler of letters.
  LargeWriter(const ReadOptions& options, const TextSpace& space, bool plain, Random& random);

  const Vocabulary& vocabulary() const { return vocabulary_; }
  const std::string& letter() const { return letter_; }
  const std::string& terminator() const { return terminator_; }
  // Whatever a reader may mishandle when a buffer ends inside it, the likeliest first.
  const std::vector<std::string>& tokens() const { return tokens_; }
  const std::string& PickToken();

  std::uint64_t size() const { return content_.size(); }
  // The subject takes one size, which will be the first cut, and not a list of cuts.
  bool even_cuts() const { return !DriverOf(space_.capabilities.drive).traits.takes_cuts; }

  void Append(std::string_view bytes) { content_ += bytes; }
  void FillTo(std::uint64_t size);
  void EndRecord();
  void WriteRecord(std::uint64_t length);
  void WriteShortRecords(std::uint64_t count);
  void CutAt(std::uint64_t offset) { cuts_.push_back(offset); }

  Case Finish();

 private:
  void ChooseFiller(bool plain);
  void CollectTokens(bool plain);

  const ReadOptions& options_;
  Random& random_;
  const TextSpace& space_;
  Vocabulary vocabulary_;
  std::vector<std::string> terminators_;  // In UTF-8.
  std::string filler_;
  std::string letter_;
  std::string terminator_;
  std::vector<std::string> tokens_;
  std::string content_;
  std::vector<std::uint64_t> cuts_;
};

}  // namespace splitcheck
