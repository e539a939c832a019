#pragma once

#include <elevation/core/result.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/generate/water.hpp>

namespace elevation {

/// A tile's slope is that of its steepest triangle in `smooth`, in percent (100 is 45°), so a ramp adds nothing to it.
/// No limit is negative.
struct MaskOptions {
    float walk_slope = 100;     ///< The steepest that a unit can cross.
    float build_slope = 15;     ///< The steepest that a building can stand on.
    float wading_depth = 0.25F; ///< The deepest water that a unit can cross, in tiles, at the middle of a tile.
    Rect area = everywhere;     ///< The tiles to write. After an edit, pass `dirty.grown(1)`.
};

/// Writes the surface's own `blocked` reasons, and adds `cliff_face` on steep ground, `water` on deep water and `hole`
/// where there is no ground. `out` may be that same grid, but no reason is ever cleared: to follow edits, keep
/// the two apart. Allocates nothing. It rounds floats, so lockstep peers share the result and not the call.
[[nodiscard]] ELEVATION_API Status derive_blocked(const Surface& surface, const Water& water, Grid<std::uint8_t> out,
                                                  const MaskOptions& options = {});

/// Writes 1 on ground that is unblocked, gentle, dry at every corner and clear of ramps, and 0 elsewhere.
[[nodiscard]] ELEVATION_API Status derive_buildable(const Surface& surface, const Water& water, Grid<std::uint8_t> out,
                                                    const MaskOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/passability.ipp>
#endif
