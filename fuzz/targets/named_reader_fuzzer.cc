// Fuzzes the right or faulty reader that SPLITCHECK_FUZZ_READER names, to test and to
// measure the fuzzing itself. With SPLITCHECK_BYTES_ONLY set, all mutation is left
// to libFuzzer.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "properties/mutants/mutants.h"
#include "splitcheck/fuzz.h"

namespace splitcheck::fuzz {
namespace {

class BytesOnly final : public Target {
 public:
  explicit BytesOnly(std::unique_ptr<Target> inner) : inner_(std::move(inner)) {}

  std::optional<std::string> Run(std::string_view input) override { return inner_->Run(input); }

 private:
  std::unique_ptr<Target> inner_;
};

Records RefuseEverything(const ByteSource&, Range) { throw Refusal("it reads nothing"); }

Records ExitWithSuccess(const ByteSource&, Range) { _exit(0); }

std::unique_ptr<Target> MakeNamedReaderTarget() {
  const char* const variable = std::getenv("SPLITCHECK_FUZZ_READER");
  const std::string_view name = variable != nullptr ? variable : "";
  if (name == "refuses-everything") return MakeCaseTarget(MakeSubject(RefuseEverything));
  if (name == "exits") return MakeCaseTarget(MakeSubject(ExitWithSuccess));
  const auto* reader = FindTestReader(name);
  if (reader == nullptr) {
    std::fputs("SPLITCHECK_FUZZ_READER must name a right or faulty reader\n", stderr);
    std::_Exit(2);
  }
  std::unique_ptr<Target> target = MakeCaseTarget(reader->make_in_process());
  if (std::getenv("SPLITCHECK_BYTES_ONLY") == nullptr) return target;
  return std::make_unique<BytesOnly>(std::move(target));
}

}  // namespace
}  // namespace splitcheck::fuzz

SPLITCHECK_FUZZ_TARGET(splitcheck::fuzz::MakeNamedReaderTarget());
