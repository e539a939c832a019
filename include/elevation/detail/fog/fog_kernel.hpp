#pragma once

// A tile a lane: one compare says what a viewer saw, another what it sees, and their difference goes onto the counts.
// Whole vectors run past the window, where neither end sees anything, or into the rows' padding.

#include <elevation/detail/fog/fog_job.hpp>
#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

ELEVATION_INLINE void recount_lanes(std::int16_t* cells, WindowBatch<std::int8_t> doubled_changes) {
    const WindowBatch<std::int16_t> change = xsimd::bitwise_cast<std::int16_t>(doubled_changes) >> 8;
    store_window(cells, larger(load_window(cells), change) + change);
}

inline void run_vector(const FogJob& job) {
    using Bytes = WindowBatch<std::int8_t>;
    const Size size = job.size;
    const std::ptrdiff_t stride = job.stride;
    const Bytes level_before{static_cast<std::int8_t>(job.before.level)};
    const Bytes level_after{static_cast<std::int8_t>(job.after.level)};
    for (std::int32_t x = 0; x < size.width; x += window_lanes<std::int8_t>) {
        const std::uint8_t* levels = job.levels + x;
        std::int16_t* cells = job.cells + x;
        const std::int8_t* const before = job.before.stencil + x;
        const std::int8_t* const after = job.after.stencil + x;
        for (std::int32_t at = 0; at < size.height * fog_stencil_stride; at += fog_stencil_stride) {
            const Bytes level = xsimd::bitwise_cast<std::int8_t>(load_window(levels));
            // A true lane is −1.
            const Bytes change = xsimd::bitwise_cast(load_window(before + at) > level - level_before) -
                                 xsimd::bitwise_cast(load_window(after + at) > level - level_after);
            recount_lanes(cells, xsimd::zip_lo(change, change));
            recount_lanes(cells + window_lanes<std::int16_t>, xsimd::zip_hi(change, change));
            levels += stride;
            cells += stride;
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(FogJob);
