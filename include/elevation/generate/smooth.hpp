#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// The newest version of the generator that this build has. It also has every one before.
inline constexpr std::uint32_t newest_generator_version = 1;

/// Whether this build can follow a recipe: a version that it has, an amplitude from 0 to 65,536 (256 tiles), and a
/// feature size from 2 to 32,768.
[[nodiscard]] ELEVATION_API Status validate(const SmoothRecipe& recipe);

/// Fills `out` with the recipe's gradient noise, in tiles. The floats are the same, bit for bit, on every back end and
/// under any compiler flags, and a corner's height does not depend on the size of the map.
[[nodiscard]] ELEVATION_API Status generate_smooth(const SmoothRecipe& recipe, CornerGrid<float> out,
                                                   Workspace& workspace);

namespace detail {

/// Gives a map the recipe, and the heights that it makes.
[[nodiscard]] ELEVATION_API Status add_smooth(Map& map, const SmoothRecipe& recipe, Workspace& workspace);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mapgen/smooth.ipp>
#endif
