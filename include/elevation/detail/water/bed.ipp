#pragma once

// Where floats end: the ground, and depths that are given, become whole units here. Each float is scaled and rounded
// alone, and sums are of integers, so no compiler can fuse or reorder them.

#include <elevation/detail/shape/tilt.hpp>
#include <elevation/detail/water/works.hpp>
#include <elevation/water/simulation.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

class BedReader {
public:
    BedReader(const Surface& ground, double cell_size, Placement placement)
        : ground_(ground), placement_(placement), per_smooth_(ground.smooth_scale * cell_size),
          per_48th_(ground.tier_height * cell_size * (water_units_per_metre / 48.0)) {
        // The scale of a heightmap in metres is a rounded 1 / cell size, which must not disturb its heights.
        per_smooth_ = (per_smooth_ > 0.999999 && per_smooth_ < 1.000001 ? 1 : per_smooth_) * water_units_per_metre;
    }

    /// Nothing in a hole.
    [[nodiscard]] std::optional<std::int64_t> at(Tile sample) const {
        return placement_ == Placement::corners ? at_corner({sample.x, sample.y}) : at_centre(sample);
    }

private:
    [[nodiscard]] static std::int64_t rounded(double units) { return std::llround(clamped(units, -1e15, 1e15)); }

    /// A corner on a cliff stands at its top.
    [[nodiscard]] std::optional<std::int64_t> at_corner(Corner at) const {
        // A plain heightmap need not ask the four tiles round each corner.
        const bool is_plain = ground_.tiers.level.empty() && ground_.holes.empty();
        std::int32_t twelfths = is_plain ? 0 : -1;
        for (int corner = 0; corner < 4 && !is_plain; ++corner) {
            const Tile tile{at.x - (corner & 1), at.y - (corner >> 1)};
            if (ground_.size().contains(tile) && ground_.holes.value_or(tile, 0) == 0) {
                twelfths = larger(twelfths, tilt_of(ground_.tiers, tile).twelfths[corner]);
            }
        }
        const float smooth = ground_.smooth.value_or(at, 0);
        if (twelfths < 0 || is_missing(smooth)) {
            return std::nullopt;
        }
        return rounded(4 * twelfths * per_48th_) + rounded(smooth * per_smooth_);
    }

    [[nodiscard]] std::optional<std::int64_t> at_centre(Tile tile) const {
        const Tilt tilt = tilt_of(ground_.tiers, tile);
        const float centre = ground_.centres.value_or(tile, 0);
        std::int32_t levels = 0;
        std::int64_t corners = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const float smooth = ground_.smooth.value_or(corner_of(tile, corner), 0);
            if (!all_finite(smooth, centre) || ground_.holes.value_or(tile, 0) != 0) {
                return std::nullopt;
            }
            levels += tilt.twelfths[corner];
            corners += rounded(smooth * per_smooth_);
        }
        return rounded(levels * per_48th_) + (ground_.centres.empty() ? corners / 4 : rounded(centre * per_smooth_));
    }

    Surface ground_;
    Placement placement_;
    double per_smooth_;
    double per_48th_;
};

/// Changes nothing unless every height is in range.
[[nodiscard]] inline Status read_bed(WaterState& state, const BedReader& reader, Rect samples) {
    for (std::int32_t y = samples.y0; y < samples.y1; ++y) {
        for (std::int32_t x = samples.x0; x < samples.x1; ++x) {
            if (const std::int64_t bed = reader.at({x, y}).value_or(0);
                magnitude(bed) > units_of_mm(max_water_level_mm)) {
                return Error{ErrorCode::invalid_argument,
                             "the ground at ",
                             Tile{x, y},
                             " is at ",
                             static_cast<double>(bed) / water_units_per_metre,
                             " m, and water needs it within ",
                             max_water_level_mm / 1000,
                             " m of zero"};
            }
        }
    }
    const std::int32_t hole = (state.open & water_exit::holes) != 0 ? water_shaft : water_wall;
    for_samples(samples,
                [&](Tile at) { state.bed[state.cell(at)] = static_cast<std::int32_t>(reader.at(at).value_or(hole)); });
    follow_bed(state, samples);
    return {};
}

/// `per_metre` is how many of a given depth make a metre.
template <class T>
[[nodiscard]] Status replace_depths(WaterState& state, Grid<const T> given, double per_metre) {
    ELEVATION_TRY(require_between_steps(state));
    ELEVATION_TRY(require_grid("depths", given, state.size));
    const auto metres_at = [&](Tile at) {
        const double depth = given[at];
        return is_missing(depth) ? 0 : depth / per_metre;
    };
    for (std::int32_t y = 0; y < state.size.height; ++y) {
        for (std::int32_t x = 0; x < state.size.width; ++x) {
            if (const double metres = metres_at({x, y}); metres < 0 || metres > max_water_depth) {
                return Error{ErrorCode::invalid_argument,  "the depth at ", Tile{x, y}, " is ", metres,
                             " m, and must be from 0 to ", max_water_depth};
            }
        }
    }
    for_samples(Rect::of(state.size), [&](Tile at) {
        const std::size_t cell = state.cell(at);
        const std::int64_t depth =
            is_water_bed(state.bed[cell]) ? std::llround(metres_at(at) * water_units_per_metre) : 0;
        state.ledger.placed += depth - std::exchange(state.depth[cell], static_cast<std::int32_t>(depth));
    });
    std::fill(state.east.begin(), state.east.end(), 0);
    std::fill(state.north.begin(), state.north.end(), 0);
    stir_all(state);
    return {};
}

/// Gives the law to the columns that may hold water: those of the samples, and the rim's beyond an open side.
inline void open_columns(WaterState& state) {
    const std::int32_t first = (state.open & water_exit::west) != 0 ? 0 : 1;
    const std::int32_t last = state.size.width + ((state.open & water_exit::east) != 0 ? 1 : 0);
    std::fill(state.column_deep.begin() + first, state.column_deep.begin() + last + 1, state.law.deep);
    std::fill(state.column_top_speed.begin() + first, state.column_top_speed.begin() + last, state.law.most - 1);
}

/// Walls everywhere, and no water.
[[nodiscard]] inline Status allocate(WaterState& state, Allocator allocator) {
    // The sweep looks ahead of its last run, and must not read into the next row, which may be another band's.
    state.runs = divide_up(state.size.width + 2, water_run);
    state.stride = (state.runs + 2) * water_run;
    state.words = divide_up(state.runs, 64);
    const std::uint64_t cells =
        static_cast<std::uint64_t>(state.stride) * static_cast<std::uint64_t>(state.size.height + 3) + water_lead;
    if (cells > PTRDIFF_MAX / 16) {
        return Error{ErrorCode::too_large, "water on ", state.size, " samples is more than this machine can address"};
    }
    const auto make = [allocator]<class T>(Buffer<T>& buffer, std::uint64_t count, T fill) {
        buffer = Buffer<T>{allocator};
        return buffer.resize(static_cast<std::size_t>(count), fill);
    };
    ELEVATION_TRY(make(state.bed, cells, water_wall));
    for (Buffer<std::int32_t>* const grid : {&state.depth, &state.east, &state.north}) {
        ELEVATION_TRY(make(*grid, cells, 0));
    }
    for (Buffer<std::int32_t>* const row : {&state.column_deep, &state.column_top_speed}) {
        ELEVATION_TRY(make(*row, static_cast<std::uint64_t>(state.stride), 0));
    }
    open_columns(state);
    for (Buffer<std::uint64_t>* const bits : {&state.stirred, &state.stirring, &state.shafts}) {
        ELEVATION_TRY(make(*bits, state.bits_of(state.size.height + 3), std::uint64_t{0}));
    }
    const std::size_t bands = static_cast<std::size_t>(clamped(state.size.height / 16, 2, 64));
    ELEVATION_TRY(make(state.seams, 3 * bands * static_cast<std::size_t>(state.stride) + water_lead, 0));
    state.works = Slots<WaterworkState, WaterworkId>{allocator};
    state.bands = Buffer<WaterBand>{allocator};
    return state.bands.reserve(bands);
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<WaterSimulation> WaterSimulation::make(Size tiles, const WaterOptions& options,
                                                            Allocator allocator) {
    WaterSimulation water;
    water.cell_size_ = options.cell_size.value_or(1);
    water.placement_ = options.placement.value_or(Placement::corners);
    ELEVATION_TRY(detail::require_between("cell_size", water.cell_size_, 0.05, 10'000));
    ELEVATION_TRY(detail::require_in_range("placement", static_cast<std::int32_t>(water.placement_), 0, 1));
    ELEVATION_TRY(detail::require_in_range("roughness_1000ths", options.roughness_1000ths, 1, 1000));
    ELEVATION_TRY(detail::require_in_range("open", options.open, 0, water_exit::all));
    if (const std::int32_t depth = options.flow_depth; depth < 2 || depth > 64 || (depth & (depth - 1)) != 0) {
        return Error{ErrorCode::invalid_argument, "flow_depth is ", depth, ", and must be 2, 4, 8, 16, 32 or 64"};
    }
    detail::WaterState& state = water.state_;
    state.size = water.placement_ == Placement::corners ? tiles.corners() : tiles;
    state.open = options.open;
    state.scale = detail::water::scale_of(static_cast<std::int32_t>(std::llround(water.cell_size_ * 1000)),
                                          options.roughness_1000ths, options.flow_depth);
    state.law = detail::water::law_of(state.scale);
    ELEVATION_TRY(detail::water::allocate(state, allocator));
    return water;
}

ELEVATION_API Result<WaterSimulation> WaterSimulation::create(const Surface& ground, const WaterOptions& options,
                                                              Allocator allocator) {
    ELEVATION_TRY(validate(ground));
    WaterOptions chosen = options;
    chosen.cell_size = options.cell_size.value_or(1 / double{ground.smooth_scale});
    chosen.placement =
        options.placement.value_or(ground.tiers.level.empty() ? Placement::corners : Placement::tile_centres);
    Result<WaterSimulation> water = make(ground.size(), chosen, allocator);
    ELEVATION_TRY(water);
    ELEVATION_TRY(water->update(ground, everywhere));
    return water;
}

ELEVATION_API Result<WaterSimulation> WaterSimulation::create(const Map& map, const WaterOptions& options,
                                                              Allocator allocator) {
    WaterOptions chosen = options;
    if (!options.cell_size && map.cell_size != 0) {
        chosen.cell_size = map.cell_size;
    }
    Result<WaterSimulation> water = create(map.surface(), chosen, allocator);
    ELEVATION_TRY(water);
    if (map.sea_level) {
        const double metres = *map.sea_level * water->cell_size();
        constexpr double most = max_water_level_mm / 1000.0;
        ELEVATION_TRY(detail::require_between("the map's sea level in metres", metres, -most, most));
        ELEVATION_TRY(water->set_weather({.sea_level_mm = static_cast<std::int32_t>(std::llround(metres * 1000))}));
    }
    return water;
}

ELEVATION_API Status WaterSimulation::update(const Surface& ground, Rect dirty) {
    ELEVATION_TRY(detail::water::require_between_steps(state_));
    ELEVATION_TRY(validate(ground));
    if (ground.size() != bed().tiles()) {
        return Error{ErrorCode::size_mismatch, "ground is ", ground.size(), ", and the water's is ", bed().tiles()};
    }
    // A ramp tilts the tiles around it.
    const Rect samples = detail::water::samples_of(bed(), dirty.grown(1));
    return samples.empty() ? Status{} : detail::water::read_bed(state_, {ground, cell_size_, placement_}, samples);
}

ELEVATION_API Status WaterSimulation::set_depths(Samples<const std::int32_t> depths) {
    return detail::water::replace_depths(state_, depths.cells(), water_units_per_metre);
}

ELEVATION_API Status WaterSimulation::set_depths(Samples<const float> metres) {
    return detail::water::replace_depths(state_, metres.cells(), 1);
}

} // namespace elevation
