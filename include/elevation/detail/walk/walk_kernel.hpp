#pragma once

// Dijkstra's algorithm over blocks in place of tiles. The block with the cheapest news on its border is settled whole,
// in registers, and wakes the neighbours whose borders it improved. Taking blocks in order of cost means that few are
// visited often, and that every cost still in play lies within 250 of the cheapest, so a lane is one byte wide however
// long the routes are. Blocks beyond the limit are never touched.

#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/detail/walk/walk_corridors.hpp>
#include <elevation/detail/walk/walk_job.hpp>
#include <elevation/detail/walk/walk_queue.hpp>
#include <elevation/detail/walk/walk_store.hpp>
#include <elevation/detail/walk/walk_sweep.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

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
            const bool stranded =
                state.kind == BlockKind::corridors ? trace(block, state, top) : visit(block, state, top);
            state.news[rows] = state.news[columns] = 0;
            // A route that ran out of headroom goes on when the search has caught up with it.
            state.stranded = stranded && state.top <= job_.ceiling();
            if (state.stranded) {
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
            smaller(std::uint64_t{queue_.floor()} + most_room, std::uint64_t{job_.ceiling()} + 1));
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
            state.kind = BlockKind::open;
            state.top = top_now();
            store_.clear_room(block);
        }
        std::uint8_t& room = store_.room(block)[folded({tile.x - state.x, tile.y - state.y})];
        room = larger(room, static_cast<std::uint8_t>(state.top - cost));
        queue_.wake(block, cost);
    }

    /// A block that overhangs the map has its exits copied to `padded`, with none beyond the edge.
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
            fetch_early(store_.room(block) + at);
        }
        for (std::int32_t y = state.y; y < smaller(state.y + block_side, job_.exits.height()); ++y) {
            fetch_early(job_.exits.row(y) + state.x);
        }
    }

    [[nodiscard]] ELEVATION_INLINE Pair borders_of(std::int32_t block, Lines form) const {
        return headroom(store_.border(block, form, false), store_.border(block, form, true), store_.state(block).top);
    }

    /// Settles the costs of a block that are below its top, which rises to `top` only when a route needs that.
    /// Returns whether a route may go on beyond them.
    ELEVATION_INLINE bool visit(std::int32_t block, BlockState& state, std::uint32_t top) {
        const bool fresh = state.kind == BlockKind::untouched;
        state.kind = fresh ? BlockKind::open : state.kind;
        state.top = fresh ? top : state.top;

        Pair outer[2]{borders_of(block, rows), borders_of(block, columns)};
        const std::uint32_t above_top =
            (state.news[rows] & ~non_zero_lanes(outer[rows])) | (state.news[columns] & ~non_zero_lanes(outer[columns]));
        if (above_top != 0 || state.stranded) {
            store_.raise_top(block, top);
            outer[rows] = borders_of(block, rows);
            outer[columns] = borders_of(block, columns);
        }

        // Reading the exits comes second, as it can overlap the wait for the borders.
        std::uint8_t padded[block_side][2 * block_side];
        const Grid<const std::uint8_t> exits = exits_of(block, padded);
        OpenBlock ground{exits, store_.room(block)};
        if (!ground.has_diagonals() && fresh && map_corridors(exits, store_.block(block))) {
            state.kind = BlockKind::corridors;
            store_.clear_costs(block);
            return trace(block, state, top);
        }
        const Lines most_news = count_bits(state.news[rows]) >= count_bits(state.news[columns]) ? rows : columns;
        const bool stranded = ground.settle(fresh, outer, most_news);
        share_lines(block, rows, ground.room(rows), outer[rows], state.top);
        share_lines(block, columns, ground.room(columns), outer[columns], state.top);
        return stranded;
    }

    /// Passes on what the first and last of a block's `lines` have gained on the borders as they were `before`.
    ELEVATION_INLINE void share_lines(std::int32_t block, Lines form, const std::uint8_t* lines, Pair before,
                                      std::uint32_t top) {
        const Pair outer = load_pair(lines);
        const std::uint32_t tiles = non_zero_lanes(outer - before);
        Pair best = where(outer - before, outer);
        best = greater_of(best, from_after<8>(best));
        best = greater_of(best, from_after<4>(best));
        best = greater_of(best, from_after<2>(best));
        std::uint8_t room[32];
        store_pair(room, greater_of(best, from_after<1>(best)));
        for (const bool last : {false, true}) {
            Distance* const border = store_.border(block, form, last);
            lower_costs(border, border, lines + (last ? block_side : 0), top);
        }
        tell(block, form, false, tiles & 0xFFFFU, top - room[0]);
        tell(block, form, true, tiles >> 16U, top - room[16]);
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
        if (state.stranded) {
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
        return routes.stranded();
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
