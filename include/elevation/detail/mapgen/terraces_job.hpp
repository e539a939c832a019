#pragma once

// Both jobs are rounds of 3 × 3 filters. Each round reads only the one before, and no filter favours a direction, so
// every symmetry of the levels survives. Beyond the edge, a map continues as its own mirror image.

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/simd/lanes.hpp>

namespace elevation::detail {

/// Every grid but `level` is scratch of the same size, with a spare column on each side.
struct ErodeTerracesJob {
    Grid<std::uint8_t> level;
    Grid<std::uint8_t> current;
    Grid<std::uint8_t> supported; ///< The highest level at which a tile has a 2 × 2 block to stand on.
    Grid<std::uint8_t> ceiling;   ///< The highest level that a tile lets its neighbours have.
    std::int32_t* changed_in;     ///< For each row, the last round that changed it.
};

struct RoundTerracesJob {
    Grid<std::uint8_t> level;
    Grid<std::uint8_t> front;
    Grid<std::uint8_t> back;
    bool removes_spurs;
};

inline namespace ELEVATION_ISA {
namespace terraces {

struct Rows {
    const std::uint8_t* south;
    const std::uint8_t* here;
    const std::uint8_t* north;
};

[[nodiscard]] ELEVATION_INLINE Rows rows_around(Grid<std::uint8_t> grid, std::int32_t y) {
    return {grid.row(y == 0 ? 1 : y - 1), grid.row(y), grid.row(y + 1 == grid.height() ? y - 1 : y + 1)};
}

ELEVATION_INLINE void mirror_ends(std::uint8_t* row, std::int32_t width) {
    row[-1] = row[1];
    row[width] = row[width - 2];
}

inline void copy_in(Grid<std::uint8_t> from, Grid<std::uint8_t> padded) {
    for (std::int32_t y = 0; y < from.height(); ++y) {
        std::memcpy(padded.row(y), from.row(y), static_cast<std::size_t>(from.width()));
        mirror_ends(padded.row(y), from.width());
    }
}

inline void copy_out(Grid<std::uint8_t> padded, Grid<std::uint8_t> to) {
    for (std::int32_t y = 0; y < to.height(); ++y) {
        std::memcpy(to.row(y), padded.row(y), static_cast<std::size_t>(to.width()));
    }
}

enum class Towards : std::uint8_t { lowest, highest };
enum class Around : std::uint8_t { cross, square };

template <class Lanes, Towards towards, Around around>
[[nodiscard]] ELEVATION_INLINE typename Lanes::Value extreme(Rows rows, std::int32_t x) {
    using Value = typename Lanes::Value;
    const auto with = [](Value value, const std::uint8_t* other) {
        return towards == Towards::lowest ? Lanes::lower(value, Lanes::load(other))
                                          : Lanes::higher(value, Lanes::load(other));
    };
    const Value row = with(with(Lanes::load(rows.here + x), rows.here + x - 1), rows.here + x + 1);
    const Value cross = with(with(row, rows.south + x), rows.north + x);
    if constexpr (around == Around::square) {
        return with(with(with(with(cross, rows.south + x - 1), rows.south + x + 1), rows.north + x - 1),
                    rows.north + x + 1);
    } else {
        return cross;
    }
}

/// A tile with no block of its own level either juts out, and falls to the level that supports it, or is crowded by
/// higher tiles, and pulls those down to its own.
template <class Lanes>
void judge_row(const ErodeTerracesJob& job, std::int32_t y) {
    using Value = typename Lanes::Value;
    const Rows rows = rows_around(job.current, y);
    const std::int32_t width = job.level.width();
    std::uint8_t* const supported = job.supported.row(y);
    std::uint8_t* const ceiling = job.ceiling.row(y);
    for (std::int32_t x = 0; x < width; x = next_run<Lanes>(x, width)) {
        const Value own = Lanes::load(rows.here + x);
        Value support = Lanes::all(0);
        Value least_spread = Lanes::all(1);
        const auto try_block = [&](const std::uint8_t* other_row, std::int32_t other_x) {
            const Value a = Lanes::load(rows.here + other_x);
            const Value b = Lanes::load(other_row + x);
            const Value c = Lanes::load(other_row + other_x);
            const Value low = Lanes::lower(Lanes::lower(own, a), Lanes::lower(b, c));
            const Value high = Lanes::higher(Lanes::higher(own, a), Lanes::higher(b, c));
            support = Lanes::higher(support, low);
            least_spread = Lanes::lower(least_spread, static_cast<Value>(high - low));
        };
        try_block(rows.south, x - 1);
        try_block(rows.south, x + 1);
        try_block(rows.north, x - 1);
        try_block(rows.north, x + 1);
        const auto one_up = static_cast<Value>(Lanes::lower(own, Lanes::all(254)) + Lanes::all(1));
        Lanes::store(supported + x, support);
        Lanes::store(ceiling + x, Lanes::select(least_spread == Lanes::all(1) && support == own, own, one_up));
    }
    mirror_ends(ceiling, width);
}

/// Returns whether any tile fell.
template <class Lanes>
bool lower_row(const ErodeTerracesJob& job, std::int32_t y) {
    using Value = typename Lanes::Value;
    const Rows ceilings = rows_around(job.ceiling, y);
    const std::int32_t width = job.level.width();
    const std::uint8_t* const supported = job.supported.row(y);
    std::uint8_t* const row = job.current.row(y);
    Value changes = Lanes::all(0);
    for (std::int32_t x = 0; x < width; x = next_run<Lanes>(x, width)) {
        const Value lowered =
            Lanes::lower(Lanes::load(supported + x), extreme<Lanes, Towards::lowest, Around::square>(ceilings, x));
        changes = static_cast<Value>(changes | (lowered ^ Lanes::load(row + x)));
        Lanes::store(row + x, lowered);
    }
    mirror_ends(row, width);
    return Lanes::bits(changes != Lanes::all(0)) != 0;
}

/// Every round but the last lowers a tile, so they end. Each looks only at the rows near the last one's changes.
template <class Lanes>
void erode(const ErodeTerracesJob& job) {
    const std::int32_t height = job.level.height();
    copy_in(job.level, job.current);
    std::memset(job.changed_in, 0, static_cast<std::size_t>(height) * sizeof(std::int32_t));
    bool unsettled = true;
    for (std::int32_t round = 1; unsettled; ++round) {
        const auto is_stale = [&](std::int32_t y, std::int32_t reach) {
            for (std::int32_t other = larger(y - reach, 0); other <= smaller(y + reach, height - 1); ++other) {
                if (job.changed_in[other] >= round - 1) {
                    return true;
                }
            }
            return false;
        };
        unsettled = false;
        // A row is lowered once the three rows that read it have been judged.
        for (std::int32_t y = 0; y <= height; ++y) {
            if (y < height && is_stale(y, 1)) {
                judge_row<Lanes>(job, y);
            }
            if (y > 0 && is_stale(y - 1, 2) && lower_row<Lanes>(job, y - 1)) {
                job.changed_in[y - 1] = round;
                unsettled = true;
            }
        }
    }
    copy_out(job.current, job.level);
}

template <class Lanes, Towards towards, Around around>
void filter(Grid<std::uint8_t> from, Grid<std::uint8_t> to) {
    const std::int32_t width = from.width();
    for (std::int32_t y = 0; y < from.height(); ++y) {
        const Rows rows = rows_around(from, y);
        std::uint8_t* const out = to.row(y);
        for (std::int32_t x = 0; x < width; x = next_run<Lanes>(x, width)) {
            Lanes::store(out + x, extreme<Lanes, towards, around>(rows, x));
        }
        mirror_ends(out, width);
    }
}

/// Two crosses and a square add up to a disc of radius 3.
template <class Lanes, Towards towards>
void filter_by_disc(Grid<std::uint8_t> from, Grid<std::uint8_t> to) {
    filter<Lanes, towards, Around::cross>(from, to);
    filter<Lanes, towards, Around::cross>(to, from);
    filter<Lanes, towards, Around::square>(from, to);
}

template <class Lanes>
void round_off(const RoundTerracesJob& job) {
    copy_in(job.level, job.front);
    filter_by_disc<Lanes, Towards::highest>(job.front, job.back);
    filter_by_disc<Lanes, Towards::lowest>(job.back, job.front);
    if (job.removes_spurs) {
        filter_by_disc<Lanes, Towards::lowest>(job.front, job.back);
        filter_by_disc<Lanes, Towards::highest>(job.back, job.front);
    }
    copy_out(job.front, job.level);
}

} // namespace terraces

inline void run_scalar(const ErodeTerracesJob& job) { terraces::erode<OneLane<std::uint8_t>>(job); }
inline void run_scalar(const RoundTerracesJob& job) { terraces::round_off<OneLane<std::uint8_t>>(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
