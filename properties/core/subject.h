// The reader under test. The reference reader, a mutant, a user's C++ reader and an adapter
// process all sit behind this interface.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "splitcheck/properties/case.h"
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
  kChunks,  // It is fed the file in pieces, in one pass.
};

// A Drive that knows whether it was given, or is the default.
struct DeclaredDrive {
  DeclaredDrive() = default;
  // NOLINTBEGIN(*-explicit-constructor)
  DeclaredDrive(Drive drive) : given(drive) {}
  operator Drive() const { return given.value_or(Drive::kRanges); }
  // NOLINTEND(*-explicit-constructor)

  std::optional<Drive> given;
};

// An option as a subject declares it: by its name, or by a format's own enumerator.
struct OptionName {
  // NOLINTBEGIN(*-explicit-constructor)
  OptionName(const char* text) : name(text) {}
  OptionName(std::string_view text) : name(text) {}
  template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
  OptionName(Enum option) : name(Name(option)) {}
  // NOLINTEND(*-explicit-constructor)

  std::string name;

  friend bool operator==(const OptionName&, const OptionName&) = default;
};

struct OptionNames : std::vector<OptionName> {
  using vector::vector;
  template <typename Enum>
  OptionNames(const std::vector<Enum>& options)  // NOLINT(*-explicit-constructor)
      : vector(options.begin(), options.end()) {}
};

// One of a subject's own settings, and the values to try as JSON text, the default first.
struct OwnSetting {
  std::string name;
  std::vector<std::string> values;
  bool changes_records = true;  // False: it is only tuning.

  Setting At(std::size_t index) const { return {name, Setting::Type::kJson, 0, values[index]}; }
};

// The harness uses only what a subject declares here.
struct Capabilities {
  std::string name;
  DeclaredDrive drive;
  // Those that it obeys, apart from the codec. With a separator set, records are rows of a key and
  // a value.
  OptionNames options;
  std::vector<Codec> codecs;  // Apart from kNone.
  DeclaredDialect dialect;
  bool ordered = true;            // False: records are compared as multisets.
  bool huge_files = false;        // Sparse files past 4 GiB may be sent.
  bool past_end = false;          // A range may run past the end of the file.
  bool short_reads = false;       // It reads through StoredFile::NewSource, so read sizes matter.
  bool offsets = false;           // Replies give each record's offset.
  bool resume = false;            // It obeys Handoff::Kind::kResume.
  bool dynamic_split = false;     // It obeys Handoff::Kind::kDynamicSplit.
  bool digests = false;           // It obeys Request::digests.
  std::size_t batch = 1;          // How many requests it likes to get at once.
  bool empty_chunks = false;      // With Drive::kChunks: any chunk may be empty.
  bool whole_characters = false;  // With Drive::kChunks: no cut is inside a UTF-8 character.
  bool several_files = false;     // With Drive::kSize or kCount: it reads Request::files.
  std::vector<OwnSetting> settings;
  std::string grammar;   // It reads files of this bundled grammar, or of the one at this path.
  bool filters = false;  // It may leave out some of a grammar's records.
  bool writes = false;   // It reads files that its own Subject::Write has made.
  std::string suffix;    // What its files' names end in, before a codec's. Empty: ".txt".

  // A value for each of `settings`: the one in `chosen`, which may be null, or else its first.
  Settings AllSettings(const Settings* chosen) const {
    Settings all = chosen != nullptr ? *chosen : Settings();
    for (const OwnSetting& setting : settings) {
      if (all.Find(setting.name) == nullptr) all.Set(setting.At(0));
    }
    return all;
  }
};

struct Request {
  const StoredFile* file = nullptr;
  const Settings* options = nullptr;
  // For Drive::kRanges, each is read on its own, and none is empty unless the file is. For
  // Drive::kChunks, they are the chunks.
  std::span<const Range> ranges;
  // For the other drives, the size or the count. None: unsplit.
  std::optional<std::uint64_t> amount;
  // The records on both sides of a handoff are returned together, as that split's.
  std::optional<Handoff> handoff;
  // For a dialect with rows, how many fields each has.
  std::size_t columns = 0;
  // Asks for each split's digest in place of its records.
  bool digests = false;
  // For a subject of several files: all of them, of which `file` is the first.
  std::span<const StoredFile* const> files;
  // Those of the subject's own settings that are not at their first value. May be null.
  const Settings* settings = nullptr;
};

enum class Outcome {
  kOk,
  kRefused,  // A documented limit: counted, and not a failure.
  kError,    // It failed on valid input.
  kCrash,
  kHang,
  kBroken,   // It cannot be tested: it does not start or speak the protocol. Ends the run.
  kStopped,  // The run's stop token cut the request short.
};

struct Reply {
  Outcome outcome = Outcome::kOk;
  std::string message;  // Why, unless kOk.

  RecordList records;                    // Of all splits, in order.
  std::vector<std::size_t> split_ends;   // How many of `records` had come by each split's end.
  bool splits_hidden = false;            // The engine does not tell, so there is one split here.
  std::vector<std::uint64_t> offsets;    // In the decoded file, one a record, or none at all.
  std::vector<Digest> digests;           // One a split, if they were asked for.
  std::optional<std::uint64_t> counted;  // The engine's own count of the records.
  bool needs_earlier_requests = false;   // As in Failure.
  std::uint64_t slow_answers = 0;        // Tries of this request that timed out before one did not.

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
    counted.reset();
    needs_earlier_requests = false;
    slow_answers = 0;
  }
};

struct WriteReply {
  Outcome outcome = Outcome::kOk;
  std::string message;  // Why, unless kOk.
  std::string bytes;
  std::vector<std::uint64_t> marks;  // Offsets that the writer thinks worth cutting near.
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

  // For a subject that declares `writes`: the file that holds these records.
  virtual WriteReply Write(const WrittenRecords& /*records*/, const Settings& /*settings*/) {
    return {Outcome::kBroken, "the reader has no writer"};
  }

  // While set, a request may be called a hang far sooner than usual, and without confirmation.
  // The shrinker uses this, and confirms its result with the flag off.
  virtual void SetImpatient(bool /*impatient*/) {}

  // Forgets what earlier requests left behind, if starting again takes less than `most`. Returns
  // whether it has.
  virtual bool Restart(std::chrono::duration<double> /*most*/) { return false; }
};

// Makes one subject for each thread of a search. An error means that the subject is broken.
using SubjectFactory = std::function<Result<std::unique_ptr<Subject>>()>;

}  // namespace splitcheck
