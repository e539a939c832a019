#pragma once

// The second stage of regions: the borders between chunks, the names of pieces, and the numbering.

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

/// Calls `visit(first column, column after the last, name)` for each run in a row of a chunk, from the west.
template <class Visit>
void for_each_run(const RegionView& view, Tile at, std::int32_t row, Visit visit) {
    const RegionChunk& chunk = view.chunks[at];
    const std::uint16_t* piece = chunk.piece_of_run + chunk.runs_before[row];
    std::uint64_t starts = region_runs::starts(chunk, row);
    std::uint64_t lasts = chunk.open[row] & ~(chunk.east[row] & (chunk.open[row] >> 1U));
    for (; starts != 0; starts &= starts - 1, lasts &= lasts - 1) {
        visit(std::countr_zero(starts), std::countr_zero(lasts) + 1, name_of(view, at, *piece++));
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
inline bool match_borders(Grid<RegionChunk> chunks, Rect area) {
    bool changed = false;
    for (std::int32_t y = larger(area.y0 - 1, 0); y < area.y1; ++y) {
        for (std::int32_t x = larger(area.x0 - 1, 0); x < area.x1; ++x) {
            if (y >= area.y0 && x + 1 < chunks.width()) {
                changed |= match_east(chunks[{x, y}], chunks[{x + 1, y}]);
            }
            if (x >= area.x0 && y + 1 < chunks.height()) {
                changed |= match_north(chunks[{x, y}], chunks[{x, y + 1}]);
            }
        }
    }
    return changed;
}

/// A label's region has two pieces or more, each with a tile on its chunk's edge.
inline constexpr std::size_t labels_per_chunk = 2 * (region_chunk_side - 1);

/// No place comes after it, and no label has it as its index.
inline constexpr Place nowhere = name_bits;

/// Marks an entry of `first_of_label` whose region is out of the numbering: a free label, or one in mid update.
inline constexpr std::uint32_t withdrawn = 0x80000000U;

inline std::uint32_t& name_in(RegionState& state, Tile chunk, std::uint32_t piece) {
    return state.name_of_piece.data()[entry_of(state.chunks.size(), chunk, piece)];
}

/// Returns it as a name.
inline std::uint32_t new_label(RegionState& state, Place first) {
    std::uint32_t* const firsts = state.first_of_label.data();
    const std::uint32_t label = state.free_label == nowhere
                                    ? state.labels++
                                    : std::exchange(state.free_label, firsts[state.free_label] & name_bits);
    firsts[label] = first;
    return named | labelled | label;
}

inline Place place_of(const RegionChunk& chunk, Tile at, std::uint32_t piece) {
    const std::uint16_t* const before = chunk.pieces_before;
    const auto row =
        static_cast<std::int32_t>(std::upper_bound(before, before + region_chunk_side, piece) - before) - 1;
    return place_at(at, row, static_cast<std::int32_t>(piece - before[row]));
}

/// The first piece that has `name`, from the row of the chunk that holds `from`. One at `known` has it.
inline Place first_named(const RegionView& view, std::uint32_t name, Place from, Place known) {
    for (Place place = from & ~63U; place < known;) {
        const PlaceParts at = parts_of(place);
        const std::uint16_t* const before = view.chunks[at.chunk].pieces_before;
        for (std::uint32_t piece = before[at.row]; piece < before[at.row + 1]; ++piece) {
            if (name_of(view, at.chunk, piece) == name) {
                return place + piece - before[at.row];
            }
        }
        place = at.chunk.x + 1 < view.chunks.width() ? place + 64 : place_at({0, at.chunk.y}, at.row + 1, 0);
    }
    return known;
}

/// Replaces the leaders of one row of a chunk, and keeps the sums true.
inline void set_leaders(RegionState& state, Tile at, std::int32_t row, std::uint64_t leaders) {
    const std::uint64_t old = std::exchange(state.chunks[at].leaders[row], leaders);
    const std::uint32_t gain = old == leaders ? 0 : region_runs::count(leaders) - region_runs::count(old);
    if (gain == 0) {
        return;
    }
    const auto add = [gain]<class Sum>(Sum* sums, std::int32_t first, std::int32_t end) {
        for (std::int32_t i = first; i < end; ++i) {
            sums[i] = static_cast<Sum>(sums[i] + gain);
        }
    };
    const Size size = state.chunks.size();
    add(state.before_chunk.data() + (at.y * region_chunk_side + row) * size.width, at.x + 1, size.width);
    add(state.before_row.data() + at.y * region_chunk_side, row + 1, region_chunk_side);
    add(state.before_band.data(), at.y + 1, size.height + 1);
}

inline void set_leader(RegionState& state, Place place, bool leads) {
    const PlaceParts at = parts_of(place);
    const std::uint64_t others = state.chunks[at.chunk].leaders[at.row] & ~region_runs::bit(at.order);
    set_leaders(state, at.chunk, at.row, leads ? others | region_runs::bit(at.order) : others);
}

/// Makes each piece of a chunk a region of its own.
inline void make_pieces_lone(RegionState& state, Tile at) {
    const std::uint16_t* const before = state.chunks[at].pieces_before;
    for (std::int32_t row = 0; row < region_chunk_side; ++row) {
        const std::int32_t pieces = before[row + 1] - before[row];
        for (std::int32_t order = 0; order < pieces; ++order) {
            name_in(state, at, static_cast<std::uint32_t>(before[row] + order)) = named | place_at(at, row, order);
        }
        set_leaders(state, at, row, pieces == 0 ? 0 : region_runs::up_to(region_runs::bit(pieces - 1)));
    }
}

/// Leaves the table as disjoint sets, and no piece a leader.
inline void join_pieces(Grid<RegionChunk> chunks, std::uint32_t* table) {
    const auto join = [&](Tile ours, Tile theirs, const RegionBorder& border) {
        for (std::int32_t i = 0; i < border.count; ++i) {
            DisjointSets<std::uint32_t>{table}.join(entry_of(chunks.size(), ours, border.matches[i] >> 16U),
                                                    entry_of(chunks.size(), theirs, border.matches[i] & 0xFFFFU));
        }
    };
    for (std::int32_t y = 0; y < chunks.height(); ++y) {
        for (std::int32_t x = 0; x < chunks.width(); ++x) {
            std::fill_n(chunks[{x, y}].leaders, region_chunk_side, std::uint64_t{0});
            for (std::uint32_t piece = 0; piece < chunks[{x, y}].pieces_before[region_chunk_side]; ++piece) {
                const std::uint32_t entry = entry_of(chunks.size(), {x, y}, piece);
                table[entry] = entry;
            }
            if (x > 0) {
                join({x - 1, y}, {x, y}, chunks[{x - 1, y}].east_border);
            }
            if (y > 0) {
                join({x, y - 1}, {x, y}, chunks[{x, y - 1}].north_border);
            }
        }
    }
}

/// Names the pieces that start in one row of a chunk, after all that start before them. Returns how many lead.
inline std::uint32_t name_row(RegionState& state, Tile at, std::int32_t row) {
    std::uint32_t* const table = state.name_of_piece.data();
    RegionChunk& chunk = state.chunks[at];
    std::uint32_t leaders = 0;
    for (std::int32_t order = 0; order < chunk.pieces_before[row + 1] - chunk.pieces_before[row]; ++order) {
        const std::uint32_t entry =
            entry_of(state.chunks.size(), at, static_cast<std::uint32_t>(chunk.pieces_before[row] + order));
        std::uint32_t& name = table[DisjointSets<std::uint32_t, true>{table}.root(entry)];
        if (name < named) {
            name = named | place_at(at, row, order);
            chunk.leaders[row] |= region_runs::bit(order);
            ++leaders;
        } else if ((name & labelled) == 0) {
            const PlaceParts first = parts_of(name & name_bits);
            const std::int32_t piece = state.chunks[first.chunk].pieces_before[first.row] + first.order;
            std::uint32_t& leader = name_in(state, first.chunk, static_cast<std::uint32_t>(piece));
            name = leader = (leader & labelled) != 0 ? leader : new_label(state, name & name_bits);
        }
        table[entry] = name;
    }
    return leaders;
}

/// Names and numbers every piece afresh.
inline void name_all(RegionState& state) {
    const Grid<RegionChunk> chunks = state.chunks.grid();
    join_pieces(chunks, state.name_of_piece.data());
    state.labels = 0;
    state.free_label = nowhere;
    std::fill_n(state.before_chunk.data(), state.before_chunk.size(), std::uint16_t{0});
    std::uint32_t* const before_band = state.before_band.data();
    for (std::int32_t band = 0; band < chunks.height(); ++band) {
        std::uint64_t rows = 0;
        for (std::int32_t x = 0; x < chunks.width(); ++x) {
            rows |= chunks[{x, band}].rows_with_new_pieces;
        }
        std::uint32_t in_band = 0;
        for (std::int32_t row = 0; row < region_chunk_side; ++row) {
            const std::int32_t y = band * region_chunk_side + row;
            state.before_row.data()[y] = in_band;
            std::uint32_t in_row = 0;
            for (std::int32_t x = 0; x < chunks.width() && (rows & region_runs::bit(row)) != 0; ++x) {
                state.before_chunk.data()[y * chunks.width() + x] = static_cast<std::uint16_t>(in_row);
                in_row += name_row(state, {x, band}, row);
            }
            in_band += in_row;
        }
        before_band[band + 1] = before_band[band] + in_band;
    }
}

} // namespace region_table
} // namespace elevation::detail::inline ELEVATION_ISA
