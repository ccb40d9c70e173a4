#include "line_reader.h"

#include "splitcheck/gtest.h"

SPLITCHECK_SUITE(LineReader, ReadSplit);
SPLITCHECK_SUITE(SourceLineReader, ReadSourceSplit, {.huge_files = true, .past_end = true});
