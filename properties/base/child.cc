#include "splitcheck/properties/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <vector>

#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/leftovers.h"

namespace splitcheck {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kErrorTail = std::size_t{32} << 10;
// How often a wait looks at the clock, the stop token and the child.
constexpr std::chrono::nanoseconds kTick = std::chrono::milliseconds(20);

std::vector<char*> Pointers(std::span<const std::string> words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

// In a session of its own, with every signal at its default. Returns an errno.
int Start(std::vector<char*> arguments, char* const* variables, std::array<int, 3> streams,
          pid_t& pid) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&files, streams.at(i), i);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  arguments.push_back(nullptr);
  int error = posix_spawnp(&pid, arguments[0], &files, &attributes, arguments.data(), variables);
  if (error == ENOEXEC) {  // A script with no #! line, which a shell runs.
    const std::array<std::string, 4> shell = {"/bin/sh", "-c", R"(exec "$@")", "sh"};
    const std::vector<char*> first = Pointers(shell);
    arguments.insert(arguments.begin(), first.begin(), first.end());
    error = posix_spawn(&pid, arguments[0], &files, &attributes, arguments.data(), variables);
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

tl::unexpected<Error> CannotStart(std::string_view what, int error) {
  return Fail(error == ENOMEM ? ErrorCause::kOutOfMemory : ErrorCause::kIo, 0,
              fmt::format("cannot {}: {}", what, std::strerror(error)));
}

}  // namespace

Child::~Child() {
  if (pid_ == 0 || exited_) return;
  kill(-pid_, SIGKILL);
  Reap(0);
}

void Child::Adopt(pid_t child) {
  pid_ = child;
  WatchGroup(pid_);
  for (const int end : {in_.get(), out_.get(), err_.get()}) fcntl(end, F_SETFL, O_NONBLOCK);
}

// Its descendants go too, which closes any pipes that they hold.
void Child::Reap(int options) {
  int status = 0;  // It stays so if this process ignores SIGCHLD, and the status is lost.
  const pid_t reaped = TEMP_FAILURE_RETRY(waitpid(pid_, &status, options));
  if (reaped == 0) return;
  exited_ = true;
  status_is_known_ = reaped == pid_;
  exit_status_ = WEXITSTATUS(status);
  signal_ = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  kill(-pid_, SIGKILL);
  while (waitpid(-pid_, nullptr, 0) > 0) {
  }
  ForgetGroup(pid_);
}

void Child::Write() {
  const std::string_view rest = std::string_view(unsent_).substr(sent_);
  const ssize_t count = forked_ ? send(in_.get(), rest.data(), rest.size(), MSG_NOSIGNAL)
                                : write(in_.get(), rest.data(), rest.size());
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
  sent_ = count < 0 ? unsent_.size() : sent_ + count;
  if (sent_ < unsent_.size()) return;
  unsent_ = std::string();
  sent_ = 0;
}

std::string_view Child::ReadFrom(ChannelEnd& end) {
  const ssize_t count = read(end.get(), chunk_.data(), chunk_.size());
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) end = {};
  return {chunk_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

// Waits up to `patience`, which is under a second, and moves the bytes that can move. Returns
// whether there were any.
bool Child::Pump(std::chrono::nanoseconds patience) {
  std::array<pollfd, 3> ends = {{{unsent_.empty() ? -1 : in_.get(), POLLOUT, 0},
                                 {out_.get(), POLLIN, 0},
                                 {err_.get(), POLLIN, 0}}};
  const timespec timeout = {0, patience.count()};
  if (ppoll(ends.data(), ends.size(), &timeout, nullptr) <= 0) return false;
  if (ends[0].revents != 0) Write();
  if (ends[1].revents != 0) {
    const std::string_view bytes = ReadFrom(out_);
    if (filter_) {
      filter_(bytes, output_);
    } else {
      output_ += bytes;
    }
  }
  if (ends[2].revents != 0) errors_ += ReadFrom(err_);
  if (errors_.size() > 2 * kErrorTail) errors_.erase(0, errors_.size() - kErrorTail);
  return true;
}

// Takes what the pipes hold, and does not wait for a daemon that keeps them open.
void Child::Drain() {
  constexpr int kMostChunks = 32;
  for (int i = 0; i < kMostChunks && Pump({}); ++i) {
  }
}

Result<std::unique_ptr<Child>> Child::Spawn(std::span<const std::string> command,
                                            std::span<const std::string> environment) {
  if (command.empty()) return BadArgument("the command is empty");
  std::vector<char*> variables = Pointers(environment);
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);

  // Pipes, since /dev/stdin and /dev/stdout cannot be opened on sockets.
  std::unique_ptr<Child> child(new Child());
  ChannelEnd its_out;
  ChannelEnd its_err;
  if (!MakePipe(child->in_reader_, child->in_) || !MakePipe(child->out_, its_out) ||
      !MakePipe(child->err_, its_err)) {
    return CannotStart("run " + command[0], errno);
  }
  pid_t pid = 0;
  const int error = Start(Pointers(command), variables.data(),
                          {child->in_reader_.get(), its_out.get(), its_err.get()}, pid);
  if (error != 0) return CannotStart("run " + command[0], error);
  child->Adopt(pid);
  return child;
}

Result<std::unique_ptr<Child>> Child::Fork(const std::function<void(int)>& serve) {
  std::unique_ptr<Child> child(new Child());
  ChannelEnd its_end;
  ChannelEnd its_err;
  if (!MakeSocketPair(child->out_, its_end) || !MakePipe(child->err_, its_err)) {
    return CannotStart("fork", errno);
  }
  child->in_ = ChannelEnd::CopyOf(child->out_.get());
  if (!child->in_) return CannotStart("fork", errno);
  std::fflush(nullptr);  // Or both processes would write what is buffered.
  const pid_t pid = fork();
  if (pid < 0) return CannotStart("fork", errno);
  setpgid(pid, pid);  // In both, so that neither depends on which runs first.
  if (pid == 0) {
    child.reset();
    Cancellation::ForgetAll();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(its_err.get(), STDOUT_FILENO);
    dup2(its_err.get(), STDERR_FILENO);
    serve(its_end.get());
    _exit(0);
  }
  child->forked_ = true;
  child->Adopt(pid);
  return child;
}

void Child::Send(std::string bytes) {
  if (!in_) return;
  unsent_ = unsent_.empty() ? std::move(bytes) : unsent_ + bytes;
  Write();
}

void Child::CloseInput() {
  if (forked_ && in_) shutdown(in_.get(), SHUT_WR);
  in_ = {};
}

void Child::Dismiss(Seconds grace) {
  constexpr Seconds kMoment(0.5);
  CloseInput();
  if (Run(stop_.stop_requested() ? kMoment : grace, Until::kEndEvenIfStopped) == Wait::kEnded)
    return;
  kill(-pid_, SIGTERM);
  Run(2 * kMoment, Until::kEndEvenIfStopped);
}

Child::Wait Child::Run(Seconds limit, Until until) {
  const auto start = Clock::now();
  // No signal tells of its exit, but one that has closed its output is about to end.
  std::chrono::nanoseconds nap = std::chrono::microseconds(20);
  for (std::size_t searched = 0, turn = 0;; ++turn) {
    if (until == Until::kLine && output_.find('\n', searched) != std::string::npos) {
      return Wait::kLine;
    }
    searched = output_.size();
    if (output_.size() > kLargestReply) return Wait::kTooLong;
    if (exited_) return Wait::kEnded;
    if (turn > 0) Reap(WNOHANG);
    if (exited_) {
      Drain();
      continue;
    }
    if (until != Until::kEndEvenIfStopped && stop_.stop_requested()) return Wait::kStopped;
    if (turn > 0 && Clock::now() - start > limit) return Wait::kTimeout;
    if (!out_) nap = std::min(nap * 3 / 2, kTick);
    Pump(out_ ? kTick : nap);
  }
}

std::string Child::DescribeEnd() {
  if (!status_is_known_) return "it ended" + DescribeErrors();
  return (signal() != 0
              ? fmt::format("it was killed by signal {} ({})", signal(), strsignal(signal()))
              : fmt::format("it exited with status {}", exit_status())) +
         DescribeErrors();
}

std::string Child::DescribeErrors() {
  constexpr std::size_t kShown = 3000;
  Drain();
  std::string_view tail = errors();
  tail = tail.substr(0, tail.find_last_not_of("\r\n") + 1);
  tail.remove_prefix(tail.size() - std::min(tail.size(), kShown));
  return tail.empty() ? "" : fmt::format("\nits standard error ended with:\n{}", tail);
}

}  // namespace splitcheck
