#include "adapter.h"

#include <fmt/core.h>

#include "pace.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/protocol.h"

namespace splitcheck {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = Child::Seconds;

constexpr std::string_view kNoLineEnd = "it has no line end";

class AdapterSubject final : public Subject {
 public:
  AdapterSubject(Launcher launch, ProcessLimits limits)
      : launch_(std::move(launch)), limits_(limits), pace_(limits.timeout) {}

  ~AdapterSubject() override {
    if (child_) child_->Dismiss(Seconds(1) + start_time_);
  }

  const Capabilities& capabilities() const override { return *capabilities_; }

  void SetImpatient(bool impatient) override { pace_.impatient = impatient; }

  void Restart() override {
    if (child_ && start_time_ < Seconds(1)) Release()->Dismiss(Seconds(1));
  }

  void Read(const Request& request, Reply& reply) override {
    Exchange({&request, 1}, {&reply, 1});
    if (reply.outcome != Outcome::kHang || pace_.impatient || hang_confirmed_) return;
    reply.Clear();
    Exchange({&request, 1}, {&reply, 1});
    hang_confirmed_ = reply.outcome == Outcome::kHang;
  }

  void ReadAll(std::span<const Request> requests, std::span<Reply> replies) override {
    if (requests.size() == 1) Read(requests[0], replies[0]);
    if (requests.size() <= 1) return;
    std::size_t part = capabilities_->batch;
    if (requests.size() <= part) {
      Exchange(requests, replies);
      if (replies[0].outcome != Outcome::kCrash && replies[0].outcome != Outcome::kHang) return;
      // Halving finds which request it was.
      for (Reply& reply : replies) reply.Clear();
      part = (requests.size() + 1) / 2;
    }
    for (std::size_t first = 0; first < requests.size(); first += part) {
      const std::size_t count = std::min(part, requests.size() - first);
      ReadAll(requests.subspan(first, count), replies.subspan(first, count));
    }
  }

  Result<void> Start() {
    const auto began = Clock::now();
    Result<std::unique_ptr<Child>> child = launch_();
    if (!child) return tl::unexpected(child.error());
    child_ = std::move(*child);
    child_->StopOn(limits_.stop);
    const Child::Wait wait = WaitForLine(limits_.start_timeout);
    if (wait == Child::Wait::kStopped) return BadArgument("the run was interrupted");
    if (wait == Child::Wait::kEnded && child_->output().empty()) {
      return BadArgument("the adapter never said hello: " + Release()->DescribeEnd());
    }
    if (wait != Child::Wait::kLine && child_->output().empty()) {
      return BadArgument(
          fmt::format("the adapter did not say hello within {:g} s; is its output flushed?{}",
                      limits_.start_timeout.count(), Release()->DescribeErrors()));
    }
    const Result<Capabilities> hello = ParseHello(FirstLine());
    if (!hello) return BadArgument(NotProtocol("first line", hello.error().message));
    if (wait == Child::Wait::kTimeout) return BadArgument(NotProtocol("first line", kNoLineEnd));
    if (!capabilities_) capabilities_ = *hello;
    parser_.reads_offsets = capabilities_->offsets;
    DropFirstLine();
    start_time_ = Clock::now() - began;
    // Giving up early saves nothing if starting again takes longer.
    pace_.least_wait = std::max(pace_.least_wait, start_time_);
    return warms_up_ ? WarmUp() : Result<void>();
  }

 private:
  // The first request may load half an engine, so it is not one whose time matters.
  Result<void> WarmUp() {
    const Case test_case{.content = "a\n"};
    const StoredFile file(test_case, capabilities_->suffix);
    Schedules unsplit;
    DriverOf(capabilities_->drive).PlanUnsplit(file.bytes(), unsplit);
    const Request request = unsplit.Apply(0, {.file = &file,
                                              .options = &test_case.options,
                                              .columns = capabilities_->dialect.rows ? 1U : 0U});
    Reply reply;
    Converse({&request, 1}, {&reply, 1}, 3 * limits_.timeout + 4 * start_time_);
    if (reply.outcome == Outcome::kBroken) return BadArgument(reply.message);
    if (child_) return {};
    hang_confirmed_ |= reply.outcome == Outcome::kHang;
    warms_up_ = false;
    return Start();
  }

  void Exchange(std::span<const Request> requests, std::span<Reply> replies) {
    if (!child_ && !broken_ && !limits_.stop.stop_requested()) {
      if (const Result<void> started = Start(); !started) broken_ = started.error().message;
    }
    if (limits_.stop.stop_requested()) return EndAll(replies, Outcome::kStopped, "");
    if (broken_) return EndAll(replies, Outcome::kBroken, *broken_);
    const Pace::Work work = Pace::WorkOf(requests, capabilities_->drive);
    const auto began = Clock::now();
    Converse(requests, replies, pace_.Limit(work));
    if (child_) pace_.Observe(work, Clock::now() - began);
    if (replies[0].outcome == Outcome::kBroken) broken_ = replies[0].message;
  }

  // Leaves no child unless it answered.
  void Converse(std::span<const Request> requests, std::span<Reply> replies, Seconds limit) {
    Result<std::string> line = FormatRequests(requests, *capabilities_);
    if (!line) return EndAll(replies, Outcome::kBroken, line.error().message);
    child_->errors().clear();
    child_->Send(std::move(*line));
    switch (WaitForLine(limit)) {
      case Child::Wait::kLine:
        return TakeReplies(requests, replies);
      case Child::Wait::kEnded:
        return EndAll(replies, Outcome::kCrash, Release()->DescribeEnd());
      case Child::Wait::kTimeout:
        return EndInSilence(replies, limit);
      case Child::Wait::kTooLong:
        child_.reset();
        return EndAll(replies, Outcome::kBroken,
                      "the adapter's reply is over the limit of 256 MiB");
      case Child::Wait::kStopped:
        Release()->Dismiss(Seconds(0));
        return EndAll(replies, Outcome::kStopped, "");
    }
  }

  // Blank lines mean nothing.
  Child::Wait WaitForLine(Seconds limit) {
    for (const auto deadline = Clock::now() + limit;;) {
      const Child::Wait wait = child_->WaitForLine(deadline - Clock::now());
      if (!DropBlanks() || wait != Child::Wait::kLine) return wait;
      if (Clock::now() > deadline) return Child::Wait::kTimeout;
    }
  }

  // Whether there were any at the front of the output.
  bool DropBlanks() {
    std::string& output = child_->output();
    const std::size_t blanks = std::min(output.find_first_not_of(" \t\r\n"), output.size());
    output.erase(0, blanks);
    return blanks > 0;
  }

  void DropFirstLine() {
    child_->output().erase(0, FirstLine().size() + 1);
    DropBlanks();
  }

  // An adapter that holds back its replies until its input closes has no hang in its reader.
  void EndInSilence(std::span<Reply> replies, Seconds limit) {
    if (!answered_ && !pace_.impatient) {
      if (child_->output().ends_with('}')) {
        return EndAll(replies, Outcome::kBroken, NotProtocol("reply", kNoLineEnd));
      }
      child_->CloseInput();
      if (child_->WaitForLine(Seconds(1)) == Child::Wait::kLine) {
        const auto why = "it came only when the input was closed; is the output flushed?";
        return EndAll(replies, Outcome::kBroken, NotProtocol("reply", why));
      }
    }
    EndAll(replies, Outcome::kHang,
           fmt::format("no reply within {:.1f} s{}", limit.count(), Release()->DescribeErrors()));
  }

  void TakeReplies(std::span<const Request> requests, std::span<Reply> replies) {
    Result<void> parsed = parser_.Parse(FirstLine(), requests, replies);
    if (parsed) {
      answered_ = true;
      DropFirstLine();
      if (child_->output().empty()) return;
      parsed = BadArgument("nothing was asked");
    }
    EndAll(replies, Outcome::kBroken, NotProtocol("reply", parsed.error().message));
  }

  static void EndAll(std::span<Reply> replies, Outcome outcome, const std::string& message) {
    for (Reply& reply : replies) reply.End(outcome, message);
  }

  std::string_view FirstLine() const {
    const std::string_view output = child_->output();
    return output.substr(0, output.find('\n'));
  }

  std::string NotProtocol(std::string_view what, std::string_view why) {
    const std::string line = Escape(FirstLine().substr(0, 300));
    // A moment for what it is about to say on its standard error.
    child_->CloseInput();
    child_->WaitForEnd(Seconds(0.1));
    return fmt::format("the adapter's {} is not protocol 1 ({}):\n{}{}", what, why, line,
                       Release()->DescribeErrors());
  }

  std::unique_ptr<Child> Release() { return std::move(child_); }

  Launcher launch_;
  ProcessLimits limits_;
  Pace pace_;
  std::optional<Capabilities> capabilities_;
  std::unique_ptr<Child> child_;
  ReplyParser parser_;
  Seconds start_time_{0};
  std::optional<std::string> broken_;
  bool warms_up_ = true;
  bool answered_ = false;
  bool hang_confirmed_ = false;
};

}  // namespace

Result<std::unique_ptr<Subject>> ConnectAdapter(Launcher launch, ProcessLimits limits) {
  auto subject = std::make_unique<AdapterSubject>(std::move(launch), limits);
  if (const Result<void> started = subject->Start(); !started)
    return tl::unexpected(started.error());
  return subject;
}

Result<std::unique_ptr<Subject>> StartAdapter(std::vector<std::string> command,
                                              ProcessLimits limits) {
  return ConnectAdapter([command = std::move(command)] { return Child::Spawn(command); }, limits);
}

}  // namespace splitcheck
