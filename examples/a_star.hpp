#pragma once

// A* over a mover's graph, short enough to copy and bend to your game. It keeps its memory between searches, and gets
// its speed from the library's landmarks and jump points.

#include <elevation/move/goal.hpp>
#include <elevation/move/jump_points.hpp>
#include <elevation/move/landmarks.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace elevation::example {

class AStar {
public:
    /// What the mover points to, and both indexes, must outlive it and follow each edit.
    AStar(const Mover& mover, const Landmarks& landmarks, const JumpPoints& jumps)
        : mover_(mover), landmarks_(&landmarks), jumps_(&jumps), nodes_(mover.place_count()) {}

    /// A shortest route, both ends included; empty if there is none.
    [[nodiscard]] std::vector<Place> find(Place start, Place goal) {
        goal_ = goal;
        goal_number_ = mover_.number_of(goal);
        if (!mover_.can_stand(start) || !mover_.can_stand(goal) ||
            landmarks_->rules_out(mover_.number_of(start), goal_number_)) {
            return {};
        }
        ++search_; // Every node is forgotten, and none is touched.
        open_.clear();
        reach(start, {.ways = all_ways});
        while (!open_.empty()) {
            std::pop_heap(open_.begin(), open_.end(), std::greater<>{});
            const std::uint32_t number = open_.back().number;
            open_.pop_back();
            if (number == goal_number_) {
                return route_to(number);
            }
            expand(number);
        }
        return {};
    }

private:
    static constexpr std::uint8_t all_ways = 0xFF;

    struct Node {
        std::uint64_t cost = 0;
        std::uint64_t search = 0; ///< The rest is stale unless this is `search_`.
        std::uint32_t parent = no_place;
        std::uint8_t ways = 0;  ///< The directions to jump in from here.
        std::uint8_t tried = 0; ///< Those that have been.
        bool by_jump = false;
    };

    /// Of equal totals the nearest to the goal goes first, and then the lowest number, so every machine agrees.
    struct Candidate {
        std::uint64_t total;
        std::uint32_t rest;
        std::uint32_t number;

        friend auto operator<=>(const Candidate&, const Candidate&) = default;
    };

    void expand(std::uint32_t number) {
        const Node node = nodes_[number];
        const auto untried = static_cast<std::uint8_t>(node.ways & ~node.tried);
        if (untried == 0) {
            return; // It was queued twice.
        }
        nodes_[number].tried = node.ways;
        const Place place = mover_.place_at(number);
        const bool on_ground = place.deck == 0;
        for (const Step step : Steps{place.tile, on_ground ? untried : std::uint8_t{0}}) {
            if (const std::optional<JumpPoint> jump =
                    jumps_->next(mover_, place.tile, step.direction, Rect::at(goal_.tile))) {
                reach(jump->tile,
                      {.cost = node.cost + jump->cost, .parent = number, .ways = jump->onward, .by_jump = true});
            }
        }
        if (!on_ground || (mover_.links != nullptr && mover_.links->any_from(place.tile))) {
            for (const Move move : moves_from(mover_, place)) {
                if (!on_ground || move.link != nullptr) {
                    reach(move.place, {.cost = node.cost + move.cost, .parent = number, .ways = all_ways});
                }
            }
        }
    }

    void reach(Place place, const Node& arrival) {
        const std::uint32_t number = mover_.number_of(place);
        Node& node = nodes_[number];
        if (node.search != search_ || arrival.cost < node.cost) {
            node = arrival;
            node.search = search_;
        } else if (arrival.cost == node.cost && (arrival.ways & ~node.ways) != 0) {
            node.ways |= arrival.ways;
        } else {
            return;
        }
        const std::uint32_t rest = std::max(travel_estimate(mover_, place.tile, Rect::at(goal_.tile)),
                                            landmarks_->estimate(number, goal_number_));
        open_.push_back({node.cost + rest, rest, number});
        std::push_heap(open_.begin(), open_.end(), std::greater<>{});
    }

    [[nodiscard]] std::vector<Place> route_to(std::uint32_t number) const {
        std::vector<Place> route{mover_.place_at(number)};
        for (; nodes_[number].parent != no_place; number = nodes_[number].parent) {
            const Place parent = mover_.place_at(nodes_[number].parent);
            while (route.back() != parent) {
                const Tile at = route.back().tile;
                const Tile next{std::clamp(parent.tile.x, at.x - 1, at.x + 1),
                                std::clamp(parent.tile.y, at.y - 1, at.y + 1)};
                route.push_back(nodes_[number].by_jump ? Place{next} : parent);
            }
        }
        std::reverse(route.begin(), route.end());
        return route;
    }

    Mover mover_;
    const Landmarks* landmarks_;
    const JumpPoints* jumps_;
    std::vector<Node> nodes_;
    std::vector<Candidate> open_;
    std::uint64_t search_ = 0;
    Place goal_{};
    std::uint32_t goal_number_ = 0;
};

} // namespace elevation::example
