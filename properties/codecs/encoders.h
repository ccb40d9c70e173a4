// Each encodes one member, on its codec's own library.
#pragma once

#include "splitcheck/properties/codec_table.h"

namespace splitcheck {

Result<std::string> EncodePlain(Blocks blocks);
Result<std::string> EncodeGzip(Blocks blocks);
Result<std::string> EncodeDeflate(Blocks blocks);
Result<std::string> EncodeZstd(Blocks blocks);
Result<std::string> EncodeSnappy(Blocks blocks);
Result<std::string> EncodeLz4(Blocks blocks);
// Each of `blocks` starts a new block, at whatever bit that falls.
Result<std::string> EncodeBzip2(Blocks blocks);

inline tl::unexpected<Error> EncoderFailure(std::string_view library, std::string_view why) {
  return Fail(ErrorCause::kIo, 0, std::string(library) + " cannot compress: " + std::string(why));
}

}  // namespace splitcheck
