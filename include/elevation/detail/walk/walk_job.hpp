#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail {

/// A search within a window of the map that holds every tile within the limit of a source.
template <class Distance>
struct WalkJob {
    Tiers tiers;                    ///< Of the window, as all the grids are.
    Grid<const std::uint8_t> exits; ///< Steps out of the window are ignored.
    const Tile* sources;            ///< On the whole map, where the window starts at `origin`.
    std::size_t source_count;
    Tile origin;
    std::uint32_t limit;
    std::byte* scratch; ///< As much as the back end's `*_bytes` function gives, on a cache line.
    Grid<Distance> out;
    bool* overflowed; ///< Set, with `out` left alone, if a cost within the limit does not fit.

    static constexpr Distance unreached = static_cast<Distance>(~Distance{0});

    /// The highest cost that the search stores.
    [[nodiscard]] ELEVATION_INLINE std::uint32_t ceiling() const {
        return smaller<std::uint32_t>(limit, unreached - 1);
    }

    [[nodiscard]] ELEVATION_INLINE Tile source(std::size_t i) const {
        return {sources[i].x - origin.x, sources[i].y - origin.y};
    }
};

inline namespace ELEVATION_ISA {

/// The steps that a tile would have if it alone were unblocked.
inline std::uint8_t exits_if_open(const Tiers& tiers, Tile tile) {
    const Rect around = Rect::at(tile).grown(1).clipped(Rect::of(tiers.size));
    std::uint8_t cells[9]{};
    const Grid<std::uint8_t> blocked{cells, around.size()};
    for (std::int32_t y = around.y0; y < around.y1; ++y) {
        for (std::int32_t x = around.x0; x < around.x1; ++x) {
            blocked[{x - around.x0, y - around.y0}] = (x == tile.x && y == tile.y) || tiers.is_open({x, y}) ? 0 : 1;
        }
    }
    const Tiers opened{around.size(), tiers.level.window(around), tiers.ramp.window(around), blocked};
    return exits_at(opened, {tile.x - around.x0, tile.y - around.y0});
}

/// Calls `start(tile, cost)` for each source, and for the tiles where the routes of a blocked one begin.
template <class Distance, class Start>
void for_each_route_start(const WalkJob<Distance>& job, const Start& start) {
    for (std::size_t i = 0; i < job.source_count; ++i) {
        start(job.source(i), 0U);
    }
    for (std::size_t i = 0; i < job.source_count; ++i) {
        const Tile source = job.source(i);
        const unsigned exits = job.tiers.is_open(source) ? 0 : exits_if_open(job.tiers, source);
        for (unsigned bit = 0; exits >> bit != 0; ++bit) {
            const auto direction = static_cast<Direction>(bit);
            if ((exits & exit_bit(direction)) != 0 && step_cost(direction) <= job.limit) {
                start(neighbour(source, direction), step_cost(direction));
            }
        }
    }
}

/// Whether a finished search left out a tile that is within the limit, because its cost does not fit.
template <class Distance, class CostAt>
bool stopped_short(const WalkJob<Distance>& job, const CostAt& cost_at) {
    for (std::int32_t y = 0; y < job.tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < job.tiers.size.width; ++x) {
            const std::uint64_t cost = cost_at(Tile{x, y});
            if (cost == job.unreached || cost + diagonal_cost <= job.ceiling()) {
                continue;
            }
            for (const Direction direction : all_directions) {
                const Tile next = neighbour({x, y}, direction);
                if ((job.exits[{x, y}] & exit_bit(direction)) != 0 && job.tiers.size.contains(next) &&
                    cost_at(next) == job.unreached &&
                    (job.limit == UINT32_MAX || cost + step_cost(direction) <= job.limit)) {
                    return true;
                }
            }
        }
    }
    return false;
}

/// The scalar back end keeps a cost and two places in queues for each tile, and for a rim around them.
template <class Distance>
constexpr std::uint64_t walk_queues_bytes(Size size) {
    return std::uint64_t{Size{size.width + 2, size.height + 2}.area()} * (sizeof(Distance) + 2 * sizeof(std::uint32_t));
}

/// Dijkstra's algorithm. With two costs of step it needs no heap: the tiles reached by each kind arrive in order, so
/// the nearest is at the head of one of two queues, and a tile joins each at most once.
template <class Distance>
void run_scalar(const WalkJob<Distance>& job) {
    struct ShortTile {
        std::uint16_t x;
        std::uint16_t y;
    };
    const Size size = job.tiers.size;
    const Size padded{size.width + 2, size.height + 2};
    ShortTile* const queues = reinterpret_cast<ShortTile*>(job.scratch);
    ShortTile* heads[2]{queues, queues + padded.area()};
    ShortTile* tails[2]{heads[0], heads[1]};

    // The rim costs 0, so no step improves it.
    const Grid<Distance> with_rim{reinterpret_cast<Distance*>(queues + 2 * padded.area()), padded};
    const Grid<Distance> costs = with_rim.window({1, 1, size.width + 1, size.height + 1});
    with_rim.fill(0);
    costs.fill(job.unreached);

    const std::uint32_t ceiling = job.ceiling();
    const auto reach = [&](Tile tile, std::uint64_t cost, bool diagonally) {
        if (cost < costs[tile] && cost <= ceiling) {
            costs[tile] = static_cast<Distance>(cost);
            *tails[diagonally ? 1 : 0]++ = {static_cast<std::uint16_t>(tile.x), static_cast<std::uint16_t>(tile.y)};
        }
    };
    const auto first_cost = [&](int queue) {
        return heads[queue] == tails[queue] ? job.unreached : costs[{heads[queue]->x, heads[queue]->y}];
    };
    for_each_route_start(job, [&](Tile tile, std::uint32_t cost) { reach(tile, cost, cost == diagonal_cost); });

    std::uint64_t cost = 0;
    while (heads[0] != tails[0] || heads[1] != tails[1]) {
        const ShortTile nearest = *heads[first_cost(1) < first_cost(0) ? 1 : 0]++;
        const Tile tile{nearest.x, nearest.y};
        const std::uint8_t exits = job.exits[tile];
        cost = costs[tile];
        for (const Direction direction : all_directions) {
            if ((exits & exit_bit(direction)) != 0) {
                reach(neighbour(tile, direction), cost + step_cost(direction), is_diagonal(direction));
            }
        }
    }

    *job.overflowed = job.limit > ceiling && cost + 2 * diagonal_cost > ceiling &&
                      stopped_short(job, [&](Tile tile) { return costs[tile]; });
    for (std::int32_t y = 0; y < size.height && !*job.overflowed; ++y) {
        std::memcpy(job.out.row(y), costs.row(y), static_cast<std::size_t>(size.width) * sizeof(Distance));
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
