#pragma once

// From metres, seconds and litres to the step's own units.

#include <elevation/detail/water/faces.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

inline constexpr std::int64_t gravity_mm = 9807;
inline constexpr std::int32_t rate_bits = 24;

[[nodiscard]] inline WaterScale scale_of(std::int32_t cell_mm, std::int32_t roughness, std::int32_t flow_depth) {
    const std::int64_t cell_um_per_second = whole_root(4 * gravity_mm * flow_depth * 1'000'000'000);
    const std::int64_t step = (cell_mm * std::int64_t{1'000'000'000} + cell_um_per_second / 2) / cell_um_per_second;
    const std::int64_t litre_rate = (step << rate_bits) / cell_mm * water_units_per_metre / 1000 / cell_mm;
    return {cell_mm, roughness, flow_depth, step, litre_rate};
}

/// A speed of 1 is 2^−`speed_bits` cells a step. In a step Manning's law then takes from a speed u, at a depth h,
/// u² / h^(4/3) × cell size × n² × g × 2^(64/3 − `speed_bits`), with the cell size and g in metres.
[[nodiscard]] inline WaterLaw law_of(const WaterScale& scale) {
    const std::int32_t depth_bits = 16 + std::countr_zero(static_cast<std::uint32_t>(scale.flow_depth));
    const std::int32_t speed_bits = depth_bits + 2;
    const std::int64_t drag = std::int64_t{scale.cell_mm} * scale.roughness_1000ths * scale.roughness_1000ths;
    const std::int32_t log_drag = fine_log(static_cast<std::uint64_t>(drag * gravity_mm)) - fine_log(1'000'000'000'000);
    const std::int32_t log_roughness = (log_drag + 64 * octave / 3 - speed_bits * octave) / 2 + rough_log_of_one / 6;
    const std::int32_t most = 1 << depth_bits;
    WaterLaw law{.most = most,
                 .speed_shift = depth_bits - 17,
                 .depth_shift = depth_bits - 15,
                 .product_shift = speed_bits + 32 - 2 * depth_bits,
                 .log_top_speed = rough_log(most - 1),
                 .log_roughness = log_roughness / coarse_step * coarse_step,
                 .least_friction = larger(scale.flow_depth / 4, 2)};
    // Water that climbs by half of `most` stops, so between deep cells all of `most` flows. But on very rough ground
    // even that is thin, and a larger shift drops bits of the speed that `deep_flow` keeps.
    const bool can_be_deep =
        2 * Faces<OneCell>{law}.log_ease(most) - 2 * octave >= law.log_top_speed && law.speed_shift <= 2;
    law.deep = can_be_deep ? most + most / 2 : INT32_MAX;
    return law;
}

[[nodiscard]] constexpr std::int32_t units_of_mm(std::int32_t mm) {
    return static_cast<std::int32_t>((std::int64_t{mm} * water_units_per_metre + (mm < 0 ? -500 : 500)) / 1000);
}

/// The depth that a step of rain or evaporation is worth, as a rate. 3,274.181 is 3.6 × 10¹⁵ / 2⁴⁰.
[[nodiscard]] inline std::int64_t rate_of_rain(const WaterScale& scale, std::int32_t um_per_hour) {
    return um_per_hour * scale.step_microseconds * 1000 / 3'274'181;
}

/// The whole units that a rate comes to in this step. The rest is owed, so no rate is too slight.
[[nodiscard]] inline std::int32_t take_due(std::int64_t rate, std::int32_t& owed) {
    const std::int64_t due = rate + owed;
    owed = static_cast<std::int32_t>(due & ((1 << rate_bits) - 1));
    return saturate_int32(due >> rate_bits);
}

} // namespace elevation::detail::inline ELEVATION_ISA::water
