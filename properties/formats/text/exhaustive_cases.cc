#include "exhaustive_cases.h"

#include <algorithm>

#include "splitcheck/properties/vocabulary.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

// Yields one part of all the strings of tokens, shortest first.
class EveryString {
 public:
  EveryString(Case blank, std::vector<std::string> tokens, std::optional<std::size_t> most_tokens,
              Shard part)
      : blank_(std::move(blank)),
        tokens_(std::move(tokens)),
        most_tokens_(most_tokens),
        stride_(part.count) {
    Advance(part.index - 1);
  }

  std::optional<std::size_t> operator()(Case& file) {
    const std::size_t length = digits_.size();
    if (most_tokens_ && length > *most_tokens_) return std::nullopt;
    file = blank_;
    for (const std::uint64_t digit : digits_) file.content += tokens_[digit - 1];
    Advance(stride_);
    return length;
  }

 private:
  void Advance(std::uint64_t steps) {
    for (std::size_t place = 0; steps > 0; ++place) {
      if (place == digits_.size()) digits_.push_back(0);
      const std::uint64_t sum = digits_[place] + steps - 1;
      digits_[place] = sum % tokens_.size() + 1;
      steps = sum / tokens_.size();
    }
  }

  Case blank_;
  std::vector<std::string> tokens_;
  std::optional<std::size_t> most_tokens_;
  std::uint64_t stride_;
  std::vector<std::uint64_t> digits_;  // The string's number in bijective base tokens_.size().
};

}  // namespace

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

std::vector<ShortFiles> ShortStrings(const TextSpace& space, std::optional<std::size_t> most_tokens,
                                     Shard part) {
  std::vector<ShortFiles> streams;
  const auto add = [&](const ReadOptions& options, std::vector<std::string> tokens, double share,
                       const Settings& settings = {}) {
    Case blank{.options = space.ToCaseOptions(options), .settings = settings};
    // A compressed file is many times longer than its content.
    if (options.codec != Codec::kNone) blank.splitting = EveryCut{};
    streams.push_back({share, EveryString(std::move(blank), std::move(tokens), most_tokens, part)});
  };
  const ReadOptions& plain = space.pinned_values;
  add(plain, TokensFor(plain, space.dialect), 0.4);
  if (most_tokens) return streams;

  const Vocabulary vocabulary(plain, space.dialect);
  const auto with_token = [&](std::string_view extra) {
    return std::vector{vocabulary.Encoded({vocabulary.letters()[0]}),
                       vocabulary.Encoded(vocabulary.terminators().front()),
                       vocabulary.Encoded(std::string(extra))};
  };
  for (const std::string_view extra : {kUtf8Bom, std::string_view(" "), {"\u00E9"}}) {
    add(plain, with_token(extra), 0.04);
  }
  for (const OwnSetting& setting : space.capabilities.settings) {
    for (std::size_t i = 1; i < setting.values.size() && !space.pins.Has(setting.name); ++i) {
      Settings settings = space.pins.settings;
      settings.Set(setting.At(i));
      const SearchSpace one{{.settings = {{setting.name, {setting.values[i]}}}}};
      for (const std::string& token : one.SettingTokens())
        add(plain, with_token(token), 0.04, settings);
    }
  }
  const std::vector<ReadOptions> small = SmallOptions(space);
  for (const ReadOptions& options : std::span(small).subspan(1)) {
    // With the whole delimiter as a token too, its near misses come among the first strings.
    std::vector<std::string> tokens = TokensFor(options, space.dialect);
    const std::string whole = Vocabulary(options, space.dialect).Encoded(options.delimiter);
    if (options.delimiter.size() > 2 && std::ranges::count(tokens, whole) == 0) {
      tokens.push_back(whole);
    }
    add(options, std::move(tokens), 0.48 / static_cast<double>(small.size() - 1));
  }
  return streams;
}

}  // namespace splitcheck
