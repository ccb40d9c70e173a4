#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::cli {
namespace {

std::atomic<bool> pipe_is_closed = false;
std::atomic<const std::string*> bus_error_message = nullptr;

std::string Message(std::string_view text) { return "splitcheck: " + Printable(text) + '\n'; }

}  // namespace

Result<void> Print(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EPIPE) pipe_is_closed = true;
    if (count < 0) return SystemFailure("standard output");
    bytes.remove_prefix(count);
  }
  return {};
}

int StatusOf(const Result<Exit>& exit) {
  if (!exit && !pipe_is_closed) Tell(exit.error().message);
  return static_cast<int>(exit.value_or(pipe_is_closed ? Exit::kClosedPipe : Exit::kBadInput));
}

Result<Exit> Conclude(std::string_view text, Exit exit) {
  return Print(text).map([=] { return exit; });
}

Result<void> Printer::Add(std::string_view bytes) {
  constexpr std::size_t kLargeWrite = std::size_t{64} << 10;
  if (bytes.size() >= kLargeWrite) return Flush().and_then([&] { return Print(bytes); });
  pending_ += bytes;
  return pending_.size() >= kLargeWrite ? Flush() : Result<void>();
}

Result<Exit> Printer::Finish(const Result<void>& so_far) {
  const Result<void> flushed = Flush();
  return (so_far ? flushed : so_far).map([] { return Exit::kPassed; });
}

Result<void> Printer::Flush() {
  Result<void> printed = Print(pending_);
  pending_.clear();
  return printed;
}

void Tell(std::string_view message) { std::fputs(Message(message).c_str(), stderr); }

void StatusLine::Show(std::string_view text) {
  winsize window = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  const std::size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;
  std::fprintf(stderr, "\r%s\x1b[K", Escape(text).substr(0, width).c_str());
  shown_ = true;
}

void StatusLine::Clear() {
  if (std::exchange(shown_, false)) std::fputs("\r\x1b[K", stderr);
}

std::stop_token StopOnSignals() {
  // With no callback on its tokens, a request is one atomic change, which a handler may make.
  static std::stop_source source;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup a hang-up stays ignored.
    const auto previous = std::signal(signal, [](int) { source.request_stop(); });
    if (signal == SIGHUP && previous == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return source.get_token();
}

void BlameForBusErrors(const std::filesystem::path& path) {
  static const std::string kBlame = Message(path.string() + ": the file shrank while it was read");
  bus_error_message = &kBlame;
  std::signal(SIGBUS, [](int) {
    const std::string& message = *bus_error_message;
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(Exit::kBadInput));
  });
}

}  // namespace splitcheck::cli
