#pragma once

// The grids that the page draws the ground with.

#include "playground.hpp"

namespace web {

using Texel = std::array<std::uint8_t, 4>;

/// Heights are in tiles.
struct Survey {
    CornerLayer<float> heights{}; ///< The mean of the ground about each corner, so that a cliff is a steep slope.
    Layer<float> middles{};       ///< The ground at the middle of each tile.
    Layer<float> slope{};
    Layer<float> buildability{};
    float low = 0;
    float high = 0;
};

/// In the order of `layers` in src/library.ts.
enum class Overlay : std::uint8_t { none, levels, walk, slope, buildability };

Result<Survey> survey_of(Playground& playground);

/// The metres of water on each tile.
Result<Layer<float>> depths_of(const WaterSimulation& water);

/// 255 in red where the unit sees, in green on ramps, in blue on its route, and in alpha on blocked tiles.
Result<Layer<Texel>> marks_of(const Playground& playground);

/// sRGB, which is clear for `Overlay::none`.
Result<Layer<Texel>> colours_of(Playground& playground, const Survey& survey, Overlay overlay);

} // namespace web
