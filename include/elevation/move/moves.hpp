#pragma once

// A mover's map as a directed graph, for a pathfinder of your own. Nothing here allocates.

#include <elevation/move/mover.hpp>
#include <elevation/tiers/graph.hpp>

namespace elevation {

/// An edge of the graph: a step, or a link.
struct Move {
    Place place{};              ///< Its other end: where it leads for `moves_from`, where it starts for `moves_into`.
    std::uint32_t cost = 0;     ///< Up to `max_link_cost`, so add costs in 64 bits if links may be that dear.
    Direction direction{};      ///< The way that a step goes.
    const Link* link = nullptr; ///< Null for a step.
};

/// The moves out of one place, or into it, for a range-based `for`: the steps, with the neighbour to the east first and
/// then anticlockwise, and then the links that are open. It is its own iterator, and must not outlast the mover.
template <bool Inward>
class Moves {
public:
    using value_type = Move;
    using difference_type = std::ptrdiff_t;

    Moves() = default;

    /// `neighbours` has the `exit_bit` of the way to each neighbour that a step joins to `place`.
    ELEVATION_PER_ISA Moves(const Mover& mover, Place place, std::uint8_t neighbours, std::span<const Link> links)
        : mover_(&mover), steps_(place.tile, neighbours), deck_(place.deck), link_(links.data()),
          last_(links.data() + links.size()) {
        if (link_ != last_ && !mover.can_stand(place)) {
            link_ = last_;
        }
        skip_closed_links();
    }

    [[nodiscard]] Moves begin() const { return *this; }
    [[nodiscard]] Moves end() const { return {}; }
    [[nodiscard]] bool empty() const { return steps_.empty() && link_ == last_; }

    [[nodiscard]] Move operator*() const {
        if (steps_.empty()) {
            return {Inward ? link_->from : link_->to, link_->cost, Direction{}, link_};
        }
        const Step step = *steps_;
        const Direction way = Inward ? opposite(step.direction) : step.direction;
        const Tile start = Inward ? step.to : neighbour(step.to, opposite(way));
        return {{step.to, deck_}, mover_->cost_of_step({start, deck_}, way), way, nullptr};
    }

    ELEVATION_PER_ISA Moves& operator++() {
        if (steps_.empty()) {
            ++link_;
            skip_closed_links();
        } else {
            ++steps_;
        }
        return *this;
    }

    ELEVATION_PER_ISA Moves operator++(int) {
        const Moves before = *this;
        ++*this;
        return before;
    }

    friend bool operator==(const Moves& a, const Moves& b) {
        return a.steps_.exits() == b.steps_.exits() && a.last_ - a.link_ == b.last_ - b.link_;
    }

private:
    ELEVATION_PER_ISA void skip_closed_links() {
        while (link_ != last_ && !mover_->can_stand(Inward ? link_->from : link_->to)) {
            ++link_;
        }
    }

    const Mover* mover_ = nullptr;
    Steps steps_{};
    std::int32_t deck_ = 0;
    const Link* link_ = nullptr;
    const Link* last_ = nullptr;
};

/// Where a mover can go from a place, and at what cost. Nowhere from a place that does not exist.
[[nodiscard]] ELEVATION_PER_ISA inline Moves<false> moves_from(const Mover& mover, Place place) {
    if (!mover.contains(place)) {
        return {};
    }
    const Floor& on = mover.floor_of(place.deck);
    return {mover, place, steps_from(on.exits, on.local(place.tile)).exits(),
            mover.links != nullptr ? mover.links->from(place) : std::span<const Link>{}};
}

/// Where it can come from: the graph reversed, for a search that starts at the goal.
[[nodiscard]] ELEVATION_PER_ISA inline Moves<true> moves_into(const Mover& mover, Place place) {
    if (!mover.contains(place)) {
        return {};
    }
    const Floor& on = mover.floor_of(place.deck);
    const Tile tile = on.local(place.tile);
    std::uint8_t neighbours = 0;
    for (const Direction side : all_directions) {
        if ((on.exits.value_or(neighbour(tile, side), 0) & exit_bit(opposite(side))) != 0) {
            neighbours |= exit_bit(side);
        }
    }
    return {mover, place, neighbours, mover.links != nullptr ? mover.links->into(place) : std::span<const Link>{}};
}

/// The move that a route makes between two places that follow each other: the cheapest, and a step before a link.
/// Nothing if there is none, as when an edit has closed the way.
[[nodiscard]] ELEVATION_PER_ISA inline std::optional<Move> move_between(const Mover& mover, Place from, Place to) {
    std::optional<Move> best;
    for (const Move move : moves_from(mover, from)) {
        if (move.place == to && (!best || move.cost < best->cost)) {
            best = move;
        }
    }
    return best;
}

} // namespace elevation
