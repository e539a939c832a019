#pragma once

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation::detail {

/// Reads a whole `.w3x` or `.w3m`, which is an MPQ archive.
[[nodiscard]] Result<Map> decode_warcraft_archive(std::span<const std::byte> bytes, const ReadOptions& options,
                                                  Allocator allocator);

} // namespace elevation::detail
