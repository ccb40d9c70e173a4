// Each codec is a feed of decoded bytes, over a window on the stored ones.
#pragma once

#include <memory>

#include "splitcheck/reader/internal/decoded_file.h"
#include "splitcheck/reader/internal/window.h"
#include "splitcheck/reader/options.h"

namespace splitcheck::internal {

std::unique_ptr<Feed> MakeInflater(Window stored, Codec codec);  // Gzip or deflate.
std::unique_ptr<Feed> MakeZstdDecoder(Window stored);
std::unique_ptr<Feed> MakeHadoopBlockDecoder(Window stored, Codec codec);  // Snappy or lz4.
std::unique_ptr<BlockFeed> MakeBzip2Decoder(Window stored);

}  // namespace splitcheck::internal
