#include "splitcheck/properties/padding.h"

#include <algorithm>

#include "splitcheck/properties/model.h"
#include "splitcheck/properties/runs.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {
Padding::Padding(std::string_view sample, const ReadOptions& options, const Dialect& dialect) {
  sample = sample.substr(0, 1 << 20);
  const Vocabulary vocabulary(options, dialect);
  letter_ = vocabulary.Encoded({vocabulary.letters().back()});
  if (options.record_length != 0) return;

  // The last line end is never inside quotes. They are listed with the longest first.
  const std::vector<std::string>& terminators = vocabulary.terminators();
  terminator_ = vocabulary.Encoded(terminators[std::min<std::size_t>(1, terminators.size() - 1)]);
  std::size_t latest_end = 0;
  for (const std::string& plain : terminators) {
    const std::string encoded = vocabulary.Encoded(plain);
    const std::size_t at = sample.rfind(encoded);
    if (dialect.mixed_line_ends || at == sample.npos || at + encoded.size() <= latest_end) continue;
    latest_end = at + encoded.size();
    terminator_ = encoded;
  }
  ModelOutput model;
  RunModel(sample, options, dialect, 0, model);
  for (std::size_t i = 1; i < model.columns; ++i) (row_end_ += vocabulary.Encoded(",")) += letter_;
  row_end_ += terminator_;
}

std::optional<std::string> Padding::Letters(std::uint64_t length) const {
  if (length % letter_.size() != 0) return std::nullopt;
  return Repeat(letter_, length / letter_.size());
}

std::optional<std::string> Padding::Records(std::uint64_t length) const {
  constexpr std::uint64_t kLettersInRecord = 30;
  if (length == 0 || row_end_.empty()) return Letters(length);
  if (length <= row_end_.size()) return std::nullopt;
  const std::string record = *Letters(kLettersInRecord * letter_.size()) + row_end_;
  const std::uint64_t count = (length - row_end_.size() - 1) / record.size();
  std::optional<std::string> text = Letters(length - count * record.size() - row_end_.size());
  if (text) (*text += row_end_) += Repeat(record, count);
  return text;
}

}  // namespace splitcheck
