#pragma once

// A tile a lane: one compare says what a viewer saw, another what it sees, and their difference goes onto the counts.
// Whole vectors run past the window, where neither end sees anything, or into the rows' padding.

#include <elevation/detail/fog/fog_job.hpp>
#include <elevation/detail/simd/window_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

ELEVATION_INLINE void recount_lanes(std::int16_t* cells, WindowBatch<std::int16_t> change) {
    store_window(cells, larger(load_window(cells), change) + change);
}

ELEVATION_INLINE WindowBatch<std::int8_t> unshaded(WindowBatch<std::int8_t> in_range, std::uint64_t shadows) {
    return xsimd::bitwise_andnot(in_range, xsimd::bitwise_cast<std::int8_t>(bytes_of_bits(shadows)));
}

/// How far each tile rises above one end of a move.
template <bool Clamps>
class FogRise {
public:
    ELEVATION_INLINE explicit FogRise(FogSide side) : level_(side.level), floor_(side.floor), ceiling_(side.ceiling) {}

    [[nodiscard]] ELEVATION_INLINE WindowBatch<std::int8_t> of(WindowBatch<std::uint8_t> levels) const {
        return xsimd::bitwise_cast<std::int8_t>((Clamps ? smaller(larger(levels, floor_), ceiling_) : levels) - level_);
    }

private:
    WindowBatch<std::uint8_t> level_;
    WindowBatch<std::uint8_t> floor_;
    WindowBatch<std::uint8_t> ceiling_;
};

template <bool Clamps, bool Shaded>
ELEVATION_INLINE void recount_window(const FogJob& job, const FogShade shade_before, const FogShade shade_after) {
    using Bytes = WindowBatch<std::int8_t>;
    const Size size = job.size;
    const std::ptrdiff_t stride = job.stride;
    const FogRise<Clamps> rise_before{job.before};
    const FogRise<Clamps> rise_after{job.after};
    for (std::int32_t x = 0; x < size.width; x += window_lanes<std::int8_t>) {
        const std::uint8_t* levels = job.levels + x;
        std::int16_t* cells = job.cells + x;
        const std::int8_t* const before = job.before.stencil + x;
        const std::int8_t* const after = job.after.stencil + x;
        for (std::int32_t y = 0, at = 0; at < size.height * fog_stencil_stride; ++y, at += fog_stencil_stride) {
            const WindowBatch<std::uint8_t> level = load_window(levels);
            // A true lane is −1.
            Bytes saw = xsimd::bitwise_cast(load_window(before + at) > rise_before.of(level));
            Bytes sees = xsimd::bitwise_cast(load_window(after + at) > rise_after.of(level));
            if constexpr (Shaded) {
                saw = unshaded(saw, shade_before.from(x, y));
                sees = unshaded(sees, shade_after.from(x, y));
            }
            const Bytes change = saw - sees;
            recount_lanes(cells, widened_half<0>(change));
            recount_lanes(cells + window_lanes<std::int16_t>, widened_half<1>(change));
            levels += stride;
            cells += stride;
        }
    }
}

inline void run_vector(const FogJob& job) {
    job.clamps ? recount_window<true, false>(job, {}, {}) : recount_window<false, false>(job, {}, {});
}

inline void run_vector(const ShadedFogJob& job) {
    job.ranges.clamps ? recount_window<true, true>(job.ranges, job.before, job.after)
                      : recount_window<false, true>(job.ranges, job.before, job.after);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(FogJob);
ELEVATION_KERNEL(ShadedFogJob);
