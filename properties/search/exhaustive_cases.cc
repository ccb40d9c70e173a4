#include "properties/search/exhaustive_cases.h"

#include <algorithm>

#include "properties/search/vocabulary.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {

std::vector<std::string> TokensFor(const ReadOptions& options, const Dialect& dialect) {
  const Vocabulary vocabulary(options, dialect);
  std::vector<std::string> tokens;
  const auto add = [&](const std::string& token) {
    std::string encoded = vocabulary.Encoded(token);
    if (!encoded.empty() && std::ranges::count(tokens, encoded) == 0) {
      tokens.push_back(std::move(encoded));
    }
  };
  add({vocabulary.letters()[0]});
  const std::string& delimiter = options.delimiter;
  if (delimiter.empty()) {
    add("\r");
    add("\n");
  } else if (delimiter.size() <= 3) {
    for (const char byte : delimiter) add({byte});
    if (!IsUtf8({&delimiter.front(), 1})) add(delimiter);
  } else {
    add(delimiter);
    add({delimiter.front()});
    add(delimiter.substr(0, delimiter.size() - 1));
    add({delimiter.back()});
  }
  for (const std::optional<char> symbol : {options.escape, options.quote, options.separator}) {
    if (symbol) add({*symbol});
  }
  if (dialect.rows) add(",");
  return tokens;
}

ExhaustiveCases::ExhaustiveCases(const ReadOptions& options, std::vector<std::string> tokens,
                                 std::optional<std::size_t> most_tokens, std::uint64_t first,
                                 std::uint64_t stride)
    : blank_{.options = options},
      tokens_(std::move(tokens)),
      most_tokens_(most_tokens),
      stride_(stride) {
  // A compressed file is many times longer than its content.
  if (options.codec != Codec::kNone) blank_.splitting = EveryCut{};
  Advance(first);
}

bool ExhaustiveCases::Next(Case& value) {
  if (most_tokens_ && digits_.size() > *most_tokens_) return false;
  value = blank_;
  for (const std::uint64_t digit : digits_) value.content += tokens_[digit - 1];
  Advance(stride_);
  return true;
}

void ExhaustiveCases::Advance(std::uint64_t steps) {
  for (std::size_t place = 0; steps > 0; ++place) {
    if (place == digits_.size()) digits_.push_back(0);
    const std::uint64_t sum = digits_[place] + steps - 1;
    digits_[place] = sum % tokens_.size() + 1;
    steps = sum / tokens_.size();
  }
}

}  // namespace splitcheck
