#pragma once

// A search with a limit works in a window of the map, so its cost follows the limit and not the map.

#include <elevation/core/detail/std_impl.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Holds every tile within `limit` of a source. It is empty if there is no source.
[[nodiscard]] inline Rect walk_window(std::span<const Tile> sources, std::uint32_t limit, Size size) {
    Rect bounds{INT32_MAX, INT32_MAX, 0, 0};
    for (const Tile source : sources) {
        bounds = {smaller(bounds.x0, source.x), smaller(bounds.y0, source.y), larger(bounds.x1, source.x + 1),
                  larger(bounds.y1, source.y + 1)};
    }
    return bounds.grown(static_cast<std::int32_t>(limit / straight_cost)).clipped(Rect::of(size));
}

/// The part of a map in `window`, as a map of its own.
[[nodiscard]] inline Tiers tiers_within(const Tiers& tiers, Rect window) {
    return {window.size(), tiers.level.window(window), tiers.ramp.window(window), tiers.blocked.window(window),
            tiers.stops};
}

/// Fills all of `out` but `window`, with a value whose bytes are all the same.
template <class T>
void fill_around(Grid<T> out, Rect window, T value) {
    const auto fill = [&](std::int32_t y, std::int32_t from, std::int32_t to) {
        if (from < to) {
            std::memset(out.row(y) + from, static_cast<std::uint8_t>(value),
                        static_cast<std::size_t>(to - from) * sizeof(T));
        }
    };
    for (std::int32_t y = 0; y < out.height(); ++y) {
        const bool crosses = y >= window.y0 && y < window.y1;
        fill(y, 0, crosses ? window.x0 : 0);
        fill(y, crosses ? window.x1 : 0, out.width());
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
