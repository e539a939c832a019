#pragma once

// A* over steps, jumps and links.
//
// It expands every place whose key is no higher than the route's cost, and of two equal ways into a place it keeps the
// one from the lower number. So the route does not depend on the order of the queue, nor on the estimates: peers agree
// on it although their landmarks have followed different edits.

#include <elevation/detail/path/targets.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Starts to bring a cache line in. The kernels have their own, which comes with xsimd.
ELEVATION_INLINE void ask_for_line([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#endif
}

/// With `OneTarget`, the loops over targets fold away.
template <bool OneTarget>
class AStar {
public:
    AStar(const Mover& mover, PathState& state)
        : mover_(mover), state_(state), marks_(state.marks.data()), nodes_(state.nodes.data()),
          queue_(state.queue, nodes_), landmarks_(state.premises.landmarks), jumps_(state.premises.jumps),
          first_(state.targets[0]), width_(static_cast<std::uint32_t>(mover.size().width)),
          ground_places_(static_cast<std::uint32_t>(mover.size().area())), start_(mover.number_of(state.start)),
          longest_sweep_(mover.ground.weights.empty() ? 64 : 0),
          has_shortcuts_(!state.premises.shortcuts.starts.empty()) {}

    void begin() {
        queue_.clear();
        state_.arrival = no_place;
        offer(start_, 0, 2 * start_, all_ways);
        queue_made();
        state_.node_count = made_;
    }

    /// Expands places while the budget lasts. True once the search is over.
    [[nodiscard]] bool run(std::uint32_t& budget) {
        Rect seen = Rect::at(state_.start.tile);
        std::uint32_t left = budget;
        for (; left > 0 && !weightless_; --left) {
            const std::uint32_t taken = queue_.pop();
            if (taken == RadixLists::end ||
                (state_.arrival != no_place && nodes_[taken].key > marks_[state_.arrival].cost)) {
                break;
            }
            PathNode& node = nodes_[taken];
            node.is_queued = false;
            const std::uint32_t number = node.number;
            const std::uint32_t cost = marks_[number].cost;
            const Place place = place_at(number);
            const Tile tile = place.tile;
            seen = {smaller(seen.x0, tile.x), smaller(seen.y0, tile.y), larger(seen.x1, tile.x + 1),
                    larger(seen.y1, tile.y + 1)};
            if (is_end(place)) {
                state_.arrival = smaller(state_.arrival, number);
                continue;
            }
            if (jumps_ != nullptr && place.deck == 0) {
                take_jumps({number, tile, cost, 0, node.ways, false}, std::make_index_sequence<8>{});
            } else if (place.deck == 0 && inner_.contains(tile) && cost <= INT32_MAX) {
                take_inner_steps(number, tile, cost, std::make_index_sequence<8>{});
            } else {
                take_steps(number, place, cost);
            }
            if (mover_.links != nullptr && mover_.links->any_from(tile)) {
                take_links(number, place, cost);
            }
            queue_made();
        }
        state_.node_count = made_;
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

    ELEVATION_INLINE void ask_for_landmarks(std::uint32_t number) const {
        if (landmarks_ != nullptr) {
            ask_for_line(&landmarks_[number].of[0]);
            ask_for_line(&landmarks_[number].of[2 * LandmarkCosts::landmarks - 1]);
        }
    }

    /// Tells a place of a way to it. A node that this makes waits for `queue_made`, while its landmarks' costs load.
    ELEVATION_INLINE void offer(std::uint32_t number, std::uint32_t cost, std::uint32_t source, std::uint8_t ways) {
        PathMark& mark = marks_[number];
        if (cost > mark.cost) {
            return;
        }
        if (mark.node != no_place) {
            offer_again(number, cost, source, ways);
            return;
        }
        ask_for_landmarks(number);
        if (jumps_ != nullptr) {
            ask_for_line(jumps_ + std::size_t{number < ground_places_ ? number : 0} * 8);
        }
        mark = {cost, made_};
        nodes_[made_++] = {number, 0, 0, 0, source, ways, true};
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t key_of(std::uint32_t number, std::uint32_t cost) const {
        return capped(std::uint64_t{cost} + estimate(number, place_at(number).tile));
    }

    ELEVATION_INLINE void queue_made() {
        for (; queued_ < made_; ++queued_) {
            const std::uint32_t number = nodes_[queued_].number;
            queue_.push(queued_, key_of(number, marks_[number].cost));
        }
    }

    /// `cost` is no higher than the place's.
    void offer_again(std::uint32_t number, std::uint32_t cost, std::uint32_t source, std::uint8_t ways) {
        PathMark& mark = marks_[number];
        PathNode& node = nodes_[mark.node];
        std::uint32_t key = node.key;
        if (cost < mark.cost) {
            key = key == UINT32_MAX ? key_of(number, cost) : key - (mark.cost - cost);
            mark.cost = cost;
            node.source = source;
            node.ways = ways;
            if (mark.node >= queued_) {
                return;
            }
            if (node.is_queued) {
                queue_.remove(mark.node);
            }
        } else {
            bool has_news = (ways & ~node.ways) != 0;
            node.ways |= ways;
            if (((source | node.source) & 1U) == 0) {
                node.source = smaller(node.source, source);
            } else {
                has_news = choose_by_free_links(number, source) || has_news;
            }
            if (!has_news || node.is_queued) {
                return;
            }
        }
        node.is_queued = true;
        queue_.push(mark.node, key);
    }

    /// Links that cost nothing can form a ring, so the way that ends in fewer of them wins. True if `source` does: the
    /// places beyond must then be told again.
    ELEVATION_NOINLINE bool choose_by_free_links(std::uint32_t number, std::uint32_t source) {
        const PathMark mark = marks_[number];
        if (number == start_ || mark.cost == UINT32_MAX) {
            return false;
        }
        const auto rank = [&](std::uint32_t way) {
            std::uint64_t free_links = 0;
            for (std::uint32_t at = way / 2; marks_[at].cost == mark.cost; at = nodes_[marks_[at].node].source / 2) {
                ++free_links;
                if (at == start_) {
                    break;
                }
            }
            return free_links << 32U | way;
        };
        if (rank(source) > rank(nodes_[mark.node].source)) {
            return false;
        }
        nodes_[mark.node].source = source;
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

    ELEVATION_NOINLINE void take_steps(std::uint32_t number, Place place, std::uint32_t cost) {
        const Floor& on = mover_.floor_of(place.deck);
        const Tile from = on.local(place.tile);
        for (const Step step : steps_from(on.exits, from)) {
            offer(number + static_cast<std::uint32_t>((step.to.y - from.y) * on.tiers.size.width + step.to.x - from.x),
                  capped(std::uint64_t{cost} + step_price(on, from, step.to, step.direction)), 2 * number, all_ways);
        }
    }

    /// The same for a tile of the ground that has eight neighbours, at a cost that no step can overflow. Whether one
    /// gains cannot be predicted, so all are asked, without a branch, before any is told.
    template <std::size_t... Ways>
    ELEVATION_INLINE void take_inner_steps(std::uint32_t number, Tile tile, std::uint32_t cost,
                                           std::index_sequence<Ways...> /*ways*/) {
        static constexpr std::uint8_t ones[3]{1, 1, 1};
        constexpr Tile by[]{neighbour({}, static_cast<Direction>(Ways))...};
        const Floor& on = mover_.ground;
        const std::uint8_t* const weights = on.weights.empty() ? &ones[1] : &on.weights[tile];
        const std::ptrdiff_t stride = on.weights.empty() ? 0 : on.weights.stride();
        const auto width = static_cast<std::ptrdiff_t>(width_);
        std::uint32_t costs[]{cost +
                              step_cost(static_cast<Direction>(Ways)) * weights[by[Ways].y * stride + by[Ways].x]...};
        if (mover_.climb_cost != 0 && !on.tiers.level.empty()) {
            const std::uint8_t* const level = &on.tiers.level[tile];
            const std::ptrdiff_t row = on.tiers.level.stride();
            ((costs[Ways] +=
              mover_.climb_cost * static_cast<std::uint32_t>(larger(level[by[Ways].y * row + by[Ways].x] - *level, 0))),
             ...);
        }
        const PathMark* const marks = marks_ + number;
        const unsigned gaining =
            ((static_cast<unsigned>(costs[Ways] <= marks[by[Ways].y * width + by[Ways].x].cost) << Ways) | ...);
        for (unsigned ways = gaining & on.exits[tile]; ways != 0; ways &= ways - 1) {
            const std::int32_t way = std::countr_zero(ways);
            if (costs[way] == cost) {
                weightless_ = neighbour(tile, static_cast<Direction>(way));
                return;
            }
            // The search is likely to go on this way.
            if (const std::uint32_t beyond = number + 2 * offsets_[way]; beyond < ground_places_) {
                ask_for_landmarks(beyond);
            }
            offer(number + offsets_[way], costs[way], 2 * number, all_ways);
        }
    }

    /// Where a jump ends.
    struct Landing {
        std::uint32_t number;
        Tile tile;
        std::uint64_t cost;
        std::int32_t steps; ///< 0: there is none.
        std::uint8_t onward;
        bool faces_goal;
    };

    template <Direction Way>
    [[nodiscard]] ELEVATION_INLINE Landing jump(const Landing& from) {
        const JumpRun run = jumps_[std::size_t{from.number} * 8 + static_cast<std::size_t>(Way)];
        std::int32_t facing = INT32_MAX;
        for (const PathTarget& target : targets()) {
            if (OneTarget || !target.ends.empty()) {
                facing = smaller(facing, steps_to_face(from.tile, Way, target.ends));
            }
        }
        if (facing > run.steps && run.onward == 0) {
            return {};
        }
        constexpr Tile by = neighbour({}, Way);
        const std::int32_t steps = smaller<std::int32_t>(facing, run.steps);
        const std::uint32_t price = step_price(mover_.ground, from.tile, {from.tile.x + by.x, from.tile.y + by.y}, Way);
        return {from.number + static_cast<std::uint32_t>((by.y * static_cast<std::int32_t>(width_) + by.x) * steps),
                {from.tile.x + by.x * steps, from.tile.y + by.y * steps},
                from.cost + std::uint64_t{price} * static_cast<std::uint32_t>(steps),
                steps,
                static_cast<std::uint8_t>(natural_ways(Way) | (steps == run.steps ? run.onward : 0)),
                facing <= run.steps};
    }

    template <Direction Way>
    ELEVATION_INLINE void take_jump(const Landing& from, std::uint32_t source) {
        Landing to = jump<Way>(from);
        if constexpr (is_diagonal(Way)) {
            constexpr auto left = static_cast<Direction>((static_cast<unsigned>(Way) + 1) % 8);
            constexpr auto right = static_cast<Direction>(static_cast<unsigned>(Way) - 1);
            // Where only straight runs branch off, they are taken at once, which spares a node. With weights, most are
            // better left until their turn comes.
            for (std::int32_t steps = to.steps;
                 steps < longest_sweep_ && to.onward == natural_ways(Way) && !to.faces_goal &&
                 (mover_.links == nullptr || !mover_.links->any_from(to.tile));
                 steps += to.steps) {
                take_jump<left>(to, source);
                take_jump<right>(to, source);
                to = jump<Way>(to);
            }
        }
        if (to.steps != 0) {
            offer(to.number, capped(to.cost), source, to.onward);
        }
    }

    template <std::size_t... Ways>
    ELEVATION_INLINE void take_jumps(const Landing& from, std::index_sequence<Ways...> /*ways*/) {
        ((((from.onward >> Ways) & 1) != 0 ? take_jump<static_cast<Direction>(Ways)>(from, 2 * from.number) : void()),
         ...);
    }

    ELEVATION_NOINLINE void take_links(std::uint32_t number, Place place, std::uint32_t cost) {
        for (const Move move : Moves<false>{mover_, place, 0, mover_.links->from(place)}) {
            if (move.place != place) {
                offer(mover_.number_of(move.place), capped(std::uint64_t{cost} + move.cost), 2 * number + 1, all_ways);
            }
        }
    }

    const Mover mover_; // Copies, which no store to a node can change as far as the compiler knows.
    PathState& state_;
    PathMark* const marks_;
    PathNode* const nodes_;
    RadixQueue<PathNode> queue_;
    const LandmarkCosts* const landmarks_;
    const JumpRun* const jumps_;
    const PathTarget first_;
    const std::uint32_t width_;
    const std::uint32_t ground_places_;
    const std::uint32_t start_;
    const std::int32_t longest_sweep_; ///< In diagonal steps, and at most `JumpRun::longest`.
    const bool has_shortcuts_;
    const Rect inner_ = Rect::of(mover_.size()).grown(-1);
    const std::uint32_t offsets_[8]{1,      width_ + 1,      width_,      width_ - 1,
                                    0U - 1, 0U - width_ - 1, 0U - width_, 1 - width_};
    std::uint32_t made_ = state_.node_count;
    std::uint32_t queued_ = made_; ///< The nodes from here on have no key yet.
    std::optional<Tile> weightless_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
