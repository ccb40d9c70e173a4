// Pipes and sockets to child processes.
#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace splitcheck {

// It closes on exec, and never takes the number of a standard stream that happens to be closed.
class ChannelEnd {
 public:
  ChannelEnd() = default;
  ChannelEnd(ChannelEnd&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ChannelEnd& operator=(ChannelEnd&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~ChannelEnd() {
    if (number_ >= 0) close(number_);
  }

  static ChannelEnd CopyOf(int descriptor) {
    ChannelEnd copy;
    copy.number_ = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return copy;
  }

  // Takes over both of `ends`.
  static bool TakePair(std::array<int, 2> ends, ChannelEnd& first, ChannelEnd& second) {
    first = CopyOf(ends[0]);
    second = CopyOf(ends[1]);
    for (const int end : ends) close(end);
    return first && second;
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_ = -1;
};

// If these return false, errno says why.

inline bool MakePipe(ChannelEnd& reader, ChannelEnd& writer) {
  std::array<int, 2> ends = {};
  return pipe2(ends.data(), O_CLOEXEC) == 0 && ChannelEnd::TakePair(ends, reader, writer);
}

inline bool MakeSocketPair(ChannelEnd& first, ChannelEnd& second) {
  std::array<int, 2> ends = {};
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 &&
         ChannelEnd::TakePair(ends, first, second);
}

}  // namespace splitcheck
