#pragma once

#include <elevation/core/map.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

template <class T, class At>
Status clone_into(Layer<T, At>& to, const Layer<T, At>& from, Allocator allocator) {
    return assign(to, Layer<T, At>::copy_of(from, allocator));
}

template <class T>
Status clone_into(Buffer<T>& to, const Buffer<T>& from, Allocator allocator) {
    to = Buffer<T>{allocator};
    return to.assign(from);
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Map> Map::clone(Allocator allocator) const {
    Map copy;
    copy.size = size;
    copy.tier_height = tier_height;
    copy.smooth_scale = smooth_scale;
    copy.cell_size = cell_size;
    copy.smooth_recipe = smooth_recipe;
    copy.altitude.internal.recipe = altitude.internal.recipe;
    ELEVATION_TRY(detail::clone_into(copy.level, level, allocator));
    ELEVATION_TRY(detail::clone_into(copy.ramp, ramp, allocator));
    ELEVATION_TRY(detail::clone_into(copy.smooth, smooth, allocator));
    ELEVATION_TRY(detail::clone_into(copy.blocked, blocked, allocator));
    ELEVATION_TRY(detail::clone_into(copy.centres, centres, allocator));
    ELEVATION_TRY(detail::clone_into(copy.holes, holes, allocator));
    ELEVATION_TRY(detail::clone_into(copy.starts, starts, allocator));
    ELEVATION_TRY(detail::clone_into(copy.expansions, expansions, allocator));
    ELEVATION_TRY(detail::clone_into(copy.altitude.offsets, altitude.offsets, allocator));
    ELEVATION_TRY(detail::clone_into(copy.altitude.internal.smooth, altitude.internal.smooth, allocator));
    ELEVATION_TRY(detail::clone_into(copy.altitude.internal.centres, altitude.internal.centres, allocator));
    ELEVATION_TRY(detail::clone_into(copy.unknown_chunks, unknown_chunks, allocator));
    return copy;
}

} // namespace elevation
