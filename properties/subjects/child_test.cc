#include "splitcheck/properties/child.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

#include "splitcheck/properties/cancellation.h"

namespace splitcheck {
namespace {

constexpr Child::Seconds kLong(100);

std::unique_ptr<Child> Shell(const std::string& script) {
  return Child::Spawn(std::vector<std::string>{"sh", "-c", script}).value();
}

bool IsAtDefault(int signal) {
  struct sigaction action = {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL;
}

TEST(Child, AForkedOneHasNoneOfItsParentsDeadlines) {
  const Cancellation expired({}, Cancellation::Clock::now());
  ASSERT_TRUE(IsCancelled(1 << 20));
  const auto child = Child::Fork([](int) { _exit(IsCancelled(1 << 20) ? 1 : 7); }).value();
  ASSERT_EQ(child->WaitForEnd(kLong), Child::Wait::kEnded);
  EXPECT_EQ(child->exit_status(), 7);
}

TEST(Child, WritingToOneThatHasGoneRaisesNoSignalAndSetsNoHandler) {
  for (const int signal : {SIGPIPE, SIGCHLD}) std::signal(signal, SIG_DFL);
  for (const auto& child : {Shell("exit 3"), Child::Fork([](int) { _exit(3); }).value()}) {
    EXPECT_TRUE(IsAtDefault(SIGPIPE) && IsAtDefault(SIGCHLD));
    EXPECT_EQ(child->WaitForEnd(kLong), Child::Wait::kEnded);
    child->Send(std::string(1 << 20, 'a'));
    EXPECT_EQ(child->WaitForLine(kLong), Child::Wait::kEnded);
    EXPECT_EQ(child->exit_status(), 3);
  }
}

TEST(Child, EndsInAHostThatIgnoresSigchldAndHasNoStandardInput) {
  const auto run = [] {
    std::signal(SIGCHLD, SIG_IGN);
    close(STDIN_FILENO);
    const std::unique_ptr<Child> child = Shell("read -r line; echo \"$line$line\"");
    child->Send("ab\n");
    const bool ended = child->WaitForEnd(kLong) == Child::Wait::kEnded;
    _exit(ended && child->output() == "abab\n" ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace splitcheck
