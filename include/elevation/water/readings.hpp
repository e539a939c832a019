#pragma once

// The water in metres and floats, for drawing and for surveys. A lockstep game reads `depths` and `current_at`.

#include <elevation/water/simulation.hpp>

namespace elevation {

struct WaterReading {
    float depth = 0;                ///< In metres.
    float surface = missing_height; ///< In metres; missing where it is dry.
    float east = 0;                 ///< The velocity, in metres a second.
    float north = 0;
};

/// The water at a point in tiles, blended from the four samples around it. Off the map it is dry.
[[nodiscard]] ELEVATION_API WaterReading water_at(const WaterSimulation& water, Point2 point);

/// Where `write_water` writes. Each is absent or has the water's size, and holds that field of a `WaterReading`.
struct WaterGrids {
    Samples<float> depth{}; ///< Missing in a hole.
    Samples<float> surface{};
    Samples<float> east{};
    Samples<float> north{};
};

[[nodiscard]] ELEVATION_API Status write_water(const WaterSimulation& water, const WaterGrids& out,
                                               Rect area = everywhere);

/// A sample of a flow map: one pixel of an RGBA8 texture.
struct FlowTexel {
    std::uint8_t east = 128; ///< 128 is still, and 1 and 255 are `full_speed` west and east.
    std::uint8_t north = 128;
    std::uint8_t depth = 0; ///< 0 only where it is dry, and 255 from `full_depth`.
    std::uint8_t foam = 0;  ///< From 0 at half the speed of a wave to 255 at one and a half: rapids and falls.

    friend constexpr bool operator==(FlowTexel, FlowTexel) = default;
};

struct FlowTextureOptions {
    double full_speed = 4;     ///< Metres a second, above 0.
    double full_depth = 4;     ///< Metres, above 0.
    double least_depth = 0.02; ///< Water thinner than this many metres is drawn dry.
    Rect area = everywhere;
};

/// `out` has the water's size.
[[nodiscard]] ELEVATION_API Status write_flow_texture(const WaterSimulation& water, Samples<FlowTexel> out,
                                                      const FlowTextureOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/readings.ipp>
#endif
