#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Writes one byte a tile, with the `exit_bit` of each step that `can_step` allows.
/// Only the tiles of `area` are written.
[[nodiscard]] ELEVATION_API Status bake_exits(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                              Rect area = everywhere);

/// Follows an edit to the tiles of `dirty`, and returns the tiles that it wrote again.
[[nodiscard]] ELEVATION_API Result<Rect> update_exits(const Tiers& tiers, Rect dirty, Grid<std::uint8_t> out,
                                                      Workspace& workspace);

/// For both calls.
[[nodiscard]] ELEVATION_API std::size_t bake_exits_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/exits/exits.ipp>
#endif
