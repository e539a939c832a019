#pragma once

// A tile a lane. The row to the north gives each tile a bound. What is left, that a tile has at most one more than its
// eastern neighbour, is a running minimum, which passes that look 1, 2, 4... tiles ahead settle.

#include <elevation/detail/exits/clearance_job.hpp>
#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void bound_clearance_from_north(const ClearanceJob& job, std::int32_t y) {
    using Bytes = Batch<std::uint8_t>;
    const std::int32_t width = job.exits.width();
    const std::uint8_t* const exits = job.exits.row(y);
    // The top row has no exit north, so what stands in for the row above it does not matter.
    const std::uint8_t* const exits_above = job.exits.row(smaller(y + 1, job.exits.height() - 1));
    const std::uint8_t* const blocked = job.blocked.empty() ? nullptr : job.blocked.row(y);
    std::uint8_t* const row = job.row;
    const Bytes zero{0};
    const Bytes one{1};
    const Bytes stops{job.stops};
    const Bytes below_limit{static_cast<std::uint8_t>(job.limit - 1)};
    for (std::int32_t x = 0; x < width; x += lanes<std::uint8_t>) {
        const Bytes edges = (load_first(exits + x, width - x) & Bytes{exits_east_and_north}) |
                            (load_first(exits_above + x + 1, width - x - 1) & Bytes{exits_west_and_south});
        const Bytes above = smaller(smaller(load(row + x), load(row + x + 1)), below_limit);
        Bytes side = one + xsimd::select(edges == Bytes{exits_east_and_north | exits_west_and_south}, above, zero);
        if (blocked != nullptr) {
            side = xsimd::select((load_first(blocked + x, width - x) & stops) == zero, side, zero);
        }
        store(row + x, side);
    }
}

inline void run_vector(const ClearanceJob& job) {
    const std::int32_t width = job.exits.width();
    const std::int32_t out_width = job.out.width();
    std::uint8_t* const row = job.row;
    for (std::int32_t y = job.exits.height() - 1; y >= 0; --y) {
        bound_clearance_from_north(job, y);
        for (std::int32_t ahead = 1; ahead < job.limit; ahead *= 2) {
            const Batch<std::uint8_t> gain{static_cast<std::uint8_t>(ahead)};
            for (std::int32_t x = 0; x < width; x += lanes<std::uint8_t>) {
                store(row + x, smaller(load(row + x), xsimd::sadd(load(row + x + ahead), gain)));
            }
        }
        if (y < job.out.height()) {
            std::memcpy(job.out.row(y), row, static_cast<std::size_t>(out_width));
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ClearanceJob);
