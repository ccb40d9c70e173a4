#include "line_reader.h"
#include "splitcheck/fuzz.h"

SPLITCHECK_FUZZ(ReadSourceSplit);
