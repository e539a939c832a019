#pragma once

#include <elevation/core/map.hpp>

namespace elevation::detail::inline ELEVATION_ISA::terracing {

/// Takes a tile's ground away and blocks it. A map gets the layers for that with its first hole.
inline Status mark_hole(Map& map, Tile tile, Allocator allocator) {
    for (Layer<std::uint8_t>* const layer : {&map.holes, &map.blocked}) {
        if (layer->empty()) {
            ELEVATION_TRY(assign(*layer, Layer<std::uint8_t>::create(map.size, 0, allocator)));
        }
    }
    map.holes[tile] = 1;
    map.blocked[tile] |= blocked_by::hole;
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::terracing
