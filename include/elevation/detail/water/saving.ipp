#pragma once

// The layout is in docs/water.md. What sleeps is not saved, since it changes no result.

#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/water/works.hpp>
#include <elevation/water/simulation.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

inline constexpr std::string_view saved_signature = "ELEVWATR";
inline constexpr std::int32_t saved_no_level = INT32_MIN;
inline constexpr std::uint64_t saved_weather_bytes = 88;
inline constexpr std::uint64_t saved_work_bytes = 58;

/// No count of a real game comes near this, and several of them can be summed.
inline constexpr std::int64_t most_saved_count = std::int64_t{1} << 60;

/// Takes what a `StateWriter` would.
struct StateHasher {
    Digest digest;

    template <Integer... Numbers>
    void put(Numbers... numbers) {
        (digest.add_number(numbers), ...);
    }
};

/// The cells whose bed, depth, east speed and north speed are saved. Speeds include those in from the rim.
[[nodiscard]] inline std::array<Rect, 4> saved_areas(Size size) {
    return {Rect::of(size), Rect::of(size), Rect{-1, 0, size.width, size.height}, Rect{0, -1, size.width, size.height}};
}

template <class Writer>
void write_state(const WaterSimulation& simulation, Writer& out) {
    const WaterState& state = simulation.internal();
    const Weather& weather = state.weather;
    const WaterLedger& ledger = state.ledger;
    out.put(same_bits<std::uint64_t>(simulation.cell_size()), static_cast<std::uint8_t>(simulation.bed().placement()),
            state.open, state.scale.roughness_1000ths, state.scale.flow_depth);
    out.put(static_cast<std::uint32_t>(state.works.all().size()));
    out.put(weather.rain_um_per_hour, weather.evaporation_um_per_hour, weather.inflow_percent,
            weather.sea_level_mm.value_or(saved_no_level), state.rain_owed, state.evaporation_owed, state.steps);
    out.put(ledger.placed, ledger.rained, ledger.sprung, ledger.entered, ledger.evaporated, ledger.drained,
            ledger.left);
    for (const auto& slot : state.works.all()) {
        const Waterwork& work = slot.value.work;
        out.put(slot.generation, static_cast<std::uint8_t>(work.kind), static_cast<std::uint8_t>(work.one_way),
                work.at.x, work.at.y, work.size.width, work.size.height, work.to.x, work.to.y, work.litres_per_second,
                work.level_mm.value_or(saved_no_level), work.width_mm, work.height_mm, slot.value.owed,
                slot.value.moved);
    }
    const Buffer<std::int32_t>* const grids[4]{&state.bed, &state.depth, &state.east, &state.north};
    for (std::size_t i = 0; i < 4; ++i) {
        for_samples(saved_areas(simulation.size())[i], [&](Tile at) { out.put((*grids[i])[state.cell(at)]); });
    }
}

[[nodiscard]] inline std::optional<std::int32_t> saved_level(std::int32_t level_mm) {
    return level_mm == saved_no_level ? std::nullopt : std::optional{level_mm};
}

[[nodiscard]] inline Status require_owed(std::int32_t owed) {
    return require_in_range("a remainder", owed, 0, (1 << rate_bits) - 1);
}

[[nodiscard]] inline Status read_weather(StateReader& in, WaterState& state) {
    Weather& weather = state.weather;
    WaterLedger& ledger = state.ledger;
    std::int32_t sea = 0;
    in.get(weather.rain_um_per_hour, weather.evaporation_um_per_hour, weather.inflow_percent, sea, state.rain_owed,
           state.evaporation_owed, state.steps);
    in.get(ledger.placed, ledger.rained, ledger.sprung, ledger.entered, ledger.evaporated, ledger.drained, ledger.left);
    weather.sea_level_mm = saved_level(sea);
    for (const std::int64_t count :
         {ledger.rained, ledger.sprung, ledger.entered, ledger.evaporated, ledger.drained, ledger.left}) {
        ELEVATION_TRY(require_in_range("a count", count, 0, most_saved_count));
    }
    ELEVATION_TRY(require_in_range("the volume placed", ledger.placed, -most_saved_count, most_saved_count));
    ELEVATION_TRY(require_in_range("steps", state.steps, 0, most_saved_count / state.scale.step_microseconds));
    ELEVATION_TRY(require_owed(state.rain_owed));
    ELEVATION_TRY(require_owed(state.evaporation_owed));
    return require_weather(weather);
}

[[nodiscard]] inline Status read_work(StateReader& in, WaterState& state) {
    Slots<WaterworkState, WaterworkId>::Slot slot{};
    Waterwork& work = slot.value.work;
    std::uint8_t kind = 0;
    std::uint8_t one_way = 0;
    std::int32_t level = 0;
    in.get(slot.generation, kind, one_way, work.at.x, work.at.y, work.size.width, work.size.height, work.to.x,
           work.to.y, work.litres_per_second, level, work.width_mm, work.height_mm, slot.value.owed, slot.value.moved);
    work.kind = static_cast<WaterworkKind>(kind);
    work.one_way = one_way != 0;
    work.level_mm = saved_level(level);
    ELEVATION_TRY(require_in_range("one_way", one_way, 0, 1));
    ELEVATION_TRY(require_owed(slot.value.owed));
    ELEVATION_TRY(require_in_range("a volume moved", slot.value.moved, has_two_ends(work) ? -INT32_MAX : 0,
                                   has_two_ends(work) ? INT32_MAX : most_saved_count));
    if (!slot.in_use() && slot.value.moved != 0) {
        return Error{ErrorCode::corrupt, "a waterwork that was removed still moves water"};
    }
    ELEVATION_TRY(require_work(work, state.size));
    return state.works.append(slot);
}

[[nodiscard]] inline Status read_cells(StateReader& in, WaterState& state) {
    Buffer<std::int32_t>* const grids[4]{&state.bed, &state.depth, &state.east, &state.north};
    for (std::size_t i = 0; i < 4; ++i) {
        for_samples(saved_areas(state.size)[i], [&](Tile at) { in.get((*grids[i])[state.cell(at)]); });
    }
    const std::int32_t hole = (state.open & water_exit::holes) != 0 ? water_shaft : water_wall;
    const std::int32_t highest = units_of_mm(max_water_level_mm);
    for (std::int32_t y = -1; y < state.size.height; ++y) {
        for (std::int32_t x = -1; x < state.size.width; ++x) {
            const std::size_t cell = state.cell({x, y});
            const std::int32_t bed = state.bed[cell];
            const bool is_ground = x >= 0 && y >= 0 && bed != hole;
            ELEVATION_TRY(require_in_range("a bed", is_ground ? bed : 0, -highest, highest));
            ELEVATION_TRY(require_in_range("a depth", state.depth[cell], 0, is_ground ? water_brim - bed : 0));
            ELEVATION_TRY(require_in_range("a speed", state.east[cell], 1 - state.law.most, state.law.most - 1));
            ELEVATION_TRY(require_in_range("a speed", state.north[cell], 1 - state.law.most, state.law.most - 1));
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<Buffer<std::byte>> WaterSimulation::save(Allocator allocator) const {
    ELEVATION_TRY(detail::water::require_between_steps(state_));
    detail::StateWriter out{detail::water::saved_signature, bed().tiles(), allocator};
    detail::water::write_state(*this, out);
    return out.finish();
}

ELEVATION_API std::uint64_t WaterSimulation::hash() const {
    detail::water::StateHasher out;
    detail::water::write_state(*this, out);
    return out.digest.value();
}

ELEVATION_API Result<WaterSimulation> WaterSimulation::restore(std::span<const std::byte> saved, Size tiles,
                                                               Allocator allocator) {
    using namespace detail::water;
    ELEVATION_TRY(detail::require_map_size(tiles));
    Result<detail::StateReader> in = detail::StateReader::open(saved, saved_signature, "water", tiles);
    ELEVATION_TRY(in);
    const auto read = [&]() -> Result<WaterSimulation> {
        WaterOptions options;
        std::uint64_t cell_size = 0;
        std::uint8_t placement = 0;
        std::uint32_t works = 0;
        in->get(cell_size, placement, options.open, options.roughness_1000ths, options.flow_depth, works);
        options.cell_size = detail::same_bits<double>(cell_size);
        options.placement = static_cast<Placement>(placement);
        ELEVATION_TRY(detail::require_in_range("the number of waterworks", works, 0, max_waterworks));
        std::uint64_t bytes = saved_weather_bytes + works * saved_work_bytes;
        for (const Rect area : saved_areas(options.placement == Placement::corners ? tiles.corners() : tiles)) {
            bytes += std::uint64_t{4} * area.size().area();
        }
        ELEVATION_TRY(in->require_remaining(bytes));

        Result<WaterSimulation> water = make(tiles, options, allocator);
        ELEVATION_TRY(water);
        detail::WaterState& state = water->state_;
        ELEVATION_TRY(read_weather(*in, state));
        for (std::uint32_t i = 0; i < works; ++i) {
            ELEVATION_TRY(read_work(*in, state));
        }
        ELEVATION_TRY(read_cells(*in, state));
        if (water->volume() != state.ledger.balance()) {
            return Error{ErrorCode::corrupt, "its ledger does not balance"};
        }
        follow_bed(state, Rect::of(state.size));
        return water;
    };
    Result<WaterSimulation> water = read();
    if (!water) {
        return detail::as_damage(water.error(), "water");
    }
    return water;
}

} // namespace elevation
