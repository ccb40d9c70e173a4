// Checks a real file that the model can read.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "excerpts.h"
#include "file_run.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/splitting.h"
#include "text_file.h"

namespace splitcheck {
namespace {

using Standing = FileRun::Standing;
using Clock = std::chrono::steady_clock;

constexpr auto kLongestHunt = std::chrono::minutes(5);
constexpr std::uint64_t kMargin = 256;

// The records that one read has, less those of another. Unlike order, it adds up over a file.
struct Difference {
  std::uint64_t count = 0;  // Modulo 2^64.
  std::uint64_t crc_sum = 0;

  void Add(const Digest& more, const Digest& less) {
    count += more.count - less.count;
    crc_sum += more.crc_sum - less.crc_sum;
  }

  friend bool operator==(const Difference&, const Difference&) = default;
};

Digest DigestOf(const std::vector<std::string>& records) {
  Digest digest;
  for (const std::string& record : records) digest.Add(record);
  return digest;
}

Digest DigestOf(const std::vector<SplitRecords>& splits) {
  Digest digest;
  for (const SplitRecords& split : splits) digest.Append(DigestOf(split.records));
  return digest;
}

// What splitting changed in an excerpt's records or, if `unsplit`, how they differ from the
// model's.
void AddDifference(const Verdict& verdict, bool unsplit, Difference& sum) {
  const auto find = [&](Oracle oracle) {
    const auto found = std::ranges::find(verdict.failures, oracle, &Failure::oracle);
    return found != verdict.failures.end() && found->kind > FailureKind::kError ? &*found : nullptr;
  };
  const Failure* of_model = find(Oracle::kModel);
  const Failure* failure = unsplit ? of_model : find(Oracle::kUnsplit);
  if (failure == nullptr) return;
  sum.Add(DigestOf(failure->actual), !unsplit && of_model != nullptr ? DigestOf(of_model->actual)
                                                                     : DigestOf(failure->expected));
}

class TextCheck {
 public:
  TextCheck(FileRun& run, TextFile text) : run_(run), text_(std::move(text)) {}

  Result<void> Run() {
    run_.set_columns(text_.columns());
    const FileReading whole = run_.Read(std::nullopt);
    if (whole.outcome == Outcome::kError && text_.MayBeInvalid()) {
      return Fail(ErrorCause::kStrayQuote, 0,
                  "the reader fails on it unsplit, as a right one may: it is malformed if a quote "
                  "or an escape is taken in another way");
    }
    if (whole.outcome == Outcome::kOk) unsplit_ = whole.Total();
    Standing standing = Standing::kRight;
    if (IsWrong(whole)) {
      if (text_.MayBeInvalid()) text_.SettleOnValidReading();
      standing = Explain(whole, std::max<std::uint64_t>(run_.file().stored().size(), 1));
    }
    run_.Count(whole, standing);

    const std::uint64_t least = whole.splits_hidden ? LeastSplitSize() : 0;
    bool tried_least = false;
    run_.ForEachSize([&](std::uint64_t size) {
      if (size < least) {
        run_.NoteNotSearched("splits shorter than a record: give --split-size");
      }
      size = std::max(size, least);
      if (size == least && std::exchange(tried_least, true)) return;
      const FileReading reading = run_.Read(SplitSize{size});
      run_.Count(reading, IsWrong(reading) ? Explain(reading, size) : Standing::kRight);
    });
    const FileCheck& check = run_.check();
    if (check.budget && !check.split_size && check.options.codec == Codec::kNone && !run_.Over()) {
      for (const std::uint64_t cut : UnusualCuts(text_)) {
        if (!run_.Over() && cut >= least) TryCut(cut);
      }
    }
    return {};
  }

 private:
  // To an engine that hides its splits, the size is that of a block. One must often hold a record,
  // and none is run with a tiny one. So a small file is
  // not read at sizes below its longest record, unless the user asks.
  std::uint64_t LeastSplitSize() const {
    constexpr std::uint64_t kTinyBlock = 4096;
    const std::uint64_t size = text_.content().size();
    if (run_.check().split_size || text_.options().codec != Codec::kNone ||
        size > 1024 * kTinyBlock || run_.drive() != Drive::kSize) {
      return 0;
    }
    std::uint64_t start = 0;
    std::uint64_t longest = 0;
    text_.Visit([&](std::string_view, std::uint64_t offset) {
      longest = std::max(longest, offset - start);
      start = offset;
    });
    longest = std::max(longest, size - start);
    return longest + 1 < size ? std::min(longest + 1, kTinyBlock) : 0;
  }

  // A split read that repeats a wrong unsplit one has no fault of its own.
  bool IsWrong(const FileReading& reading) {
    if (reading.outcome != Outcome::kOk || reading.miscounted) return reading.IsWrong({});
    const Digest total = reading.Total();
    return !(reading.splitting && total == unsplit_) && !text_.Matches(total);
  }

  std::string Origin(const FileReading& wrong) const {
    return Describe(wrong, text_.expected(), kFileHas);
  }

  // A known failure of the unsplit read says nothing of a split one.
  Standing SubmitAll(std::vector<Failure> failures, bool unsplit, const std::string& origin) {
    Standing worst = Standing::kRight;
    for (Failure& failure : failures) {
      const bool matters = unsplit || failure.oracle != Oracle::kModel;
      const Standing standing = run_.Submit(std::move(failure), origin);
      if (matters || standing == Standing::kReported) worst = std::max(worst, standing);
    }
    return worst;
  }

  Standing Explain(const FileReading& wrong, std::uint64_t size) {
    if (run_.check().stop.stop_requested()) return Standing::kRight;  // The model was cut short.
    const bool unsplit = !wrong.splitting;
    const auto deadline = Clock::now() + kLongestHunt;
    Standing standing = Standing::kRight;
    VisitSuspects(text_, wrong, size, [&](Case excerpt) {
      if (unsplit) excerpt.splitting = Cuts{};
      excerpt.settings = run_.settings();
      standing =
          SubmitAll(std::move(run_.Check({&excerpt, 1})[0].failures), unsplit, Origin(wrong));
      return standing != Standing::kRight || run_.Ended() || Clock::now() > deadline;
    });
    if (standing == Standing::kKnown) return LookPastKnownFailures(wrong, size);
    if (standing == Standing::kReported) return standing;
    const char* why = run_.Ended() ? "; the run ended before a part was found that fails on its own"
                                   : "; no part of the file was seen to fail on its own";
    return run_.SubmitWithoutCase(wrong, text_.expected(), Origin(wrong) + why);
  }

  // The records around each cut or, for an unsplit read, all records, a few at a time.
  std::vector<Case> NextExcerpts(bool unsplit, std::uint64_t size, std::uint64_t& at) const {
    constexpr std::size_t kBatch = 32;
    const std::uint64_t end = text_.content().size();
    std::vector<Case> excerpts;
    while (excerpts.size() < kBatch && (unsplit ? at : at + size) < end) {
      std::optional<Case> excerpt = unsplit ? NextExcerpt(text_, at, end / 1024 + 2 * kMargin)
                                            : ExcerptAround(text_, at += size, kMargin);
      if (excerpt) excerpts.emplace_back(std::move(*excerpt)).settings = run_.settings();
    }
    return excerpts;
  }

  // A read is right but for known failures only if those add up to all that is wrong with it.
  Standing LookPastKnownFailures(const FileReading& wrong, std::uint64_t size) {
    const bool unsplit = !wrong.splitting;
    const Drive drive = run_.can().drive;
    const auto deadline = Clock::now() + kLongestHunt;
    if (drive == Drive::kCount) size = DivideUp(text_.content().size(), wrong.parts);
    Difference known;
    bool complete = false;
    for (std::uint64_t at = 0; !complete && !run_.Ended() && Clock::now() < deadline;) {
      const std::vector<Case> excerpts = NextExcerpts(unsplit, size, at);
      complete = excerpts.empty();
      for (Verdict& verdict : run_.Check(excerpts)) {
        AddDifference(verdict, unsplit, known);
        if (SubmitAll(std::move(verdict.failures), unsplit, Origin(wrong)) == Standing::kReported) {
          return Standing::kReported;
        }
      }
    }
    if (wrong.Failed() || !complete) return Standing::kKnown;
    Difference all;
    all.Add(wrong.Total(), unsplit ? text_.expected() : unsplit_.value_or(text_.expected()));
    if (all == known) return Standing::kRight;
    // Excerpts repeat only the cuts that were ours, in bytes that were not compressed.
    if (unsplit ||
        (DriverOf(drive).traits.takes_cuts && run_.check().options.codec == Codec::kNone)) {
      return run_.SubmitWithoutCase(
          wrong, text_.expected(),
          Origin(wrong) + "; known failures account for only part of that");
    }
    run_.triage().EditReport([&](Report& report) {
      report.incomplete = fmt::format(
          "A known failure changes the records at a split size of {}, and may hide another.", size);
    });
    return Standing::kKnown;
  }

  void TryCut(std::uint64_t cut) {
    std::optional<Case> excerpt = ExcerptAround(text_, cut, kMargin);
    if (!excerpt) return;
    excerpt->settings = run_.settings();
    Verdict verdict = std::move(run_.Check({&*excerpt, 1})[0]);
    std::string origin = fmt::format("the records around offset {} fail when cut there", cut);
    const auto is_new = [&](const Failure& one) { return !run_.check().known.Match(one); };
    if (std::ranges::any_of(verdict.failures, is_new) &&
        text_.content().size() / cut <= kMostSplits) {
      if (const FileReading reading = run_.Read(SplitSize{cut}); IsWrong(reading)) {
        origin = Origin(reading);
      }
    }
    const Standing standing = SubmitAll(std::move(verdict.failures), /*unsplit=*/false, origin);
    run_.Count(std::move(verdict), standing, "excerpt");
  }

  FileRun& run_;
  TextFile text_;
  std::optional<Digest> unsplit_;  // Right or wrong.
};

}  // namespace

Result<void> CheckText(FileRun& run, const Dialect& dialect) {
  Result<TextFile> text =
      TextFile::Index(run.file(), run.check().options, dialect, run.check().stop);
  if (!text) return text.error().cause == ErrorCause::kStopped ? Result<void>() : Forward(text);
  return TextCheck(run, std::move(*text)).Run();
}

}  // namespace splitcheck
