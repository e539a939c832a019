#pragma once

// Range never grows with a tile's level, so at each offset from a viewer the visible levels are those below some
// bound. Viewers of one radius and level share a stencil of these bounds, and a row of sight is then one comparison.

#include <elevation/core/detail/simd.hpp>
#include <elevation/tiers/detail/sight_job.hpp>
#include <elevation/tiers/detail/sight_stencils.hpp>

namespace elevation::detail::inline ELEVATION_ISA::seeing {

inline constexpr std::int32_t vector_width = lanes<std::uint8_t>;

/// Columns of the map under a stencil. Loads start at `x`, which lies `skipped` columns early near the area's east end.
struct Strip {
    const std::uint8_t* levels;
    std::ptrdiff_t level_stride;
    const std::uint8_t* bounds;
    std::ptrdiff_t bound_stride;
    std::int32_t x;
    std::int32_t skipped;
    std::int32_t y0;
    std::int32_t y1;
};

/// With a bit's place in its first byte, a strip this wide fits a word.
inline constexpr std::int32_t strip_width = 56;

ELEVATION_INLINE Mask<std::int8_t> seen_lanes(const std::uint8_t* levels, const std::uint8_t* bounds) {
    const Batch<std::uint8_t> level = smaller(load(levels), Batch<std::uint8_t>{254}) ^ Batch<std::uint8_t>{bound_bias};
    return xsimd::bitwise_cast<std::int8_t>(load(bounds)) > xsimd::bitwise_cast<std::int8_t>(level);
}

template <std::int32_t Vectors>
ELEVATION_INLINE void stamp(const Strip& strip, BitGrid visible) {
    static_assert(std::endian::native == std::endian::little);
    const std::int32_t first = strip.x + strip.skipped;
    const std::int32_t byte = smaller(first >> 3, (visible.words.width() - 1) * 8);
    const std::int32_t shift = first - byte * 8;
    for (std::int32_t y = strip.y0; y < strip.y1; ++y) {
        const std::uint8_t* const levels = strip.levels + (y - strip.y0) * strip.level_stride;
        const std::uint8_t* const bounds = strip.bounds + (y - strip.y0) * strip.bound_stride;
        std::uint64_t seen = 0;
        for (std::int32_t lane = 0; lane < Vectors * vector_width; lane += vector_width) {
            seen |= (seen_lanes(levels + lane, bounds + lane).mask() & (UINT64_MAX >> (64 - vector_width))) << lane;
        }
        std::byte* const at = reinterpret_cast<std::byte*>(visible.words.row(y)) + byte;
        std::uint64_t word = 0;
        std::memcpy(&word, at, sizeof word);
        word |= seen >> strip.skipped << shift;
        std::memcpy(at, &word, sizeof word);
    }
}

template <std::int32_t Vectors>
ELEVATION_INLINE void stamp(const Strip& strip, Grid<std::uint8_t> visible) {
    for (std::int32_t y = strip.y0; y < strip.y1; ++y) {
        const std::uint8_t* const levels = strip.levels + (y - strip.y0) * strip.level_stride;
        const std::uint8_t* const bounds = strip.bounds + (y - strip.y0) * strip.bound_stride;
        std::int8_t* const row = reinterpret_cast<std::int8_t*>(visible.row(y) + strip.x);
        for (std::int32_t lane = 0; lane < Vectors * vector_width; lane += vector_width) {
            store(row + lane,
                  xsimd::select(seen_lanes(levels + lane, bounds + lane), Batch<std::int8_t>{1}, load(row + lane)));
        }
    }
}

/// Stamps the part of a stencil in `box`, `Vectors` vectors a strip. The area is at least that wide.
template <std::int32_t Vectors, class Visible>
ELEVATION_INLINE void stamp_box(const SightJob<Visible>& job, const Stencil& stencil, Tile centre, Rect box) {
    static constexpr std::uint8_t flat[64]{};
    const Grid<const std::uint8_t> level = job.tiers.level;
    for (std::int32_t first = box.x0; first < box.x1; first += smaller(Vectors * vector_width, strip_width)) {
        const std::int32_t x = smaller(first, job.area.x1 - Vectors * vector_width);
        const std::uint8_t* const bounds = stencil.centre + (box.y0 - centre.y) * stencil.stride + (x - centre.x);
        stamp<Vectors>({level.empty() ? flat : level.row(box.y0) + x, level.empty() ? 0 : level.stride(), bounds,
                        stencil.stride, x, first - x, box.y0, box.y1},
                       job.visible);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::seeing

namespace elevation::detail::inline ELEVATION_ISA {

template <class Visible>
void run_vector(const SightJob<Visible>& shared) {
    const SightJob<Visible> job = shared; // Stores of bytes could change the original, as far as the compiler knows.
    const std::int32_t area_width = job.area.x1 - job.area.x0;
    if (area_width < seeing::vector_width) {
        return run_scalar(job);
    }
    seeing::Stencils stencils{job.scratch, job.options};
    for (std::size_t i = 0; i < job.viewer_count; ++i) {
        const Viewer viewer = job.viewers[i];
        if (!job.tiers.size.contains(viewer.tile)) {
            continue;
        }
        const seeing::Stencil& stencil = stencils.find(viewer, job.tiers.level_at(viewer.tile));
        if (stencil.centre == nullptr) {
            reveal_tile_by_tile(shared, viewer);
            continue;
        }
        const Tile at = viewer.tile;
        const Rect box =
            Rect{at.x - stencil.reach, at.y - stencil.reach, at.x + stencil.reach + 1, at.y + stencil.reach + 1}
                .clipped(job.area);
        if (box.x1 - box.x0 > seeing::vector_width && area_width >= 2 * seeing::vector_width) {
            seeing::stamp_box<smaller(2, 64 / seeing::vector_width)>(job, stencil, at, box);
        } else {
            seeing::stamp_box<1>(job, stencil, at, box);
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(SightJob<elevation::BitGrid>);
ELEVATION_KERNEL(SightJob<elevation::Grid<std::uint8_t>>);
