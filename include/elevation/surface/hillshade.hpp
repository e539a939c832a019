#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// The default comes from the north-west, as on printed maps.
struct Light {
    Vector3 towards_sun{-1, 1, 1.4142135623730951}; ///< Of any length but zero.
    float ambient = 0.25F;                          ///< The brightness of what faces away; 0 to 1.
};

struct HillshadeOptions {
    Light light{};
    std::int32_t pixels_per_tile = 1; ///< Along each side; 1 to 256.
    Rect area = everywhere;           ///< The tiles to write.
};

/// Writes the brightness of the ground seen from above, from 0 for black to 255 for facing the sun, and 0 for holes.
/// It lights the mesh's own normals, so a 2D view matches a 3D one. `out` is the map's size times `pixels_per_tile`.
[[nodiscard]] ELEVATION_API Status hillshade(const Surface& surface, Grid<std::uint8_t> out, Workspace& workspace,
                                             const HillshadeOptions& options = {});

/// Follows an edit to the tiles of `dirty`, and returns the tiles that it wrote again, all within `options.area`.
[[nodiscard]] ELEVATION_API Result<Rect> update_hillshade(const Surface& surface, Rect dirty, Grid<std::uint8_t> out,
                                                          Workspace& workspace, const HillshadeOptions& options = {});

/// For both calls, on a map of this many tiles.
[[nodiscard]] ELEVATION_API std::size_t hillshade_scratch_bytes(Size size);

/// The brightness, from 0 to 1, that `hillshade` gives a unit normal: for walls and sprites in the same light.
[[nodiscard]] ELEVATION_API float brightness(Float3 normal, const Light& light = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mesh/hillshade.ipp>
#endif
