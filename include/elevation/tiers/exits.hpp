#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Writes one byte a tile, with the `exit_bit` of each step that `can_step` allows.
/// Only the tiles of `area` are written. After an edit, pass `dirty.grown(1)`.
[[nodiscard]] ELEVATION_API Status bake_exits(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                              Rect area = everywhere);

[[nodiscard]] ELEVATION_API std::size_t bake_exits_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/tiers/detail/exits.ipp>
#endif
