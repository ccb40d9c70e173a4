// Shares the workers' time among the stages. Each stage is a set of streams, and the stream that is
// furthest behind its share goes next.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "case_stream.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {

// Enough cases to fill the subject's batch, or to make a turn's own cost small. Reusing a turn
// reuses its memory.
class Turn {
 public:
  Stage stage() const { return stage_; }
  std::span<const Case> cases() const { return std::span(cases_).first(count_); }

 private:
  friend class Scheduler;

  Stage stage_ = Stage::kExhaustive;
  std::size_t slot_ = 0;
  std::vector<Case> cases_;
  std::size_t count_ = 0;
  std::size_t length_before_ = 0;  // Of the last string under the pinned options.
};

// Several workers may share one, if none of them uses its format.
class Scheduler {
 public:
  // `part` is this one's among all the schedulers of all the shards.
  Scheduler(Format& format, const SearchConfig& config, Shard part);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // False when all streams have ended. A case that would outlast `seconds_left` is passed over.
  // So are most that are `redundant`, but none that CoveredLength speaks of.
  bool NextTurn(double seconds_left, const std::function<bool(const Case&)>& redundant, Turn& turn);

  // What a turn took. Each is charged before it is reused.
  void Charge(const Turn& turn, double seconds, std::uint64_t split_reads, bool was_cut_short);

  // The length up to which the turns have checked each of this part's strings under the pinned
  // options. Call it last.
  std::optional<std::uint64_t> CoveredLength();

 private:
  struct Slot {
    Stage stage;
    double share;
    std::unique_ptr<CaseStream> stream;
    std::size_t least_at_once;
    std::size_t most_at_once;
    std::size_t at_once;
    std::uint64_t cases = 0;
    double spent = 0;
    int turns_running = 0;
  };

  void Add(Stage stage, double share, std::unique_ptr<CaseStream> stream, std::size_t most_at_once);
  void AddSmall(Stage stage, double share, std::function<bool(Case&)> next);
  void AddExhaustive(const SearchConfig& config, Shard part);
  void AddRandom();
  void AddLarge();
  Slot* FurthestBehind(double seconds_left);

  std::mutex mutex_;
  Format& format_;
  const SearchSpace& space_;
  Random random_;
  std::vector<Slot> slots_;
  // The stream of every string under the pinned options, and how far it has come.
  struct EveryString {
    std::function<std::optional<std::size_t>(Case&)> next;
    std::optional<std::size_t> most_length;
    std::size_t length = 0;                      // Of the last one.
    std::optional<std::size_t> first_cut_short;  // The length of a string that may be unchecked.
    bool ended = false;
  } every_string_;
  double spent_ = 0;
  double spent_on_large_ = 0;
  std::uint64_t most_splits_ = 16;       // In one case. It rises as the subject proves quick.
  std::optional<double> shortest_turn_;  // About what a request costs, whatever its size.
};

}  // namespace splitcheck
