#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/validate.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

template <class T, class At>
Status make_if_absent(Layer<T, At>& made, bool wanted, const Layer<T, At>& layer, Size size, Allocator allocator) {
    return wanted && layer.empty() ? assign(made, Layer<T, At>::create(size, T{}, allocator)) : Status{};
}

template <class T, class At>
void take_if_made(Layer<T, At>& layer, Layer<T, At>& made) {
    if (!made.empty()) {
        layer = std::move(made);
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status Map::add_layers(const MapLayers& layers, Allocator allocator) {
    ELEVATION_TRY(detail::require_map_size(size));
    Map made; // Apart from this one, so that a failure adds none.
    ELEVATION_TRY(detail::make_if_absent(made.level, layers.level, level, size, allocator));
    ELEVATION_TRY(detail::make_if_absent(made.ramp, layers.ramp, ramp, size, allocator));
    ELEVATION_TRY(detail::make_if_absent(made.smooth, layers.smooth, smooth, size.corners(), allocator));
    ELEVATION_TRY(detail::make_if_absent(made.blocked, layers.blocked, blocked, size, allocator));
    ELEVATION_TRY(detail::make_if_absent(made.holes, layers.holes, holes, size, allocator));
    ELEVATION_TRY(detail::make_if_absent(made.sight_blockers, layers.sight_blockers, sight_blockers, size, allocator));
    ELEVATION_TRY(detail::make_if_absent(made.unbuildable, layers.unbuildable, unbuildable, size, allocator));
    detail::take_if_made(level, made.level);
    detail::take_if_made(ramp, made.ramp);
    detail::take_if_made(smooth, made.smooth);
    detail::take_if_made(blocked, made.blocked);
    detail::take_if_made(holes, made.holes);
    detail::take_if_made(sight_blockers, made.sight_blockers);
    detail::take_if_made(unbuildable, made.unbuildable);
    return {};
}

ELEVATION_API Result<Map> Map::clone(Allocator allocator) const {
    Map copy;
    copy.size = size;
    copy.tier_height = tier_height;
    copy.smooth_scale = smooth_scale;
    copy.cell_size = cell_size;
    copy.cell_aspect = cell_aspect;
    copy.sea_level = sea_level;
    copy.georeference = {georeference.west, georeference.south, georeference.step_x, georeference.step_y};
    copy.smooth_recipe = smooth_recipe;
    copy.altitude.internal.recipe = altitude.internal.recipe;
    ELEVATION_TRY(detail::copy_into(copy.level, level, allocator));
    ELEVATION_TRY(detail::copy_into(copy.ramp, ramp, allocator));
    ELEVATION_TRY(detail::copy_into(copy.smooth, smooth, allocator));
    ELEVATION_TRY(detail::copy_into(copy.blocked, blocked, allocator));
    ELEVATION_TRY(detail::copy_into(copy.centres, centres, allocator));
    ELEVATION_TRY(detail::copy_into(copy.holes, holes, allocator));
    ELEVATION_TRY(detail::copy_into(copy.sight_blockers, sight_blockers, allocator));
    ELEVATION_TRY(detail::copy_into(copy.unbuildable, unbuildable, allocator));
    ELEVATION_TRY(detail::copy_into(copy.water_depth_256ths, water_depth_256ths, allocator));
    ELEVATION_TRY(detail::copy_into(copy.starts, starts, allocator));
    ELEVATION_TRY(detail::copy_into(copy.expansions, expansions, allocator));
    ELEVATION_TRY(detail::copy_into(copy.altitude.offsets, altitude.offsets, allocator));
    ELEVATION_TRY(detail::copy_into(copy.altitude.internal.smooth, altitude.internal.smooth, allocator));
    ELEVATION_TRY(detail::copy_into(copy.altitude.internal.centres, altitude.internal.centres, allocator));
    ELEVATION_TRY(detail::copy_into(copy.unknown_chunks, unknown_chunks, allocator));
    ELEVATION_TRY(detail::copy_into(copy.georeference.system, georeference.system, allocator));
    return copy;
}

} // namespace elevation
