#pragma once

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/detail/regions/region_chunk.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail {

/// Reads some rows of a line of chunks again, and labels those chunks.
struct RegionsJob {
    Grid<const std::uint8_t> exits;   ///< It starts on the west edge of the first chunk.
    Grid<const std::uint8_t> blocked; ///< Of the same tiles, or absent.
    std::uint8_t stops;
    bool open_needs_exit;
    RegionChunk* chunks;
    std::int32_t first_row; ///< Within each chunk.
    bool* pieces_changed;   ///< Set, and never cleared.
};

/// Writes every tile's region.
struct RegionNumbersJob {
    RegionView view;
    Grid<std::uint32_t> out;
};

inline namespace ELEVATION_ISA {
namespace region_runs {

ELEVATION_INLINE std::uint64_t bit(std::int32_t x) { return std::uint64_t{1} << static_cast<unsigned>(x); }

/// The bits from 0 to that of `one_bit`.
ELEVATION_INLINE std::uint64_t up_to(std::uint64_t one_bit) { return one_bit ^ (one_bit - 1); }

ELEVATION_INLINE std::uint64_t lowest(std::uint64_t bits) { return bits & (0 - bits); }

ELEVATION_INLINE std::uint32_t count(std::uint64_t bits) { return static_cast<std::uint32_t>(count_bits(bits)); }

/// The first tile of each run in a row.
ELEVATION_INLINE std::uint64_t starts(const RegionChunk& chunk, std::int32_t row) {
    return chunk.open[row] & ~((chunk.open[row] & chunk.east[row]) << 1U);
}

/// The piece of an open tile.
ELEVATION_INLINE std::uint32_t piece_at(const RegionChunk& chunk, std::int32_t row, std::uint64_t tile_bit) {
    return chunk.piece_of_run[chunk.runs_before[row] + count(starts(chunk, row) & up_to(tile_bit)) - 1];
}

/// Leaves the runs in `piece_of_run` as disjoint sets.
inline void join_runs(RegionChunk& chunk) {
    std::uint16_t* const parent = chunk.piece_of_run;
    const DisjointSets<std::uint16_t> sets{parent};
    std::uint32_t first = 0;
    std::uint32_t first_below = 0;
    std::uint64_t starts_below = 0;
    std::uint64_t steps_up = 0;
    for (std::int32_t row = 0; row < region_chunk_side; ++row) {
        const std::uint64_t starts_here = starts(chunk, row);
        const std::uint32_t end = first + count(starts_here);
        // Eight at a time, so that most rows take one turn. The surplus never passes the end of a full row.
        for (std::uint32_t run = first; run < end; run += 8) {
            for (std::uint32_t i = 0; i < 8; ++i) {
                parent[run + i] = static_cast<std::uint16_t>(run + i);
            }
        }
        steps_up &= chunk.open[row];
        // Of steps side by side between the same two runs, only the first is needed.
        std::uint64_t contacts = steps_up & (~(steps_up << 1U) | starts_here | starts_below);
        for (; contacts != 0; contacts &= contacts - 1) {
            const std::uint64_t west = contacts ^ (contacts - 1);
            sets.join(first + count(starts_here & west) - 1, parent[first_below + count(starts_below & west) - 1]);
        }
        chunk.runs_before[row + 1] = static_cast<std::uint16_t>(end);
        steps_up = chunk.north[row] & chunk.open[row];
        starts_below = starts_here;
        first_below = first;
        first = end;
    }
}

/// Finds a chunk's pieces, and returns whether `pieces_before` has changed.
inline bool label(RegionChunk& chunk) {
    join_runs(chunk);
    std::uint16_t* const piece = chunk.piece_of_run;
    std::uint16_t before[region_chunk_side + 1]{};
    std::uint16_t pieces = 0;
    std::int32_t row = 0;
    chunk.rows_with_new_pieces = 0;
    for (std::uint32_t run = 0, runs = chunk.runs_before[region_chunk_side]; run < runs; ++run) {
        if (piece[run] != run) {
            piece[run] = piece[piece[run]];
            continue;
        }
        while (chunk.runs_before[row + 1] <= run) {
            before[++row] = pieces;
        }
        chunk.rows_with_new_pieces |= bit(row);
        piece[run] = pieces++;
    }
    while (row < region_chunk_side) {
        before[++row] = pieces;
    }
    const bool changed = std::memcmp(before, chunk.pieces_before, sizeof before) != 0;
    std::memcpy(chunk.pieces_before, before, sizeof before);
    return changed;
}

/// `read_row(first tile, number of tiles, chunk, row)` fills in one row's three words.
template <class ReadRow>
ELEVATION_INLINE void read_and_label(const RegionsJob& job, ReadRow read_row) {
    const Size size = job.exits.size();
    for (std::int32_t y = 0; y < size.height; ++y) {
        RegionChunk* chunk = job.chunks;
        for (std::int32_t x = 0; x < size.width; x += region_chunk_side) {
            read_row(Tile{x, y}, smaller(region_chunk_side, size.width - x), *chunk++, job.first_row + y);
        }
    }
    for (std::int32_t i = 0; i < divide_up(size.width, region_chunk_side); ++i) {
        *job.pieces_changed |= label(job.chunks[i]);
    }
}

} // namespace region_runs

inline void run_scalar(const RegionsJob& job) {
    region_runs::read_and_label(job, [&job](Tile first, std::int32_t tiles, RegionChunk& chunk, std::int32_t row) {
        std::uint64_t open = 0;
        std::uint64_t east = 0;
        std::uint64_t north = 0;
        for (std::int32_t x = 0; x < tiles; ++x) {
            const Tile tile{first.x + x, first.y};
            const std::uint8_t exits = job.exits[tile];
            const bool is_open = job.open_needs_exit ? exits != 0 : (job.blocked.value_or(tile, 0) & job.stops) == 0;
            open |= is_open ? region_runs::bit(x) : 0;
            east |= (exits & exit_bit(Direction::east)) != 0 ? region_runs::bit(x) : 0;
            north |= (exits & exit_bit(Direction::north)) != 0 ? region_runs::bit(x) : 0;
        }
        chunk.open[row] = open;
        chunk.east[row] = east;
        chunk.north[row] = north;
    });
}

namespace region_table {

// From a tile to its region's number: its run, that run's piece, that piece's name, and the rank of the name's leader.

/// Where a piece starts: its row of the map, then 9 bits for its chunk's column, and 6 for its order in that row of the
/// chunk. Places sort as first tiles do.
using Place = std::uint32_t;

/// A name is `named` and the place of a region's only piece, or `named`, `labelled` and an index of `first_of_label`.
/// While the table is being made, an entry without `named` holds a parent.
inline constexpr std::uint32_t named = 0x80000000U;
inline constexpr std::uint32_t labelled = 0x40000000U;
inline constexpr std::uint32_t name_bits = labelled - 1;
inline constexpr std::uint32_t no_piece = UINT32_MAX;

struct PlaceParts {
    std::int32_t y; ///< In tiles.
    Tile chunk;
    std::int32_t row; ///< Within the chunk.
    std::int32_t order;
};

ELEVATION_INLINE Place place_at(Tile chunk, std::int32_t row, std::int32_t order) {
    static_assert(max_side == 1 << 15);
    return static_cast<Place>((chunk.y * region_chunk_side + row) << 15 | chunk.x << 6 | order);
}

ELEVATION_INLINE PlaceParts parts_of(Place place) {
    const auto bits = static_cast<std::int32_t>(place);
    return {bits >> 15, {bits >> 6 & 511, bits >> 21}, bits >> 15 & 63, bits & 63};
}

/// Every chunk's first piece, then every chunk's second: a usual map touches only the start of the table.
ELEVATION_INLINE std::uint32_t entry_of(Size chunks, Tile chunk, std::uint32_t piece) {
    return piece * static_cast<std::uint32_t>(chunks.width * chunks.height) +
           static_cast<std::uint32_t>(chunk.y * chunks.width + chunk.x);
}

ELEVATION_INLINE std::uint32_t name_of(const RegionView& view, Tile chunk, std::uint32_t piece) {
    return view.name_of_piece[entry_of(view.chunks.size(), chunk, piece)];
}

ELEVATION_INLINE std::uint32_t number_of(const RegionView& view, std::uint32_t name) {
    const PlaceParts first =
        parts_of((name & labelled) != 0 ? view.first_of_label[name & name_bits] : name & name_bits);
    const std::uint64_t leaders = view.chunks[first.chunk].leaders[first.row];
    return view.before_band[first.chunk.y] + view.before_row[first.y] +
           view.before_chunk[first.y * view.chunks.width() + first.chunk.x] +
           region_runs::count(leaders & region_runs::up_to(region_runs::bit(first.order)));
}

ELEVATION_INLINE Tile chunk_holding(Tile tile) { return {tile.x / region_chunk_side, tile.y / region_chunk_side}; }

/// `chunk` holds `tile`. A blocked tile has `no_piece`.
ELEVATION_INLINE std::uint32_t piece_holding(const RegionChunk& chunk, Tile tile) {
    const std::int32_t row = tile.y % region_chunk_side;
    const std::uint64_t bit = region_runs::bit(tile.x % region_chunk_side);
    return (chunk.open[row] & bit) == 0 ? no_piece : region_runs::piece_at(chunk, row, bit);
}

/// `tile` is on the map. A blocked one has the name 0.
inline std::uint32_t name_at(const RegionView& view, Tile tile) {
    const std::uint32_t piece = piece_holding(view.chunks[chunk_holding(tile)], tile);
    return piece == no_piece ? 0 : name_of(view, chunk_holding(tile), piece);
}

inline std::uint32_t region_at(const RegionView& view, Tile tile) {
    const std::uint32_t name = name_at(view, tile);
    return name == 0 ? 0 : number_of(view, name);
}

} // namespace region_table

inline void run_scalar(const RegionNumbersJob& job) {
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            job.out[{x, y}] = region_table::region_at(job.view, {x, y});
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
