#pragma once

#include <elevation/detail/land/land_update.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::survey {

[[nodiscard]] inline LandSettings settings_of(const LandInputs& in) {
    constexpr double none = -2 * largest_measure;
    const auto absence = [](auto samples) { return samples.empty() ? 1.0 : 0.0; };
    return {in.cell_size,
            in.heights.position(0, 0).x,
            in.rainfall.depth,
            absence(in.rainfall.pattern),
            in.water.sea_level.value_or(none),
            in.water.lake_depth,
            in.water.river_runoff,
            absence(in.water.depths_65536ths),
            absence(in.water.depths_in_metres),
            in.water.wet_depth,
            in.water_table.reach,
            in.water_table.sea_level.value_or(none),
            absence(in.water_table.natural_ground),
            in.water_table.transmissivity,
            in.water_table.decay_depth,
            in.water_table.max_depth,
            absence(in.water_table.drainage),
            in.buildability.easy_slope,
            in.buildability.max_slope,
            in.buildability.flood_level.value_or(none),
            in.buildability.max_flood_depth,
            absence(in.buildability.protected_land),
            in.buildability.max_pollution.value_or(none),
            absence(in.buildability.pollution),
            in.water_pollution.potency,
            in.land_value.slope_weight,
            in.land_value.water_weight,
            in.land_value.view_weight,
            in.land_value.max_slope,
            in.land_value.water_reach,
            in.land_value.view_reach,
            in.land_value.pollution_loss,
            1.0 * in.land_value.demand.size().width,
            1.0 * in.land_value.zoning.size().width};
}

/// Checks the settings, and the optional grids within `area`.
[[nodiscard]] inline Status require_land_inputs(const LandInputs& in, Rect area) {
    LandGrids no_grids;
    ELEVATION_TRY(LandModels{in, no_grids}.validate());
    ELEVATION_TRY(require_market(in.land_value, in.heights, area));
    const auto has_ground = [&in](Tile at) { return !is_missing(in.heights.cells()[at]); };
    ELEVATION_TRY(require_rainfall(in.rainfall, in.heights.size(), area, has_ground));
    return allow_factors("drainage", in.water_table.drainage, in.heights.size(), area, has_ground);
}

[[nodiscard]] inline bool has_same_gaps(Grid<const float> a, Grid<const float> b, Rect area) {
    bool same = true;
    for_samples(area, [&](Tile at) { same &= is_missing(a[at]) == is_missing(b[at]); });
    return same;
}

template <class T>
Status create_grid(Layer<T>& layer, Size size, Allocator allocator) {
    return assign(layer, Layer<T>::create(size, T{}, allocator));
}

} // namespace detail::inline ELEVATION_ISA::survey

ELEVATION_API Result<Land> Land::create(const LandInputs& inputs, Workspace& workspace, Allocator allocator) {
    using namespace detail::survey;
    ELEVATION_TRY(require_ground(inputs.heights, inputs.cell_size));
    ELEVATION_TRY(require_land_inputs(inputs, Rect{}));
    const Size size = inputs.heights.size();
    Land land;
    detail::LandGrids& grids = land.grids_;
    for (Layer<float>* const layer :
         {&grids.slope, &grids.filled, &grids.runoff, &grids.load, &grids.water_table, &grids.buildability,
          &grids.ground_pollution, &grids.water_pollution, &grids.view, &grids.land_value, &grids.sea_passes,
          &grids.water_level, &grids.natural_ground, &grids.resting_table}) {
        ELEVATION_TRY(create_grid(*layer, size, allocator));
    }
    grids.natural_ground.grid().fill(missing_height);
    ELEVATION_TRY(create_grid(grids.outer_gaps, size, allocator));
    ELEVATION_TRY(create_grid(grids.directions, size, allocator));
    ELEVATION_TRY(create_grid(grids.water, size, allocator));
    ELEVATION_TRY(create_grid(grids.appeal, size, allocator));
    ELEVATION_TRY(create_grid(grids.marks, size, allocator));
    ELEVATION_TRY(create_grid(grids.nearness, size, allocator));
    land.sources_ = Buffer<PollutionSource>{allocator};
    ELEVATION_TRY(land.update(inputs, everywhere, workspace));
    return land;
}

ELEVATION_API Result<Rect> Land::update(const LandInputs& inputs, Rect dirty, Workspace& workspace) {
    using namespace detail::survey;
    ELEVATION_TRY(detail::require_made("Land", size()));
    ELEVATION_TRY(detail::require_grid("heights", inputs.heights.cells(), size()));
    ELEVATION_TRY(require_cell_size(inputs.cell_size));

    // Tiles own the corners on their north and east sides too.
    const Rect whole = Rect::of(size());
    const Rect tiles = dirty.clipped(whole);
    Rect edited = tiles.empty() ? Rect{} : Rect{tiles.x0, tiles.y0, tiles.x1 + 1, tiles.y1 + 1}.clipped(whole);
    const detail::LandSettings settings = settings_of(inputs);
    if (settings != settings_ || !has_same_gaps(inputs.heights.cells(), grids_.filled, edited)) {
        edited = whole;
    }
    ELEVATION_TRY(require_land_inputs(inputs, edited));
    ELEVATION_TRY(sources_.reserve(inputs.sources.size()));
    ELEVATION_TRY(workspace.reserve(scratch_bytes(size())));

    const Result<Rect> changed = LandUpdate{inputs, grids_, edited, workspace}.run(sources_, zone_demand_);
    ELEVATION_TRY(changed);
    ELEVATION_TRY(sources_.assign(inputs.sources));
    settings_ = settings;
    zone_demand_ = zone_demand_of(inputs);
    placement_ = inputs.heights.placement();
    return inputs.heights.tiles_touching(*changed);
}

/// Filling is the hungriest stage, at 24 bytes a sample.
ELEVATION_API std::size_t Land::scratch_bytes(Size samples) {
    constexpr std::size_t arrays = 8;
    if (samples.area() > SIZE_MAX / 32) {
        return SIZE_MAX;
    }
    return 24 * samples.area() + 3 * detail::survey::DirtyBlocks::scratch_bytes(samples) +
           arrays * detail::Scratch::bytes_for<std::byte>(1);
}

} // namespace elevation
