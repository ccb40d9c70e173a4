// Compiled once for each target.
#include "fuzz/targets/bundled.h"
#include "splitcheck/fuzz.h"

SPLITCHECK_FUZZ_TARGET(splitcheck::fuzz::MakeBundledTarget(SPLITCHECK_TARGET_NAME));
