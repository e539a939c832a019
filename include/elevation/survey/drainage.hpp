#pragma once

#include <elevation/core/samples.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Raises every hollow to the height at which it overflows, and copies the rest. Water moves between the eight
/// neighbours of a sample, and leaves at the border or beside a missing height. Missing heights stay missing.
[[nodiscard]] ELEVATION_API Status fill_depressions(Samples<const float> heights, Samples<float> out,
                                                    Workspace& workspace);

/// Writes the lowest level at which the sea reaches each sample. It comes in at the border, and through missing ground
/// that joins the border. Other missing ground is a wall to it, and what that encloses gets the largest float. With no
/// such ground, this equals `fill_depressions`.
[[nodiscard]] ELEVATION_API Status find_sea_passes(Samples<const float> heights, Samples<float> out,
                                                   Workspace& workspace);

/// A flow direction is the number of a `Direction`, 0 to 7, or one of these.
inline constexpr std::uint8_t flow_outlet = 8;    ///< The water goes no farther on this map.
inline constexpr std::uint8_t flow_missing = 255; ///< No ground.

/// Writes the direction of steepest descent from each sample. Across a flat, water heads for the way out and away from
/// the banks. The outlets are the samples at or below `sea_level`, and those with no way down on the border or beside
/// missing ground. Unless the heights come from `fill_depressions`, so are the bottoms of hollows.
[[nodiscard]] ELEVATION_API Status find_flow_directions(Samples<const float> filled, Samples<std::uint8_t> out,
                                                        Workspace& workspace, std::optional<double> sea_level = {});

/// Writes how many samples drain through each one, itself included. A direction that leads off the map or onto
/// missing ground is an outlet. Directions that go round in a circle are an error.
[[nodiscard]] ELEVATION_API Status accumulate_flow(Samples<const std::uint8_t> directions, Samples<float> out,
                                                   Workspace& workspace);

struct Rainfall {
    double depth = 0.8;             ///< Metres a year that run off.
    Samples<const float> pattern{}; ///< Multiplies `depth` at each sample; 0 to 1e9. Absent: even rain.
};

/// As `accumulate_flow`, in cubic metres a year. Each sample gathers the rain of one cell.
[[nodiscard]] ELEVATION_API Status accumulate_runoff(Samples<const std::uint8_t> directions, double cell_size,
                                                     Samples<float> out, Workspace& workspace,
                                                     const Rainfall& rainfall = {});

inline constexpr std::uint32_t no_watershed = UINT32_MAX;

/// Labels each sample with the outlet that it drains to, as `row × width + column`, and missing ground with
/// `no_watershed`. To find what drains to a dam or a gauge, set its direction to `flow_outlet` first.
[[nodiscard]] ELEVATION_API Status label_watersheds(Samples<const std::uint8_t> directions, Samples<std::uint32_t> out,
                                                    Workspace& workspace);

/// Writes the depth of water that stands at `level`: 0 on dry land, and missing where the ground is. It spreads from
/// the samples nearest to `sources`, so land behind a dyke stays dry however low it lies. With no sources it comes in
/// as the sea does in `find_sea_passes`.
[[nodiscard]] ELEVATION_API Status flood(Samples<const float> heights, double level, Samples<float> out,
                                         Workspace& workspace, std::span<const Point2> sources = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/drainage/drainage.ipp>
#endif
