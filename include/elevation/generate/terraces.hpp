#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// Lowers tiles until the levels are terraces: neighbours, diagonal ones too, differ by at most one, and every tile
/// lies in a 2 × 2 block of its own level. Levels that are terraces already stay as they are, and symmetric ones stay
/// symmetric. The map is at least 2 × 2.
///
/// It erodes as image processing does, in whole levels. It models no rain or rockfall, and never touches `smooth`.
[[nodiscard]] ELEVATION_API Status erode_terraces(Grid<std::uint8_t> level, Workspace& workspace);

namespace detail {

enum class Rounding : std::uint8_t { hollows, hollows_and_spurs };

/// Fills the hollows, and then may remove the spurs, that a disc of seven tiles across does not fit.
[[nodiscard]] ELEVATION_API Status round_terraces(Grid<std::uint8_t> level, Rounding rounding, Workspace& workspace);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mapgen/terraces.ipp>
#endif
