#pragma once

// The layers that a city builder derives from its ground. Each is a pure function of grids of one size, and is missing
// where its first input is. `Land` holds them all and keeps them up to date.

#include <elevation/survey/drainage.hpp>

namespace elevation {

/// The numbers never change.
enum class WaterKind : std::uint8_t { dry = 0, river = 1, lake = 2, sea = 3 };

struct SurfaceWaterOptions {
    std::optional<double> sea_level{}; ///< Metres. None: no sea.
    double lake_depth = 1;             ///< Metres of water in a hollow from which it is a lake; above 0.
    double river_runoff = 1e6;         ///< Cubic metres a year that make a river; above 0.

    /// Where the water really is, in place of a guess from the ground: in 1/65,536 metre, as `WaterSimulation::depths`
    /// gives it, or in metres. Set at most one. `lake_depth` and `river_runoff` then count for nothing.
    Samples<const std::int32_t> depths_65536ths{};
    Samples<const float> depths_in_metres{};
    double wet_depth = 0.05; ///< The metres from which those count as open water; above 0.
};

/// Sea where `sea_passes` is at or below sea level, then lakes, then rivers. Missing ground is dry. Water that the
/// options give is a lake in any hollow. `filled` stands in for absent `sea_passes`, and takes every gap for a coast.
[[nodiscard]] ELEVATION_API Status classify_water(Samples<const float> heights, Samples<const float> filled,
                                                  Samples<const float> runoff, Samples<WaterKind> out,
                                                  const SurfaceWaterOptions& options = {},
                                                  Samples<const float> sea_passes = {});

/// `WaterTableOptions::reach` is cut to this many cells.
inline constexpr std::int32_t max_water_table_reach = 64;

struct WaterTableOptions {
    double transmissivity = 20000;   ///< Square metres a year that the soil carries when it is full; above 0.
    double decay_depth = 2;          ///< Metres down over which it carries e times less; above 0.
    double max_depth = 30;           ///< Metres.
    Samples<const float> drainage{}; ///< Multiplies `transmissivity`: clay below 1, drains above. Absent: 1.
    double reach = 150;              ///< Metres from open water at which it no longer draws the table; above 0.

    /// The ground before any grading. Where it is missing, and if it is absent, the heights stand in for it.
    /// If it is absent a `Land` remembers its first heights.
    Samples<const float> natural_ground{};

    /// Metres. Land above the sea drains no lower, however far inland. Absent: no sea, or a `Land`'s own.
    std::optional<double> sea_level{};
};

/// Metres from the ground down to water, between 0 and `max_depth`. The table is a smooth surface under the natural
/// ground, deeper under slopes and summits, which meets open water at its shore. `water_level` is the height of that
/// water, and missing on dry land. Absent: there is none. A puddle hardly draws the table, and water on more fill than
/// it is deep does not at all.
[[nodiscard]] ELEVATION_API Status find_water_table(Samples<const float> heights, Samples<const float> water_level,
                                                    double cell_size, Samples<float> out, Workspace& workspace,
                                                    const Rainfall& rainfall = {},
                                                    const WaterTableOptions& options = {});

/// A wetness index for hillsides, as metres down to water: `decay_depth × ln(transmissivity × cell_size × slope /
/// runoff)`, held between 0 and `max_depth`, with the slope as a ratio and at least 0.001. It is 0 under open water.
/// It knows no heights, and takes all level ground for wet: to build on, use `find_water_table`.
[[nodiscard]] ELEVATION_API Status estimate_water_table(Samples<const float> runoff, Samples<const float> slope,
                                                        Samples<const WaterKind> water, double cell_size,
                                                        Samples<float> out, const WaterTableOptions& options = {});

struct BuildabilityOptions {
    double easy_slope = 5;                        ///< Percent up to which slope costs nothing.
    double max_slope = 15;                        ///< Percent from which nothing is built; above `easy_slope`.
    std::optional<double> flood_level{};          ///< Metres that the sea reaches in a storm. None: it does not.
    double max_flood_depth = 1;                   ///< Metres of flood from which nothing is built; above 0.
    Samples<const std::uint8_t> protected_land{}; ///< Non-zero where nothing may be built.

    std::optional<double> max_pollution{}; ///< From which nothing is built; above 0. None: pollution does not count.

    /// Of the ground, in the unit of `max_pollution`. Missing is clean. If it is absent a `Land` takes its own.
    Samples<const float> pollution{};
};

/// From 1 on easy ground to 0 where nothing can stand: a factor that falls evenly with slope, times one that falls
/// evenly with the depth of flooding, from rain in a hollow or from the sea, times one that falls evenly with
/// pollution. It is 0 on water and on protected land. `sea_passes` is as for `classify_water`. With it, passing
/// `heights` as `filled` leaves out the rain.
[[nodiscard]] ELEVATION_API Status rate_buildability(Samples<const float> heights, Samples<const float> filled,
                                                     Samples<const float> slope, Samples<const WaterKind> water,
                                                     Samples<float> out, const BuildabilityOptions& options = {},
                                                     Samples<const float> sea_passes = {});

struct PollutionSource {
    Point2 at{};         ///< In tiles. It may be off the map.
    double reach = 300;  ///< Metres; above 0.
    double strength = 1; ///< The pollution at its middle, from 0 to 1.

    friend constexpr bool operator==(const PollutionSource&, const PollutionSource&) = default;
};

/// From 0 to 1: the sum, capped, of `strength × (1 − distance² / reach²)²` over the sources that reach it.
[[nodiscard]] ELEVATION_API Status spread_ground_pollution(Samples<const float> heights, double cell_size,
                                                           std::span<const PollutionSource> sources,
                                                           Samples<float> out);

struct WaterPollutionOptions {
    double potency = 20; ///< Water is wholly fouled when 1 / `potency` of it fell on wholly polluted ground.
};

/// From 0 to 1 on water, and 0 on dry land. Rain takes up the pollution of the ground where it falls and carries it
/// downstream, and clean tributaries dilute it. Each lake and each sea is mixed, and has one value throughout.
[[nodiscard]] ELEVATION_API Status carry_water_pollution(Samples<const float> ground_pollution,
                                                         Samples<const std::uint8_t> directions,
                                                         Samples<const WaterKind> water, Samples<float> out,
                                                         Workspace& workspace, const Rainfall& rainfall = {},
                                                         const WaterPollutionOptions& options = {});

struct LandValueOptions {
    double slope_weight = 0.4; ///< The three weights count in proportion to each other; not all 0.
    double water_weight = 0.3;
    double view_weight = 0.3;
    double max_slope = 30;       ///< Percent at which level ground's worth is all gone; above 0.
    double water_reach = 400;    ///< Metres from clean water at which its worth is all gone; above 0.
    double view_reach = 500;     ///< Metres to the farthest ground that blocks or makes a view; above 0.
    double pollution_loss = 0.9; ///< The share of its value that wholly polluted ground loses, from 0 to 1.

    /// The game's own market, which multiplies the value. Each grid has a value for each sample or for each tile: a
    /// corner then takes that of the tile to its north-east.
    Samples<const float> demand{};         ///< 0 or more. Absent: 1.
    Samples<const std::uint8_t> zoning{};  ///< The number of a zone. Absent: all is zone 0.
    std::span<const double> zone_demand{}; ///< 0 or more for each of up to 256 zones. Zones beyond the list have 1.
};

/// From 0 to 1: the weighted mean of how level the ground is, how near to clean water, and how low its horizon, less
/// the loss to ground pollution. It is 0 on water. Demand multiplies it, and may take it past 1.
[[nodiscard]] ELEVATION_API Status appraise_land(Samples<const float> heights, Samples<const float> slope,
                                                 Samples<const WaterKind> water, Samples<const float> ground_pollution,
                                                 Samples<const float> water_pollution, double cell_size,
                                                 Samples<float> out, Workspace& workspace,
                                                 const LandValueOptions& options = {});

struct PackOptions {
    double zero_at = 0;       ///< The value that becomes 0.
    double full_at = 1;       ///< The value that becomes 255. It may be the smaller: wetness from depth, say.
    std::uint8_t missing = 0; ///< What a missing value becomes.
    Rect area = everywhere;   ///< The tiles to write, as for `measure_slope`.
};

/// Scales any layer into a byte texture, rounding and clamping.
[[nodiscard]] ELEVATION_API Status pack_layer(Samples<const float> layer, Samples<std::uint8_t> out,
                                              const PackOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/land/layers.ipp>
#endif
