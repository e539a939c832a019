#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// A landscape without end, for filling a world a page at a time.
struct Hills {
    std::uint64_t seed = 0;
    std::int32_t amplitude = 96;     ///< The bound on either side of zero, in tiles; 0 to 65,536.
    std::int32_t feature_size = 384; ///< The width of the largest hills, in tiles; 4 to 32,768.
};

/// Fills `out` with heights in tiles, its first corner being `origin` of the landscape. A corner's bits depend on its
/// place alone, so pieces meet without a seam, and are the same on every machine.
[[nodiscard]] ELEVATION_API Status generate_hills(const Hills& hills, Corner origin, CornerGrid<float> out,
                                                  Workspace& workspace);

/// The same for every `step`th corner, as a `HorizonSource` is asked. `step` is 1 to 512, and divides `origin`.
[[nodiscard]] ELEVATION_API Status generate_hills(const Hills& hills, Corner origin, std::int32_t step,
                                                  CornerGrid<float> out, Workspace& workspace);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/hills.ipp>
#endif
