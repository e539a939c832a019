#pragma once

// Dijkstra's algorithm over blocks in place of tiles. The block with the lowest new cost on its border is settled
// whole, in registers, and wakes the neighbours whose borders it improved. Taking blocks in order of cost means that
// few are visited often, and that every cost still in play lies within 250 of the cheapest, so a lane is one byte wide
// however long the routes are. Blocks beyond the limit are never touched. The exits have passed `TwoWayJob`.

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/line_pair.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/detail/walk/walk_corridors.hpp>
#include <elevation/detail/walk/walk_job.hpp>
#include <elevation/detail/walk/walk_wide.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// The costs that a search has found, block by block. `BlockQueue` initialises the states.
template <class Distance>
class BlockStore {
public:
    /// `memory` holds `walk_blocks_bytes`.
    BlockStore(Size tiles, std::byte* memory)
        : layout_(tiles), blocks_(reinterpret_cast<Block<Distance>*>(memory)),
          slacks_(reinterpret_cast<Slack*>(blocks_ + layout_.count())),
          borders_(reinterpret_cast<Borders<Distance>*>(slacks_ + layout_.count())),
          states_(reinterpret_cast<BlockState*>(borders_ + layout_.count())) {
        std::memset(borders_, 0xFF, static_cast<std::size_t>(layout_.count()) * sizeof(Borders<Distance>));
        clear_costs(0);
        clear_slack(0);
    }

    [[nodiscard]] ELEVATION_INLINE BlockLayout layout() const { return layout_; }
    [[nodiscard]] ELEVATION_INLINE Block<Distance>& block(std::int32_t index) const { return blocks_[index]; }
    [[nodiscard]] ELEVATION_INLINE std::uint8_t* slack(std::int32_t index) const { return slacks_[index].lanes; }
    [[nodiscard]] ELEVATION_INLINE BlockState& state(std::int32_t index) const { return states_[index]; }

    /// From a block to the one beyond its last row or column.
    [[nodiscard]] ELEVATION_INLINE std::int32_t apart(Lines form) const { return form == rows ? layout_.stride() : 1; }

    [[nodiscard]] ELEVATION_INLINE Distance* border(std::int32_t block, Lines form, bool last) const {
        return borders_[last ? block + apart(form) : block].lines[form];
    }

    [[nodiscard]] ELEVATION_INLINE Distance cost_at(Tile tile) const {
        const std::int32_t block = layout_.holding(tile);
        Distance row[block_side];
        found_in(block).write_row(tile.y - states_[block].y, row);
        return row[tile.x - states_[block].x];
    }

    ELEVATION_INLINE void clear_slack(std::int32_t block) { fill_bytes<block_area>(slack(block), 0); }

    ELEVATION_INLINE void clear_costs(std::int32_t block) {
        fill_bytes<block_area * sizeof(Distance)>(blocks_[block].costs, 0xFF);
    }

    /// Measures a wide block's slack from a higher `top`. Its costs are set aside first, as some may not fit.
    ELEVATION_NOINLINE void raise_top(std::int32_t block, std::uint32_t top) {
        Distance* const costs = blocks_[block].costs;
        write_block(block, costs, block_side, block_side);
        for (int i = 0; i < 8; ++i) {
            store_pair_at(slack(block), i,
                          slack_below(costs + i * block_side, costs + (block_pitch - i) * block_side, top));
        }
        states_[block].kind = BlockKind::spilled;
        states_[block].top = top;
    }

    void write_out(Grid<Distance> out) const {
        const std::int32_t last = layout_.up - 1;
        for (std::int32_t row = 0; row < last; ++row) {
            write_blocks(out, row, block_pitch);
        }
        write_blocks(out, last, out.height() - last * block_pitch);
    }

private:
    /// Both places where a block may hold a tile's cost. The lesser counts.
    struct Found {
        const Distance* costs;
        const std::uint8_t* slack;
        std::uint32_t top;

        ELEVATION_INLINE void write_row(std::int32_t y, Distance* to) const {
            lower_costs(costs + y * block_side, to, slack + folded({0, y}), top);
        }
    };

    /// The first block of the rim, which is unreached, stands in for what a block lacks.
    [[nodiscard]] ELEVATION_INLINE Found found_in(std::int32_t block) const {
        const BlockKind kind = states_[block].kind;
        const bool has_costs = kind == BlockKind::spilled || kind == BlockKind::corridors;
        const bool has_slack = kind == BlockKind::wide || kind == BlockKind::spilled;
        return {blocks_[has_costs ? block : 0].costs, slack(has_slack ? block : 0), states_[block].top};
    }

    /// The first `height` rows of a block, whole.
    ELEVATION_INLINE void write_block(std::int32_t block, Distance* to, std::ptrdiff_t stride,
                                      std::int32_t height) const {
        if (states_[block].kind == BlockKind::untouched) {
            for (std::int32_t y = 0; y < height; ++y) {
                fill_bytes<block_side * sizeof(Distance)>(to + y * stride, 0xFF);
            }
            return;
        }
        const Found found = found_in(block);
        for (std::int32_t y = 0; y < height; ++y) {
            found.write_row(y, to + y * stride);
        }
    }

    /// The first `height` rows of a row of blocks.
    ELEVATION_INLINE void write_blocks(Grid<Distance> out, std::int32_t row, std::int32_t height) const {
        Distance* const to = out.row(row * block_pitch);
        const std::int32_t last = layout_.across - 1;
        const std::int32_t last_width = out.width() - last * block_pitch;

        // The last block may overhang. It goes first, in whole lines that end with the map, and its neighbour writes
        // over what they start with.
        Distance staged[block_side + block_area];
        fill_bytes<block_side * sizeof(Distance)>(staged, 0xFF);
        write_block(layout_.index(last, row), staged + block_side, block_side, height);
        for (std::int32_t y = 0; y < height; ++y) {
            const Distance* const line = staged + (y + 1) * block_side;
            if (last == 0) {
                std::memcpy(to + y * out.stride(), line, static_cast<std::size_t>(last_width) * sizeof(Distance));
            } else {
                copy_line(line + last_width - block_side, to + y * out.stride() + out.width() - block_side);
            }
        }
        for (std::int32_t column = 0; column < last; ++column) {
            write_block(layout_.index(column, row), to + column * block_pitch, out.stride(), height);
        }
    }

    static ELEVATION_INLINE void copy_line(const Distance* from, Distance* to) {
        for (std::size_t at = 0; at < block_side * sizeof(Distance); at += sizeof(LinePair)) {
            store_pair(reinterpret_cast<std::uint8_t*>(to) + at,
                       load_pair(reinterpret_cast<const std::uint8_t*>(from) + at));
        }
    }

    BlockLayout layout_;
    Block<Distance>* blocks_;
    Slack* slacks_;
    Borders<Distance>* borders_;
    BlockState* states_;
};

template <class Distance>
class BlockSearch {
public:
    explicit BlockSearch(const WalkJob<Distance>& job)
        : job_(job), store_(job.tiers.size, job.scratch), queue_(store_.layout(), &store_.state(0)) {}

    void run() {
        for_each_route_start(job_, [this](Tile tile, std::uint32_t cost) { seed(tile, cost); });
        std::uint32_t top = 0;
        for (std::int32_t block = queue_.next(); block >= 0; block = queue_.next()) {
            top = top_now();
            BlockState& state = store_.state(block);
            if (store_.layout().count() > cached_blocks) {
                prefetch(queue_.upcoming());
            }
            const bool unfinished =
                state.kind == BlockKind::corridors ? trace(block, state, top) : visit(block, state, top);
            state.news[rows] = state.news[columns] = 0;
            // A route that ran out of slack goes on when the search has caught up with it.
            state.unfinished = unfinished && state.top <= job_.ceiling();
            if (state.unfinished) {
                queue_.wake(block, state.top - diagonal_cost);
            }
        }
        *job_.overflowed = job_.limit > job_.ceiling() && top > job_.ceiling() &&
                           stopped_short(job_, [this](Tile tile) { return store_.cost_at(tile); });
        if (!*job_.overflowed) {
            store_.write_out(job_.out);
        }
    }

private:
    /// About as many as a core keeps in its own caches.
    static constexpr std::int32_t cached_blocks = 512;

    /// Every cost in play is below this, or beyond the limit.
    [[nodiscard]] ELEVATION_INLINE std::uint32_t top_now() const {
        return static_cast<std::uint32_t>(
            smaller(std::uint64_t{queue_.floor()} + most_slack, std::uint64_t{job_.ceiling()} + 1));
    }

    /// Tells the neighbour across a border which `tiles` have improved, if any, the best of them to `cost`.
    ELEVATION_INLINE void tell(std::int32_t block, Lines form, bool last, std::uint32_t tiles, std::uint32_t cost) {
        const std::int32_t other = last ? block + store_.apart(form) : block - store_.apart(form);
        store_.state(other).news[form] |= last ? tiles : tiles << 16U;
        queue_.wake(other, cost, tiles != 0);
    }

    void seed(Tile tile, std::uint32_t cost) {
        const std::int32_t block = store_.layout().holding(tile);
        BlockState& state = store_.state(block);
        if (state.kind == BlockKind::untouched) {
            state.kind = BlockKind::wide;
            state.top = top_now();
            store_.clear_slack(block);
        }
        std::uint8_t& slack = store_.slack(block)[folded({tile.x - state.x, tile.y - state.y})];
        slack = larger(slack, static_cast<std::uint8_t>(state.top - cost));
        queue_.wake(block, cost);
    }

    /// A block that overhangs the map has its exits copied to `padded`, with none beyond the edge or across it.
    ELEVATION_INLINE Grid<const std::uint8_t> exits_of(std::int32_t block,
                                                       std::uint8_t (&padded)[block_side][2 * block_side]) const {
        const Tile first{store_.state(block).x, store_.state(block).y};
        const Grid<const std::uint8_t> exits = job_.exits;
        const std::int32_t width = smaller(exits.width() - first.x, block_side);
        const std::int32_t height = smaller(exits.height() - first.y, block_side);
        if (width == block_side && height == block_side) {
            return {&exits[first], {block_side, block_side}, exits.stride()};
        }
        fill_bytes<sizeof padded>(padded, 0);
        const std::uint8_t* from = &exits[first] + width;
        for (std::int32_t y = 0; y < height; ++y) {
            if (exits.width() >= block_side) {
                std::memcpy(padded[y], from + y * exits.stride() - block_side, block_side);
            } else {
                std::memcpy(padded[y] + block_side - width, exits.row(first.y + y), static_cast<std::size_t>(width));
            }
        }
        constexpr std::uint8_t not_eastward = 0x7C;
        constexpr std::uint8_t not_northward = 0xF1;
        for (std::int32_t y = 0; y < height; ++y) {
            padded[y][block_pitch] &= width < block_side ? not_eastward : std::uint8_t{0xFF};
        }
        for (std::int32_t x = 0; x < block_side; ++x) {
            padded[height - 1][x] &= height < block_side ? not_northward : std::uint8_t{0xFF};
        }
        return {&padded[0][0] + block_side - width, {block_side, block_side}, 2 * block_side};
    }

    /// Starts to fetch what a visit will touch.
    ELEVATION_INLINE void prefetch(std::int32_t block) const {
        if (block < 0) {
            return;
        }
        const BlockState& state = store_.state(block);
        fetch_early(&store_.state(state.after));
        for (const Lines form : {rows, columns}) {
            fetch_early(&store_.state(block - store_.apart(form)));
            fetch_early(&store_.state(block + store_.apart(form)));
            fetch_early(store_.border(block, form, false));
            fetch_early(store_.border(block, form, true));
        }
        if (state.kind == BlockKind::corridors) {
            for (std::size_t at = 0; at < block_area; at += 64 / sizeof(Distance)) {
                fetch_early(store_.block(block).costs + at);
            }
            return;
        }
        for (std::size_t at = 0; at < block_area; at += 64) {
            fetch_early(store_.slack(block) + at);
        }
        for (std::int32_t y = state.y; y < smaller(state.y + block_side, job_.exits.height()); ++y) {
            fetch_early(job_.exits.row(y) + state.x);
        }
    }

    [[nodiscard]] ELEVATION_INLINE LinePair borders_of(std::int32_t block, Lines form) const {
        return slack_below(store_.border(block, form, false), store_.border(block, form, true),
                           store_.state(block).top);
    }

    /// Settles the costs of a block that are below its top, which rises to `top` only when a route needs that.
    /// Returns whether a route may go on beyond them.
    ELEVATION_INLINE bool visit(std::int32_t block, BlockState& state, std::uint32_t top) {
        const bool fresh = state.kind == BlockKind::untouched;
        state.kind = fresh ? BlockKind::wide : state.kind;
        state.top = fresh ? top : state.top;

        LinePair outer[2]{borders_of(block, rows), borders_of(block, columns)};
        const std::uint32_t above_top =
            (state.news[rows] & ~non_zero_lanes(outer[rows])) | (state.news[columns] & ~non_zero_lanes(outer[columns]));
        if (above_top != 0 || state.unfinished) {
            store_.raise_top(block, top);
            outer[rows] = borders_of(block, rows);
            outer[columns] = borders_of(block, columns);
        }

        // Reading the exits comes second, as it can overlap the wait for the borders.
        std::uint8_t padded[block_side][2 * block_side];
        const Grid<const std::uint8_t> exits = exits_of(block, padded);
        WideBlock ground{exits, store_.slack(block)};
        if (!ground.has_diagonals() && fresh && map_corridors(exits, store_.block(block))) {
            state.kind = BlockKind::corridors;
            store_.clear_costs(block);
            return trace(block, state, top);
        }
        const Lines most_news = count_bits(state.news[rows]) >= count_bits(state.news[columns]) ? rows : columns;
        const bool unfinished = ground.settle(fresh, outer, most_news);
        share_lines(block, rows, ground.slack(rows), outer[rows], state.top);
        share_lines(block, columns, ground.slack(columns), outer[columns], state.top);
        return unfinished;
    }

    /// Passes on what the first and last of a block's `lines` have gained on the borders as they were `before`.
    ELEVATION_INLINE void share_lines(std::int32_t block, Lines form, const std::uint8_t* lines, LinePair before,
                                      std::uint32_t top) {
        const LinePair outer = load_pair(lines);
        const std::uint32_t tiles = non_zero_lanes(outer - before);
        LinePair best = where(outer - before, outer);
        best = greater_of(best, from_after<8>(best));
        best = greater_of(best, from_after<4>(best));
        best = greater_of(best, from_after<2>(best));
        std::uint8_t slack[32];
        store_pair(slack, greater_of(best, from_after<1>(best)));
        for (const bool last : {false, true}) {
            Distance* const border = store_.border(block, form, last);
            lower_costs(border, border, lines + (last ? block_side : 0), top);
        }
        tell(block, form, false, tiles & 0xFFFFU, top - slack[0]);
        tell(block, form, true, tiles >> 16U, top - slack[16]);
    }

    /// `visit` for a block of corridors.
    bool trace(std::int32_t block, BlockState& state, std::uint32_t top) {
        state.top = top;
        const Distance* const costs = store_.block(block).costs;
        const auto shared = [&](std::int32_t place) -> Distance& {
            return store_.border(block, static_cast<Lines>(place / (2 * block_side)),
                                 (place & block_side) != 0)[place % block_side];
        };
        CorridorTrace<Distance> routes{store_.block(block), top};
        if (state.unfinished) {
            routes.resume();
        }
        for (std::uint64_t news = state.news[rows] | (std::uint64_t{state.news[columns]} << 32U); news != 0;
             news &= news - 1) {
            routes.enter(std::countr_zero(news), shared(std::countr_zero(news)));
        }
        routes.finish();
        for (std::uint64_t improved = routes.improved(); improved != 0; improved &= improved - 1) {
            const std::int32_t place = std::countr_zero(improved);
            if (const Distance cost = costs[geometry.cells[place]]; cost < shared(place)) {
                shared(place) = cost;
                tell(block, static_cast<Lines>(place / (2 * block_side)), (place & block_side) != 0,
                     1U << (place % block_side), cost);
            }
        }
        return routes.unfinished();
    }

    const WalkJob<Distance>& job_;
    BlockStore<Distance> store_;
    BlockQueue queue_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking

namespace elevation::detail::inline ELEVATION_ISA {

template <class Distance>
void run_vector(const WalkJob<Distance>& job) {
    walking::BlockSearch<Distance>{job}.run();
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(WalkJob<std::uint16_t>);
ELEVATION_KERNEL(WalkJob<std::uint32_t>);
