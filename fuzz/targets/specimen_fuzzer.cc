// Fuzzes the reader that SPLITCHECK_SPECIMEN names, to test and to measure the fuzzing itself.
// With SPLITCHECK_BYTES_ONLY set, all mutation is left to the engine.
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

std::unique_ptr<Target> MakeSpecimenTarget() {
  const char* name = std::getenv("SPLITCHECK_SPECIMEN");
  const Specimen* specimen = FindSpecimen(name != nullptr ? name : "");
  if (specimen == nullptr) {
    std::fputs("SPLITCHECK_SPECIMEN must name a right or faulty reader\n", stderr);
    std::_Exit(2);
  }
  std::unique_ptr<Target> target = MakeCaseTarget(specimen->make_in_process());
  if (std::getenv("SPLITCHECK_BYTES_ONLY") == nullptr) return target;
  return std::make_unique<BytesOnly>(std::move(target));
}

}  // namespace
}  // namespace splitcheck::fuzz

SPLITCHECK_FUZZ_TARGET(splitcheck::fuzz::MakeSpecimenTarget());
