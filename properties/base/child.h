// A child process with pipes. It leads a process group, which is killed with it. This process's
// handling of signals is neither changed nor relied on.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// A child that prints more than this without its output being taken is cut off.
inline constexpr std::size_t kLargestReply = std::size_t{256} << 20;

class Child {
 public:
  using Seconds = std::chrono::duration<double>;

  enum class Wait {
    kLine,   // A whole line has come.
    kEnded,  // It has exited.
    kTimeout,
    kStopped,
    kTooLong,
  };

  // `environment` holds NAME=VALUE entries to add to this process's.
  static Result<std::unique_ptr<Child>> Spawn(std::span<const std::string> command,
                                              std::span<const std::string> environment = {});

  // Runs `serve` in a copy of this process, with the descriptor that stands for its input and
  // output.
  static Result<std::unique_ptr<Child>> Fork(const std::function<void(int descriptor)>& serve);

  ~Child();

  // Waits end early once `stop` is requested.
  void StopOn(std::stop_token stop) { stop_ = std::move(stop); }

  void Send(std::string bytes);
  void CloseInput();

  // Takes each piece that the child prints, and appends to the output what is to be kept of it.
  using Filter = std::function<void(std::string_view piece, std::string& output)>;
  void FilterOutput(Filter filter);

  Wait WaitForLine(Seconds limit);
  Wait WaitForEnd(Seconds limit);

  // Lets it clean up after itself: closes its input and, if it outlasts `grace`, sends SIGTERM.
  void Dismiss(Seconds grace);

  // All that it has printed and that has not been cleared.
  std::string& output();

  // The end of its standard error.
  std::string& errors();

  // Once it has ended: its exit status, or 0 and the signal that killed it.
  int exit_status() const;
  int signal() const;

  // "it exited with status 1" or the like, then the end of its standard error.
  std::string DescribeEnd();
  std::string DescribeErrors();

 private:
  struct State;
  enum class Until { kLine, kEnd, kEndEvenIfStopped };

  Child();
  Wait Run(Seconds limit, Until until);

  std::unique_ptr<State> state_;
  std::stop_token stop_;
};

}  // namespace splitcheck
