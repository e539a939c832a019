#pragma once

#include <elevation/surface/hit.hpp>
#include <elevation/surface/pick_index.hpp>

namespace elevation {

/// The answer for one ray. It is true if the ray met something, and false for a miss and for an error.
struct Picked {
    Hit hit;
    Status status; ///< An error for a ray that is not finite, or an index of another surface.

    explicit operator bool() const { return static_cast<bool>(hit); }
    [[nodiscard]] const Hit& operator*() const { return hit; }
    [[nodiscard]] const Hit* operator->() const { return &hit; }
};

/// The first of the mesh's triangles that a ray meets. The origin may lie off the map, within 10⁹ tiles on each axis.
/// A ray goes through a hole. It runs on the back end of the workspace that made the index.
///
/// **A graze is a hit.** A ray that only touches the mesh, at the corner of a cliff, along its face or over its brink,
/// stops there, even at exactly `max_distance`. The one exception is its origin: a ray may leave a wall on which it
/// starts, and one that starts on the ground is first raised by 10⁻⁶ tile. Single picks and batches all agree on this,
/// on every back end.
[[nodiscard]] ELEVATION_API Picked pick(const Surface& surface, const PickIndex& index, const Ray& ray,
                                        const PickOptions& options = {});

/// Picks many rays, several times faster. `out` is as long as `rays`. Each hit is within 0.001 tile of its ray and of
/// the mesh. Unless the batch is `coherent`, no bit of it depends on the other rays, so a batch can be split anywhere
/// between threads. It needs no scratch memory. One bad ray fails the whole call.
[[nodiscard]] ELEVATION_API Status pick(const Surface& surface, const PickIndex& index, std::span<const Ray> rays,
                                        std::span<Hit> out, Workspace& workspace, const PickOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/pick/pick.ipp>
#endif
