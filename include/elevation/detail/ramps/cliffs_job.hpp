#pragma once

// The one pass of ramp generation that meets every tile. It leaves bits from which plateaus are labelled a run at a
// time, and rates each cliff edge as the place for a ramp: best on a straight cliff, with room above and below.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/simd/lanes.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail {

/// 64 tiles of a row, the westmost in bit 0.
struct TileBits {
    std::uint64_t starts_run;  ///< Open, and the tile to the west is not open ground of the same level.
    std::uint64_t joins_south; ///< Open, as is the tile to the south, and on the same level.
    std::uint64_t cliff_west;
    std::uint64_t cliff_south;
};

/// The best edge of each column within a block of tiles is one byte: its rating, its side and its row. 0 is none.
namespace best_edge {
inline constexpr std::int32_t block = 8; ///< Tiles a side.
inline constexpr std::int32_t faces_south = 8;
inline constexpr std::int32_t point = 16; ///< A rating has from 1 to 8 of these.
} // namespace best_edge

struct CliffsJob {
    /// Columns on each side of a row of `rows`. It staggers them in the cache.
    static constexpr std::int32_t margin = 96;
    static constexpr std::int32_t row_count = 20;

    Tiers tiers;
    Grid<TileBits> bits;
    Grid<std::uint8_t> best_edges; ///< 64 columns for each of `bits`, and a row for each row of blocks. Zeros at first.
    Grid<std::uint8_t> rows; ///< Scratch: `row_count` rows as wide as `best_edges` and two margins. Zeros at first.
};

inline namespace ELEVATION_ISA {
namespace ramps {

/// The last few rows of levels, open tiles and cliffs. Off the map nothing is open, and there is no cliff.
struct RecentRows {
    Grid<std::uint8_t> rows;

    [[nodiscard]] ELEVATION_INLINE std::uint8_t* at(std::int32_t row) const {
        return rows.row(row) + CliffsJob::margin;
    }
    [[nodiscard]] ELEVATION_INLINE std::uint8_t* level(std::int32_t y) const { return at(y & 1); }
    [[nodiscard]] ELEVATION_INLINE std::uint8_t* open(std::int32_t y) const { return at(2 + (y & 1)); }

    /// One `best_edge::point` where a tile has a cliff on that side.
    [[nodiscard]] ELEVATION_INLINE std::uint8_t* west(std::int32_t y) const { return at(4 + (y & 7)); }
    [[nodiscard]] ELEVATION_INLINE std::uint8_t* south(std::int32_t y) const { return at(12 + (y & 7)); }
};

template <class Lanes>
void read_row(const Tiers& tiers, RecentRows recent, std::int32_t y) {
    using Value = typename Lanes::Value;
    const std::int32_t width = tiers.size.width;
    std::uint8_t* const open = recent.open(y);
    if (!tiers.level.empty()) {
        std::memcpy(recent.level(y), tiers.level.row(y), static_cast<std::size_t>(width));
    }
    if (tiers.blocked.empty()) {
        std::memset(open, 1, static_cast<std::size_t>(width));
        return;
    }
    const std::uint8_t* const blocked = tiers.blocked.row(y);
    const Value stops = Lanes::all(tiers.stops);
    for (std::int32_t x = 0; x < width; x = next_run<Lanes>(x, width)) {
        const auto reasons = static_cast<Value>(Lanes::load(blocked + x) & stops);
        Lanes::store(open + x, Lanes::select(reasons == Lanes::all(0), Lanes::all(1), Lanes::all(0)));
    }
}

template <class Lanes>
void find_edges(RecentRows recent, std::int32_t y, TileBits* bits, std::int32_t words) {
    using Value = typename Lanes::Value;
    using Flag = typename Lanes::Flag;
    const std::uint8_t* const level = recent.level(y);
    const std::uint8_t* const open = recent.open(y);
    const std::uint8_t* const south_level = recent.level(y - 1);
    const std::uint8_t* const south_open = recent.open(y - 1);
    std::uint8_t* const west_cliffs = recent.west(y);
    std::uint8_t* const south_cliffs = recent.south(y);
    const Value zero = Lanes::all(0);
    for (std::int32_t word = 0; word < words; ++word) {
        TileBits found{};
        for (std::int32_t bit = 0; bit < 64; bit += Lanes::count) {
            const std::int32_t x = 64 * word + bit;
            const Value own = Lanes::load(level + x);
            const Value west = Lanes::load(level + x - 1);
            const Value south = Lanes::load(south_level + x);
            const Flag is_open = Lanes::load(open + x) != zero;
            const Flag open_west = is_open && Lanes::load(open + x - 1) != zero;
            const Flag open_south = is_open && Lanes::load(south_open + x) != zero;
            const Flag cliff_west = open_west && own != west && crossable(own, west, open_west, open_west);
            const Flag cliff_south = open_south && own != south && crossable(own, south, open_south, open_south);
            Lanes::store(west_cliffs + x, Lanes::select(cliff_west, Lanes::all(best_edge::point), zero));
            Lanes::store(south_cliffs + x, Lanes::select(cliff_south, Lanes::all(best_edge::point), zero));
            found.starts_run |= Lanes::bits(is_open && !(open_west && own == west)) << bit;
            found.joins_south |= Lanes::bits(open_south && own == south) << bit;
            found.cliff_west |= Lanes::bits(cliff_west) << bit;
            found.cliff_south |= Lanes::bits(cliff_south) << bit;
        }
        bits[word] = found;
    }
}

/// A point for being a cliff edge, one for each edge up to two that continues it either way, and three if no other runs
/// beside it. `along(i)` and `across(i)` give the edges that many tiles off.
template <class Lanes, class Along, class Across>
[[nodiscard]] ELEVATION_INLINE typename Lanes::Value rating(Along along, Across across, std::int32_t place) {
    using Value = typename Lanes::Value;
    const Value zero = Lanes::all(0);
    const auto straight = static_cast<Value>(along(-1) + (along(-1) & along(-2)) + along(1) + (along(1) & along(2)));
    const auto beside = static_cast<Value>(across(-3) | across(-2) | across(-1) | across(1) | across(2) | across(3));
    const Value room = Lanes::select(beside == zero, Lanes::all(3 * best_edge::point), zero);
    return Lanes::select(along(0) == zero, zero,
                         static_cast<Value>(straight + room + Lanes::all(best_edge::point + place)));
}

template <class Lanes>
void rate_edges(RecentRows recent, std::int32_t y, const TileBits* bits, std::uint8_t* best_edges, std::int32_t words) {
    using Value = typename Lanes::Value;
    const std::uint8_t* west[7];
    const std::uint8_t* south[7];
    for (std::int32_t i = 0; i < 7; ++i) {
        west[i] = recent.west(y + i - 3);
        south[i] = recent.south(y + i - 3);
    }
    const std::int32_t row = y % best_edge::block;
    constexpr std::uint64_t run = UINT64_MAX >> (64 - Lanes::count);
    for (std::int32_t word = 0; word < words; ++word) {
        // Only the runs of lanes that hold a cliff.
        for (std::uint64_t left = bits[word].cliff_west | bits[word].cliff_south; left != 0;) {
            const std::int32_t bit = std::countr_zero(left) / Lanes::count * Lanes::count;
            const std::int32_t x = 64 * word + bit;
            left &= ~(run << bit);
            const Value facing_west = rating<Lanes>([&](std::int32_t i) { return Lanes::load(west[3 + i] + x); },
                                                    [&](std::int32_t i) { return Lanes::load(west[3] + x + i); }, row);
            const Value facing_south = rating<Lanes>([&](std::int32_t i) { return Lanes::load(south[3] + x + i); },
                                                     [&](std::int32_t i) { return Lanes::load(south[3 + i] + x); },
                                                     row + best_edge::faces_south);
            Lanes::store(best_edges + x,
                         Lanes::higher(Lanes::load(best_edges + x), Lanes::higher(facing_west, facing_south)));
        }
    }
}

template <class Lanes>
void scan(const CliffsJob& job) {
    const RecentRows recent{job.rows};
    const Size size = job.tiers.size;
    for (std::int32_t y = 0; y < size.height + 3; ++y) {
        if (y < size.height) {
            read_row<Lanes>(job.tiers, recent, y);
            find_edges<Lanes>(recent, y, job.bits.row(y), job.bits.width());
        } else {
            std::memset(recent.west(y), 0, static_cast<std::size_t>(size.width));
            std::memset(recent.south(y), 0, static_cast<std::size_t>(size.width));
        }
        if (y >= 3) {
            rate_edges<Lanes>(recent, y - 3, job.bits.row(y - 3), job.best_edges.row((y - 3) / best_edge::block),
                              job.bits.width());
        }
    }
}

} // namespace ramps

inline void run_scalar(const CliffsJob& job) { ramps::scan<OneLane<std::uint8_t>>(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
