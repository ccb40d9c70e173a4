// What a careful programmer would write without this library. Each opens the file anew.
#pragma once

#include "bench/reader/inputs.h"

namespace splitcheck::bench {

// These visit each line. They know LF and CRLF but no lone CR, which would cost a second search.
Tally ReadAndMemchr(const Input& input);
Tally MapAndMemchr(const Input& input);

// These only move the bytes.
Tally BareRead(const Input& input);
Tally BareDecoder(const Input& input);

// The harness's naive parser, which is part of the cost of checking a file.
Tally Model(const Input& input);

}  // namespace splitcheck::bench
