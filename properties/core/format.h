// A kind of file: how to make one, what its records are, and how to change it and stay valid.
// Cutting, codecs, large files, the search and most of shrinking are written once, on top of this.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "splitcheck/properties/case_edits.h"
#include "splitcheck/properties/choices.h"
#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

// The options and settings that a search keeps fixed. One that has no value stays at its default.
struct Pins {
  std::vector<std::string> names;
  Settings values;    // Of the format's options.
  Settings settings;  // Of the subject's own.

  bool Has(std::string_view name) const;
  bool AreKeptBy(const Case& test_case) const;
};

// What a search may vary: what the subject declares, less what the user pinned.
struct SearchSpace {
  Capabilities capabilities;
  Pins pins;

  bool Varies(const OptionName& option) const;
  // The values of the subject's own settings that are text, and may therefore be syntax.
  std::vector<std::string> SettingTokens() const;
};

// Part `index` (from 1) of `count`.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

// Offsets into a case's content, in rising order.
struct Outline {
  std::vector<Range> records;  // Each with its terminator or framing.
  // Where something happens that a reader may mishandle at a cut or at a buffer's edge: a
  // terminator, a tag, a marker, a footer, or a near miss of one.
  std::vector<Range> marks;
};

// `length` new bytes that go at `offset`, or at the nearest place before it that can take them.
struct Pad {
  enum class Filler { kRecords, kInsideRecord };

  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  Filler filler = Filler::kRecords;
};

// A stream of the exhaustive stage. `next` overwrites its argument with the next file, shortest
// first, to be split in every way. It returns the file's length in tokens, or nothing at the end.
struct ShortFiles {
  double share = 1;  // Of the stage's time.
  std::function<std::optional<std::size_t>(Case&)> next;
};

// A stream of the random stage whose first cases follow a list, so that a slow reader meets each
// entry early. `make` gives a complete case; `ordinal` counts those so far.
struct Survey {
  double share = 0;  // Of the whole search's time.
  std::function<Case(std::uint64_t ordinal, Random&)> make;
};

// A stream of the large stage. `make` gives a complete case of about one to four times `scale`
// bytes. `ordinal` counts those of that scale so far, and the first should be the most telling.
struct LargeShape {
  std::vector<int> scales;  // As powers of two, in rising order.
  double weight = 1;
  std::function<std::optional<Case>(std::uint64_t scale, std::uint64_t ordinal, Random&)> make;
};

// Returns true to take a candidate, which ends the step.
using Offer = std::function<bool(Case)>;
// Offers strictly simpler cases of one kind, and returns whether one was taken.
using ShrinkStep = std::function<bool(const Case&, const Offer&)>;

struct ModelOutput {
  RecordList records;
  std::vector<std::uint64_t> offsets;
  std::size_t columns = 0;  // For a dialect with rows.
};

// Made for one subject, and used by one thread. It must outlive the functions that it returns.
// A method that returns no case could not make one in the format.
class Format {
 public:
  explicit Format(SearchSpace space) : space_(std::move(space)) {}
  virtual ~Format() = default;

  // The same format for another worker's subject.
  virtual std::unique_ptr<Format> Clone(Subject& subject) const = 0;

  // As in Case::format.
  virtual std::string name() const = 0;
  const SearchSpace& space() const { return space_; }

  // Generating. A file is a case with content, options, `format` and `held_to`.

  // Valid options within the search space. Unless overridden, only the codec varies.
  virtual Settings DrawOptions(Choices& choices) const;
  virtual bool Accepts(const Settings& /*options*/) const { return true; }
  // A small file that is rich in what breaks readers.
  virtual std::optional<Case> Draw(const Settings& options, Choices& choices) = 0;
  // The first stream has every file under the pinned options. With `most_tokens`, it alone is
  // returned, and ends at that length. The `part`s of a stream divide it exactly.
  virtual std::vector<ShortFiles> Enumerate(std::optional<std::size_t> most_tokens, Shard part) = 0;
  virtual std::vector<Survey> Surveys() { return {}; }
  // If there are none, the search builds its own from Draw, Padded and Repeated.
  virtual std::vector<LargeShape> LargeShapes() { return {}; }
  // Sentences for the report, on what the files so far have left out and how to bring it in.
  virtual std::vector<std::string> NotSearched() const { return {}; }

  // Failures that the subject has shown outside any case: while it was probed, or while it wrote a
  // file. Each is handed over once, and whoever runs cases must report it.
  std::vector<Failure> TakeFailures() { return std::exchange(failures_, {}); }
  void AddFailure(Failure failure) { failures_.push_back(std::move(failure)); }

  // Editing. Cuts and member ends move with the bytes that they mark, and `held_to` follows.

  virtual Outline OutlineOf(const Case& test_case) = 0;
  // `edits` and `pads` are in order and do not overlap.
  virtual std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) = 0;
  virtual std::optional<Case> Padded(const Case& test_case, std::span<const Pad> pads) = 0;
  // `records` are indexes into the outline's. Unless overridden, these edit the records' spans.
  virtual std::optional<Case> WithoutRecords(const Case& test_case, Range records);
  virtual std::optional<Case> Repeated(const Case& test_case, Range records, std::uint64_t copies);
  // The steps that simplify an option together with the content, and those for the content alone,
  // the boldest first. The shrinker adds those for bare options, splitting and layout.
  virtual std::vector<ShrinkStep> OptionSteps() { return {}; }
  virtual std::vector<ShrinkStep> ShrinkSteps(const Case& test_case) = 0;

  // The model, for a format that has one. It serves cases that are held to a dialect.

  // The dialect that `test_case` is to be judged in. None: there is no model for it.
  virtual std::optional<Dialect> DialectOf(const Case& /*test_case*/) const { return {}; }
  // Those that are open for it, the likeliest first.
  virtual std::vector<Reading> ReadingsOf(const Case& /*test_case*/) const { return {}; }
  // Replaces `output`. False: the content is not valid input under this reading. Answers that the
  // dialect has settled override it.
  virtual bool Model(const Case& /*test_case*/, Reading, ModelOutput& /*output*/) const {
    return false;
  }

 private:
  SearchSpace space_;
  std::vector<Failure> failures_;
};

}  // namespace splitcheck
