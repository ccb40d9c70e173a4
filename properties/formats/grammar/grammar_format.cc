#include "splitcheck/properties/grammar_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "abnf.h"
#include "coverage.h"
#include "draw.h"
#include "editor.h"
#include "enumerate.h"
#include "long_runs.h"
#include "shrinking.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/generic_shapes.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {
namespace grammar {
namespace {

// What the workers of a search have in common.
struct Shared {
  Shared(Grammar parsed, std::string_view grammar_name, const std::vector<std::string>& tokens)
      : grammar(std::move(parsed)),
        name(fmt::format("grammar:{}", grammar_name)),
        lexicon(grammar, tokens),
        coverage(grammar) {}

  const Grammar grammar;
  const std::string name;
  const Lexicon lexicon;
  Coverage coverage;
};

// A pinned option, such as a header to skip, may change the records as a setting does.
bool CountsRecords(const Grammar& grammar, const SearchSpace& space) {
  const auto keeps_records = [](const Setting& option) {
    return option.name == kCodecOption.name || option.name == Name(Option::kBufferSize);
  };
  return grammar.record() && !space.capabilities.filters &&
         std::ranges::none_of(space.capabilities.settings, &OwnSetting::changes_records) &&
         std::ranges::all_of(space.pins.values, keeps_records);
}

// Even a short derivation may have a long text, and trying every partition takes cubic time.
Splitting MostThoroughSplitting(std::uint64_t size) {
  constexpr std::uint64_t kEverySplitUpTo = 200;
  constexpr std::uint64_t kEveryCutUpTo = 1000;
  constexpr std::uint64_t kSplits = 64;
  if (size <= kEverySplitUpTo) return EverySplit{};
  return size <= kEveryCutUpTo ? Splitting(EveryCut{}) : SplitSize{1 + size / kSplits};
}

class GrammarFormat final : public Editor {
 public:
  GrammarFormat(const SearchSpace& space, std::shared_ptr<Shared> shared)
      : Editor(space, {shared, &shared->grammar}, shared->lexicon,
               CountsRecords(shared->grammar, space)),
        shared_(std::move(shared)),
        drawer_(grammar(), shared_->lexicon, Oddities(Bytes::kAny)) {}

  std::unique_ptr<Format> Clone(Subject& /*subject*/) const override {
    return std::make_unique<GrammarFormat>(space(), shared_);
  }

  std::string name() const override { return shared_->name; }

  Settings DrawOptions(Choices& choices) const override {
    Settings options = Format::DrawOptions(choices);
    if (space().Varies(Option::kBufferSize) && choices.Percent(40)) {
      options.Set(
          {std::string(Name(Option::kBufferSize)), Setting::Type::kSize, 1 + choices.Skewed(64)});
    }
    return options;
  }

  std::optional<Case> Draw(const Settings& options, Choices& choices) override {
    return NewCase(drawer_.DrawFile(choices), options);
  }

  std::vector<ShortFiles> Enumerate(std::optional<std::size_t> most_tokens, Shard part) override {
    const auto next = [this, most_tokens, part, count = std::uint64_t{0},
                       enumerator = std::make_shared<Enumerator>(grammar(), shared_->lexicon)](
                          Case& test_case) mutable -> std::optional<std::size_t> {
      Derivation file;
      const auto derive = [&](Deriver& deriver) {
        file.clear();
        deriver.Derive(grammar().file(), file);
      };
      std::optional<std::size_t> length;
      do {
        length = enumerator->Next(derive);
        if (!length || length > most_tokens.value_or(*length)) return std::nullopt;
      } while (count++ % part.count + 1 != part.index);
      test_case = NewCase(std::move(file), space().pins.values);
      test_case.splitting = MostThoroughSplitting(test_case.content.size());
      return length;
    };
    return {{1, next}};
  }

  std::vector<Survey> Surveys() override {
    if (drawer_.foci() == 0) return {};
    const auto each_focus = [this](std::uint64_t ordinal, Random& random) {
      Case test_case =
          NewCase(drawer_.DrawFileWithFocus(ordinal % drawer_.foci(), random),
                  ordinal < drawer_.foci() ? space().pins.values : DrawOptions(random));
      CompleteAtRandom(*this, random, test_case);
      return test_case;
    };
    return {{0.15, each_focus}};
  }

  std::vector<LargeShape> LargeShapes() override {
    std::vector<LargeShape> shapes = GenericShapes(*this);
    const auto long_run = [this, symbols = RunSymbols(grammar())](
                              std::uint64_t scale, std::uint64_t ordinal, Random& random) {
      const Settings options = DrawOptions(random);
      const SymbolId symbol = random.Pick(symbols);
      LongRun run =
          DrawLongRun(grammar(), symbol, scale * random.Between(5, 12) / 4, drawer_, random);
      return CompleteLarge(*this, NewCase(std::move(run.file), options), std::move(run.cuts),
                           ordinal, random);
    };
    if (!RunSymbols(grammar()).empty()) shapes.push_back({{8, 11, 14, 16, 18, 20}, 2, long_run});
    return shapes;
  }

  std::vector<std::string> NotSearched() const override { return shared_->coverage.Gaps(); }

  std::vector<ShrinkStep> ShrinkSteps(const Case& test_case) override {
    return GrammarSteps(*this, test_case);
  }

 private:
  Case NewCase(Derivation file, const Settings& options) {
    shared_->coverage.Add(file);
    return Editor::NewCase(std::move(file), options);
  }

  const std::shared_ptr<Shared> shared_;
  Drawer drawer_;
};

}  // namespace
}  // namespace grammar

std::string_view BundledGrammar::summary() const {
  const std::size_t start = abnf.find_first_not_of("; ");
  return abnf.substr(start, abnf.find('\n') - start);
}

Result<std::unique_ptr<Format>> MakeGrammarFormat(const SearchSpace& space,
                                                  const std::string& grammar) {
  std::vector<std::string_view> names;
  for (const BundledGrammar& bundled : BundledGrammars()) {
    if (bundled.name == grammar) return MakeGrammarFormat(space, grammar, bundled.abnf);
    names.push_back(bundled.name);
  }
  const std::filesystem::path path = grammar;
  if (std::error_code unused; !std::filesystem::exists(path, unused)) {
    return BadArgument(fmt::format("the grammar '{}' is neither a file nor one of {}",
                                   Escape(grammar), fmt::join(names, ", ")));
  }
  // A data file that is given by mistake is not worth reading.
  std::error_code not_regular;
  if (std::filesystem::file_size(path, not_regular) > grammar::kMaxGrammarBytes && !not_regular) {
    return tl::unexpected(InFile(path, grammar::TooLarge().value()));
  }
  return ReadWholeFile(path).and_then([&](const std::string& abnf) {
    return MakeGrammarFormat(space, path.filename().string(), abnf).map_error([&](Error error) {
      return InFile(path, std::move(error));
    });
  });
}

Result<std::unique_ptr<Format>> MakeGrammarFormat(const SearchSpace& space, std::string_view name,
                                                  std::string_view abnf) {
  Result<grammar::Grammar> parsed = grammar::Grammar::Parse(abnf);
  if (!parsed) return Forward(parsed);
  auto shared = std::make_shared<grammar::Shared>(std::move(*parsed), name, space.SettingTokens());
  return std::make_unique<grammar::GrammarFormat>(space, std::move(shared));
}

}  // namespace splitcheck
