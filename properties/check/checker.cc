#include "splitcheck/properties/checker.h"

#include <algorithm>
#include <deque>

#include "properties/check/judge.h"
#include "properties/check/splitting.h"
#include "properties/check/trial.h"

namespace splitcheck {
namespace {

std::optional<Option> FirstUndeclared(const Capabilities& capabilities,
                                      const ReadOptions& options) {
  for (const Option option : kOptions) {
    if (!IsSet(options, option)) continue;
    const bool declared = option == Option::kCodec
                              ? std::ranges::count(capabilities.codecs, options.codec) != 0
                              : std::ranges::count(capabilities.options, option) != 0;
    if (!declared) return option;
  }
  return std::nullopt;
}

Verdict Skipped(const char* why) { return {.status = Verdict::Status::kSkipped, .message = why}; }

constexpr const char* kUnsupported = "it needs an option or capability that is not declared";
constexpr const char* kInvalid = "it is not valid input in this dialect";

}  // namespace

bool Supports(const Capabilities& capabilities, const Case& value) {
  if (value.hole && !(capabilities.huge_files && capabilities.drive == Drive::kRanges &&
                      value.options.codec == Codec::kNone)) {
    return false;
  }
  if (value.handoff &&
      !(value.handoff->kind == Handoff::Kind::kResume ? capabilities.resume
                                                      : capabilities.dynamic_split)) {
    return false;
  }
  return value.options == ReadOptions{} ||
         (!FirstUndeclared(capabilities, value.options) && Validate(value.options));
}

Result<void> CheckDeclared(const Capabilities& capabilities, const ReadOptions& options) {
  const std::optional<Option> option = FirstUndeclared(capabilities, options);
  if (!option) return {};
  return BadArgument("the reader does not declare " + std::string(Name(*option)) + '=' +
                     FormatOption(options, *option));
}

struct Checker::Scratch {
  Trial single;
  std::deque<Trial> batch;
};

Checker::Checker(Subject& subject, const Dialect& dialect)
    : subject_(subject), dialect_(dialect), scratch_(std::make_unique<Scratch>()) {}

Checker::~Checker() = default;

void Checker::SetImpatient(bool impatient) {
  impatient_ = impatient;
  subject_.SetImpatient(impatient);
}

Verdict Checker::Check(const Case& value) {
  if (!Supports(subject_.capabilities(), value)) return Skipped(kUnsupported);
  Trial& trial = scratch_->single;
  const bool valid = trial.Prepare(value, subject_.capabilities(), dialect_);
  Verdict verdict = valid ? Judge(trial, subject_, dialect_) : Skipped(kInvalid);
  trial.Finish();
  PinDown(verdict);
  return verdict;
}

std::vector<Verdict> Checker::CheckAll(std::span<const Case> values) {
  const Capabilities& capabilities = subject_.capabilities();
  std::vector<Verdict> verdicts(values.size());
  if (capabilities.batch <= 1) {
    std::ranges::transform(values, verdicts.begin(), [&](const Case& one) { return Check(one); });
    return verdicts;
  }

  std::deque<Trial>& trials = scratch_->batch;
  while (trials.size() < values.size()) trials.emplace_back();
  std::vector<Request> requests;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!Supports(capabilities, values[i])) {
      verdicts[i] = Skipped(kUnsupported);
    } else if (!trials[i].Prepare(values[i], capabilities, dialect_)) {
      verdicts[i] = Skipped(kInvalid);
    } else {
      requests.insert(requests.end(), trials[i].requests().begin(), trials[i].requests().end());
    }
  }
  std::vector<Reply> replies(requests.size());
  subject_.ReadAll(requests, replies);

  std::span<Reply> rest = replies;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (verdicts[i].status != Verdict::Status::kSkipped) {
      const std::size_t count = trials[i].requests().size();
      trials[i].Deliver(rest.first(count));
      rest = rest.subspan(count);
      verdicts[i] = Judge(trials[i], subject_, dialect_);
      PinDown(verdicts[i]);
    }
    trials[i].Finish();
  }
  return verdicts;
}

// A crash, hang or error in a request for all ranges does not tell which range it was.
void Checker::PinDown(Verdict& verdict) {
  if (verdict.failures.empty() || !IsEvery(verdict.failures.back().failing.splitting)) return;
  Failure& failure = verdict.failures.back();
  const std::uint64_t size = StoredFile(failure.failing).size();
  const Splitting every = failure.failing.splitting;
  Case single = failure.failing;
  const auto fails_with = [&](std::span<const std::uint64_t> cuts) {
    single.splitting = Cuts{{cuts.begin(), cuts.end()}};
    Verdict again = Check(single);
    if (again.failures.empty() || again.failures.back().kind != failure.kind) return false;
    failure = std::move(again.failures.back());
    return true;
  };

  const bool was_impatient = impatient_;
  SetImpatient(true);
  const bool found = AnyCuts(every, size, fails_with);
  SetImpatient(was_impatient);
  if (!found) {
    failure.failing.splitting = SplitSize{1};
    failure.actual.clear();
  }
}

}  // namespace splitcheck
