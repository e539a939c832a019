#pragma once

// A tile a lane: load the 3 × 3 neighbourhood of a run of tiles, and put each of its edges to the crossing rule.

#include <elevation/core/detail/simd.hpp>
#include <elevation/tiers/detail/exits_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

struct TileLanes {
    Batch<std::uint8_t> level;
    Mask<std::uint8_t> ramp;
    Mask<std::uint8_t> open;
};

/// The tiles from `first` eastwards, with `outside` for those that the grid lacks.
inline Batch<std::uint8_t> load_run(Grid<const std::uint8_t> grid, Tile first, std::uint8_t outside) {
    if (grid.contains(first)) {
        return load_first(&grid[first], grid.width() - first.x, outside);
    }
    std::uint8_t staged[lanes<std::uint8_t>];
    for (std::int32_t lane = 0; lane < lanes<std::uint8_t>; ++lane) {
        staged[lane] = grid.value_or({first.x + lane, first.y}, outside);
    }
    return load(staged);
}

inline TileLanes load_tiles(const Tiers& tiers, Tile first) {
    std::uint8_t open[lanes<std::uint8_t>];
    for (std::int32_t lane = 0; lane < lanes<std::uint8_t>; ++lane) {
        open[lane] = tiers.is_open({first.x + lane, first.y}) ? 1 : 0;
    }
    const Batch<std::uint8_t> zero{0};
    return {load_run(tiers.level, first, 0), load_run(tiers.ramp, first, 0) != zero, load(open) != zero};
}

ELEVATION_INLINE Mask<std::uint8_t> joins(const TileLanes& a, const TileLanes& b) {
    return a.open && b.open && crossable(a.level, b.level, a.ramp, b.ramp);
}

inline void run_vector(const ExitsJob& job) {
    for (std::int32_t y = job.area.y0; y < job.area.y1; ++y) {
        for (std::int32_t x = job.area.x0; x < job.area.x1; x += lanes<std::uint8_t>) {
            const TileLanes here = load_tiles(job.tiers, {x, y});
            TileLanes around[8];
            for (unsigned i = 0; i < 8; ++i) {
                around[i] = load_tiles(job.tiers, neighbour({x, y}, all_directions[i]));
            }
            Batch<std::uint8_t> exits{0};
            for (unsigned i = 0; i < 8; ++i) {
                Mask<std::uint8_t> legal = joins(here, around[i]);
                if (is_diagonal(all_directions[i])) {
                    const TileLanes& right = around[i - 1];
                    const TileLanes& left = around[(i + 1) % 8];
                    legal = legal && joins(here, right) && joins(right, around[i]) && joins(here, left) &&
                            joins(left, around[i]);
                }
                exits = xsimd::select(legal, exits | exit_bit(all_directions[i]), exits);
            }
            store_first(job.out.row(y) + x, exits, job.area.x1 - x);
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ExitsJob);
