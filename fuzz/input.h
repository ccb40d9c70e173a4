// The form of a fuzzer's input: a body, then fields that are read from the end.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck::fuzz {

struct Input {
  // An option or one of the subject's own settings. It goes by a hash of its name, so that a new
  // option changes the meaning of no stored input.
  struct Named {
    std::uint64_t tag = 0;
    std::string value;
  };

  // True: the body is the choices that RandomCase draws from. The case then takes the cuts of
  // `fields`, if there are any, and `pad`. Every format but single files of text is always drawn.
  // False: the body is the content, and its first byte comes `pad.length` more times.
  // A drawn input may instead name one of the format's large files: see LargeInput.
  bool drawn = false;
  std::string body;
  Pad pad;
  Case fields;  // How the file is stored, split and read.
  std::vector<Named> named;
};

// Any bytes are an input.
Input ParseInput(std::string_view bytes, const Format& format);
std::string BytesOf(Input input);

// None if the format makes no file of it.
std::optional<Case> CaseOf(const Input& input, Format& format);

// Whether an input can hold the format's files byte for byte.
bool HasRawInputs(const Format& format);
// The inverse of CaseOf, for such a case. Any other comes back as a similar one.
Input RawInput(Case test_case);

// A few bytes that stand for a file of the search's large stage, of the largest scale that its
// shape has up to 2^`most_bits`. `shape` is any number.
Input LargeInput(std::uint8_t shape, std::uint8_t most_bits, std::uint8_t ordinal,
                 std::string seed);
// Makes such an input an ordinary drawn one. Tells whether it was one.
bool MakeSmall(Input& input);

}  // namespace splitcheck::fuzz
