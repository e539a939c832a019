#pragma once

// The second stage of regions: the borders between chunks, and the table from pieces to regions.

#include <elevation/detail/regions/regions_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace region_table {

inline Size chunks_for(Size tiles) {
    return {divide_up(tiles.width, region_chunk_side), divide_up(tiles.height, region_chunk_side)};
}

inline Rect chunks_under(Rect tiles) {
    return {tiles.x0 / region_chunk_side, tiles.y0 / region_chunk_side, divide_up(tiles.x1, region_chunk_side),
            divide_up(tiles.y1, region_chunk_side)};
}

inline Rect tiles_of(Tile chunk) {
    return Rect::at({chunk.x * region_chunk_side, chunk.y * region_chunk_side}, {region_chunk_side, region_chunk_side});
}

/// Calls `visit(first column, column after the last, region)` for each run in a row of a chunk, from the west.
template <class Visit>
void for_each_run(const RegionView& view, Tile at, std::int32_t row, Visit visit) {
    const RegionChunk& chunk = *view.chunks[at];
    const std::uint16_t* piece = chunk.piece_of_run + chunk.runs_before[row];
    std::uint64_t starts = region_runs::starts(chunk, row);
    std::uint64_t lasts = chunk.open[row] & ~(chunk.east[row] & (chunk.open[row] >> 1U));
    for (; starts != 0; starts &= starts - 1, lasts &= lasts - 1) {
        visit(std::countr_zero(starts), std::countr_zero(lasts) + 1, region_of(view, at, *piece++));
    }
}

/// Rewrites one border, and notes whether it comes out as it was.
class BorderWriter {
public:
    explicit BorderWriter(RegionBorder& border) : border_(border) {}

    void add(std::uint32_t ours, std::uint32_t theirs) {
        const std::uint32_t match = ours << 16U | theirs;
        if (match != last_) {
            changed_ |= std::exchange(border_.matches[count_++], match) != match;
            last_ = match;
        }
    }

    [[nodiscard]] bool finish() { return std::exchange(border_.count, count_) != count_ || changed_; }

private:
    RegionBorder& border_;
    std::int32_t count_ = 0;
    std::uint32_t last_ = UINT32_MAX;
    bool changed_ = false;
};

inline bool match_east(RegionChunk& chunk, const RegionChunk& next) {
    BorderWriter writer{chunk.east_border};
    for (std::int32_t row = 0; row < region_chunk_side; ++row) {
        if (((chunk.open[row] & chunk.east[row]) >> 63U & next.open[row]) != 0) {
            writer.add(chunk.piece_of_run[chunk.runs_before[row + 1] - 1], next.piece_of_run[next.runs_before[row]]);
        }
    }
    return writer.finish();
}

inline bool match_north(RegionChunk& chunk, const RegionChunk& next) {
    constexpr std::int32_t top = region_chunk_side - 1;
    BorderWriter writer{chunk.north_border};
    const std::uint64_t steps = chunk.open[top] & chunk.north[top] & next.open[0];
    std::uint64_t contacts = steps & (~(steps << 1U) | region_runs::starts(chunk, top) | region_runs::starts(next, 0));
    for (; contacts != 0; contacts &= contacts - 1) {
        const std::uint64_t bit = region_runs::lowest(contacts);
        writer.add(region_runs::piece_at(chunk, top, bit), region_runs::piece_at(next, 0, bit));
    }
    return writer.finish();
}

/// Matches the pieces along every border of the chunks in `area`, and returns whether any match has changed.
/// It writes to those chunks and to their neighbours on the west and south.
inline bool match_borders(Chunks chunks, Rect area) {
    bool changed = false;
    for (std::int32_t y = larger(area.y0 - 1, 0); y < area.y1; ++y) {
        for (std::int32_t x = larger(area.x0 - 1, 0); x < area.x1; ++x) {
            if (y >= area.y0 && x + 1 < chunks.width()) {
                changed |= match_east(*chunks[{x, y}], *chunks[{x + 1, y}]);
            }
            if (x >= area.x0 && y + 1 < chunks.height()) {
                changed |= match_north(*chunks[{x, y}], *chunks[{x, y + 1}]);
            }
        }
    }
    return changed;
}

inline void join_pieces(Chunks chunks, std::uint32_t* table) {
    const auto join = [&](Tile ours, Tile theirs, const RegionBorder& border) {
        for (std::int32_t i = 0; i < border.count; ++i) {
            DisjointSets<std::uint32_t>{table}.join(entry_of(chunks, ours, border.matches[i] >> 16U),
                                                    entry_of(chunks, theirs, border.matches[i] & 0xFFFFU));
        }
    };
    for (std::int32_t y = 0; y < chunks.height(); ++y) {
        for (std::int32_t x = 0; x < chunks.width(); ++x) {
            for (std::uint32_t piece = 0; piece < chunks[{x, y}]->pieces_before[region_chunk_side]; ++piece) {
                const std::uint32_t entry = entry_of(chunks, {x, y}, piece);
                table[entry] = entry;
            }
            if (x > 0) {
                join({x - 1, y}, {x, y}, chunks[{x - 1, y}]->east_border);
            }
            if (y > 0) {
                join({x, y - 1}, {x, y}, chunks[{x, y - 1}]->north_border);
            }
        }
    }
}

/// Makes the table, meeting the pieces in the order of their first tiles. Returns the number of regions.
inline std::uint32_t number(Chunks chunks, std::uint32_t* table) {
    join_pieces(chunks, table);
    const DisjointSets<std::uint32_t, true> sets{table};
    std::uint32_t count = 0;
    for (std::int32_t y = 0; y < chunks.height(); ++y) {
        std::uint64_t rows = 0;
        for (std::int32_t x = 0; x < chunks.width(); ++x) {
            rows |= chunks[{x, y}]->rows_with_new_pieces;
        }
        for (; rows != 0; rows &= rows - 1) {
            const std::int32_t row = std::countr_zero(rows);
            for (std::int32_t x = 0; x < chunks.width(); ++x) {
                const std::uint16_t* const before = chunks[{x, y}]->pieces_before;
                for (std::uint32_t piece = before[row]; piece < before[row + 1]; ++piece) {
                    const std::uint32_t entry = entry_of(chunks, {x, y}, piece);
                    std::uint32_t& region = table[sets.root(entry)];
                    region = region < numbered ? numbered | ++count : region;
                    table[entry] = region;
                }
            }
        }
    }
    return count;
}

} // namespace region_table
} // namespace elevation::detail::inline ELEVATION_ISA
