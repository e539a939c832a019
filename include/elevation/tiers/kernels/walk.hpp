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
#include <elevation/tiers/detail/walk_sweep.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

template <class Distance>
class BlockSearch {
public:
    explicit BlockSearch(const WalkJob<Distance>& job)
        : job_(job), layout_(job.tiers.size), blocks_(reinterpret_cast<Block<Distance>*>(job.scratch)),
          borders_(reinterpret_cast<Borders<Distance>*>(blocks_ + layout_.count())),
          states_(reinterpret_cast<BlockState*>(borders_ + layout_.count())), queue_(layout_, states_) {
        std::memset(borders_, 0xFF, static_cast<std::size_t>(layout_.count()) * sizeof(Borders<Distance>));
        start(0, BlockKind::untouched);
    }

    void run() {
        for_each_route_start(job_, [this](Tile tile, std::uint32_t cost) { seed(tile, cost); });
        std::uint32_t top = 0;
        for (std::int32_t block = queue_.next(); block >= 0; block = queue_.next()) {
            top = static_cast<std::uint32_t>(
                smaller(std::uint64_t{queue_.floor()} + 255, std::uint64_t{job_.ceiling()} + 1));
            BlockState& state = states_[block];
            if (layout_.count() > cached_blocks) {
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
            job_.limit > job_.ceiling() && top > job_.ceiling() &&
            stopped_short(job_, [this](Tile tile) { return costs_of(layout_.holding(tile))[cell_of(tile)]; });
        if (!*job_.overflowed) {
            write_out();
        }
    }

private:
    /// About as many as a core keeps in its own caches.
    static constexpr std::int32_t cached_blocks = 512;

    /// The first block of the rim stands in for all that are untouched.
    [[nodiscard]] ELEVATION_INLINE const Distance* costs_of(std::int32_t block) const {
        return blocks_[states_[block].kind == BlockKind::untouched ? 0 : block].costs;
    }

    [[nodiscard]] ELEVATION_INLINE std::int32_t cell_of(Tile tile) const {
        const BlockState& first = states_[layout_.holding(tile)];
        return (tile.y - first.y) * block_side + tile.x - first.x;
    }

    /// From a block to the one beyond its last row or column.
    [[nodiscard]] ELEVATION_INLINE std::int32_t apart(Lines form) const { return form == rows ? layout_.stride() : 1; }

    [[nodiscard]] ELEVATION_INLINE Distance* border(std::int32_t block, Lines form, bool last) const {
        return borders_[last ? block + apart(form) : block].lines[form];
    }

    /// Tells the neighbour across a border that some `tiles` have improved, the best of them to `cost`.
    ELEVATION_INLINE void tell(std::int32_t block, Lines form, bool last, std::uint32_t tiles, std::uint32_t cost) {
        const std::int32_t other = last ? block + apart(form) : block - apart(form);
        states_[other].news[form] |= last ? tiles : tiles << 16U;
        queue_.wake(other, cost);
    }

    void start(std::int32_t block, BlockKind kind) {
        states_[block].kind = kind;
        for (std::int32_t cell = 0; cell < block_area; cell += lanes<Distance>) {
            store(blocks_[block].costs + cell, Batch<Distance>{WalkJob<Distance>::unreached});
        }
    }

    void seed(Tile tile, std::uint32_t cost) {
        const std::int32_t block = layout_.holding(tile);
        if (states_[block].kind == BlockKind::untouched) {
            start(block, BlockKind::open);
        }
        Distance& known = blocks_[block].costs[cell_of(tile)];
        known = smaller(known, static_cast<Distance>(cost));
        states_[block].news_inside = true;
        queue_.wake(block, cost);
    }

    /// A block that overhangs the map has its exits copied to `padded`, with none beyond the edge.
    ELEVATION_INLINE Grid<const std::uint8_t> exits_of(std::int32_t block,
                                                       std::uint8_t (&padded)[block_side][2 * block_side]) const {
        const Tile first{states_[block].x, states_[block].y};
        const Size inside{smaller(job_.exits.width() - first.x, block_side),
                          smaller(job_.exits.height() - first.y, block_side)};
        if (inside.width == block_side && inside.height == block_side) {
            return {&job_.exits[first], inside, job_.exits.stride()};
        }
        for (std::int32_t y = 0; y < block_side; ++y) {
            store_pair(padded[y], pair_of(0, 0));
            if (y >= inside.height) {
                continue;
            }
            const std::uint8_t* const end = job_.exits.row(first.y + y) + first.x + inside.width;
            if (job_.exits.width() >= block_side) {
                std::memcpy(padded[y], end - block_side, block_side);
            } else {
                std::memcpy(padded[y] + block_side - inside.width, end - inside.width,
                            static_cast<std::size_t>(inside.width));
            }
        }
        return {padded[0] + block_side - inside.width, {block_side, block_side}, 2 * block_side};
    }

    ELEVATION_INLINE void prefetch(std::int32_t block) const {
        if (block < 0) {
            return;
        }
        for (std::size_t at = 0; at < block_area; at += 64 / sizeof(Distance)) {
            fetch_early(blocks_[block].costs + at);
        }
        const Tile first{states_[block].x, states_[block].y};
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
        const Distance* const known = costs_of(block);
        if (!any(all_exits & pair_of(0xFF ^ straight_exits, 0xFF ^ straight_exits)) &&
            state.kind == BlockKind::untouched && map_corridors(exit_grid, blocks_[block])) {
            start(block, BlockKind::corridors);
            return trace(block, state, top);
        }
        states_[block].kind = BlockKind::open;
        Pair lines[2][8];
        for (Pair& line : lines[rows]) {
            line = pair_of(0, 0);
        }
        if (known != blocks_[0].costs) {
            for (int i = 0; i < 8; ++i) {
                lines[rows][i] = headroom(known + i * block_side, known + (15 - i) * block_side, top);
            }
        }
        transpose(exits[rows], exits[columns]);

        const Pair outer_rows = headroom(border(block, rows, false), border(block, rows, true), top);
        const Pair outer_columns = headroom(border(block, columns, false), border(block, columns, true), top);
        lines[rows][0] = greater_of(lines[rows][0], outer_rows);
        settle(lines, exits, outer_columns, state.news[rows] != 0, state.news[columns] != 0);
        share_lines(block, rows, lines[rows][0], outer_rows, top);
        share_lines(block, columns, lines[columns][0], outer_columns, top);

        Pair stranded = pair_of(0, 0);
        for (int i = 0; i < 8; ++i) {
            lower_costs(known + i * block_side, blocks_[block].costs + i * block_side, (15 - 2 * i) * block_side,
                        lines[rows][i], top);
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
        Distance* const first = border(block, form, false);
        lower_costs(first, first, border(block, form, true) - first, outer, top);
        if ((tiles & 0xFFFFU) != 0) {
            tell(block, form, false, tiles & 0xFFFFU, top - room[0]);
        }
        if ((tiles >> 16U) != 0) {
            tell(block, form, true, tiles >> 16U, top - room[16]);
        }
    }

    /// `visit` for a block of corridors.
    bool trace(std::int32_t block, const BlockState& state, std::uint32_t top) {
        const Distance* const costs = blocks_[block].costs;
        const auto shared = [&](std::int32_t place) -> Distance& {
            return border(block, static_cast<Lines>(place / (2 * block_side)),
                          (place & block_side) != 0)[place % block_side];
        };
        CorridorTrace<Distance> routes{blocks_[block], top};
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

    /// Goes a few rows at a time: enough to share the work of finding a block, and few enough to stay in the cache.
    void write_out() const {
        constexpr std::int32_t group = 5;
        const Grid<Distance> out = job_.out;
        const std::int32_t last = layout_.across - 1;
        const auto last_bytes = static_cast<std::size_t>(out.width() - last * block_pitch) * sizeof(Distance);
        for (std::int32_t y = 0; y < out.height();) {
            const std::int32_t first = layout_.holding({0, y});
            const std::int32_t cell = cell_of({0, y});
            const std::int32_t count = y + group <= out.height() ? group : 1;
            for (std::int32_t column = 0; column < last; ++column) {
                const Distance* const from = costs_of(first + column) + cell;
                Distance* const to = out.row(y) + column * block_pitch;
                for (std::int32_t i = 0; i < group && i < count; ++i) {
                    copy_line(from + i * block_side, to + i * out.stride());
                }
            }
            for (std::int32_t i = 0; i < count; ++i, ++y) {
                std::memcpy(out.row(y) + last * block_pitch, costs_of(first + last) + cell + i * block_side,
                            last_bytes);
            }
        }
    }

    static ELEVATION_INLINE void copy_line(const Distance* from, Distance* to) {
        for (std::size_t at = 0; at < block_side * sizeof(Distance); at += sizeof(Pair)) {
            store_pair(reinterpret_cast<std::uint8_t*>(to) + at,
                       load_pair(reinterpret_cast<const std::uint8_t*>(from) + at));
        }
    }

    const WalkJob<Distance>& job_;
    BlockLayout layout_;
    Block<Distance>* blocks_;
    Borders<Distance>* borders_;
    BlockState* states_;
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
