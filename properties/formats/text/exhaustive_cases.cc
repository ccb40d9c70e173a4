#include "exhaustive_cases.h"

#include <algorithm>

#include "splitcheck/properties/vocabulary.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

// Yields one part of all the strings of tokens, shortest first.
auto EveryString(const Case& blank, const std::vector<std::string>& tokens,
                 std::optional<std::size_t> most_tokens, Shard part) {
  return [=, number = part.index - 1](Case& file) mutable -> std::optional<std::size_t> {
    file = blank;
    std::size_t length = 0;
    // The number's digits in a bijective base are the tokens.
    for (std::uint64_t rest = number; rest > 0; rest = (rest - 1) / tokens.size(), ++length) {
      file.content += tokens[(rest - 1) % tokens.size()];
    }
    if (most_tokens && length > *most_tokens) return std::nullopt;
    number += part.count;
    return length;
  };
}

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
  const auto add = [&](const ReadOptions& options, const std::vector<std::string>& tokens,
                       double share, const Settings& settings = {}) {
    Case blank{.options = space.ToCaseOptions(options), .settings = settings};
    // A compressed file is many times longer than its content.
    if (options.codec != Codec::kNone) blank.splitting = EveryCut{};
    streams.push_back({share, EveryString(blank, tokens, most_tokens, part)});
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
    add(options, tokens, 0.48 / static_cast<double>(small.size() - 1));
  }
  return streams;
}

}  // namespace splitcheck
