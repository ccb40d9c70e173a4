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

#include "splitcheck/properties/channel.h"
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
  void FilterOutput(Filter filter) { filter_ = std::move(filter); }

  Wait WaitForLine(Seconds limit) { return Run(limit, Until::kLine); }
  Wait WaitForEnd(Seconds limit) { return Run(limit, Until::kEnd); }

  // Lets it clean up after itself: closes its input and, if it outlasts `grace`, sends SIGTERM.
  void Dismiss(Seconds grace);

  // All that it has printed and that has not been cleared.
  std::string& output() { return output_; }

  // The end of its standard error.
  std::string& errors() { return errors_; }

  // Once it has ended: its exit status, or 0 and the signal that killed it.
  int exit_status() const { return exit_status_; }
  int signal() const { return signal_; }

  // "it exited with status 1" or the like, then the end of its standard error.
  std::string DescribeEnd();
  std::string DescribeErrors();

 private:
  enum class Until { kLine, kEnd, kEndEvenIfStopped };

  Child() = default;
  void Adopt(pid_t child);
  void Reap(int options);
  void Write();
  std::string_view ReadFrom(ChannelEnd& end);
  bool Pump(std::chrono::nanoseconds patience);
  void Drain();
  Wait Run(Seconds limit, Until until);

  ChannelEnd in_;
  // The child's end of its input pipe. While it is open here, no write can raise SIGPIPE.
  ChannelEnd in_reader_;
  ChannelEnd out_;
  ChannelEnd err_;
  std::string unsent_;
  std::size_t sent_ = 0;
  std::array<char, std::size_t{64} << 10> chunk_;
  Filter filter_;

  pid_t pid_ = 0;
  bool forked_ = false;
  bool exited_ = false;
  bool status_is_known_ = false;
  int exit_status_ = 0;
  int signal_ = 0;
  std::string output_;
  std::string errors_;
  std::stop_token stop_;
};

}  // namespace splitcheck
