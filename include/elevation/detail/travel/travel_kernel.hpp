#pragma once

// Dijkstra's algorithm over blocks. The block with the cheapest news is narrowed to 16-bit lanes and settled whole.
// It then wakes the neighbours whose shared tiles it improved, and the blocks at the far ends of its links.
//
// A block's place in the heap is a promise: each of its tiles that is cheaper than that has been relaxed within it.
// Blocks are settled again until no news is left, so the costs are exact in whatever order they are visited.

#include <elevation/detail/travel/block_sweeps.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace words {

template <bool Toward>
class BlockSearch {
public:
    explicit BlockSearch(const TravelJob& job)
        : job_(job), top_(static_cast<std::int32_t>(smaller<std::uint32_t>(job.limit, INT32_MAX - 1)) + 1),
          open_(reinterpret_cast<CostHeap::Entry*>(job.heap_entries), job.heap_positions, job.block_count),
          terrain_(job.mover->climb_cost) {}

    [[nodiscard]] TravelOutcome run() {
        for (std::size_t i = 0; i < job_.start_count; ++i) {
            const Place place = job_.starts[i].place;
            reach({job_.floors[place.deck].floor.local(place.tile), place.deck},
                  top_ - static_cast<std::int32_t>(job_.starts[i].cost));
        }
        const std::int32_t& least = slack_at_stop();
        while (!open_.empty()) {
            const CostHeap::Entry next = open_.pop();
            const std::int32_t news = top_ - static_cast<std::int32_t>(next.cost);
            if (news < least) {
                break;
            }
            visit(next.item, news);
            if (terrain_.was_too_steep() || (met_ceiling_ && job_.limit >= INT32_MAX)) {
                return TravelOutcome::beyond_lanes;
            }
        }
        for (std::int32_t deck = 0; deck < job_.floor_count; ++deck) {
            write_costs(job_.floors[deck], larger(least, 1));
        }
        return TravelOutcome::done;
    }

private:
    /// Rows are cleared when the search comes to them, so that one with a limit does not pay for the whole map.
    static ELEVATION_INLINE void clear_band(const BlockedFloor& on, std::int32_t band) {
        if (!on.cleared[band]) {
            on.cleared[band] = true;
            std::memset(on.slack.row(band * travel_pitch), 0,
                        static_cast<std::size_t>(on.slack.stride()) * travel_pitch * sizeof(std::int32_t));
        }
    }

    /// It rises as the search finds better routes, and no tile with less is wanted.
    [[nodiscard]] const std::int32_t& slack_at_stop() const {
        static constexpr std::int32_t never_reached = 0;
        if (job_.stop_at == nullptr) {
            return never_reached;
        }
        const BlockedFloor& on = job_.floors[job_.stop_at->deck];
        const Tile tile = on.floor.local(job_.stop_at->tile);
        clear_band(on, tile.y / travel_pitch);
        return on.slack[tile];
    }

    ELEVATION_INLINE void wake(const BlockedFloor& on, std::int32_t x, std::int32_t y, std::int32_t slack,
                               bool by_columns) {
        if (on.blocks.contains({x, y})) {
            const std::uint32_t block = on.first_block + static_cast<std::uint32_t>(y * on.blocks.width + x);
            job_.blocks[block].by_columns = by_columns;
            open_.offer(block, static_cast<std::uint32_t>(top_ - slack));
        }
    }

    /// `place` is in its floor's own coordinates.
    void reach(Place place, std::int32_t slack) {
        const BlockedFloor& on = job_.floors[place.deck];
        const Tile tile = place.tile;
        clear_band(on, tile.y / travel_pitch);
        if (slack > on.slack[tile]) {
            on.slack[tile] = slack;
            for (std::int32_t y = (tile.y - 1) / travel_pitch; y <= tile.y / travel_pitch; ++y) {
                for (std::int32_t x = (tile.x - 1) / travel_pitch; x <= tile.x / travel_pitch; ++x) {
                    wake(on, x, y, slack, false);
                }
            }
        }
    }

    /// `news` is the greatest slack in the block that has not been relaxed. Lanes hold slack above `base`.
    ELEVATION_INLINE void visit(std::uint32_t number, std::int32_t news) {
        const TravelBlock block = job_.blocks[number];
        const BlockedFloor& on = job_.floors[block.deck];
        const Tile first{block.x * travel_pitch, block.y * travel_pitch};
        clear_band(on, block.y);
        clear_band(on, block.y + 1);
        std::int32_t* const cells = &on.slack[first];
        const std::ptrdiff_t stride = on.slack.stride();
        const std::int32_t base = larger(news - most_slack, 0);
        met_ceiling_ = met_ceiling_ || base == 0;

        terrain_.read(on.floor, first);
        Plane before;
        Plane slack[2];
        for (int i = 0; i < travel_side; ++i) {
            const Line line = narrowed_above(cells + i * stride, base);
            before.set(i, line);
            slack[0].set(i, line);
        }
        settle(slack, block.by_columns ? 1 : 0);

        Line in_any_row = line_of(0);
        Line running_out = line_of(0);
        for (int i = 0; i < travel_side; ++i) {
            const Line line = slack[0].line(i);
            const Line gained = where_above(line, before.line(i));
            raise_to(cells + i * stride, gained, base);
            before.set(i, gained);
            in_any_row = greater_of(in_any_row, gained);
            running_out = running_out | lesser_of(line, line_of(dearest_step + 2) - line);
        }
        wake_neighbours(on, block, before, in_any_row, base);
        if (base > 0 && any(running_out)) {
            wake(on, block.x, block.y, greatest_below(cells, stride, base + dearest_step + 2), false);
        }
        for (std::uint32_t i = block.first_link; i < job_.blocks[number + 1].first_link; ++i) {
            const BlockLink& link = job_.links[i];
            if (static_cast<std::uint32_t>(*link.from) > link.cost) {
                reach(link.to, *link.from - static_cast<std::int32_t>(link.cost));
            } else {
                met_ceiling_ = met_ceiling_ || *link.from != 0;
            }
        }
    }

    /// Begins with a sweep in `form`, and leaves the result by rows.
    ELEVATION_INLINE void settle(Plane (&slack)[2], int form) {
        for (int held = 0, settled = 0; held != 0 || settled == 0; form = held ^ 1) {
            if (held != form) {
                transpose(slack[held].at, slack[form].at);
                held = form;
            }
            if (settled == 0) {
                settled = Sweeps<Toward>::sweep(slack[form], terrain_.costs(form)) ? 1 : 0;
            }
        }
    }

    ELEVATION_INLINE void wake_neighbours(const BlockedFloor& on, TravelBlock block, const Plane& gained,
                                          Line in_any_row, std::int32_t base) {
        constexpr int last = travel_side - 1;
        std::uint16_t columns[travel_side];
        store_line(columns, in_any_row);
        const std::int32_t news[8]{columns[last],
                                   gained.at[block_tiles - 1],
                                   greatest(gained.line(last)),
                                   gained.at[block_tiles - travel_side],
                                   columns[0],
                                   gained.at[0],
                                   greatest(gained.line(0)),
                                   gained.at[last]};
        std::uint64_t sides = 0;
        ELEVATION_UNROLL(8)
        for (int way = 0; way < 8; ++way) {
            sides |= std::uint64_t{news[way] != 0} << way;
        }
        for_each_bit(sides, [&](int way) {
            const Tile next = neighbour({block.x, block.y}, static_cast<Direction>(way));
            wake(on, next.x, next.y, base + news[way], way % 4 == 0);
        });
    }

    /// Where to go on from, in a block whose costs span more than its lanes hold.
    static std::int32_t greatest_below(const std::int32_t* cells, std::ptrdiff_t stride, std::int32_t bound) {
        std::int32_t best = 0;
        for (int y = 0; y < travel_side; ++y) {
            for (int x = 0; x < travel_side; ++x) {
                best = larger(best, cells[y * stride + x] < bound ? cells[y * stride + x] : 0);
            }
        }
        return best;
    }

    void write_costs(const BlockedFloor& on, std::int32_t least) const {
        using Ints = Batch<std::int32_t>;
        const Size size = on.floor.tiers.size;
        const Ints top{top_};
        for (std::int32_t y = 0; y < size.height; ++y) {
            std::int32_t* const out = reinterpret_cast<std::int32_t*>(on.out) + std::ptrdiff_t{y} * size.width;
            if (!on.cleared[y / travel_pitch]) {
                std::memset(out, 0xFF, static_cast<std::size_t>(size.width) * sizeof(std::int32_t));
                continue;
            }
            const std::int32_t* const row = on.slack.row(y);
            for (std::int32_t x = 0; x < size.width; x += lanes<std::int32_t>) {
                const Ints slack = load(row + x);
                store_first(out + x, xsimd::select(slack < Ints{least}, Ints{-1}, top - slack), size.width - x);
            }
        }
    }

    const TravelJob& job_;
    std::int32_t top_;         ///< The slack of a cost of 0.
    bool met_ceiling_ = false; ///< Whether a route may have been dropped for want of slack.
    CostHeap open_;
    BlockTerrain terrain_;
};

} // namespace words

inline void run_vector(const TravelJob& job) {
    *job.outcome = job.toward ? words::BlockSearch<true>{job}.run() : words::BlockSearch<false>{job}.run();
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(TravelJob);
