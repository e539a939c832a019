#pragma once

#include <elevation/core/coordinates.hpp>
#include <elevation/detail/sight/shadows.hpp>

namespace elevation::detail {

/// A stencil holds, for each offset from a viewer, the least rise in level that the viewer does not see there.
/// It reaches `fog_stencil_margin` tiles each way, and a vector more to the east.
inline constexpr std::int32_t fog_stencil_margin = 32;
inline constexpr std::int32_t fog_stencil_stride = 128;
static_assert(fog_stencil_margin <= Shadows::middle);

/// One end of a move.
struct FogSide {
    const std::int8_t* stencil; ///< At the job's first tile.
    std::uint8_t level;
    std::uint8_t floor; ///< Lower levels count as this one, and higher levels than `ceiling` as that.
    std::uint8_t ceiling;
};

/// Takes away what a viewer saw and adds what it sees, in one pass. A side's levels are within 126 of its own.
struct FogJob {
    const std::uint8_t* levels;
    std::int16_t* cells;
    std::ptrdiff_t stride;
    Size size;
    FogSide before;
    FogSide after;
    bool clamps; ///< False if no level lies outside the floor and ceiling of a side that sees anything.

    static constexpr bool is_narrow = true;
};

/// The `Shadows` of one end, over a job's tiles.
struct FogShade {
    const std::uint64_t* rows; ///< From the job's first.
    std::int32_t dx;           ///< From the viewer to the job's first column.

    /// Bit 0 is the job's tile (x, y).
    [[nodiscard]] ELEVATION_INLINE std::uint64_t from(std::int32_t x, std::int32_t y) const {
        return Shadows::starting_at(rows[y], dx + x);
    }
};

/// The same pass, in which neither end sees into its shadows.
struct ShadedFogJob {
    FogJob ranges;
    FogShade before;
    FogShade after;

    static constexpr bool is_narrow = true;
};

inline namespace ELEVATION_ISA {

/// `change` is −1, 0 or 1. A first viewer also marks the tile explored.
ELEVATION_INLINE std::int16_t recounted(std::int16_t cell, std::int32_t change) {
    return static_cast<std::int16_t>(larger<std::int32_t>(cell, change) + change);
}

template <bool Shaded>
ELEVATION_INLINE void recount_tiles(const FogJob& job, FogShade before, FogShade after) {
    for (std::int32_t y = 0; y < job.size.height; ++y) {
        for (std::int32_t x = 0; x < job.size.width; ++x) {
            const std::int32_t level = job.levels[y * job.stride + x];
            const auto sees = [&](FogSide side, FogShade shade) {
                return clamped<std::int32_t>(level, side.floor, side.ceiling) - side.level <
                           side.stencil[y * fog_stencil_stride + x] &&
                       (!Shaded || (shade.from(x, y) & 1U) == 0);
            };
            std::int16_t& cell = job.cells[y * job.stride + x];
            cell = recounted(cell, (sees(job.after, after) ? 1 : 0) - (sees(job.before, before) ? 1 : 0));
        }
    }
}

inline void run_scalar(const FogJob& job) { recount_tiles<false>(job, {}, {}); }
inline void run_scalar(const ShadedFogJob& job) { recount_tiles<true>(job.ranges, job.before, job.after); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
