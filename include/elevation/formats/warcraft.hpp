#pragma once

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation {

/// Reads a Warcraft III terrain (`war3map.w3e`, version 11 or 12) and its baked pathing (`war3map.wpm`), which may be
/// empty. A tile takes the lowest of its corners' levels, and `smooth` is in tiles. A tile whose corners differ is
/// blocked as a `cliff_face`, if at all, and a flat one that the pathing forbids as an `obstacle`.
/// Of the options it takes `ramp_rule`, `dense_levels` and `limits`.
[[nodiscard]] ELEVATION_API Result<Map> decode_w3e(std::span<const std::byte> w3e, std::span<const std::byte> wpm = {},
                                                   const ReadOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/warcraft.ipp>
#endif
