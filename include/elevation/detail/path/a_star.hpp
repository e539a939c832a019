#pragma once

// A* over steps, jumps and links.
//
// It expands every place whose key is no higher than the route's cost, and of two equal ways into a place it keeps the
// one from the lower number. So the route does not depend on the order of the queue, nor on the estimates: peers agree
// on it although their landmarks have followed different edits.

#include <elevation/detail/path/targets.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// With `OneTarget`, the loops over targets fold away.
template <bool OneTarget>
class AStar {
public:
    AStar(const Mover& mover, PathState& state)
        : mover_(mover), state_(state), nodes_(state.nodes.data()), queue_(state.queue, nodes_),
          landmarks_(state.premises.landmarks), jumps_(state.premises.jumps), first_(state.targets[0]),
          width_(static_cast<std::uint32_t>(mover.size().width)),
          ground_places_(static_cast<std::uint32_t>(mover.size().area())), start_(mover.number_of(state.start)),
          stamp_(state.stamp), has_shortcuts_(!state.premises.shortcuts.starts.empty()) {}

    void begin() {
        queue_.clear();
        state_.arrival = no_place;
        offer(start_, state_.start.tile, 0, 2 * start_, all_ways);
    }

    /// Expands places while the budget lasts. True once the search is over.
    [[nodiscard]] bool run(std::uint32_t& budget) {
        Rect seen = Rect::at(state_.start.tile);
        std::uint32_t left = budget;
        for (; left > 0 && !weightless_; --left) {
            const std::uint32_t number = queue_.pop();
            if (number == RadixLists::end ||
                (state_.arrival != no_place && nodes_[number].key > nodes_[state_.arrival].cost)) {
                break;
            }
            PathNode& node = nodes_[number];
            node.is_queued = false;
            const Place place = place_at(number);
            const Tile tile = place.tile;
            seen = {smaller(seen.x0, tile.x), smaller(seen.y0, tile.y), larger(seen.x1, tile.x + 1),
                    larger(seen.y1, tile.y + 1)};
            if (is_end(place)) {
                state_.arrival = smaller(state_.arrival, number);
                continue;
            }
            if (jumps_ != nullptr && place.deck == 0) {
                take_jumps(number, tile, node.cost, node.ways);
            } else {
                take_steps(number, place, node.cost);
            }
            if (mover_.links != nullptr && mover_.links->any_from(tile)) {
                take_links(number, place, node.cost);
            }
        }
        state_.seen = state_.seen.joined(seen);
        budget = left;
        return left > 0;
    }

    /// A tile with a weight of 0, if the search met one and stopped.
    [[nodiscard]] std::optional<Tile> weightless() const { return weightless_; }

private:
    static constexpr std::uint8_t all_ways = 0xFF;

    [[nodiscard]] static ELEVATION_INLINE std::uint32_t capped(std::uint64_t cost) {
        return static_cast<std::uint32_t>(smaller<std::uint64_t>(cost, UINT32_MAX));
    }

    [[nodiscard]] ELEVATION_INLINE std::span<const PathTarget> targets() const {
        return {OneTarget ? &first_ : state_.targets.data(), OneTarget ? 1 : state_.targets.size()};
    }

    [[nodiscard]] ELEVATION_INLINE Place place_at(std::uint32_t number) const {
        return number < ground_places_
                   ? Place{{static_cast<std::int32_t>(number % width_), static_cast<std::int32_t>(number / width_)}}
                   : mover_.place_at(number);
    }

    [[nodiscard]] ELEVATION_INLINE bool is_end(Place place) const {
        for (const PathTarget& target : targets()) {
            if (target.ends.contains(place.tile) && gap_between(place, target.goal) == state_.gap) {
                return mover_.can_stand(place);
            }
        }
        return false;
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t estimate(std::uint32_t number, Tile tile) const {
        std::uint32_t least = UINT32_MAX;
        for (const PathTarget& target : targets()) {
            const Rect ends = target.ends;
            if (!OneTarget && ends.empty()) {
                continue;
            }
            const auto dx = static_cast<std::uint32_t>(larger(larger(ends.x0 - tile.x, tile.x - ends.x1 + 1), 0));
            const auto dy = static_cast<std::uint32_t>(larger(larger(ends.y0 - tile.y, tile.y - ends.y1 + 1), 0));
            std::uint32_t rest =
                has_shortcuts_ ? travel_estimate(mover_, tile, ends)
                               : straight_cost * larger(dx, dy) + (diagonal_cost - straight_cost) * smaller(dx, dy);
            if (target.has_costs) {
                rest = larger(rest, landmarks_[number].rise_to(target.costs));
            }
            least = smaller(least, rest);
        }
        return least;
    }

    /// Tells a place of a way to it.
    ELEVATION_INLINE void offer(std::uint32_t number, Tile tile, std::uint32_t cost, std::uint32_t source,
                                std::uint8_t ways) {
        PathNode& node = nodes_[number];
        std::uint32_t key = 0;
        if (node.stamp != stamp_) {
            node.stamp = stamp_;
            key = capped(std::uint64_t{cost} + estimate(number, tile));
        } else if (cost > node.cost) {
            return;
        } else if (cost == node.cost) {
            offer_equal(number, source, ways);
            return;
        } else {
            key = node.key == UINT32_MAX ? capped(std::uint64_t{cost} + estimate(number, tile))
                                         : node.key - (node.cost - cost);
            if (node.is_queued) {
                queue_.remove(number);
            }
        }
        node.cost = cost;
        node.source = source;
        node.ways = ways;
        node.is_queued = true;
        queue_.push(number, key);
    }

    ELEVATION_INLINE void offer_equal(std::uint32_t number, std::uint32_t source, std::uint8_t ways) {
        PathNode& node = nodes_[number];
        bool has_news = (ways & ~node.ways) != 0;
        node.ways |= ways;
        if (((source | node.source) & 1U) == 0) {
            node.source = smaller(node.source, source);
        } else {
            has_news = choose_by_free_links(number, source) || has_news;
        }
        if (has_news && !node.is_queued) {
            node.is_queued = true;
            queue_.push(number, node.key);
        }
    }

    /// Links that cost nothing can form a ring, so the way that ends in fewer of them wins. True if `source` does: the
    /// places beyond must then be told again.
    ELEVATION_NOINLINE bool choose_by_free_links(std::uint32_t number, std::uint32_t source) {
        PathNode& node = nodes_[number];
        if (number == start_ || node.cost == UINT32_MAX) {
            return false;
        }
        const auto rank = [&](std::uint32_t way) {
            std::uint64_t free_links = 0;
            for (std::uint32_t at = way / 2; nodes_[at].cost == node.cost; at = nodes_[at].source / 2) {
                ++free_links;
                if (at == start_) {
                    break;
                }
            }
            return free_links << 32U | way;
        };
        if (rank(source) > rank(node.source)) {
            return false;
        }
        node.source = source;
        return true;
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t step_price(const Floor& on, Tile from, Tile to, Direction way) {
        std::uint32_t price = step_cost(way);
        if (!on.weights.empty()) {
            price *= on.weights[to];
            if (price == 0) {
                weightless_ = Tile{to.x + on.origin.x, to.y + on.origin.y};
                return 1;
            }
        }
        if (mover_.climb_cost != 0) {
            price += mover_.climb_cost *
                     static_cast<std::uint32_t>(larger(on.tiers.level_at(to) - on.tiers.level_at(from), 0));
        }
        return price;
    }

    ELEVATION_INLINE void take_steps(std::uint32_t number, Place place, std::uint32_t cost) {
        const Floor& on = mover_.floor_of(place.deck);
        const Tile from = on.local(place.tile);
        for (unsigned ways = steps_from(on.exits, from).exits(); ways != 0; ways &= ways - 1) {
            const auto way = static_cast<Direction>(std::countr_zero(ways));
            const Tile by = neighbour({}, way);
            const std::uint32_t price = step_price(on, from, {from.x + by.x, from.y + by.y}, way);
            offer(number + static_cast<std::uint32_t>(by.y * on.tiers.size.width + by.x),
                  {place.tile.x + by.x, place.tile.y + by.y}, capped(std::uint64_t{cost} + price), 2 * number,
                  all_ways);
        }
    }

    ELEVATION_INLINE void take_jumps(std::uint32_t number, Tile from, std::uint32_t cost, unsigned ways) {
        const JumpRun* const runs = jumps_ + std::size_t{number} * 8;
        for (; ways != 0; ways &= ways - 1) {
            const auto way = static_cast<Direction>(std::countr_zero(ways));
            const JumpRun run = runs[static_cast<std::size_t>(way)];
            std::int32_t facing = INT32_MAX;
            for (const PathTarget& target : targets()) {
                if (OneTarget || !target.ends.empty()) {
                    facing = smaller(facing, steps_to_face(from, way, target.ends));
                }
            }
            if (facing > run.steps && run.onward == 0) {
                continue;
            }
            const std::int32_t steps = smaller<std::int32_t>(facing, run.steps);
            const Tile by = neighbour({}, way);
            const std::uint32_t price = step_price(mover_.ground, from, {from.x + by.x, from.y + by.y}, way);
            const Tile to{from.x + by.x * steps, from.y + by.y * steps};
            offer(static_cast<std::uint32_t>(to.y) * width_ + static_cast<std::uint32_t>(to.x), to,
                  capped(cost + std::uint64_t{price} * static_cast<std::uint32_t>(steps)), 2 * number,
                  static_cast<std::uint8_t>(natural_ways(way) | (steps == run.steps ? run.onward : 0)));
        }
    }

    ELEVATION_NOINLINE void take_links(std::uint32_t number, Place place, std::uint32_t cost) {
        for (const Move move : Moves<false>{mover_, place, 0, mover_.links->from(place)}) {
            if (move.place != place) {
                offer(mover_.number_of(move.place), move.place.tile, capped(std::uint64_t{cost} + move.cost),
                      2 * number + 1, all_ways);
            }
        }
    }

    const Mover mover_; // Copies, which no store to a node can change as far as the compiler knows.
    PathState& state_;
    PathNode* const nodes_;
    RadixQueue<PathNode> queue_;
    const LandmarkCosts* const landmarks_;
    const JumpRun* const jumps_;
    const PathTarget first_;
    const std::uint32_t width_;
    const std::uint32_t ground_places_;
    const std::uint32_t start_;
    const std::uint16_t stamp_;
    const bool has_shortcuts_;
    std::optional<Tile> weightless_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
