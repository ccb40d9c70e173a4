// Times the reader beside its peers, on warm files. A benchmark is named WORK/CONTENDER, and its
// result is checked against what was written before it is timed. The `ratio` counter is a
// contender's speed over that of the work's first contender that ran.
//
// SPLITCHECK_BENCH_MB sets the size of the plain files (512); compressed ones are smaller.
// `reader_bench --write WORK PATH` only writes a work's file, and prints what it holds as JSON.

#include <benchmark/benchmark.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>
#include <iostream>

#include "bench/reader/inputs.h"
#include "bench/reader/peers.h"
#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::bench {
namespace {

bool any_result_was_wrong = false;

// Visits the records of the splits that it takes from `next`.
Tally Visit(const ByteSource& source, const ReadOptions& options, std::span<const Split> splits,
            std::atomic<std::size_t>& next) {
  std::uint64_t records = 0;
  std::uint64_t value_bytes = 0;
  for (std::size_t i = 0; (i = next++) < splits.size();) {
    RecordReader reader(source, splits[i], options);
    for (Record record; reader.Next(record);) {
      benchmark::DoNotOptimize(record.value.data());
      ++records;
      value_bytes += record.value.size();
    }
    if (reader.error()) return {0, 0};
  }
  return {records, value_bytes};
}

template <auto Open>
Tally VisitWhole(const Input& input) {
  const auto source = Open(input.path()).value();
  const Split whole{{0, source->size()}};
  std::atomic<std::size_t> next = 0;
  return Visit(*source, input.options(), {&whole, 1}, next);
}

Tally VisitOnTwoThreads(const Input& input) {
  const auto source = OpenFile(input.path()).value();
  const auto splits = PlanSplits(*source, input.options(), source->size() / 2 + 1).value();
  std::atomic<std::size_t> next = 0;
  const auto visit = [&] { return Visit(*source, input.options(), splits, next); };
  auto other = std::async(std::launch::async, visit);
  const Tally first = visit();
  const Tally second = other.get();
  return {*first.records + *second.records, *first.value_bytes + *second.value_bytes};
}

template <auto Open>
Tally Count(const Input& input) {
  const auto source = Open(input.path()).value();
  return {RecordReader(*source, Range{0, source->size()}, input.options()).Count().value()};
}

// The planner's pass alone. The plan is right if its last split ends cleanly outside a quotation.
Tally Plan(const Input& input) {
  const auto source = MapFile(input.path()).value();
  const Split last = PlanSplits(*source, input.options(), 1 << 20).value().back();
  if (!last.from || !RecordReader(*source, last, input.options()).Count()) return {};
  // Line groups leave out the file's last byte.
  return {.decoded_bytes = last.range.end() + (input.options().lines_per_split != 0 ? 1 : 0)};
}

struct Contender {
  std::string name;
  Tally (*run)(const Input&);
};

struct Work {
  std::string name;
  Shape shape;
  std::vector<Contender> contenders;
  int size_divisor = 1;
};

std::vector<Work> AllWork() {
  const Contender mapped{"mapped", VisitWhole<MapFile>};
  const Contender copying{"copying", VisitWhole<OpenFile>};
  const Contender decoder{"peer:decoder", BareDecoder};
  const std::vector<Contender> lines = {
      {"peer:read+memchr", ReadAndMemchr},
      {"peer:mmap+memchr", MapAndMemchr},
      {"peer:read", BareRead},
      mapped,
      copying,
      {"model", Model},
      {"count-mapped", Count<MapFile>},
      {"count-copying", Count<OpenFile>},
  };
  return {
      {"lines-12", {12}, lines},
      {"lines-100", {100}, lines},
      {"small-writes-100", {.write_size = 4096}, lines},
      {"crlf-100", {100, "\r\n"}, lines},
      {"lines-2000", {2000}, lines},
      {"delimiter", {100, "</r>", {.delimiter = "</r>"}}, {mapped, copying}},
      {"overlapping", {100, "||", {.delimiter = "||"}}, {mapped, copying}},
      {"quoted", {100, "\n", {.quote = '"'}}, {mapped, copying, {"plan", Plan}}},
      {"utf-16", {100, "\n", {.encoding = Encoding::kUtf16Le}}, {mapped, copying}},
      {"cyrillic", {.options = {.encoding = Encoding::kUtf16Le}, .cyrillic = true}, {copying}},
      {"escaped", {100, "\n", {.escape = '\\'}}, {mapped, copying}},
      {"key-value", {100, "\n", {.separator = '\t'}}, {mapped, copying}},
      {"fixed-length", {100, "", {.record_length = 100}}, {mapped, copying}},
      {"line-limit", {100, "\n", {.max_line_length = 1000}}, {mapped, copying}},
      {"line-groups", {100, "\n", {.lines_per_split = 10'000}}, {{"plan", Plan}}},
      {"deflate", {100, "\n", {.codec = Codec::kDeflate}}, {copying}, 16},
      {"snappy", {100, "\n", {.codec = Codec::kSnappy}}, {copying}, 4},
      {"lz4", {100, "\n", {.codec = Codec::kLz4}}, {copying}, 4},
      {"gzip", {100, "\n", {.codec = Codec::kGzip}}, {decoder, copying}, 8},
      {"zstd", {100, "\n", {.codec = Codec::kZstd}}, {decoder, copying}, 4},
      {"bzip2",
       {100, "\n", {.codec = Codec::kBzip2}},
       {decoder, copying, {"two-threads", VisitOnTwoThreads}},
       8},
  };
}

std::uint64_t SizeOf(const Work& work) {
  const char* const megabytes = std::getenv("SPLITCHECK_BENCH_MB");
  return (megabytes != nullptr ? std::stoull(megabytes) : 512) * 1'000'000 / work.size_divisor;
}

// Returns whether there is such a work.
bool WriteInput(std::string_view name, const char* path) {
  const std::vector<Work> all = AllWork();
  const auto work = std::ranges::find(all, name, &Work::name);
  if (work == all.end()) return false;
  const Tally truth = Input(work->shape, SizeOf(*work), path).truth();
  std::cout << R"({"records": )" << *truth.records << R"(, "value_bytes": )" << *truth.value_bytes
            << R"(, "size": )" << *truth.decoded_bytes << "}\n";
  return true;
}

void Time(benchmark::State& state, const Work& work, const Contender& contender) {
  // Only one work's file exists at a time.
  static const Work* current = nullptr;
  static std::optional<Input> input;
  static const Contender* first = nullptr;
  static double first_seconds = 0;
  if (current != &work) {
    input.emplace(work.shape, SizeOf(work));
    current = &work;
    first = &contender;
  }
  if (!input->Confirms(contender.run(*input))) {
    any_result_was_wrong = true;
    return state.SkipWithError("wrong result");
  }

  const auto start = std::chrono::steady_clock::now();
  while (state.KeepRunning()) benchmark::DoNotOptimize(contender.run(*input));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const double seconds = elapsed.count() / static_cast<double>(state.iterations());
  if (first == &contender) first_seconds = seconds;
  state.counters["GB/s"] = static_cast<double>(*input->truth().decoded_bytes) / seconds / 1e9;
  state.counters["ratio"] = first_seconds / seconds;
}

// What the exhaustive search does: each iteration reads one range of a file of nine bytes.
void TinyRead(benchmark::State& state) {
  const MemorySource source("a\r\n\na\ra\r\n");
  const ReadOptions options;
  const auto count = [&](Range range) {
    int records = 0;
    RecordReader reader(source, range, options);
    for (Record record; reader.Next(record);) ++records;
    return records;
  };
  std::vector<Range> ranges;
  for (std::uint64_t start = 0; start < source.size(); ++start) {
    if (count({0, start}) + count({start, source.size()}) != 4) {
      any_result_was_wrong = true;
      return state.SkipWithError("wrong result");
    }
    for (std::uint64_t end = start + 1; end <= source.size(); ++end) {
      ranges.push_back({start, end - start});
    }
  }
  while (state.KeepRunningBatch(std::ssize(ranges))) {
    for (const Range range : ranges) benchmark::DoNotOptimize(count(range));
  }
}

}  // namespace
}  // namespace splitcheck::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  namespace bench = splitcheck::bench;
  if (argc == 4 && std::string_view(argv[1]) == "--write") {
    return bench::WriteInput(argv[2], argv[3]) ? 0 : 2;
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const std::vector<bench::Work> all_work = bench::AllWork();
  for (const bench::Work& work : all_work) {
    for (const bench::Contender& contender : work.contenders) {
      benchmark::RegisterBenchmark((work.name + "/" + contender.name).c_str(), bench::Time,
                                   std::cref(work), std::cref(contender))
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::RegisterBenchmark("tiny/split-read", bench::TinyRead);
  benchmark::RunSpecifiedBenchmarks();
  return bench::any_result_was_wrong ? 1 : 0;
}
