#pragma once

// A* as an experienced programmer would write it for a weighted grid: memory that is kept and stamped, one word for
// each entry of the heap, ties toward the goal, and the octile estimate times the least weight.

#include <elevation/tiers/graph.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

namespace elevation::bench {

class WeightedAStar {
public:
    /// Both grids have rows with no gap, and at most 8,192 tiles a side. No exit points off the map, and no route costs
    /// 2²².
    WeightedAStar(Grid<const std::uint8_t> exits, Grid<const std::uint8_t> weights)
        : exits_(exits.row(0)), weights_(weights.row(0)), width_(exits.width()), nodes_(exits.size().area()),
          least_weight_(*std::min_element(weights_, weights_ + nodes_.size())) {}

    /// Returns the cost, or `UINT32_MAX` if there is no route.
    std::uint32_t find(Tile start, Tile goal, std::vector<Tile>& route) {
        if (++stamp_ == 0) {
            std::fill(nodes_.begin(), nodes_.end(), Node{});
            stamp_ = 1;
        }
        open_.clear();
        route.clear();
        reach(start, 0, Direction{}, goal);
        while (!open_.empty()) {
            std::pop_heap(open_.begin(), open_.end(), std::greater<>{});
            const auto index = static_cast<std::int32_t>(open_.back() & ((1U << index_bits) - 1));
            open_.pop_back();
            Node& node = nodes_[static_cast<std::size_t>(index)];
            if (std::exchange(node.is_closed, true)) {
                continue;
            }
            const Tile tile{index % width_, index / width_};
            if (tile == goal) {
                for (route.push_back(goal); route.back() != start;) {
                    route.push_back(neighbour(route.back(), opposite(nodes_[index_of(route.back())].arrival)));
                }
                std::reverse(route.begin(), route.end());
                return node.cost;
            }
            for (unsigned ways = exits_[index]; ways != 0; ways &= ways - 1) {
                const auto way = static_cast<Direction>(std::countr_zero(ways));
                const Tile next = neighbour(tile, way);
                reach(next, node.cost + step_cost(way) * weights_[index_of(next)], way, goal);
            }
        }
        return UINT32_MAX;
    }

private:
    static constexpr unsigned index_bits = 26;
    static constexpr unsigned rest_bits = 16;

    struct Node {
        std::uint32_t cost = 0;
        std::uint16_t stamp = 0;
        Direction arrival{};
        bool is_closed = false;
    };

    [[nodiscard]] std::size_t index_of(Tile tile) const {
        return static_cast<std::size_t>(std::ptrdiff_t{tile.y} * width_ + tile.x);
    }

    void reach(Tile tile, std::uint32_t cost, Direction way, Tile goal) {
        Node& node = nodes_[index_of(tile)];
        if (node.stamp != stamp_ || cost < node.cost) {
            node = {cost, stamp_, way, false};
            const std::uint64_t rest = walk_estimate(tile, goal);
            open_.push_back(((cost + rest * least_weight_) << rest_bits | rest) << index_bits | index_of(tile));
            std::push_heap(open_.begin(), open_.end(), std::greater<>{});
        }
    }

    const std::uint8_t* exits_;
    const std::uint8_t* weights_;
    std::int32_t width_;
    std::vector<Node> nodes_;
    std::vector<std::uint64_t> open_;
    std::uint32_t least_weight_;
    std::uint16_t stamp_ = 0;
};

} // namespace elevation::bench
