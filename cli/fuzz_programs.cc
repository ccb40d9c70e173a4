#include "cli/fuzz_programs.h"

#include <unistd.h>

#include <algorithm>

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = "_fuzzer";

// The presets build in CHECKOUT/build/PRESET.
fs::path Checkout() {
  return (fs::read_symlink("/proc/self/exe") / "../../../..").lexically_normal();
}

fuzz::Program ProgramAt(const fs::path& path, const std::optional<fs::path>& corpus) {
  std::string name = path.filename();
  if (name.ends_with(kSuffix) && name != kSuffix) name.resize(name.size() - kSuffix.size());
  std::error_code missing;
  const bool bundled =
      fs::equivalent(fs::absolute(path).parent_path(), Checkout() / "build/fuzz/bin", missing) &&
      path.string().ends_with(kSuffix);
  // A bare name would be looked for on the PATH.
  return {.name = name,
          .binary = path.has_parent_path() ? path : "." / path,
          .corpus = corpus.value_or(bundled ? fs::proximate(Checkout() / "corpus") : "corpus"),
          .family = bundled ? "" : name};
}

Result<std::vector<fuzz::Program>> BundledPrograms(const std::optional<fs::path>& corpus) {
  std::vector<fuzz::Program> programs;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(Checkout() / "build/fuzz/bin", missing)) {
    if (!entry.path().string().ends_with(kSuffix)) continue;
    programs.push_back(ProgramAt(fs::proximate(entry.path()), corpus));
  }
  if (programs.empty()) {
    return BadArgument(
        "the bundled fuzz targets are not built. In a checkout, run `ci/build fuzz fuzzers`; or "
        "give the path of a libFuzzer program of your own");
  }
  std::ranges::sort(programs, {}, &fuzz::Program::name);
  return programs;
}

Result<fuzz::Program> FindProgram(const std::string& target,
                                  const std::optional<fs::path>& corpus) {
  if (fs::is_regular_file(target) && access(target.c_str(), X_OK) == 0) {
    return ProgramAt(target, corpus);
  }
  if (fs::path(target).has_parent_path()) return BadArgument(target + " is not a program");
  Result<std::vector<fuzz::Program>> bundled = BundledPrograms(corpus);
  if (!bundled) return Forward(bundled);
  std::string names;
  for (const fuzz::Program& program : *bundled) {
    if (target == program.name || target == program.binary.filename()) return program;
    names += (names.empty() ? "" : ", ") + program.name;
  }
  return BadArgument("there is no target '" + target + "'; the bundled ones are " + names);
}

}  // namespace

Result<std::vector<fuzz::Program>> FindPrograms(const std::vector<fs::path>& targets,
                                                const std::optional<fs::path>& corpus) {
  if (targets.empty()) return BundledPrograms(corpus);
  std::vector<fuzz::Program> programs;
  for (const std::string target : targets) {
    Result<fuzz::Program> program = FindProgram(target, corpus);
    if (!program) return Forward(program);
    // A target's name is also that of its folder of inputs.
    if (std::ranges::count(programs, program->name, &fuzz::Program::name) != 0 ||
        program->seeds() == program->regressions()) {
      return BadArgument("the name '" + program->name + "' is taken; rename " + target);
    }
    programs.push_back(std::move(*program));
  }
  return programs;
}

}  // namespace splitcheck::cli
