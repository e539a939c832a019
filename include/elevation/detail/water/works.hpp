#pragma once

// Waterworks and weather: their checks, and what each work does in a step.

#include <elevation/detail/water/cells.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

inline constexpr std::int32_t most_rain = 1'000'000;
inline constexpr std::int32_t most_inflow_percent = 10'000;

[[nodiscard]] inline Status require_level(const char* name, std::optional<std::int32_t> level_mm) {
    return require_in_range(name, level_mm.value_or(0), -max_water_level_mm, max_water_level_mm);
}

[[nodiscard]] inline Status require_weather(const Weather& weather) {
    ELEVATION_TRY(require_in_range("rain_um_per_hour", weather.rain_um_per_hour, 0, most_rain));
    ELEVATION_TRY(require_in_range("evaporation_um_per_hour", weather.evaporation_um_per_hour, 0, most_rain));
    ELEVATION_TRY(require_in_range("inflow_percent", weather.inflow_percent, 0, most_inflow_percent));
    return require_level("sea_level_mm", weather.sea_level_mm);
}

[[nodiscard]] inline Status require_sample(const char* name, Tile at, Size samples) {
    if (!samples.contains(at)) {
        return Error{ErrorCode::invalid_argument, name, " is ", at, ", off the map of ", samples, " samples"};
    }
    return {};
}

[[nodiscard]] constexpr bool has_two_ends(const Waterwork& work) { return work.kind >= WaterworkKind::pump; }

[[nodiscard]] inline Status require_work(const Waterwork& work, Size samples) {
    ELEVATION_TRY(require_in_range("kind", static_cast<std::int32_t>(work.kind), 0, 5));
    ELEVATION_TRY(require_sample("at", work.at, samples));
    ELEVATION_TRY(require_in_range("size.width", work.size.width, 1, has_two_ends(work) ? 1 : max_side + 1));
    ELEVATION_TRY(require_in_range("size.height", work.size.height, 1, has_two_ends(work) ? 1 : max_side + 1));
    const Rect area = Rect::at(work.at, work.size);
    ELEVATION_TRY(require_sample("the last sample of size", {area.x1 - 1, area.y1 - 1}, samples));
    if (has_two_ends(work)) {
        ELEVATION_TRY(require_sample("to", work.to, samples));
        if (work.to == work.at) {
            return Error{ErrorCode::invalid_argument, "at and to are both ", work.at, ", and must differ"};
        }
    }
    if (const Rect around = area.grown(1);
        work.kind == WaterworkKind::inflow && around.clipped(Rect::of(samples)) == around) {
        return Error{ErrorCode::invalid_argument, "the inflow at ", work.at,
                     " is not on the map's edge: inland, use a spring"};
    }
    ELEVATION_TRY(require_in_range("litres_per_second", work.litres_per_second, 0, 100'000'000));
    ELEVATION_TRY(require_in_range("width_mm", work.width_mm, 0, 1'000'000));
    ELEVATION_TRY(require_in_range("height_mm", work.height_mm, 0, 1'000'000));
    return require_level("level_mm", work.level_mm);
}

/// The rate of each sample of a work.
[[nodiscard]] inline std::int64_t rate_of(const WaterState& state, const Waterwork& work) {
    const std::int64_t percent = work.kind == WaterworkKind::inflow ? state.weather.inflow_percent : 100;
    const std::int64_t rate =
        smaller(work.litres_per_second * state.scale.litre_rate / static_cast<std::int64_t>(work.size.area()),
                std::int64_t{INT32_MAX} << rate_bits);
    return rate / 100 * percent + rate % 100 * percent / 100;
}

/// The level down to which a work takes water from a sample.
[[nodiscard]] inline std::int32_t sill_of(const WaterState& state, const Waterwork& work, Tile at) {
    return larger(state.bed[state.cell(at)], units_of_mm(work.level_mm.value_or(-max_water_level_mm)));
}

[[nodiscard]] inline std::int32_t depth_over_sill(const WaterState& state, const Waterwork& work, Tile at) {
    return larger(surface_of(state, state.cell(at)) - sill_of(state, work, at), 0);
}

/// Through a weir or a culvert, toward `to`: coefficient × opening × √(2 g fall). A weir's fall counts up to a third of
/// its head, at which its flow is critical and the water below no longer matters.
[[nodiscard]] inline std::int32_t passage_volume(const WaterState& state, const Waterwork& work) {
    const std::size_t at = state.cell(work.at);
    const std::size_t to = state.cell(work.to);
    if (!is_water_bed(state.bed[at]) || !is_water_bed(state.bed[to])) {
        return 0;
    }
    const bool backward = surface_of(state, to) > surface_of(state, at);
    const std::int32_t sill = larger(sill_of(state, work, work.at), sill_of(state, work, work.to));
    constexpr std::int32_t most = 1 << 26;
    const std::int64_t head = clamped(surface_of(state, backward ? to : at) - sill, 0, most);
    const std::int64_t difference = magnitude(surface_of(state, at) - surface_of(state, to));
    const bool is_weir = work.kind == WaterworkKind::weir;
    const std::int64_t fall = smaller(difference, is_weir ? head / 3 : head);
    const std::int64_t opening =
        is_weir ? head * 2 / 3 : smaller<std::int64_t>(head, units_of_mm(work.height_mm)) * 3 / 5;
    const std::int64_t cells_a_step_65536ths = whole_root((fall << 31) / state.law.most);
    const std::int64_t volume = opening * cells_a_step_65536ths / state.scale.cell_mm * work.width_mm >> 16;
    const auto limited = static_cast<std::int32_t>(smaller(volume, smaller(head, difference / 4)));
    const std::int32_t amount = smaller(limited, room_at(state, backward ? work.at : work.to));
    return !backward ? amount : work.one_way ? 0 : -amount;
}

inline void run_work(WaterState& state, WaterworkState& running) {
    const Waterwork& work = running.work;
    const std::int32_t due = take_due(rate_of(state, work), running.owed);
    const Rect area = Rect::at(work.at, work.size);
    running.moved = 0;
    if (has_two_ends(work)) {
        const std::int32_t volume =
            work.kind == WaterworkKind::pump
                ? smaller(due, smaller(depth_over_sill(state, work, work.at), room_at(state, work.to)))
                : passage_volume(state, work);
        state.depth[state.cell(work.at)] -= volume;
        state.depth[state.cell(work.to)] += volume;
        running.moved = volume;
    } else if (due != 0) {
        const bool drains = work.kind == WaterworkKind::drain;
        for_samples(area, [&](Tile at) {
            const std::int32_t volume = smaller(due, drains ? depth_over_sill(state, work, at) : room_at(state, at));
            state.depth[state.cell(at)] += drains ? -volume : volume;
            running.moved += volume;
        });
        (drains ? state.ledger.drained : state.ledger.sprung) += running.moved;
    }
    if (running.moved != 0) {
        stir(state, area);
        stir(state, has_two_ends(work) ? Rect::at(work.to) : area);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::water
