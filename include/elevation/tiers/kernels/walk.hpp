#pragma once

// Dijkstra's algorithm over blocks in place of tiles. The block with the cheapest news on its border is settled whole,
// in registers, and wakes the neighbours whose borders it improved. Taking blocks in order of cost means that few are
// visited often, and that every cost still in play lies within 255 of the cheapest, so a lane is one byte wide however
// long the routes are. Blocks beyond the limit are never touched.

#include <elevation/core/detail/simd.hpp>
#include <elevation/tiers/detail/prefetch.hpp>
#include <elevation/tiers/detail/walk_blocks.hpp>
#include <elevation/tiers/detail/walk_corridors.hpp>
#include <elevation/tiers/detail/walk_job.hpp>
#include <elevation/tiers/detail/walk_queue.hpp>
#include <elevation/tiers/detail/walk_store.hpp>
#include <elevation/tiers/detail/walk_sweep.hpp>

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
            top = static_cast<std::uint32_t>(
                smaller(std::uint64_t{queue_.floor()} + 255, std::uint64_t{job_.ceiling()} + 1));
            BlockState& state = store_.state(block);
            if (store_.layout().count() > cached_blocks) {
                prefetch(queue_.upcoming());
            }
            const bool stranded =
                state.kind == BlockKind::corridors ? trace(block, state, top) : visit(block, state, top);
            state.news[rows] = state.news[columns] = 0;
            // A route that ran out of headroom goes on when the search has caught up with it.
            state.news_inside = stranded;
            if (stranded && top <= job_.ceiling()) {
                queue_.wake(block, top - diagonal_cost);
            }
        }
        *job_.overflowed =
            job_.limit > job_.ceiling() && top > job_.ceiling() && stopped_short(job_, [this](Tile tile) {
                return store_.costs_of(store_.layout().holding(tile))[store_.cell_of(tile)];
            });
        if (!*job_.overflowed) {
            store_.write_out(job_.out);
        }
    }

private:
    /// About as many as a core keeps in its own caches.
    static constexpr std::int32_t cached_blocks = 512;

    /// Tells the neighbour across a border that some `tiles` have improved, the best of them to `cost`.
    ELEVATION_INLINE void tell(std::int32_t block, Lines form, bool last, std::uint32_t tiles, std::uint32_t cost) {
        const std::int32_t other = last ? block + store_.apart(form) : block - store_.apart(form);
        store_.state(other).news[form] |= last ? tiles : tiles << 16U;
        queue_.wake(other, cost);
    }

    void seed(Tile tile, std::uint32_t cost) {
        const std::int32_t block = store_.layout().holding(tile);
        if (store_.state(block).kind == BlockKind::untouched) {
            store_.start(block, BlockKind::open);
        }
        Distance& known = store_.block(block).costs[store_.cell_of(tile)];
        known = smaller(known, static_cast<Distance>(cost));
        store_.state(block).news_inside = true;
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
        for (std::uint8_t* const row : padded) {
            store_pair(row, pair_of(0, 0));
        }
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

    ELEVATION_INLINE void prefetch(std::int32_t block) const {
        if (block < 0) {
            return;
        }
        for (std::size_t at = 0; at < block_area; at += 64 / sizeof(Distance)) {
            fetch_early(store_.block(block).costs + at);
        }
        const Tile first{store_.state(block).x, store_.state(block).y};
        for (std::int32_t y = first.y; y < smaller(first.y + block_side, job_.exits.height()); ++y) {
            fetch_early(job_.exits.row(y) + first.x);
        }
    }

    /// Settles the costs of a block that are below `top`. Returns whether a route may go on beyond them.
    ELEVATION_INLINE bool visit(std::int32_t block, const BlockState& state, std::uint32_t top) {
        std::uint8_t padded[block_side][2 * block_side];
        const Grid<const std::uint8_t> exit_grid = exits_of(block, padded);
        Pair exits[2][8];
        Pair all_exits = pair_of(0, 0);
        for (int i = 0; i < 8; ++i) {
            exits[rows][i] = load_pair(exit_grid.row(i), exit_grid.row(15 - i));
            all_exits = all_exits | exits[rows][i];
        }
        const Distance* const known = store_.costs_of(block);
        Distance* const costs = store_.block(block).costs;
        if (!any(all_exits & pair_of(0xFF ^ straight_exits, 0xFF ^ straight_exits)) &&
            state.kind == BlockKind::untouched && map_corridors(exit_grid, store_.block(block))) {
            store_.start(block, BlockKind::corridors);
            return trace(block, state, top);
        }
        store_.state(block).kind = BlockKind::open;
        Pair lines[2][8];
        for (Pair& line : lines[rows]) {
            line = pair_of(0, 0);
        }
        if (known == costs) {
            for (int i = 0; i < 8; ++i) {
                lines[rows][i] = headroom(known + i * block_side, known + (15 - i) * block_side, top);
            }
        }
        transpose(exits[rows], exits[columns]);

        const Pair outer_rows = headroom(store_.border(block, rows, false), store_.border(block, rows, true), top);
        const Pair outer_columns =
            headroom(store_.border(block, columns, false), store_.border(block, columns, true), top);
        lines[rows][0] = greater_of(lines[rows][0], outer_rows);
        settle(lines, exits, outer_columns, state.news[rows] != 0, state.news[columns] != 0);
        share_lines(block, rows, lines[rows][0], outer_rows, top);
        share_lines(block, columns, lines[columns][0], outer_columns, top);

        Pair stranded = pair_of(0, 0);
        for (int i = 0; i < 8; ++i) {
            lower_costs(known + i * block_side, costs + i * block_side, (15 - 2 * i) * block_side, lines[rows][i], top);
            stranded =
                stranded | lesser_of(lines[rows][i], pair_of(diagonal_cost + 1, diagonal_cost + 1) - lines[rows][i]);
        }
        return any(stranded);
    }

    /// Passes on what a block's first and last line have gained on the borders as they were `before`.
    ELEVATION_INLINE void share_lines(std::int32_t block, Lines form, Pair outer, Pair before, std::uint32_t top) {
        const std::uint32_t tiles = non_zero_lanes(outer - before);
        Pair best = where(outer - before, outer);
        best = greater_of(best, from_after<8>(best));
        best = greater_of(best, from_after<4>(best));
        best = greater_of(best, from_after<2>(best));
        std::uint8_t room[32];
        store_pair(room, greater_of(best, from_after<1>(best)));
        Distance* const first = store_.border(block, form, false);
        lower_costs(first, first, store_.border(block, form, true) - first, outer, top);
        if ((tiles & 0xFFFFU) != 0) {
            tell(block, form, false, tiles & 0xFFFFU, top - room[0]);
        }
        if ((tiles >> 16U) != 0) {
            tell(block, form, true, tiles >> 16U, top - room[16]);
        }
    }

    /// `visit` for a block of corridors.
    bool trace(std::int32_t block, const BlockState& state, std::uint32_t top) {
        const Distance* const costs = store_.block(block).costs;
        const auto shared = [&](std::int32_t place) -> Distance& {
            return store_.border(block, static_cast<Lines>(place / (2 * block_side)),
                                 (place & block_side) != 0)[place % block_side];
        };
        CorridorTrace<Distance> routes{store_.block(block), top};
        if (state.news_inside) {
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
