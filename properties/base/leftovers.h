// Sees to it that no temporary file or child process outlives this process, however it ends. A
// small shell waits for that, so an abort or SIGKILL is covered too.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// A private folder under TMPDIR, which goes with all that it holds.
const Result<std::filesystem::path>& ScratchFolder();

// The process group is killed if this process ends between the two calls.
void WatchGroup(pid_t group);
void ForgetGroup(pid_t group);

// Extends this, at a normal exit, to descendants that have left their group, as daemons do. It
// changes the whole process, so it is for a program's own use.
void AdoptOrphans();

}  // namespace splitcheck
