#pragma once

#include <span>
#include <string>
#include <string_view>

namespace splitcheck {

// One bzip2 stream in which each of `blocks` starts a new block, at whatever bit that falls.
std::string EncodeBzip2(std::span<const std::string_view> blocks);

}  // namespace splitcheck
