// Faults in delimiters of several bytes.
#include <cstdlib>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct Delimited : TextReader {
  // The length of a proper prefix of the delimiter that ends at `position`, or zero.
  std::size_t OpenMatchAt(std::size_t position) const {
    const std::string_view delimiter = options.delimiter;
    for (std::size_t length = 1; length < delimiter.size(); ++length) {
      if (file.substr(0, position).ends_with(delimiter.substr(0, length))) return length;
    }
    return 0;
  }

  // The same at a refill inside a record's text, where it has turned out to be data.
  std::size_t HeldBackAt(std::size_t position, const Line& line) const {
    return IsBufferEdge(position) ? std::min(OpenMatchAt(position), position - line.start) : 0;
  }
};

struct LooksBackOneByte : TextReader {
  std::size_t Align() override { return AlignNear(LeastStart(), 1); }
};

struct FirstLocalMatch : TextReader {
  std::size_t Align() override {
    return AlignNear(LeastStart(), std::max<std::size_t>(options.delimiter.size(), 1));
  }
};

struct KeepsFalsePromise : Delimited {
  bool Owns(std::size_t record_start) override {
    if (record_start <= end) return true;
    const std::size_t open = OpenMatchAt(end);
    return open != 0 && TerminatorAt(end - open) == 0 && !std::exchange(promise_kept, true);
  }

  bool promise_kept = false;
};

struct RestartsPastMismatch : TextReader {
  Line Scan(std::size_t from) override {
    const std::string& delimiter = options.delimiter;
    if (delimiter.empty()) return TextReader::Scan(from);
    for (std::size_t at = from, matched = 0; at < file.size(); ++at) {
      matched = file[at] == delimiter[matched] ? matched + 1 : 0;
      if (matched == delimiter.size()) return {from, at + 1 - matched, at + 1};
    }
    return {from, file.size(), file.size()};
  }
};

struct SearchesEachBufferAlone : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    const std::size_t length = TextReader::TerminatorAt(position);
    for (std::size_t i = 1; !options.delimiter.empty() && i < length; ++i) {
      if (IsBufferEdge(position + i)) return 0;
    }
    return length;
  }
};

struct NeverRestoresPrefix : Delimited {
  void Emit(const Line& line) override {
    TextReader::Emit(line);
    for (std::size_t at = line.end; at > line.start; --at) {
      const std::size_t kept = HeldBackAt(at, line);
      if (kept == 0) continue;
      records.back().erase(records.back().size() - (line.end - at) - kept, kept);
      return;
    }
  }
};

struct PrefixLeftOutOfPosition : Delimited {
  void Emit(const Line& line) override {
    TextReader::Emit(line);
    for (std::size_t at = line.start + 1; at <= line.end; ++at) end += HeldBackAt(at, line);
  }
};

struct RewindsOutOfBuffer : Delimited {
  void Emit(const Line& line) override {
    for (std::size_t at = line.start + 1; at < line.end; ++at) {
      if (HeldBackAt(at, line) != 0) std::abort();  // As a checked index would.
    }
    TextReader::Emit(line);
  }
};

struct PrefixDisplacesTail : Delimited {
  void Load() override {
    TextReader::Load();
    std::size_t lost = 0;
    for (std::size_t at = 0; at < file.size(); at += BufferSize()) {
      const std::string_view buffer = file.substr(at, BufferSize());
      held += buffer.substr(0, buffer.size() - std::min(lost, buffer.size()));
      lost = OpenMatchAt(at + buffer.size());
    }
    file = held;
  }
};

}  // namespace

ReaderTable DelimiterFaults() {
  const Intent earlier = {.can = {.options = {Option::kDelimiter}}};
  const Intent later = {.owner = Owner::kLater, .can = earlier.can};
  const Intent buffered = {.can = {.options = {Option::kDelimiter, Option::kBufferSize}}};
  return {{"cut-inside-delimiter", 6, "Misses a delimiter that its split starts inside",
           Text<LooksBackOneByte>(earlier)},
          {"short-step-back", 6, "Steps back one byte, and not a delimiter's length",
           Text<LooksBackOneByte>(later)},
          {"false-delimiter-at-cut", 8, "Reads one more record after a match that fails",
           Text<KeepsFalsePromise>(earlier)},
          {"bad-matcher-restart", 5, "Does not try a mismatched byte again",
           Text<RestartsPastMismatch>(earlier)},
          {"delimiter-across-refill", 6, "Misses a delimiter that two buffers share",
           Text<SearchesEachBufferAlone>(buffered)},
          {"delimiter-across-refill-8k", 8193, "The same, with a hidden 8 KiB",
           Text<WithFixedBuffer<SearchesEachBufferAlone, 8192>>(earlier)},
          {"prefix-never-restored", 5, "Loses data that looked like a delimiter at a refill",
           Text<NeverRestoresPrefix>(buffered)},
          {"prefix-not-counted", 6, "Leaves such data out of its position",
           Text<PrefixLeftOutOfPosition>(buffered)},
          {"prefix-rewind-crash", 3, "Indexes before its buffer to get such data back",
           Text<RewindsOutOfBuffer>({.can = buffered.can, .needs_process = true})},
          {"prefix-displaces-tail", 5, "Loses a buffer's end to make room for such data",
           Text<PrefixDisplacesTail>(buffered)},
          {"self-overlap", 8, "Falls out of step in a run of an overlapping delimiter",
           Text<FirstLocalMatch>(later)}};
}

}  // namespace splitcheck::mutants
