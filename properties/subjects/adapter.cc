#include "adapter.h"

#include <fmt/core.h>

#include <algorithm>

#include "pace.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/protocol.h"
#include "streamed_digests.h"

namespace splitcheck {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = Child::Seconds;

constexpr std::string_view kNoLineEnd = "it has no line end";

class AdapterSubject final : public Subject {
 public:
  AdapterSubject(Launcher launch, const ProcessLimits& limits)
      : launch_(std::move(launch)), limits_(limits), pace_(limits.timeout) {}

  ~AdapterSubject() override {
    if (child_) child_->Dismiss(Seconds(1) + start_time_);
  }

  const Capabilities& capabilities() const override { return *capabilities_; }

  void SetImpatient(bool impatient) override { pace_.impatient = impatient; }

  bool Restart(Seconds most) override {
    if (start_time_ >= most) return false;
    if (child_) Release()->Dismiss(Seconds(1));
    return true;
  }

  void Read(const Request& request, Reply& reply) override {
    Exchange({&request, 1}, {&reply, 1});
    if (reply.outcome != Outcome::kHang || pace_.impatient || hang_confirmed_) return;
    Reply timed_out = std::exchange(reply, {});
    Exchange({&request, 1}, {&reply, 1});
    hang_confirmed_ = reply.outcome == Outcome::kHang;
    if (reply.outcome == Outcome::kOk || reply.outcome == Outcome::kRefused) {
      NoteUnrepeated(std::move(timed_out), reply);
    }
  }

  void ReadAll(std::span<const Request> requests, std::span<Reply> replies) override {
    if (requests.size() == 1) Read(requests[0], replies[0]);
    if (requests.size() <= 1) return;
    if (requests.size() > capabilities_->batch)
      return ReadInParts(requests, replies, capabilities_->batch);
    Exchange(requests, replies);
    if (replies[0].outcome != Outcome::kCrash && replies[0].outcome != Outcome::kHang) return;
    // Halving finds which request it was, if it was one alone.
    Reply of_batch = replies[0];
    for (Reply& reply : replies) reply.Clear();
    ReadInParts(requests, replies, (requests.size() + 1) / 2);
    if (std::ranges::count(replies, of_batch.outcome, &Reply::outcome) != 0) return;
    // The first request is a case's unsplit read, whose reply is always looked at.
    if (replies[0].outcome != Outcome::kBroken) NoteUnrepeated(std::move(of_batch), replies[0]);
  }

  WriteReply Write(const WrittenRecords& records, const Settings& settings) override {
    Reply reply;
    WriteReply written;
    Result<std::filesystem::path> path = ScratchPath(capabilities_->suffix);
    if (!path) return {Outcome::kBroken, path.error().message};
    if (!EnsureStarted({&reply, 1})) return {reply.outcome, reply.message};
    const std::string line = FormatWrite(records, *path, settings, *capabilities_);
    // A hang here cannot be confirmed by a replay, so the wait is never cut short.
    const Seconds limit =
        pace_.Limit({1, 8.0 * static_cast<double>(line.size())}) + 3 * limits_.timeout;
    Converse(line, {&reply, 1}, limit, [&] { return ParseWriteReply(FirstLine(), written); });
    if (reply.outcome != Outcome::kOk) written = {reply.outcome, reply.message};
    if (written.outcome == Outcome::kOk) {
      Result<std::string> bytes = ReadWholeFile(*path);
      if (!bytes)
        written = {Outcome::kBroken, "the adapter says that it wrote " + bytes.error().message};
      written.bytes = std::move(bytes).value_or("");
    }
    if (written.outcome == Outcome::kBroken) broken_ = written.message;
    std::error_code ignored;
    std::filesystem::remove_all(*path, ignored);
    return written;
  }

  Result<void> Start() {
    const auto began = Clock::now();
    Result<std::unique_ptr<Child>> child = launch_();
    if (!child) return Forward(child);
    child_ = std::move(*child);
    child_->StopOn(limits_.stop);
    const Child::Wait wait = WaitForLine(limits_.start_timeout);
    if (wait == Child::Wait::kStopped)
      return Fail(ErrorCause::kStopped, 0, "the run was interrupted");
    if (wait == Child::Wait::kEnded && child_->output().empty()) {
      return Fail(ErrorCause::kBrokenSubject, 0,
                  "the adapter never said hello: " + Release()->DescribeEnd());
    }
    if (wait != Child::Wait::kLine && child_->output().empty()) {
      return Fail(
          ErrorCause::kBrokenSubject, 0,
          fmt::format("the adapter did not say hello within {:g} s; is its output flushed?{}",
                      limits_.start_timeout.count(), Release()->DescribeErrors()));
    }
    const Result<Capabilities> hello = ParseHello(FirstLine());
    if (!hello)
      return Fail(ErrorCause::kBrokenSubject, 0, NotProtocol("first line", hello.error().message));
    if (wait == Child::Wait::kTimeout)
      return Fail(ErrorCause::kBrokenSubject, 0, NotProtocol("first line", kNoLineEnd));
    if (!capabilities_) capabilities_ = *hello;
    parser_.reads_offsets = capabilities_->offsets;
    DropFirstLine();
    start_time_ = Clock::now() - began;
    // Giving up early saves nothing if starting again takes longer.
    pace_.least_wait = std::max(pace_.least_wait, start_time_);
    is_warm_ = false;
    return {};
  }

 private:
  void ReadInParts(std::span<const Request> requests, std::span<Reply> replies, std::size_t part) {
    for (std::size_t first = 0; first < requests.size(); first += part) {
      const std::size_t count = std::min(part, requests.size() - first);
      ReadAll(requests.subspan(first, count), replies.subspan(first, count));
    }
  }

  // A fresh process has given `reply`, where an older one had crashed or timed out. One timeout in
  // a run is only a slow answer, and so is any that was cut short.
  void NoteUnrepeated(Reply failed, Reply& reply) {
    if (failed.outcome == Outcome::kHang && (pace_.impatient || !std::exchange(was_slow_, true))) {
      reply.slow_answers += pace_.impatient ? 0 : 1;
      return;
    }
    reply = std::move(failed);
    reply.needs_earlier_requests = true;
  }

  // If it cannot be, this ends the replies.
  bool EnsureStarted(std::span<Reply> replies) {
    if (!child_ && !broken_ && !limits_.stop.stop_requested()) {
      if (const Result<void> started = Start(); !started) broken_ = started.error().message;
    }
    if (limits_.stop.stop_requested()) return EndAll(replies, Outcome::kStopped, ""), false;
    if (broken_) EndAll(replies, Outcome::kBroken, *broken_);
    return !broken_;
  }

  void Exchange(std::span<const Request> requests, std::span<Reply> replies) {
    if (!EnsureStarted(replies)) return;
    const Pace::Work work = Pace::WorkOf(requests, capabilities_->drive);
    const auto began = Clock::now();
    Result<std::string> line = FormatRequests(requests, *capabilities_);
    if (!line) return EndAll(replies, Outcome::kBroken, line.error().message);
    // A process's first request may load half an engine, so it gets longer and does not set the
    // pace.
    const bool is_first = !std::exchange(is_warm_, true);
    const Seconds to_load = load_time_ ? 4 * *load_time_ : 2 * limits_.timeout + 4 * start_time_;
    if (requests.size() == 1 && requests[0].digests) {
      child_->FilterOutput(std::bind_front(&ReplyDigester::Filter, ReplyDigester()));
    }
    Converse(std::move(*line), replies, pace_.Limit(work) + (is_first ? to_load : Seconds(0)),
             [&] { return parser_.Parse(FirstLine(), requests, replies); });
    const Seconds took = Clock::now() - began;
    if (is_first && !load_time_) load_time_ = child_ ? took : Seconds(0);
    if (child_ && !is_first) pace_.Observe(work, took);
    if (replies[0].outcome == Outcome::kBroken) broken_ = replies[0].message;
  }

  // Leaves no child unless it answered. `parse` takes the reply from the first line of its output.
  void Converse(std::string line, std::span<Reply> replies, Seconds limit,
                const std::function<Result<void>()>& parse) {
    child_->errors().clear();
    child_->Send(std::move(line));
    switch (WaitForLine(limit)) {
      case Child::Wait::kLine:
        return TakeReplies(parse(), replies);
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

  void TakeReplies(Result<void> parsed, std::span<Reply> replies) {
    if (!parsed && parsed.error().cause == ErrorCause::kOverLimit) {
      child_.reset();
      return EndAll(replies, Outcome::kBroken, parsed.error().message);
    }
    if (parsed) {
      answered_ = true;
      child_->FilterOutput({});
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
  std::optional<Seconds> load_time_;  // What the very first request took.
  bool is_warm_ = false;
  bool was_slow_ = false;
  bool answered_ = false;
  bool hang_confirmed_ = false;
};

}  // namespace

Result<std::unique_ptr<Subject>> ConnectAdapter(Launcher launch, const ProcessLimits& limits) {
  auto subject = std::make_unique<AdapterSubject>(std::move(launch), limits);
  if (Result<void> started = subject->Start(); !started) return Forward(started);
  return subject;
}

Result<std::unique_ptr<Subject>> StartAdapter(std::vector<std::string> command,
                                              const ProcessLimits& limits) {
  return ConnectAdapter([command = std::move(command)] { return Child::Spawn(command); }, limits);
}

}  // namespace splitcheck
