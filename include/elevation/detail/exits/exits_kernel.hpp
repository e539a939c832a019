#pragma once

// A tile a lane, in three passes along each row, so that every edge meets the rule once and not from both its ends:
// 1. Stage the row's tiles in the form that makes the rule cheapest.
// 2. For each corner, test the six pairs among its four tiles. One byte holds the steps that they allow.
// 3. A tile's exits are bits of the four corners around it.

#include <elevation/detail/exits/exits_job.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/simd/moves.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::baking {

// The forms in which the exits kernel holds a row of tiles. `allowed<Steps>` compares two runs of staged tiles, and
// gives every bit in the lanes where a unit can cross, and every bit but `Steps` in the others. `allowed_nearby`
// is cheaper, and need be right only for open tiles at most two levels apart: the three sides of a corner that
// `allowed` tests, and then its diagonals, rule out all others.

using Bytes = Batch<std::uint8_t>;

struct StagedRow {
    std::uint8_t* first;
    std::uint8_t* second;
    std::uint8_t* third;
};

/// The level, whether it is a ramp and whether it is open, put to the rule lane by lane.
struct PlainStaging {
    static constexpr std::uint8_t highest_level = 255;

    static ELEVATION_INLINE void stage(StagedRow row, std::int32_t x, Bytes level, Bytes ramp,
                                       Mask<std::uint8_t> open) {
        // The rule looks only at differences, and signed lanes compare faster.
        store(row.first + x, level ^ Bytes{0x80});
        store(row.second + x, bytes_where(ramp != Bytes{0}));
        store(row.third + x, bytes_where(open));
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed_nearby(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        using Signed = Batch<std::int8_t>;
        const auto lanes_at = [](const std::uint8_t* from) { return xsimd::bitwise_cast<std::int8_t>(load(from)); };
        const Mask<std::int8_t> joined =
            crossable(lanes_at(a.first + ax), lanes_at(b.first + bx), lanes_at(a.second + ax) < Signed{0},
                      lanes_at(b.second + bx) < Signed{0});
        return bytes_where(joined) | Bytes{0xFF ^ Steps};
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        return (allowed_nearby<0xFF>(a, ax, b, bx) & load(a.third + ax) & load(b.third + bx)) | Bytes{0xFF ^ Steps};
    }
};

#if ELEVATION_X86_BITS >= 256

/// Two keys a tile, such that one tile's high key less another's low key is 4 × (difference in level + 1) + the number
/// of ramps among them. The rule's answers for these sums fit a table of 16 bytes, which one instruction reads.
/// A closed tile's keys make every sum with them stop at 0, which is a cliff.
struct KeyStaging {
    static constexpr std::uint8_t highest_level = 62;

    static ELEVATION_INLINE void stage(StagedRow row, std::int32_t x, Bytes level, Bytes ramp,
                                       Mask<std::uint8_t> open) {
        const Bytes twice = level + level;
        const Bytes minus_flat = bytes_where(ramp == Bytes{0});
        const Bytes base = twice + twice;
        const Bytes keep = bytes_where(open);
        store(row.first + x, (base + minus_flat + Bytes{6}) & keep);
        store(row.second + x, (base - minus_flat) | ~keep);
    }

    /// The rule's answers for the eight sums from `first`, a byte each.
    static constexpr long long answers(int first, std::uint8_t steps) {
        std::uint64_t bytes = 0;
        for (int sum = first + 7; sum >= first; --sum) {
            const int ramps = sum % 4;
            const bool joined = ramps < 3 && crossable(sum / 4, 1, ramps > 0, ramps > 1);
            bytes = (bytes << 8U) | (joined ? 0xFFU : 0xFFU ^ steps);
        }
        return static_cast<long long>(bytes);
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes look_up(Bytes sums) {
        constexpr long long low = answers(0, Steps);
        constexpr long long high = answers(8, Steps);
        return read_table(low, high, sums);
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed_nearby(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        return look_up<Steps>(xsimd::ssub(load(a.first + ax), load(b.second + bx)));
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        return look_up<Steps>(smaller(xsimd::ssub(load(a.first + ax), load(b.second + bx)), Bytes{15}));
    }
};

using FastestStaging = KeyStaging;
#else
using FastestStaging = PlainStaging;
#endif

// Each kind of step, in both its directions.
inline constexpr std::uint8_t along_row = exit_bit(Direction::east) | exit_bit(Direction::west);
inline constexpr std::uint8_t along_column = exit_bit(Direction::north) | exit_bit(Direction::south);
inline constexpr std::uint8_t rising = exit_bit(Direction::north_east) | exit_bit(Direction::south_west);
inline constexpr std::uint8_t falling = exit_bit(Direction::north_west) | exit_bit(Direction::south_east);
inline constexpr std::uint8_t diagonals = rising | falling;

/// Stages the tiles of `columns` in row `y`, and a closed one after them. False if `Staging` cannot hold their levels.
template <class Staging, bool HasBlocked>
bool stage_row(const Tiers& tiers, Rect columns, std::int32_t y, const std::uint8_t* zeros, StagedRow staged) {
    const std::int32_t width = columns.x1 - columns.x0;
    if (y < 0 || y >= tiers.size.height) {
        for (std::int32_t x = 0; x <= width; x += lanes<std::uint8_t>) {
            Staging::stage(staged, x, Bytes{0}, Bytes{0}, Mask<std::uint8_t>{false});
        }
        return true;
    }
    const std::uint8_t* const levels = tiers.level.empty() ? zeros : tiers.level.row(y) + columns.x0;
    const std::uint8_t* const ramps = tiers.ramp.empty() ? zeros : tiers.ramp.row(y) + columns.x0;
    const std::uint8_t* const blocked = HasBlocked ? tiers.blocked.row(y) + columns.x0 : zeros;
    const Bytes stops{tiers.stops};
    Bytes highest{0};
    const auto stage = [&](std::int32_t x, std::int32_t count) {
        const Bytes level = load_first(levels + x, count);
        const Mask<std::uint8_t> open =
            HasBlocked ? (load_first(blocked + x, count) & stops) == Bytes{0} : Mask<std::uint8_t>{true};
        highest = larger(highest, level);
        Staging::stage(staged, x, level, load_first(ramps + x, count), open);
    };
    ELEVATION_UNROLL(4)
    for (std::int32_t x = 0; x + lanes<std::uint8_t> < width; x += lanes<std::uint8_t>) {
        stage(x, lanes<std::uint8_t>);
    }
    stage(larger(width - lanes<std::uint8_t>, 0), width);
    Staging::stage(staged, width, Bytes{0}, Bytes{0}, Mask<std::uint8_t>{false});
    return xsimd::all(smaller(highest, Bytes{Staging::highest_level}) == highest);
}

/// The rows that are needed next. If the map outgrows the caches, they are fetched while the corners keep the core
/// busy.
struct Upcoming {
    bool wanted;
    const std::uint8_t* rows[3];
};

/// The steps around the north-east corner of each tile of the `south` row. `row_edges` carries the test of each east
/// edge from the row where it is a corner's top to the row where it is the bottom.
template <class Staging>
void test_corners(StagedRow south, StagedRow north, std::int32_t width, std::uint8_t* row_edges, std::uint8_t* corners,
                  const Upcoming upcoming) {
    ELEVATION_UNROLL(2)
    for (std::int32_t x = 0; x < width; x += lanes<std::uint8_t>) {
        if (upcoming.wanted) {
            for (const std::uint8_t* const row : upcoming.rows) {
                fetch_early(row + x);
            }
        }

        const Bytes top = Staging::template allowed<along_row | diagonals>(north, x, north, x + 1);
        const Bytes left = Staging::template allowed<along_column | diagonals>(north, x, south, x);
        const Bytes right = Staging::template allowed_nearby<diagonals>(north, x + 1, south, x + 1);
        const Bytes up = Staging::template allowed_nearby<rising>(north, x + 1, south, x);
        const Bytes down = Staging::template allowed_nearby<falling>(north, x, south, x + 1);
        store(corners + x, load(row_edges + x) & left & ((top & right & up & down) | Bytes{along_row | along_column}));
        store(row_edges + x, top);
    }
}

/// The `bits` of `a`, and the others of `b`.
ELEVATION_INLINE Bytes take_bits(std::uint8_t bits, Bytes a, Bytes b) { return ((a ^ b) & Bytes{bits}) ^ b; }

/// Each tile takes its westward steps from the corner to its west, and its southward ones from the row `below`, as the
/// last call left it in `above`.
inline void gather_exits(const std::uint8_t* corners, const std::uint8_t* below, std::uint8_t* above,
                         std::int32_t width, std::uint8_t* out) {
    constexpr std::uint8_t westward =
        exit_bit(Direction::north_west) | exit_bit(Direction::west) | exit_bit(Direction::south_west);
    constexpr std::uint8_t southward =
        exit_bit(Direction::south_west) | exit_bit(Direction::south) | exit_bit(Direction::south_east);
    const auto exits = [&](std::int32_t x) {
        const Bytes both_corners = take_bits(westward, load(corners + x - 1), load(corners + x));
        store(above + x, both_corners);
        return take_bits(southward, load(below + x), both_corners);
    };
    ELEVATION_UNROLL(4)
    for (std::int32_t x = 0; x + lanes<std::uint8_t> < width; x += lanes<std::uint8_t>) {
        store(out + x, exits(x));
    }
    const std::int32_t last = larger(width - lanes<std::uint8_t>, 0);
    store_first(out + last, exits(last), width);
}

/// Bakes from row `first` northwards. Returns the first row that it could not do, or the end of the area.
template <class Staging>
std::int32_t bake_rows(const ExitsJob& job, std::int32_t first) {
    const Rect columns = job.area.grown(1).clipped(Rect::of(job.tiers.size));
    const std::int32_t inset = job.area.x0 - columns.x0;
    const std::size_t pitch = exits_scratch_pitch(job.area.x1 - job.area.x0);
    std::memset(job.scratch, 0, exits_scratch_rows * pitch);
    const auto row = [&](std::size_t i) { return job.scratch + i * pitch + 64; };
    const StagedRow staged[2]{{row(0), row(1), row(2)}, {row(3), row(4), row(5)}};
    std::uint8_t* const gathered[2]{row(6), row(7)};
    std::uint8_t* const corners = row(10);
    std::uint8_t* const row_edges = row(8);
    const std::uint8_t* const zeros = row(9);

    const bool large = job.area.size().area() > Size{2048, 1024}.area();
    const auto row_of = [&](Grid<const std::uint8_t> grid, std::int32_t y) {
        return large && grid.contains({columns.x0, y}) ? grid.row(y) + columns.x0 : zeros;
    };

    // Row y completes the corners of row y − 1, and so its exits. The first two rows only prime the buffers.
    for (std::int32_t y = first - 1; y <= job.area.y1; ++y) {
        const std::int32_t now = y & 1;
        if (!(job.tiers.blocked.empty() ? stage_row<Staging, false>(job.tiers, columns, y, zeros, staged[now])
                                        : stage_row<Staging, true>(job.tiers, columns, y, zeros, staged[now]))) {
            return larger(y - 1, first);
        }
        test_corners<Staging>(
            staged[1 - now], staged[now], columns.x1 - columns.x0, row_edges, corners,
            {large, {row_of(job.tiers.level, y + 1), row_of(job.tiers.ramp, y + 1), row_of(job.out, y)}});
        gather_exits(corners + inset, gathered[1 - now], gathered[now], job.area.x1 - job.area.x0,
                     y > first ? job.out.row(y - 1) + job.area.x0 : row(11));
    }
    return job.area.y1;
}

} // namespace elevation::detail::inline ELEVATION_ISA::baking

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const ExitsJob& job) {
    if (const std::int32_t rest = baking::bake_rows<baking::FastestStaging>(job, job.area.y0); rest < job.area.y1) {
        baking::bake_rows<baking::PlainStaging>(job, rest);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ExitsJob);
