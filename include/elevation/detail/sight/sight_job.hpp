#pragma once

#include <elevation/tiers/bit_grid.hpp>
#include <elevation/tiers/viewer.hpp>

namespace elevation::detail {

/// The vector kernel keeps its stencils in this much scratch memory.
inline constexpr std::size_t sight_stencil_bytes = std::size_t{192} * 1024;

/// `Visible` is a `BitGrid` or a grid of bytes.
template <class Visible>
struct SightJob {
    Tiers tiers;
    const Viewer* viewers;
    std::size_t viewer_count;
    SightOptions options;
    Rect area; ///< On the map, and not empty.
    std::uint8_t* scratch;
    Visible visible;
};

using SightBitsJob = SightJob<BitGrid>;
using SightBytesJob = SightJob<Grid<std::uint8_t>>;

inline namespace ELEVATION_ISA {

/// The most whole tiles along an axis that a viewer can see, if no tile is more than `drop` levels below it.
ELEVATION_INLINE std::int32_t sight_reach(const Viewer& viewer, std::int32_t drop, const SightOptions& options) {
    return static_cast<std::int32_t>(sight_range(viewer, drop, options) / sight_unit);
}

ELEVATION_INLINE void mark_seen(BitGrid visible, Tile tile) { visible.set(tile); }
ELEVATION_INLINE void mark_seen(Grid<std::uint8_t> visible, Tile tile) { visible[tile] = 1; }

template <class Visible>
void reveal_tile_by_tile(const SightJob<Visible> job, const Viewer viewer) {
    const std::int32_t reach = sight_reach(viewer, job.tiers.level_at(viewer.tile), job.options);
    const Rect box = Rect::at(viewer.tile).grown(reach).clipped(job.area);
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        for (std::int32_t x = box.x0; x < box.x1; ++x) {
            if (sees(job.tiers, viewer, {x, y}, job.options)) {
                mark_seen(job.visible, {x, y});
            }
        }
    }
}

template <class Visible>
void run_scalar(const SightJob<Visible>& job) {
    for (std::size_t i = 0; i < job.viewer_count; ++i) {
        reveal_tile_by_tile(job, job.viewers[i]);
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
