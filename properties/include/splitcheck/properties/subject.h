// The reader under test. The reference reader, a mutant, a user's C++ reader and an adapter
// process all sit behind this interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "splitcheck/properties/case.h"
#include "splitcheck/properties/case_options.h"
#include "splitcheck/properties/dialect.h"
#include "splitcheck/properties/records.h"
#include "splitcheck/properties/stored_file.h"
#include "splitcheck/reader/range.h"

namespace splitcheck {

// How a subject is told to split a file.
enum class Drive {
  kRanges,  // It reads given byte ranges.
  kSize,    // It plans its own splits of about a given size.
  kCount,   // It plans a given number of splits.
};

inline std::string_view Name(Drive drive) {
  return drive == Drive::kRanges ? "ranges" : drive == Drive::kSize ? "size" : "count";
}

// The harness uses only what a subject declares here.
struct Capabilities {
  std::string name;
  Drive drive = Drive::kRanges;
  // Those that it obeys, apart from the codec. With kSeparator set, records are rows of a key and
  // a value.
  std::vector<Option> options;
  std::vector<Codec> codecs;  // Apart from kNone.
  DeclaredDialect dialect;
  bool ordered = true;         // False: records are compared as multisets.
  bool huge_files = false;     // Sparse files past 4 GiB may be sent.
  bool past_end = false;       // A range may run past the end of the file.
  bool short_reads = false;    // It reads through StoredFile::NewSource, so read sizes matter.
  bool offsets = false;        // Replies give each record's offset.
  bool resume = false;         // It obeys Handoff::Kind::kResume.
  bool dynamic_split = false;  // It obeys Handoff::Kind::kDynamicSplit.
  bool digests = false;        // It obeys Request::digests.
  std::size_t batch = 1;       // How many requests it likes to get at once.
};

struct Request {
  const StoredFile* file = nullptr;
  const ReadOptions* options = nullptr;
  // For Drive::kRanges. Each is read on its own, and none is empty unless the file is.
  std::span<const Range> ranges;
  // For the other drives, the size or the count. None: unsplit.
  std::optional<std::uint64_t> amount;
  // The records on both sides of a handoff are returned together, as that split's.
  std::optional<Handoff> handoff;
  // For a dialect with rows, how many fields each has.
  std::size_t columns = 0;
  // Asks for each split's digest in place of its records.
  bool digests = false;
};

enum class Outcome {
  kOk,
  kRefused,  // A documented limit: counted, and not a failure.
  kError,    // It failed on valid input.
  kCrash,
  kHang,
  kBroken,   // It cannot be tested: it does not start or speak the protocol. Ends the run.
  kStopped,  // StopRequested() cut the request short.
};

struct Reply {
  Outcome outcome = Outcome::kOk;
  std::string message;  // Why, unless kOk.

  RecordList records;                   // Of all splits, in order.
  std::vector<std::size_t> split_ends;  // How many of `records` had come by each split's end.
  bool splits_hidden = false;           // The engine does not tell, so there is one split here.
  std::vector<std::uint64_t> offsets;   // In the decoded file, one a record, or none at all.
  std::vector<Digest> digests;          // One a split, if they were asked for.

  void EndSplit() { split_ends.push_back(records.size()); }

  void End(Outcome how, std::string why) {
    outcome = how;
    message = std::move(why);
  }

  // Keeps the memory.
  void Clear() {
    outcome = Outcome::kOk;
    message.clear();
    records.Clear();
    split_ends.clear();
    splits_hidden = false;
    offsets.clear();
    digests.clear();
  }
};

// Used by one thread at a time. It stays usable after any outcome but kBroken.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual const Capabilities& capabilities() const = 0;

  // `reply` comes cleared. If it ends as kOk, it has one split for each range, or hides them.
  virtual void Read(const Request& request, Reply& reply) = 0;

  // As Read for each in turn. An outcome belongs to the request that caused it.
  virtual void ReadAll(std::span<const Request> requests, std::span<Reply> replies) {
    for (std::size_t i = 0; i < requests.size(); ++i) Read(requests[i], replies[i]);
  }

  // While set, a request may be called a hang far sooner than usual, and without confirmation.
  // The shrinker uses this, and confirms its result with the flag off.
  virtual void SetImpatient(bool /*impatient*/) {}

  // Forgets what earlier requests left behind, where that is cheap.
  virtual void Restart() {}
};

// Makes one subject for each thread of a search. An error means that the subject is broken.
using SubjectFactory = std::function<Result<std::unique_ptr<Subject>>()>;

// The project's own reader, with every capability. With Drive::kSize it runs its planner too.
std::unique_ptr<Subject> MakeReferenceSubject(Drive drive = Drive::kRanges);

}  // namespace splitcheck
