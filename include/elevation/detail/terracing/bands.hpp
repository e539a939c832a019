#pragma once

// Cuts the heights of tiles into bands, and cleans those into terraces.

#include <elevation/core/map.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/generate/terraces.hpp>

namespace elevation::detail::inline ELEVATION_ISA::terracing {

/// Equal slices of height, in tiles.
struct Bands {
    double low = 0;
    double height = 0; ///< Of one band; 0 on flat ground.
    std::int32_t count = 1;

    /// 2.5 is the middle of band 2.
    [[nodiscard]] double position_of(double ground) const { return height > 0 ? (ground - low) / height : 0.5; }
};

/// A five-tap binomial blur along one axis. The ground goes on at its own slope beyond the edge.
inline void blur_along(Grid<const float> from, Grid<float> to, std::int32_t dx, std::int32_t dy) {
    for (std::int32_t y = 0; y < from.height(); ++y) {
        for (std::int32_t x = 0; x < from.width(); ++x) {
            const double here = from[{x, y}];
            const auto pair = [&](std::int32_t reach) {
                const Tile before{x - reach * dx, y - reach * dy};
                const Tile after{x + reach * dx, y + reach * dy};
                return from.contains(before) && from.contains(after) ? double{from[before]} + from[after] : 2 * here;
            };
            to[{x, y}] = static_cast<float>((6 * here + 4 * pair(1) + pair(2)) / 16);
        }
    }
}

/// Takes out the noise that would fray a contour.
inline void soften(Grid<float> heights, Grid<float> spare) {
    for (std::int32_t round = 0; round < 2; ++round) {
        blur_along(heights, spare, 1, 0);
        blur_along(spare, heights, 0, 1);
    }
}

/// `count` bands over the heights of the ground, less a share of it at either end. `ground` is reordered.
inline Bands bands_over(std::span<float> ground, std::int32_t count, double trim) {
    const auto left_out = static_cast<std::ptrdiff_t>(static_cast<double>(ground.size()) * trim);
    const auto ranked = [ground](std::span<float>::iterator place) {
        std::nth_element(ground.begin(), place, ground.end());
        return double{*place};
    };
    const double low = ranked(ground.begin() + left_out);
    const double range = ranked(ground.end() - 1 - left_out) - low;
    return range < 1e-6 ? Bands{low} : Bands{low, range / count, count};
}

/// Writes `map.level`, and gives the number of levels that are left on the ground.
inline Result<std::int32_t> cut(Grid<const float> heights, const Bands& bands, Map& map, Workspace& workspace) {
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const double position = bands.position_of(heights[{x, y}]);
            map.level[{x, y}] = static_cast<std::uint8_t>(clamped<double>(position, 0, bands.count - 1));
        }
    }
    // On a small map, rounding would take whole hills.
    if (smaller(map.size.width, map.size.height) >= 64) {
        ELEVATION_TRY(round_terraces(map.level, Rounding::hollows_and_spurs, workspace));
    }
    if (bands.count > 1) {
        ELEVATION_TRY(erode_terraces(map.level, workspace));
    }
    std::array<bool, 256> is_used{};
    for (std::size_t i = 0; i < map.size.area(); ++i) {
        is_used[map.level.cells()[i]] |= map.holes.empty() || map.holes.cells()[i] == 0;
    }
    return static_cast<std::int32_t>(std::count(is_used.begin(), is_used.end(), true));
}

/// Cleaning takes a level whole where that is only a needle or a pit, so the bands close in on the bulk of the ground
/// until all of them are left. `ground` holds the heights of the tiles that are not holes.
inline Result<Bands> cut_keeping_levels(Grid<const float> heights, std::span<float> ground, std::int32_t levels,
                                        Map& map, Workspace& workspace) {
    Bands best;
    std::int32_t most = 0;
    for (const double trim : {0.0, 0.002, 0.01, 0.04, 0.1}) {
        const Bands bands = bands_over(ground, levels, trim);
        std::int32_t kept = 0;
        ELEVATION_TRY(assign(kept, cut(heights, bands, map, workspace)));
        if (kept == levels) {
            return bands;
        }
        if (kept > most) {
            most = kept;
            best = bands;
        }
    }
    ELEVATION_TRY(cut(heights, best, map, workspace));
    return best;
}

} // namespace elevation::detail::inline ELEVATION_ISA::terracing
