// Shares a worker's time among the stages. Each stage is a set of streams, and the stream that is
// furthest behind its share goes next.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "case_stream.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {

// Enough cases to fill the subject's batch, or to make a turn's own cost small.
struct Turn {
  Stage stage;
  std::span<const Case> cases;  // Valid until the next turn.
};

class Scheduler {
 public:
  // `part` is this worker's among all the workers of all the shards.
  Scheduler(Format& format, const SearchConfig& config, Shard part);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Nothing when all streams have ended. A case that would outlast `seconds_left` is passed over.
  // So are most that are `redundant`, but none that CoveredLength speaks of.
  std::optional<Turn> NextTurn(double seconds_left,
                               const std::function<bool(const Case&)>& redundant);

  // What the last turn took.
  void Charge(double seconds, std::uint64_t split_reads);

  // The length up to which the turns have held each of this part's strings under the pinned
  // options. Call it last, and say whether the last turn was cut short.
  std::optional<std::uint64_t> CoveredLength(bool without_last_turn);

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
  };

  void Add(Stage stage, double share, std::unique_ptr<CaseStream> stream, std::size_t most_at_once);
  void AddSmall(Stage stage, double share, std::function<bool(Case&)> next);
  void AddExhaustive(const SearchConfig& config, Shard part);
  void AddRandom();
  void AddLarge();
  Slot* FurthestBehind(double seconds_left);

  Format& format_;
  const SearchSpace& space_;
  Random random_;
  std::vector<Slot> slots_;
  std::vector<Case> cases_;
  // The stream of every string under the pinned options, and how far it has come.
  struct EveryString {
    std::function<std::optional<std::size_t>(Case&)> next;
    std::optional<std::size_t> most_length;
    std::size_t length = 0;  // Of the last one.
    std::size_t length_before_turn = 0;
    bool ended = false;
  } every_string_;
  double spent_ = 0;
  double spent_on_large_ = 0;
  Slot* current_ = nullptr;
  std::uint64_t most_splits_ = 16;       // In one case. It rises as the subject proves quick.
  std::size_t count_ = 0;                // Of the current turn's cases.
  std::optional<double> shortest_turn_;  // About what a request costs, whatever its size.
};

}  // namespace splitcheck
