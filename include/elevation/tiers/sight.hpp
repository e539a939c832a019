#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/tiers/bit_grid.hpp>
#include <elevation/tiers/viewer.hpp>

namespace elevation {

/// Sets the bit of each tile that any of the viewers `sees`, and clears none: clear `visible` first for a new frame.
/// Only the tiles of `area` change, so threads may share one grid by bands of rows.
[[nodiscard]] ELEVATION_API Status reveal(const Tiers& tiers, std::span<const Viewer> viewers, BitGrid visible,
                                          Workspace& workspace, const SightOptions& options = {},
                                          Rect area = everywhere);

/// The same with a byte a tile. Each tile that is seen becomes 1.
[[nodiscard]] ELEVATION_API Status reveal(const Tiers& tiers, std::span<const Viewer> viewers,
                                          Grid<std::uint8_t> visible, Workspace& workspace,
                                          const SightOptions& options = {}, Rect area = everywhere);

/// One unit, into a `BitGrid` or bytes. An army is much faster in one call than unit by unit.
template <class Visible>
[[nodiscard]] ELEVATION_PER_ISA Status reveal(const Tiers& tiers, const Viewer& viewer, Visible&& visible,
                                              Workspace& workspace, const SightOptions& options = {},
                                              Rect area = everywhere) {
    return reveal(tiers, std::span<const Viewer>{&viewer, 1}, visible, workspace, options, area);
}

/// Enough for any map and any army. A map with no sight blockers takes under half of it.
[[nodiscard]] ELEVATION_API std::size_t reveal_scratch_bytes();

/// Whether every field is within its range. `reveal` does this itself.
[[nodiscard]] ELEVATION_API Status validate(const SightOptions& options);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/sight/sight.ipp>
#endif
