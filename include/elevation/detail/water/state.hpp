#pragma once

// What a `WaterSimulation` holds. Its grids have a rim of one cell round the samples, which stands for the world beyond
// the map, and walls from there to the end of each row. So the step has no special case for an edge.

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/slots.hpp>
#include <elevation/water/ledger.hpp>
#include <elevation/water/waterworks.hpp>
#include <elevation/water/weather.hpp>

namespace elevation::detail {

/// Two beds that are not ground, and the level above which nothing adds water. Any two surfaces differ by under 2³¹.
inline constexpr std::int32_t water_wall = 16'380 * water_units_per_metre;
inline constexpr std::int32_t water_shaft = -12'100 * water_units_per_metre;
inline constexpr std::int32_t water_ceiling = 16'000 * water_units_per_metre;

/// Water may splash above the ceiling, but not to here.
inline constexpr std::int32_t water_brim = 16'200 * water_units_per_metre;

[[nodiscard]] ELEVATION_INLINE constexpr bool is_water_bed(std::int32_t bed) {
    return bed != water_wall && bed != water_shaft;
}

/// The cells of a row sleep and wake in runs of this many.
inline constexpr std::int32_t water_run = 16;

/// The sweep asks for memory this many cells ahead, so what it reads has as many to spare at its end.
inline constexpr std::int32_t water_lead = 128;

/// What was chosen, and the rates that follow from it. Rates have 24 bits below the unit.
struct WaterScale {
    std::int32_t cell_mm = 1;
    std::int32_t roughness_1000ths = 0;
    std::int32_t flow_depth = 0;
    std::int64_t step_microseconds = 1;
    std::int64_t litre_rate = 1; ///< The volume that a litre a second brings in a step.
};

/// The constants of `faces.hpp`.
struct WaterLaw {
    std::int32_t most = 0;          ///< The greatest depth that flows, and one more than the greatest speed.
    std::int32_t deep = 0;          ///< From this depth in both its cells, a face needs only `deep_flow`.
    std::int32_t speed_shift = 0;   ///< Brings a speed under 2¹⁷.
    std::int32_t depth_shift = 0;   ///< Brings a depth within 2¹⁵.
    std::int32_t product_shift = 0; ///< Makes a volume of their product.
    std::int32_t log_top_speed = 0;
    std::int32_t log_roughness = 0;  ///< Coarse.
    std::int32_t least_friction = 0; ///< More than rounding a volume can give back, so that ripples die.
};

struct WaterworkState {
    Waterwork work{};
    std::int32_t owed = 0;  ///< The part of a unit that its rate has yet to move.
    std::int64_t moved = 0; ///< In the last step.
};

struct WaterBand {
    std::int64_t rained = 0;
    std::int64_t evaporated = 0;
    bool done = false;
};

struct WaterState {
    Size size{}; ///< In samples.
    std::int32_t stride = 0;
    std::int32_t runs = 0;  ///< In a row.
    std::int32_t words = 0; ///< In a row of bits.
    std::uint8_t open = 0;
    WaterScale scale{};
    WaterLaw law{};

    Buffer<std::int32_t> bed;
    Buffer<std::int32_t> depth;
    Buffer<std::int32_t> east;  ///< The speed across a cell's east face.
    Buffer<std::int32_t> north; ///< And across its north face.

    // For each column, the law's deep water and its greatest eastward speed. Both are 0 for a column of walls, and the
    // speed is 0 toward one, so that deep water takes the quick way right up to the edge.
    Buffer<std::int32_t> column_deep;
    Buffer<std::int32_t> column_top_speed;

    // A bit for each run, with two empty rows before the first and one after the last.
    Buffer<std::uint64_t> stirred;  ///< Something has changed here since the last step began.
    Buffer<std::uint64_t> stirring; ///< The same for the step in progress, and otherwise zeros.
    Buffer<std::uint64_t> shafts;   ///< The run has an open hole.
    Rect stirred_runs{};            ///< Bounds on `stirred`.

    Weather weather{};
    std::int32_t rain_owed = 0;
    std::int32_t evaporation_owed = 0;
    Slots<WaterworkState, WaterworkId> works;
    WaterLedger ledger{};
    std::int64_t steps = 0;

    // The step in progress.
    Buffer<WaterBand> bands;    ///< Empty between steps.
    Buffer<std::int32_t> seams; ///< For each band, three rows of its neighbours as they were.
    std::int32_t rain = 0;
    std::int32_t evaporation = 0;
    Rect awake_runs{};

    /// A sample, or with a column or row of −1 or one past the last, the rim.
    [[nodiscard]] std::size_t cell(Tile at) const {
        return static_cast<std::size_t>(at.y + 1) * static_cast<std::size_t>(stride) +
               static_cast<std::size_t>(at.x + 1);
    }

    /// Where the bits of a row of cells begin. The rim's first row is 0.
    [[nodiscard]] std::size_t bits_of(std::int32_t row) const {
        return static_cast<std::size_t>(row + 2) * static_cast<std::size_t>(words);
    }

    [[nodiscard]] Grid<const std::int32_t> view(const Buffer<std::int32_t>& cells) const {
        return {cells.empty() ? nullptr : &cells[cell({0, 0})], size, stride};
    }
};

} // namespace elevation::detail
