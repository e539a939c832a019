#pragma once

// The ground's normals as an RGB10A2 texture, which every GPU filters. A texel is one 32-bit word: 10 bits each of
// east, north and up, from the lowest, and then 2 that are set where there is ground. Elsewhere the normal is straight
// up.

#include <elevation/core/samples.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// Each part is within 1/1,000 of the true one. In a shader it is `(texel.rgb * 1023.0 - 512.0) / 511.0`.
[[nodiscard]] constexpr Float3 unpack_normal(std::uint32_t texel) {
    const auto part = [texel](unsigned shift) { return (static_cast<float>(texel >> shift & 1023U) - 512) / 511; };
    return {part(0), part(10), part(20)};
}

/// Writes the normals of the tiles in `area`, in the map's space. `out` covers the whole map, in one of two ways:
///
/// - At corners, to lie over a texture of heights. They are the normals of `write_mesh`, so ground that is off the map
///   or in a hole has no say. The surface must have no levels, since a corner on a cliff has two. A tile writes its
///   south-west corner, and those that it has on the map's east and north edges.
/// - At tiles' middles, for any surface. Each is its own tile's mean slope, so a ramp leans and a cliff's lip does not.
[[nodiscard]] ELEVATION_API Status bake_normals(const Surface& surface, Samples<std::uint32_t> out,
                                                Workspace& workspace, Rect area = everywhere);

/// Follows an edit to the tiles of `dirty`, and returns the tiles that it wrote again: upload their `window`.
[[nodiscard]] ELEVATION_API Result<Rect> update_normals(const Surface& surface, Rect dirty, Samples<std::uint32_t> out,
                                                        Workspace& workspace);

/// For both calls, on an area of this size.
[[nodiscard]] ELEVATION_API std::size_t bake_normals_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/render/normal_map.ipp>
#endif
