#include "splitcheck/properties/child.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <csignal>
#include <cstring>
#include <list>
#include <vector>

#include "splitcheck/properties/leftovers.h"

namespace splitcheck {
namespace {

constexpr std::size_t kErrorTail = std::size_t{32} << 10;
constexpr std::uint64_t kTickMilliseconds = 20;

template <typename Handle>
uv_stream_t* AsStream(Handle* handle) {
  return reinterpret_cast<uv_stream_t*>(handle);
}

std::vector<char*> Pointers(std::span<const std::string> words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

}  // namespace

struct Child::State {
  struct Write {
    uv_write_t request;
    std::string bytes;
  };

  State() {
    // A child that has gone is noticed by its exit, and must not take this process with it.
    std::signal(SIGPIPE, SIG_IGN);
    uv_loop_init(&loop);
    loop.data = this;
    for (uv_pipe_t* pipe : {&in, &out, &err}) uv_pipe_init(&loop, pipe, 0);
    // Wakes the loop to look at the clock and at the stop token.
    uv_timer_init(&loop, &tick);
    uv_timer_start(
        &tick, [](uv_timer_t* timer) { uv_stop(timer->loop); }, kTickMilliseconds,
        kTickMilliseconds);
  }

  ~State() {
    if (pid != 0 && !exited) kill(-pid, SIGKILL);
    if (forked && !exited) Reap(0);
    while (pid != 0 && !exited) uv_run(&loop, UV_RUN_ONCE);
    const auto close = [](uv_handle_t* handle, void*) {
      if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
    };
    uv_walk(&loop, close, nullptr);
    while (uv_run(&loop, UV_RUN_DEFAULT) != 0) {
    }
    uv_loop_close(&loop);
  }

  static State& Of(const uv_loop_t* loop) { return *static_cast<State*>(loop->data); }

  void StartReading() {
    const auto allocate = [](uv_handle_t* handle, std::size_t, uv_buf_t* buffer) {
      auto& space = Of(handle->loop).chunk;
      *buffer = uv_buf_init(space.data(), space.size());
    };
    const auto take = [](uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer) {
      State& state = Of(stream->loop);
      if (count < 0) {
        ++state.closed_pipes;
        uv_read_stop(stream);
      } else if (stream == AsStream(&state.out)) {
        state.output.append(buffer->base, count);
      } else {
        state.errors.append(buffer->base, count);
        if (state.errors.size() > 2 * kErrorTail)
          state.errors.erase(0, state.errors.size() - kErrorTail);
      }
    };
    uv_read_start(AsStream(&out), allocate, take);
    uv_read_start(AsStream(&err), allocate, take);
  }

  // Its descendants go too, which closes any pipes that they hold.
  void Exited(int status, int killed_by) {
    exited = true;
    exit_status = status;
    signal = killed_by;
    kill(-pid, SIGKILL);
    while (waitpid(-pid, nullptr, 0) > 0) {
    }
    ForgetGroup(pid);
  }

  // For a forked child, which libuv knows nothing of.
  void Reap(int options) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, options)) == 0) return;
    Exited(WEXITSTATUS(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0);
  }

  uv_loop_t loop;
  uv_process_t process;
  uv_pipe_t in;
  uv_pipe_t out;
  uv_pipe_t err;
  uv_timer_t tick;
  std::list<Write> writes;
  std::array<char, std::size_t{64} << 10> chunk;

  pid_t pid = 0;
  bool forked = false;
  bool exited = false;
  int exit_status = 0;
  int signal = 0;
  int closed_pipes = 0;
  std::string output;
  std::string errors;
};

Child::Child() : state_(std::make_unique<State>()) {}

Child::~Child() = default;

Result<std::unique_ptr<Child>> Child::Spawn(std::span<const std::string> command,
                                            std::span<const std::string> environment) {
  if (command.empty()) return BadArgument("the command is empty");
  std::unique_ptr<Child> child(new Child());
  State& state = *child->state_;
  std::vector<char*> arguments = Pointers(command);
  arguments.push_back(nullptr);
  std::vector<char*> variables = Pointers(environment);
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);

  // Real pipes, since /dev/stdin and /dev/stdout cannot be opened on libuv's sockets.
  std::array<uv_stdio_container_t, 3> stdio = {};
  const std::array pipes = {&state.in, &state.out, &state.err};
  int status = 0;
  std::size_t made = 0;
  for (std::array<uv_file, 2> ends = {}; made < stdio.size(); ++made) {
    status = uv_pipe(ends.data(), 0, 0);
    if (status != 0) break;
    uv_pipe_open(pipes.at(made), ends.at(made == 0 ? 1 : 0));
    stdio.at(made) = {UV_INHERIT_FD, {.fd = ends.at(made == 0 ? 0 : 1)}};
  }
  const uv_process_options_t options = {
      .exit_cb =
          [](uv_process_t* process, std::int64_t code, int killed_by) {
            State::Of(process->loop).Exited(static_cast<int>(code), killed_by);
          },
      .file = arguments[0],
      .args = arguments.data(),
      .env = variables.data(),
      .flags = UV_PROCESS_DETACHED,
      .stdio_count = stdio.size(),
      .stdio = stdio.data()};
  if (status == 0) status = uv_spawn(&state.loop, &state.process, &options);
  for (std::size_t i = 0; i < made; ++i) close(stdio.at(i).data.fd);
  if (status != 0) {
    return Fail(ErrorCause::kIo, 0,
                fmt::format("cannot run {}: {}", command[0], uv_strerror(status)));
  }
  state.pid = state.process.pid;
  WatchGroup(state.pid);
  state.StartReading();
  return child;
}

Result<std::unique_ptr<Child>> Child::Fork(const std::function<void(int)>& serve) {
  std::array<int, 2> channel = {};
  std::array<int, 2> errors = {};
  std::fflush(nullptr);  // Or both processes would write what is buffered.
  const bool piped = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 &&
                     uv_pipe(errors.data(), 0, 0) == 0;
  const pid_t pid = piped ? fork() : -1;
  if (pid < 0)
    return Fail(ErrorCause::kIo, 0, fmt::format("cannot fork: {}", std::strerror(errno)));
  setpgid(pid, pid);  // In both, so that neither depends on which runs first.
  close(channel.at(pid == 0 ? 0 : 1));
  close(errors.at(pid == 0 ? 0 : 1));
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(errors[1], STDOUT_FILENO);
    dup2(errors[1], STDERR_FILENO);
    serve(channel[1]);
    _exit(0);
  }
  std::unique_ptr<Child> child(new Child());
  State& state = *child->state_;
  state.pid = pid;
  state.forked = true;
  WatchGroup(pid);
  uv_pipe_open(&state.in, dup(channel[0]));
  uv_pipe_open(&state.out, channel[0]);
  uv_pipe_open(&state.err, errors[0]);
  state.StartReading();
  return child;
}

void Child::Send(std::string bytes) {
  State::Write& write = state_->writes.emplace_back(uv_write_t{}, std::move(bytes));
  const uv_buf_t buffer =
      uv_buf_init(write.bytes.data(), static_cast<unsigned>(write.bytes.size()));
  const auto done = [](uv_write_t* request, int) {
    State::Of(request->handle->loop).writes.pop_front();
  };
  if (uv_write(&write.request, AsStream(&state_->in), &buffer, 1, done) != 0)
    state_->writes.pop_back();
}

void Child::CloseInput() {
  auto* handle = reinterpret_cast<uv_handle_t*>(&state_->in);
  uv_os_fd_t descriptor = -1;
  if (uv_fileno(handle, &descriptor) != 0) return;
  if (state_->forked) shutdown(descriptor, SHUT_WR);
  uv_close(handle, nullptr);
}

Child::Wait Child::WaitForLine(Seconds limit) { return Run(limit, Until::kLine); }

Child::Wait Child::WaitForEnd(Seconds limit) { return Run(limit, Until::kEnd); }

void Child::Dismiss(Seconds grace) {
  constexpr Seconds kMoment(0.5);
  CloseInput();
  if (Run(stop_.stop_requested() ? kMoment : grace, Until::kEndEvenIfStopped) == Wait::kEnded)
    return;
  kill(-state_->pid, SIGTERM);
  Run(2 * kMoment, Until::kEndEvenIfStopped);
}

Child::Wait Child::Run(Seconds limit, Until until) {
  State& state = *state_;
  const auto start = std::chrono::steady_clock::now();
  // After its exit one more turn empties the pipes, which a daemon of its own may hold open.
  bool drained = false;
  for (std::size_t searched = 0;; uv_run(&state.loop, drained ? UV_RUN_NOWAIT : UV_RUN_ONCE)) {
    if (until == Until::kLine && state.output.find('\n', searched) != std::string::npos) {
      return Wait::kLine;
    }
    searched = state.output.size();
    if (state.forked && !state.exited) state.Reap(state.closed_pipes == 2 ? 0 : WNOHANG);
    if (state.output.size() > kLargestReply) return Wait::kTooLong;
    if (state.exited) {
      if (state.closed_pipes == 2 || std::exchange(drained, true)) return Wait::kEnded;
    } else if (until != Until::kEndEvenIfStopped && stop_.stop_requested()) {
      return Wait::kStopped;
    } else if (std::chrono::steady_clock::now() - start > limit) {
      return Wait::kTimeout;
    }
  }
}

std::string& Child::output() { return state_->output; }

std::string& Child::errors() { return state_->errors; }

int Child::exit_status() const { return state_->exit_status; }

int Child::signal() const { return state_->signal; }

std::string Child::DescribeEnd() {
  return (signal() != 0
              ? fmt::format("it was killed by signal {} ({})", signal(), strsignal(signal()))
              : fmt::format("it exited with status {}", exit_status())) +
         DescribeErrors();
}

std::string Child::DescribeErrors() {
  constexpr std::size_t kShown = 3000;
  uv_run(&state_->loop, UV_RUN_NOWAIT);
  std::string_view tail = errors();
  tail = tail.substr(0, tail.find_last_not_of("\r\n") + 1);
  tail.remove_prefix(tail.size() - std::min(tail.size(), kShown));
  return tail.empty() ? "" : fmt::format("\nits standard error ended with:\n{}", tail);
}

}  // namespace splitcheck
