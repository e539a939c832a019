#pragma once

// A search aims at the places nearest to the goals that nothing rules out. If it reaches none, a flood learns how near
// the unit can get, and a second search aims there. Either way the same search writes the route.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/path/a_star.hpp>
#include <elevation/move/path.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

[[nodiscard]] inline Status require_path_arguments(const Mover& mover, const PathState& state,
                                                   const PathOptions& options) {
    ELEVATION_TRY(validate(mover, Rect{}));
    const std::uint32_t places = mover.place_count();
    if (state.marks.size() < places) {
        return Error{ErrorCode::size_mismatch,
                     "search has room for ",
                     state.marks.size(),
                     " places, and the mover has ",
                     places,
                     ": create it for this mover"};
    }
    if (options.landmarks != nullptr && options.landmarks->place_count() != places) {
        return Error{ErrorCode::size_mismatch, "landmarks are for ", options.landmarks->place_count(),
                     " places, and the mover has ", places};
    }
    if (options.jump_points != nullptr && options.jump_points->size() != mover.size()) {
        return Error{ErrorCode::size_mismatch, "jump points are for a map of ", options.jump_points->size(), ", not ",
                     mover.size()};
    }
    if (options.regions != nullptr && options.regions->size() != mover.size()) {
        return Error{ErrorCode::size_mismatch, "regions are for a map of ", options.regions->size(), ", not ",
                     mover.size()};
    }
    return require_in_range("budget", options.budget, 1, UINT32_MAX);
}

[[nodiscard]] inline Status require_start(const Mover& mover, Place start) {
    if (mover.contains(start)) {
        return {};
    }
    return start.deck == 0
               ? Error{ErrorCode::invalid_argument, "the start is at ", start.tile, ", off the map of ", mover.size()}
               : Error{ErrorCode::invalid_argument,     "the start is at ", start.tile, " on deck ", start.deck,
                       ", where there is no such place"};
}

[[nodiscard]] inline Status require_path_goals(const Mover& mover, std::span<const Goal> goals) {
    for (std::size_t i = 0; i < goals.size(); ++i) {
        const Rect area = goals[i].area;
        if (area.empty() || area.clipped(Rect::at({}).grown(max_goal_offset)) != area) {
            return Error{ErrorCode::invalid_argument,
                         "goal ",
                         i,
                         " is ",
                         area,
                         ", and must have a tile, and lie within ",
                         max_goal_offset,
                         " tiles of the map's corner"};
        }
        if (goals[i].deck < 0 || goals[i].deck >= mover.floor_count()) {
            return Error{ErrorCode::invalid_argument, "goal ",           i, " is on deck ", goals[i].deck,
                         ", and the mover has ",      mover.decks.size()};
        }
    }
    return {};
}

/// Takes one search through its stages.
class PathFinder {
public:
    PathFinder(const Mover& mover, PathState& state, const PathOptions& options)
        : mover_(mover), state_(state), options_(options), budget_(options.budget) {}

    [[nodiscard]] Result<PathResult> run(Buffer<Place>& route) {
        Result<PathResult> result = advance(route);
        if (state_.stage == PathStage::idle) {
            state_.forget();
        }
        return result;
    }

private:
    [[nodiscard]] Result<PathResult> advance(Buffer<Place>& route) {
        const PathPremises premises{options_.landmarks != nullptr ? costs_of(*options_.landmarks) : nullptr,
                                    options_.landmarks != nullptr ? options_.landmarks->revision() : 0,
                                    options_.jump_points != nullptr ? runs_of(*options_.jump_points) : nullptr,
                                    mover_.links != nullptr ? mover_.links->shortcuts() : Shortcuts{},
                                    mover_.size(),
                                    mover_.place_count(),
                                    options_.or_nearest};
        if (std::exchange(state_.premises, premises) != premises || state_.stage == PathStage::begin) {
            begin();
        }
        while (state_.stage != PathStage::idle && budget_ > 0) {
            if (state_.stage == PathStage::flood) {
                flood();
            } else {
                ELEVATION_TRY(state_.targets.size() == 1 ? search<true>() : search<false>());
            }
        }
        const std::uint32_t expanded = options_.budget - budget_;
        if (state_.stage != PathStage::idle || state_.arrival == no_place) {
            route.clear();
            return PathResult{state_.stage == PathStage::idle ? PathOutcome::none : PathOutcome::pending, 0, expanded};
        }
        const std::uint32_t cost = state_.marks[state_.arrival].cost;
        if (cost > max_path_cost) {
            return Error{ErrorCode::too_large,
                         "the route from ",
                         state_.start.tile,
                         " to ",
                         mover_.place_at(state_.arrival).tile,
                         " costs more than the limit of ",
                         max_path_cost};
        }
        ELEVATION_TRY(write(route));
        return PathResult{state_.gap == 0 ? PathOutcome::goal : PathOutcome::nearest, cost, expanded};
    }

    void begin() {
        state_.stage = PathStage::idle;
        state_.arrival = no_place;
        state_.flooded = 0;
        if (!state_.targets.empty() && mover_.can_stand(state_.start)) {
            state_.gap = Ends{mover_, state_.start, options_}.least_hopeful_gap(state_.targets,
                                                                                options_.or_nearest ? no_gap : 0);
            if (state_.gap != no_gap) {
                begin_search();
            }
        }
    }

    void begin_search() {
        const Ends ends{mover_, state_.start, options_};
        // An edit anywhere may open a way to a goal that was given up.
        state_.seen = state_.gap == 0 ? Rect{} : everywhere;
        for (PathTarget& target : state_.targets) {
            ends.aim(target, state_.gap);
            state_.seen = state_.seen.joined(target.ends);
        }
        state_.forget();
        state_.targets.size() == 1 ? AStar<true>{mover_, state_}.begin() : AStar<false>{mover_, state_}.begin();
        state_.stage = PathStage::search;
    }

    template <bool OneTarget>
    [[nodiscard]] Status search() {
        AStar<OneTarget> a_star{mover_, state_};
        const bool is_over = a_star.run(budget_);
        if (const std::optional<Tile> tile = a_star.weightless()) {
            state_.stage = PathStage::idle;
            return validate(mover_, Rect::at(*tile));
        }
        if (is_over) {
            state_.stage = PathStage::idle;
            // After a flood, only an index that missed an edit can fail the search, and another flood would not help.
            if (state_.arrival == no_place && options_.or_nearest && state_.flooded == 0) {
                begin_flood();
            }
        }
        return {};
    }

    void add_to_flood(std::uint32_t number) {
        if (state_.marks[number].node == no_place) {
            state_.marks[number].node = state_.node_count;
            state_.nodes[state_.node_count++].number = number;
        }
    }

    void begin_flood() {
        state_.forget();
        add_to_flood(mover_.number_of(state_.start));
        state_.gap = no_gap;
        state_.seen = everywhere;
        state_.stage = PathStage::flood;
    }

    void flood() {
        for (; budget_ > 0 && state_.flooded < state_.node_count; --budget_) {
            const std::uint32_t number = state_.nodes[state_.flooded++].number;
            const Place place = mover_.place_at(number);
            const std::uint64_t gap = least_gap(place, state_.targets);
            if (gap < state_.gap && mover_.can_stand(place)) {
                state_.gap = gap;
            }
            for_each_successor(mover_, number, place, [&](std::uint32_t next) { add_to_flood(next); });
        }
        if (state_.flooded == state_.node_count) {
            state_.stage = PathStage::idle;
            if (state_.gap != no_gap) {
                begin_search();
            }
        }
    }

    /// Calls `visit` with each straight leg of the route, from the last: its end, its length, and one step back along
    /// it. From one node to the next, a route takes its diagonal steps first.
    template <class Visit>
    void for_each_leg(const Visit& visit) const {
        const std::uint32_t start = mover_.number_of(state_.start);
        Place end = mover_.place_at(state_.arrival);
        for (std::uint32_t at = state_.arrival; at != start;) {
            const std::uint32_t source = state_.nodes[state_.marks[at].node].source;
            at = source / 2;
            const Place before = mover_.place_at(at);
            if (source % 2 == 1) {
                visit(end, 1, Tile{});
            } else {
                const Tile back{before.tile.x - end.tile.x, before.tile.y - end.tile.y};
                const Tile slant{clamped(back.x, -1, 1), clamped(back.y, -1, 1)};
                const std::int32_t diagonals = smaller(magnitude(back.x), magnitude(back.y));
                const Tile bend{back.x - diagonals * slant.x, back.y - diagonals * slant.y};
                visit(end, magnitude(bend.x + bend.y), Tile{clamped(bend.x, -1, 1), clamped(bend.y, -1, 1)});
                visit(Place{{end.tile.x + bend.x, end.tile.y + bend.y}, end.deck}, diagonals, slant);
            }
            end = before;
        }
    }

    [[nodiscard]] Status write(Buffer<Place>& route) const {
        std::size_t count = 1;
        for_each_leg([&](Place, std::int32_t steps, Tile) { count += static_cast<std::size_t>(steps); });
        if (count > route.capacity()) {
            ELEVATION_TRY(route.reserve(count + count / 2));
        }
        ELEVATION_TRY(route.resize(count));
        Place* out = route.end();
        for_each_leg([&](Place end, std::int32_t steps, Tile back) {
            for (std::int32_t i = 0; i < steps; ++i) {
                *--out = {{end.tile.x + i * back.x, end.tile.y + i * back.y}, end.deck};
            }
        });
        route[0] = state_.start;
        return {};
    }

    const Mover& mover_;
    PathState& state_;
    const PathOptions& options_;
    std::uint32_t budget_;
};

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<PathSearch> PathSearch::create(const Mover& mover, Allocator allocator) {
    ELEVATION_TRY(validate(mover));
    PathSearch made;
    made.state_.marks = Buffer<detail::PathMark>{allocator};
    made.state_.nodes = Buffer<detail::PathNode>{allocator};
    made.state_.targets = Buffer<detail::PathTarget>{allocator};
    ELEVATION_TRY(made.state_.marks.resize(mover.place_count()));
    ELEVATION_TRY(made.state_.nodes.reserve(mover.place_count()));
    ELEVATION_TRY(made.state_.targets.reserve(64));
    return made;
}

ELEVATION_API bool PathSearch::update(Rect dirty) {
    // An expansion has read the exits along two diagonal runs at most, along the runs that branch from them, and beside
    // those.
    const std::int32_t reach = state_.premises.jumps != nullptr ? 3 * detail::JumpRun::longest + 4 : 2;
    if (!is_pending() || dirty.clipped(state_.seen.grown(reach)).empty()) {
        return false;
    }
    state_.stage = detail::PathStage::begin;
    return true;
}

ELEVATION_API Result<PathResult> find_path(const Mover& mover, Place start, std::span<const Goal> goals,
                                           Buffer<Place>& route, PathSearch& search, const PathOptions& options) {
    detail::PathState& state = detail::state_of(search);
    ELEVATION_TRY(detail::require_path_arguments(mover, state, options));
    ELEVATION_TRY(detail::require_start(mover, start));
    ELEVATION_TRY(detail::require_path_goals(mover, goals));
    ELEVATION_TRY(state.targets.resize(goals.size()));
    for (std::size_t i = 0; i < goals.size(); ++i) {
        state.targets[i].goal = goals[i];
    }
    state.start = start;
    state.stage = detail::PathStage::begin;
    return detail::PathFinder{mover, state, options}.run(route);
}

ELEVATION_API Result<PathResult> resume_path(const Mover& mover, Buffer<Place>& route, PathSearch& search,
                                             const PathOptions& options) {
    if (!search.is_pending()) {
        return Error{ErrorCode::invalid_argument, "no search is pending: begin one with find_path"};
    }
    ELEVATION_TRY(detail::require_path_arguments(mover, detail::state_of(search), options));
    ELEVATION_TRY(detail::require_start(mover, detail::state_of(search).start));
    return detail::PathFinder{mover, detail::state_of(search), options}.run(route);
}

} // namespace elevation
