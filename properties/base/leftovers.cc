#include "splitcheck/properties/leftovers.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "splitcheck/properties/channel.h"
#include "splitcheck/properties/files.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

// Each line of its input lists the groups that are alive. The input ends when this process does.
constexpr const char* kSweeper = R"(while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
command -p rm -rf -- "$1")";

std::set<pid_t> Children() {
  std::set<pid_t> children;
  std::error_code ignored;
  for (const fs::path& thread : fs::directory_iterator("/proc/self/task", ignored)) {
    std::ifstream list(thread / "children");
    for (pid_t child = 0; list >> child;) children.insert(child);
  }
  return children;
}

class Leftovers {
 public:
  static Leftovers& Get() {
    static Leftovers leftovers;
    return leftovers;
  }

  const Result<fs::path>& folder() const { return folder_; }

  void SetAlive(pid_t group, bool alive) {
    const std::lock_guard lock(mutex_);
    groups_.erase(group);
    if (alive) groups_.insert(group);
    std::string line;
    for (const pid_t one : groups_) (line += std::to_string(one)) += ' ';
    line += '\n';
    send(to_sweeper_.get(), line.data(), line.size(), MSG_NOSIGNAL);
  }

  void Adopt() {
    if (spared_) return;
    spared_ = Children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }

 private:
  Leftovers() {
    const char* root = std::getenv("TMPDIR");
    std::string name =
        fs::absolute(root != nullptr && *root != '\0' ? root : "/tmp") / "splitcheck-XXXXXX";
    folder_ = mkdtemp(name.data()) != nullptr ? Result<fs::path>(name) : SystemFailure(name);
    StartSweeper(folder_.value_or(""));
  }

  ~Leftovers() {
    if (getpid() != owner_) return;  // A forked child has exited.
    if (spared_) KillOrphans();
    shutdown(to_sweeper_.get(), SHUT_WR);
    if (sweeper_ != 0) waitpid(sweeper_, nullptr, 0);
    std::error_code ignored;
    if (folder_) fs::remove_all(*folder_, ignored);
  }

  // In a session of its own, where no signal to this process's group reaches it.
  void StartSweeper(const fs::path& folder) {
    ChannelEnd its_input;
    if (!MakeSocketPair(its_input, to_sweeper_)) return;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, its_input.get(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const std::array<const char*, 6> words = {"sh", "-c", kSweeper, "sh", folder.c_str(), nullptr};
    const std::array<char*, 1> no_variables = {};
    posix_spawn(&sweeper_, "/bin/sh", &files, &attributes, const_cast<char* const*>(words.data()),
                no_variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
  }

  // Killing one may hand over its own children. Those in this session came from the caller's shell.
  void KillOrphans() const {
    for (bool killed = true; std::exchange(killed, false);) {
      for (const pid_t child : Children()) {
        if (spared_->contains(child) || getsid(child) == getsid(0)) continue;
        killed |= kill(child, SIGKILL) == 0 && waitpid(child, nullptr, 0) == child;
      }
    }
  }

  Result<fs::path> folder_;
  pid_t owner_ = getpid();
  pid_t sweeper_ = 0;
  ChannelEnd to_sweeper_;
  std::mutex mutex_;
  std::set<pid_t> groups_;
  std::optional<std::set<pid_t>> spared_;  // The children from before orphans were adopted.
};

}  // namespace

const Result<fs::path>& ScratchFolder() { return Leftovers::Get().folder(); }

void WatchGroup(pid_t group) { Leftovers::Get().SetAlive(group, true); }

void ForgetGroup(pid_t group) { Leftovers::Get().SetAlive(group, false); }

void AdoptOrphans() { Leftovers::Get().Adopt(); }

}  // namespace splitcheck
