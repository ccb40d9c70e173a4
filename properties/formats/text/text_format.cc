#include "splitcheck/properties/text_format.h"

#include "exhaustive_cases.h"
#include "large_cases.h"
#include "lines.h"
#include "small_files.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/padding.h"
#include "survey_cases.h"
#include "text_shrinking.h"

namespace splitcheck {
namespace {

class TextFormat final : public Format {
 public:
  TextFormat(const SearchSpace& space, const Dialect& dialect)
      : Format(space),
        space_{space, dialect, WithQuoteOf(dialect, ToReadOptions(space.pins.values))} {}

  std::unique_ptr<Format> Clone(Subject& /*subject*/) const override {
    return std::make_unique<TextFormat>(space(), space_.dialect);
  }

  std::string name() const override { return ""; }

  Settings DrawOptions(Choices& choices) const override {
    return space_.ToCaseOptions(RandomOptions(space_, choices));
  }

  bool Accepts(const Settings& options) const override {
    return options.empty() || Validate(ToReadOptions(options));
  }

  std::optional<Case> Draw(const Settings& options, Choices& choices) override {
    return SmallFile(space_, WithQuoteOf(space_.dialect, ToReadOptions(options)), choices);
  }

  std::vector<ShortFiles> Enumerate(std::optional<std::size_t> most_tokens, Shard part) override {
    return ShortStrings(space_, most_tokens, part);
  }

  std::vector<Survey> Surveys() override { return TextSurveys(*this, space_); }
  std::vector<LargeShape> LargeShapes() override { return TextShapes(space_); }
  std::vector<std::string> NotSearched() const override { return UndeclaredOptions(space_); }

  Outline OutlineOf(const Case& test_case) override {
    const Dialect dialect = DialectOf(test_case).value_or(space_.dialect);
    const ReadOptions options = WithQuoteOf(dialect, ToReadOptions(test_case.options));
    const std::string_view content = test_case.content;
    Outline outline;
    LineScanner lines(content, options, dialect, 0);
    while (const std::optional<Line> line = lines.Next()) {
      const std::uint64_t end = line->terminator.end() - content.begin();
      outline.records.push_back({line->offset, end - line->offset});
      // A line end that is data here, in quotes or beside a delimiter, is a near miss.
      for (std::size_t at = 0; (at = line->text.find_first_of("\r\n", at)) != std::string::npos;) {
        outline.marks.push_back({line->text.begin() - content.begin() + at++, 1});
      }
      outline.marks.push_back({end - line->terminator.size(), line->terminator.size()});
    }
    return outline;
  }

  std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) override {
    return WithEdits(test_case, edits);
  }

  std::optional<Case> Padded(const Case& test_case, std::span<const Pad> pads) override {
    const Padding padding(test_case.content, ToReadOptions(test_case.options),
                          DialectOf(test_case).value_or(space_.dialect));
    std::vector<std::string> fillers;
    std::vector<Edit> edits;
    fillers.reserve(pads.size());
    for (const Pad& pad : pads) {
      std::optional<std::string> filler = pad.filler == Pad::Filler::kRecords
                                              ? padding.Records(pad.length)
                                              : padding.Letters(pad.length);
      if (!filler) return std::nullopt;
      edits.push_back({pad.offset, 0, fillers.emplace_back(std::move(*filler))});
    }
    return WithEdits(test_case, edits);
  }

  std::vector<ShrinkStep> OptionSteps() override { return TextOptionSteps(*this); }

  std::vector<ShrinkStep> ShrinkSteps(const Case& test_case) override {
    return TextSteps(*this, space_.dialect, test_case);
  }

  // What the subject declares overrides what a saved case was held to. What was probed does not.
  std::optional<Dialect> DialectOf(const Case& test_case) const override {
    if (std::holds_alternative<std::monostate>(test_case.held_to)) return space_.dialect;
    const auto* saved = std::get_if<Dialect>(&test_case.held_to);
    if (saved == nullptr) return std::nullopt;
    if (*saved == space_.dialect) return *saved;
    return WithDeclared(*saved, space_.capabilities.dialect);
  }

  std::vector<Reading> ReadingsOf(const Case& test_case) const override {
    const std::optional<Dialect> dialect = DialectOf(test_case);
    return dialect ? Readings(ToReadOptions(test_case.options), *dialect) : std::vector<Reading>();
  }

  bool Model(const Case& test_case, Reading reading, ModelOutput& output) const override {
    const std::optional<Dialect> dialect = DialectOf(test_case);
    if (!dialect || !Accepts(test_case.options)) return false;
    const ReadOptions options = ToReadOptions(test_case.options);
    if (test_case.file_ends.empty()) {
      return RunModel(test_case.content, options, *dialect, reading, output);
    }
    output = {};
    ModelOutput one;
    for (const Range file : test_case.Files()) {
      const std::string_view content =
          std::string_view(test_case.content).substr(file.start, file.length);
      if (!RunModel(content, options, *dialect, reading, one)) return false;
      // The files make one table, so even a header with no rows after it must be as wide.
      const bool has_header = options.skip_header != 0 &&
                              content.find_first_not_of(" \t\r\n\xEF\xBB\xBF") != content.npos;
      if (one.records.empty() && !has_header) continue;
      if (output.columns != 0 && one.columns != output.columns) return false;
      for (std::size_t i = 0; i < one.records.size(); ++i) output.records.Add(one.records[i]);
      output.columns = one.columns;
    }
    output.columns = std::max<std::size_t>(output.columns, dialect->rows ? 1 : 0);
    return true;
  }

 private:
  TextSpace space_;
};

}  // namespace

std::unique_ptr<Format> MakeTextFormat(const SearchSpace& space, const Dialect& dialect) {
  return std::make_unique<TextFormat>(space, dialect);
}

Checker::Checker(Subject& subject, const Dialect& dialect)
    : Checker(subject, MakeTextFormat({subject.capabilities()}, dialect)) {}

}  // namespace splitcheck
