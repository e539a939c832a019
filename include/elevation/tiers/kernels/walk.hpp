#pragma once

// Dijkstra's algorithm over blocks in place of tiles. The block with the cheapest news on its border is settled whole,
// in registers, and wakes the neighbours whose borders it improved. Taking blocks in order of cost means that few are
// visited often, and that every cost still in play lies within 255 of the cheapest, so a lane is one byte wide however
// long the routes are. Blocks beyond the limit are never touched.

#include <elevation/core/detail/simd.hpp>
#include <elevation/tiers/detail/walk_blocks.hpp>
#include <elevation/tiers/detail/walk_job.hpp>
#include <elevation/tiers/detail/walk_sweep.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

template <class Distance>
class BlockSearch {
public:
    explicit BlockSearch(const WalkJob<Distance>& job)
        : job_(job), layout_(job.tiers.size), blocks_(reinterpret_cast<Block<Distance>*>(job.scratch)),
          borders_(reinterpret_cast<Borders<Distance>*>(blocks_ + layout_.count())),
          states_(reinterpret_cast<BlockState*>(borders_ + layout_.count())) {
        std::memset(borders_, 0xFF, static_cast<std::size_t>(layout_.count()) * sizeof(Borders<Distance>));
        // The first block of the rim stands in for all that are never started.
        std::memset(blocks_[0].costs, 0xFF, sizeof blocks_[0].costs);
        for (std::int32_t row = -1; row <= layout_.up; ++row) {
            for (std::int32_t column = 0; column <= layout_.across; ++column) {
                const bool on_rim = row < 0 || row == layout_.up || column == layout_.across;
                states_[layout_.index(column, row)] = {on_rim ? 0 : idle, 0, 0, false};
            }
        }
        std::int32_t* list = reinterpret_cast<std::int32_t*>(states_ + layout_.count());
        for (Bucket& bucket : buckets_) {
            bucket = {list, list};
            list += layout_.count();
        }
    }

    void run() {
        for_each_route_start(job_, [this](Tile tile, std::uint32_t cost) { seed(tile, cost); });
        std::uint32_t top = 0;
        for (std::uint32_t last_busy = 0; now_ < last_busy + bucket_count; ++now_) {
            Bucket& bucket = buckets_[now_ % bucket_count];
            while (bucket.end != bucket.begin) {
                const std::int32_t block = *--bucket.end;
                states_[block].listed &= static_cast<std::uint16_t>(~(1U << (now_ % bucket_count)));
                if (states_[block].due == now_) {
                    last_busy = now_;
                    top = static_cast<std::uint32_t>(
                        smaller(std::uint64_t{now_} * bucket_width + 255, std::uint64_t{job_.ceiling()} + 1));
                    visit(block, top);
                }
            }
        }
        *job_.overflowed =
            job_.limit > job_.ceiling() && top > job_.ceiling() && stopped_short(job_, [this](Tile tile) {
                const std::int32_t block = layout_.holding(tile);
                const Tile first = layout_.first_tile(block);
                return blocks_[states_[block].started ? block : 0].costs[tile.y - first.y][tile.x - first.x];
            });
        if (!*job_.overflowed) {
            write_out();
        }
    }

private:
    static constexpr std::uint32_t idle = UINT32_MAX;

    struct Bucket {
        std::int32_t* begin;
        std::int32_t* end;
    };

    void seed(Tile tile, std::uint32_t cost) {
        const std::int32_t block = layout_.holding(tile);
        const Tile first = layout_.first_tile(block);
        if (!states_[block].started) {
            start(block);
        }
        Distance& known = blocks_[block].costs[tile.y - first.y][tile.x - first.x];
        known = smaller(known, static_cast<Distance>(cost));
        wake(block, cost, rows);
    }

    ELEVATION_INLINE void wake(std::int32_t block, std::uint32_t cost, Lines news) {
        BlockState& state = states_[block];
        const std::uint32_t due = larger(cost / bucket_width, now_);
        state.news |= static_cast<std::uint8_t>(1U << news);
        if (due < state.due) {
            state.due = due;
            Bucket& bucket = buckets_[due % bucket_count];
            const auto bit = static_cast<std::uint16_t>(1U << (due % bucket_count));
            *bucket.end = block;
            bucket.end += (state.listed & bit) == 0 ? 1 : 0;
            state.listed |= bit;
        }
    }

    void start(std::int32_t index) {
        Block<Distance>& block = blocks_[index];
        states_[index].started = true;
        std::memset(block.costs, 0xFF, sizeof block.costs);

        Grid<const std::uint8_t> exits =
            job_.exits.window(Rect::at(layout_.first_tile(index), {block_side, block_side}));
        std::uint8_t padded[block_side][block_side];
        if (exits.width() < block_side || exits.height() < block_side) {
            std::memset(padded, 0, sizeof padded);
            for (std::int32_t y = 0; y < exits.height(); ++y) {
                std::memcpy(padded[y], exits.row(y), static_cast<std::size_t>(exits.width()));
            }
            exits = {&padded[0][0], {block_side, block_side}};
        }
        Pair lines[2][8];
        for (int i = 0; i < 8; ++i) {
            lines[rows][i] = load_pair(exits.row(i), exits.row(15 - i));
        }
        transpose(lines[rows], lines[columns]);
        for (int i = 0; i < 8; ++i) {
            store_pair(block.exits[rows] + 32 * i, lines[rows][i]);
            store_pair(block.exits[columns] + 32 * i, lines[columns][i]);
        }
    }

    /// Settles the costs of a block that are below `top`.
    ELEVATION_INLINE void visit(std::int32_t index, std::uint32_t top) {
        if (!states_[index].started) {
            start(index);
        }
        const std::uint8_t news = states_[index].news;
        states_[index].news = 0;
        states_[index].due = idle;
        Block<Distance>& block = blocks_[index];
        Distance* const south = borders_[index].south;
        Distance* const north = borders_[index + layout_.stride()].south;
        Distance* const west = borders_[index].west;
        Distance* const east = borders_[index + 1].west;
        const Pair outer_rows = headroom(south, north, top);
        const Pair outer_columns = headroom(west, east, top);

        Pair by_rows[8];
        Pair by_columns[8];
        for (int i = 0; i < 8; ++i) {
            by_rows[i] = headroom(block.costs[i], block.costs[15 - i], top);
        }
        by_rows[0] = greater_of(by_rows[0], outer_rows);
        bool rows_first = (news & (1U << rows)) != 0;
        bool columns_waiting = (news & (1U << columns)) != 0;
        while (true) {
            const bool settled = rows_first && sweep<rows>(by_rows, block.exits[rows]) && !columns_waiting;
            transpose(by_rows, by_columns);
            if (settled) {
                break;
            }
            by_columns[0] = greater_of(by_columns[0], outer_columns);
            const bool done = sweep<columns>(by_columns, block.exits[columns]);
            transpose(by_columns, by_rows);
            if (done) {
                break;
            }
            rows_first = true;
            columns_waiting = false;
        }

        tell_neighbours(index, layout_.stride(), rows, where(by_rows[0] - outer_rows, by_rows[0]), top);
        tell_neighbours(index, 1, columns, where(by_columns[0] - outer_columns, by_columns[0]), top);
        lower_costs(south, north, by_rows[0], top);
        lower_costs(west, east, by_columns[0], top);

        // A route that ran out of headroom goes on when the search has caught up with it.
        Pair stranded = pair_of(0, 0);
        for (int i = 0; i < 8; ++i) {
            lower_costs(block.costs[i], block.costs[15 - i], by_rows[i], top);
            stranded = stranded | lesser_of(by_rows[i], pair_of(diagonal_cost + 1, diagonal_cost + 1) - by_rows[i]);
        }
        if (any(stranded) && top <= job_.ceiling()) {
            wake(index, top - diagonal_cost, rows);
        }
    }

    /// Wakes the blocks `apart` before and after this one, each at the least cost that is `improved` on its side.
    ELEVATION_INLINE void tell_neighbours(std::int32_t index, std::int32_t apart, Lines news, Pair improved,
                                          std::uint32_t top) {
        improved = greater_of(improved, from_after<8>(improved));
        improved = greater_of(improved, from_after<4>(improved));
        improved = greater_of(improved, from_after<2>(improved));
        std::uint8_t room[32];
        store_pair(room, greater_of(improved, from_after<1>(improved)));
        if (room[0] != 0) {
            wake(index - apart, top - room[0], news);
        }
        if (room[16] != 0) {
            wake(index + apart, top - room[16], news);
        }
    }

    void write_out() const {
        const Grid<Distance> out = job_.out;
        const std::int32_t last = layout_.across - 1;
        const auto last_bytes = static_cast<std::size_t>(out.width() - last * block_pitch) * sizeof(Distance);
        for (std::int32_t y = 0; y < out.height(); ++y) {
            const std::int32_t first = layout_.holding({0, y});
            const std::int32_t line = y - layout_.first_tile(first).y;
            const auto costs = [&](std::int32_t column) {
                return blocks_[states_[first + column].started ? first + column : 0].costs[line];
            };
            Distance* const row = out.row(y);
            for (std::int32_t column = 0; column < last; ++column) {
                std::memcpy(row + column * block_pitch, costs(column), block_side * sizeof(Distance));
            }
            std::memcpy(row + last * block_pitch, costs(last), last_bytes);
        }
    }

    const WalkJob<Distance>& job_;
    BlockLayout layout_;
    Block<Distance>* blocks_;
    Borders<Distance>* borders_;
    BlockState* states_;
    Bucket buckets_[bucket_count]{};
    std::uint32_t now_ = 0; ///< The bucket being emptied, counted from cost 0.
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
