#pragma once

// A tile a lane: a compare turns a row of exits into a word of bits. From there on the work is by runs, not by tiles.
// Writing the numbers out goes the other way: each run's number is copied over lanes, and the open bits mask them.

#include <elevation/detail/regions/regions_job.hpp>
#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace region_runs {

/// A bit for each of up to 64 bytes, set where the byte has any of `wanted`.
ELEVATION_INLINE std::uint64_t bytes_with(const std::uint8_t* bytes, std::int32_t count, std::uint8_t wanted) {
    const Batch<std::uint8_t> zero{0};
    std::uint64_t without = 0;
    for (std::int32_t x = 0; x < region_chunk_side; x += lanes<std::uint8_t>) {
        const Batch<std::uint8_t> some = x < count ? load_first(bytes + x, count - x) : zero;
        without |= bits_where((some & Batch<std::uint8_t>{wanted}) == zero) << static_cast<unsigned>(x);
    }
    return ~without;
}

ELEVATION_INLINE void read_words(const RegionsJob& job, Tile first, std::int32_t tiles, RegionChunk& chunk,
                                 std::int32_t row) {
    const std::uint8_t* const exits = &job.exits[first];
    std::uint64_t open = up_to(bit(tiles - 1));
    if (job.open_needs_exit) {
        open = bytes_with(exits, tiles, 0xFF);
    } else if (!job.blocked.empty()) {
        open &= ~bytes_with(&job.blocked[first], tiles, job.stops);
    }
    const std::uint64_t east = bytes_with(exits, tiles, exit_bit(Direction::east));
    const std::uint64_t north = bytes_with(exits, tiles, exit_bit(Direction::north));
    chunk.open[row] = open;
    chunk.east[row] = east;
    chunk.north[row] = north;
}

using Numbers = Batch<std::uint32_t>;

/// The region of all a chunk's pieces, or 0 if they have several.
inline std::uint32_t sole_region(const RegionView& view, Tile chunk) {
    const std::uint32_t pieces = view.chunks[chunk].pieces_before[region_chunk_side];
    for (std::uint32_t piece = 1; piece < pieces; ++piece) {
        if (region_table::name_of(view, chunk, piece) != region_table::name_of(view, chunk, 0)) {
            return 0;
        }
    }
    return pieces == 0 ? 0 : region_table::number_of(view, region_table::name_of(view, chunk, 0));
}

/// The numbers of the names last seen, since most runs belong to a few regions.
class RecentNumbers {
public:
    ELEVATION_INLINE std::uint32_t of(const RegionView& view, std::uint32_t name) {
        const std::uint32_t slot = name * 0x9E3779B1U >> 22U;
        if (names_[slot] != name) {
            names_[slot] = name;
            numbers_[slot] = region_table::number_of(view, name);
        }
        return numbers_[slot];
    }

private:
    std::uint32_t names_[1024]{};
    std::uint32_t numbers_[1024]{};
};

/// Gives each tile the region of the last run that starts at or before it. `staged` has room for two rows.
ELEVATION_INLINE void paint_runs(const RegionView& view, Tile at, std::int32_t row, RecentNumbers& recent,
                                 std::uint32_t* staged) {
    const RegionChunk& chunk = view.chunks[at];
    const std::uint16_t* piece = chunk.piece_of_run + chunk.runs_before[row];
    std::uint32_t last_piece = region_table::no_piece;
    Numbers region{0};
    for (std::uint64_t left = starts(chunk, row); left != 0; left &= left - 1, ++piece) {
        if (*piece != last_piece) {
            last_piece = *piece;
            region = Numbers{recent.of(view, region_table::name_of(view, at, last_piece))};
        }
        std::uint32_t* const first = staged + count(lowest(left) - 1);
        for (std::int32_t x = 0; x < region_chunk_side; x += lanes<std::uint32_t>) {
            store(first + x, region);
        }
    }
}

/// Stores `numbers_at(x)` where tiles are open, and 0 elsewhere.
template <class NumbersAt>
ELEVATION_INLINE void store_open(std::uint32_t* out, std::int32_t tiles, std::uint64_t open, NumbersAt numbers_at) {
    static constexpr std::uint32_t lane_bits[16]{0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                                 0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    const auto masked = [&](std::int32_t x) {
        const Numbers bits = Numbers{static_cast<std::uint32_t>(open >> static_cast<unsigned>(x))} & load(lane_bits);
        return numbers_at(x) & xsimd::bitwise_cast(bits == load(lane_bits));
    };
    if (tiles < region_chunk_side) {
        for (std::int32_t x = 0; x < tiles; x += lanes<std::uint32_t>) {
            store_first(out + x, masked(x), tiles - x);
        }
        return;
    }
    for (std::int32_t x = 0; x < region_chunk_side; x += lanes<std::uint32_t>) {
        store(out + x, masked(x));
    }
}

} // namespace region_runs

inline void run_vector(const RegionNumbersJob& job) {
    constexpr std::int32_t side = region_chunk_side;
    const RegionView view = job.view;
    const Grid<std::uint32_t> out = job.out;
    std::uint32_t sole[max_side / side];
    std::uint32_t staged[2 * side]{};
    region_runs::RecentNumbers recent;
    for (std::int32_t y = 0; y < out.height(); ++y) {
        const std::int32_t row = y % side;
        for (Tile at{0, y / side}; at.x < view.chunks.width(); ++at.x) {
            if (row == 0) {
                sole[at.x] = region_runs::sole_region(view, at);
            }
            std::uint32_t* const cells = out.row(y) + at.x * side;
            const std::int32_t tiles = out.width() - at.x * side;
            const std::uint64_t open = view.chunks[at].open[row];
            if (const std::uint32_t region = sole[at.x]; region != 0) {
                region_runs::store_open(cells, tiles, open, [&](std::int32_t) { return region_runs::Numbers{region}; });
            } else {
                region_runs::paint_runs(view, at, row, recent, staged);
                region_runs::store_open(cells, tiles, open, [&](std::int32_t x) { return load(staged + x); });
            }
        }
    }
}

inline void run_vector(const RegionsJob& job) {
    region_runs::read_and_label(job, [&job](Tile first, std::int32_t tiles, RegionChunk& chunk, std::int32_t row) {
        if (tiles == region_chunk_side) { // With a constant here, the tests for a short row fold away.
            region_runs::read_words(job, first, region_chunk_side, chunk, row);
        } else {
            region_runs::read_words(job, first, tiles, chunk, row);
        }
    });
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(RegionsJob);
ELEVATION_KERNEL(RegionNumbersJob);
