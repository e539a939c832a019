#pragma once

#include <elevation/underground/bill.hpp>

namespace elevation {

/// Heights below the surface are whole millimetres, within 100 km of zero.
inline constexpr std::int32_t max_borehole_height_mm = 100'000'000;

/// The most strata above the bedrock, and the most intervals of one column that may differ from its geology.
inline constexpr std::size_t max_strata = 8;
inline constexpr std::size_t max_column_changes = 16;

/// A run of one material, from `bottom_mm` up to but not including `top_mm`.
struct BoreholeInterval {
    std::int32_t bottom_mm = 0;
    std::int32_t top_mm = 0;
    DigMaterial material = DigMaterial::air;
    std::uint32_t id = 0; ///< Of a conduit. Otherwise 0.

    [[nodiscard]] constexpr Conduit conduit() const { return {material, id}; }

    friend constexpr bool operator==(const BoreholeInterval&, const BoreholeInterval&) = default;
};

/// All that one column holds. It is a plain value, so a planner can take one at each station of a road and then try
/// many heights against it. Heights in its calls are metres.
struct Borehole {
    /// Lowest first, with no gaps, from −`max_borehole_height_mm` to `max_borehole_height_mm`. Neighbours differ.
    std::array<BoreholeInterval, max_strata + 3 + 2 * max_column_changes> log{};
    std::size_t count = 0;      ///< 0 off the map and where a height is missing.
    std::int32_t ground_mm = 0; ///< The surface as the heights have it, whatever is dug below.
    std::int32_t groundwater_mm = -max_borehole_height_mm; ///< The water table.

    [[nodiscard]] constexpr std::span<const BoreholeInterval> intervals() const { return {log.data(), count}; }

    /// The interval that holds this height, or is nearest to it. In an empty log all is air.
    [[nodiscard]] ELEVATION_API BoreholeInterval at(double height) const;

    /// The highest conduit that reaches between two heights.
    [[nodiscard]] ELEVATION_API std::optional<BoreholeInterval> conduit_between(double low, double high) const;

    /// What it costs for each square metre to take out all between two heights: `dig` and `wet_cut`, without `boring`
    /// and `haul`. Air costs nothing, so `high` may lie above the ground.
    [[nodiscard]] ELEVATION_API double digging_cost(double low, double high, const DigPrices& prices) const;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/borehole.ipp>
#endif
