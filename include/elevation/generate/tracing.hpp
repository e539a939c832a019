#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/core/grid.hpp>
#include <elevation/core/result.hpp>

namespace elevation {

/// What the rays found on one tile. Its corners are its own, so a cliff between two tiles survives.
struct TracedTile {
    std::array<float, 4> heights{}; ///< South-west, south-east, north-west, north-east; in tiles above the grid.
    std::uint8_t missed = 0;        ///< Bit i is set where the ray for `heights[i]` hit nothing, and left 0 there.

    friend constexpr bool operator==(const TracedTile&, const TracedTile&) = default;
};

/// The numbers never change.
enum class TraceRays : std::uint8_t {
    corners = 0, ///< Four a tile.
    centre = 1,  ///< One a tile, which gives all four heights.
};

struct TraceOptions {
    Frame frame{};      ///< Where the grid lies in the engine. Its origin is the grid's south-west corner and its base.
    double height = 64; ///< Of the grid, in tiles; above 0. Rays start 0.1% above it, and run 1.1 times as far.
    TraceRays rays = TraceRays::corners;
    double shrink = 0.9;    ///< Scales the corners about the centre, so no ray meets a neighbour; from 0 to below 1.
    Rect area = everywhere; ///< The tiles to trace. The rest keep their values.
};

namespace detail {

template <class Function>
concept CastsRays = std::is_invocable_r_v<std::optional<Point3>, Function&, Point3, Point3>;

using RayCast = std::optional<Point3> (*)(void* context, Point3 from, Point3 to);

[[nodiscard]] ELEVATION_API Result<std::uint64_t> trace_with(RayCast cast, void* context, Grid<TracedTile> out,
                                                             const TraceOptions& options);

} // namespace detail

/// Fills a grid with the heights of an engine's scene, and returns how many rays missed. Allocates nothing.
///
/// `cast(Point3 from, Point3 to)` returns the first point of ground on that segment, or `std::nullopt`. All three
/// points are in the engine's space. Ground below the grid's base reads as 0, and a hit that is not finite is a miss.
template <detail::CastsRays Cast>
[[nodiscard]] Result<std::uint64_t> trace(Cast cast, Grid<TracedTile> out, const TraceOptions& options = {}) {
    const detail::RayCast call = [](void* context, Point3 from, Point3 to) -> std::optional<Point3> {
        return (*static_cast<Cast*>(context))(from, to);
    };
    return detail::trace_with(call, &cast, out, options);
}

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/terracing/tracing.ipp>
#endif
