#pragma once

#include <elevation/core/result.hpp>
#include <elevation/core/tiers.hpp>

namespace elevation {

/// A number that lockstep peers compare to learn whether their terrain is the same. It never changes between releases.
/// It is XXH64 of the width and height (32 bits each, little-endian), then of a byte a tile, south row first, for
/// `level`, for `ramp` as 0 or 1, and for `blocked`. Only if they mark some tile, there follow the byte 'S' and
/// `sight_blockers` as 0 or 1, and then 'U' and `unbuildable` likewise.
/// An absent grid counts as zeros. Strides and `stops` do not count.
[[nodiscard]] ELEVATION_API Result<std::uint64_t> state_hash(const Tiers& tiers);

/// The first tile, row by row from the south, at which two maps differ in something that `state_hash` covers.
/// Nothing if they agree. Maps of different sizes are an error.
[[nodiscard]] ELEVATION_API Result<std::optional<Tile>> first_difference(const Tiers& a, const Tiers& b);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/analysis/state_hash.ipp>
#endif
