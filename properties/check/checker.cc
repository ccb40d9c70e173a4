#include "splitcheck/properties/checker.h"

#include <algorithm>
#include <deque>

#include "judge.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/splitting.h"
#include "trial.h"

namespace splitcheck {
namespace {

const Setting* FirstUndeclared(const Capabilities& capabilities, const Settings& options) {
  for (const Setting& option : options) {
    const bool declared =
        option.name == kCodecOption.name
            ? std::ranges::count(capabilities.codecs, CodecOf(options)) != 0
            : std::ranges::count(capabilities.options, option.name, &OptionName::name) != 0;
    if (!declared) return &option;
  }
  return nullptr;
}

Verdict Skipped(const char* why) { return {.status = Verdict::Status::kSkipped, .message = why}; }

constexpr const char* kUnsupported = "it needs an option or capability that is not declared";
constexpr const char* kInvalid = "it is not valid input for this reader";

}  // namespace

bool Supports(const Capabilities& capabilities, const Case& test_case) {
  if (test_case.hole && !(capabilities.huge_files && capabilities.drive == Drive::kRanges &&
                          test_case.codec() == Codec::kNone)) {
    return false;
  }
  if (test_case.handoff &&
      !(test_case.handoff->kind == Handoff::Kind::kResume ? capabilities.resume
                                                          : capabilities.dynamic_split)) {
    return false;
  }
  const auto is_declared = [&](const Setting& setting) {
    return std::ranges::count(capabilities.settings, setting.name, &OwnSetting::name) != 0;
  };
  return (test_case.file_ends.empty() || capabilities.several_files) &&
         FirstUndeclared(capabilities, test_case.options) == nullptr &&
         std::ranges::all_of(test_case.settings, is_declared);
}

Result<void> CheckDeclared(const Capabilities& capabilities, const Settings& options) {
  const Setting* option = FirstUndeclared(capabilities, options);
  if (option == nullptr) return {};
  return BadArgument("the reader does not declare " + option->name + '=' +
                     Escape(option->ToString()));
}

struct Checker::Scratch {
  Trial single;
  std::deque<Trial> batch;
};

Checker::Checker(Subject& subject, std::unique_ptr<Format> format)
    : subject_(subject), format_(std::move(format)), scratch_(std::make_unique<Scratch>()) {}

Checker::~Checker() = default;

void Checker::SetImpatient(bool impatient) {
  impatient_ = impatient;
  subject_.SetImpatient(impatient);
}

Verdict Checker::Check(const Case& test_case) {
  if (!Supports(subject_.capabilities(), test_case)) return Skipped(kUnsupported);
  Trial& trial = scratch_->single;
  const bool valid = trial.Prepare(test_case, subject_.capabilities(), *format_);
  Verdict verdict = valid ? Judge(trial, subject_, *format_) : Skipped(kInvalid);
  trial.Finish();
  FindPartition(verdict);
  return verdict;
}

std::vector<Verdict> Checker::CheckAll(std::span<const Case> cases) {
  const Capabilities& capabilities = subject_.capabilities();
  std::vector<Verdict> verdicts(cases.size());
  if (capabilities.batch <= 1) {
    std::ranges::transform(cases, verdicts.begin(), [&](const Case& one) { return Check(one); });
    return verdicts;
  }

  std::deque<Trial>& trials = scratch_->batch;
  while (trials.size() < cases.size()) trials.emplace_back();
  std::vector<Request> requests;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!Supports(capabilities, cases[i])) {
      verdicts[i] = Skipped(kUnsupported);
    } else if (!trials[i].Prepare(cases[i], capabilities, *format_)) {
      verdicts[i] = Skipped(kInvalid);
    } else {
      requests.insert(requests.end(), trials[i].requests().begin(), trials[i].requests().end());
    }
  }
  std::vector<Reply> replies(requests.size());
  subject_.ReadAll(requests, replies);

  std::span<Reply> rest = replies;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (verdicts[i].status != Verdict::Status::kSkipped) {
      const std::size_t count = trials[i].requests().size();
      trials[i].Deliver(rest.first(count));
      rest = rest.subspan(count);
      verdicts[i] = Judge(trials[i], subject_, *format_);
      FindPartition(verdicts[i]);
    }
    trials[i].Finish();
  }
  return verdicts;
}

// A crash, hang or error in a request for all ranges does not tell which range it was.
void Checker::FindPartition(Verdict& verdict) {
  if (verdict.failures.empty() || !IsEvery(verdict.failures.back().failing.splitting)) return;
  Failure& failure = verdict.failures.back();
  const std::uint64_t size = StoredFile(failure.failing).size();
  const Splitting every = failure.failing.splitting;
  Case single = failure.failing;
  std::optional<Failure> other;  // One of another kind that is met on the way.
  const auto fails_with = [&](std::span<const std::uint64_t> cuts) {
    single.splitting = Cuts{{cuts.begin(), cuts.end()}};
    Verdict again = Check(single);
    if (again.failures.empty()) return false;
    if (again.failures.back().kind != failure.kind) {
      // The wait is short here, so a timeout may be no hang.
      if (!other && again.failures.back().kind != FailureKind::kHang) other = again.failures.back();
      return false;
    }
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
  if (other) verdict.failures.insert(verdict.failures.end() - 1, std::move(*other));
}

}  // namespace splitcheck
