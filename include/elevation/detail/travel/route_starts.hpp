#pragma once

// What the calls that write a value for each place share: their checks, and where routes begin.

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/travel/travel_job.hpp>
#include <elevation/detail/walk/walk_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `name` is "source" or "goal".
[[nodiscard]] inline Status require_places(const char* name, std::span<const Place> places, const Mover& mover) {
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (mover.contains(places[i])) {
            continue;
        }
        const Place place = places[i];
        return place.deck == 0
                   ? Error{ErrorCode::invalid_argument, name,        " ", i, " is at ", place.tile,
                           ", off the map of ",         mover.size()}
                   : Error{ErrorCode::invalid_argument,   name, " ", i, " is at ", place.tile, " on deck ", place.deck,
                           ", and there is no such place"};
    }
    return {};
}

[[nodiscard]] inline Status require_one_a_place(const char* name, std::size_t count, const Mover& mover) {
    if (count != mover.place_count()) {
        return Error{ErrorCode::size_mismatch, name,     " has ", count, " values, and the mover has ",
                     mover.place_count(),      " places"};
    }
    return {};
}

/// No more values than a mover has places.
template <class T>
[[nodiscard]] Grid<T> as_row(std::span<T> values) {
    return {values.data(), {static_cast<std::int32_t>(values.size()), 1}};
}

/// `out` has a value for each place, and is none of the mover's grids.
template <class T>
[[nodiscard]] Status require_output(const char* name, std::span<T> out, const Mover& mover) {
    ELEVATION_TRY(require_one_a_place(name, out.size(), mover));
    for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
        const Floor& on = mover.floor_of(deck);
        ELEVATION_TRY(require_apart_from(name, as_row(out), on.tiers));
        ELEVATION_TRY(require_own_grid(name, as_row(out), "exits", on.exits));
        ELEVATION_TRY(require_own_grid(name, as_row(out), "weights", on.weights));
    }
    return {};
}

[[nodiscard]] inline std::size_t link_count(const Mover& mover) {
    return mover.links != nullptr ? mover.links->all().size() : 0;
}

/// Calls `start(RouteStart)` for each source, and for the places where the routes of a blocked one begin.
template <class Start>
void for_each_start(const Mover& mover, std::span<const Place> sources, bool toward, const Start& start) {
    for (const Place source : sources) {
        start(RouteStart{source, 0});
        if (mover.side != 1 || mover.can_stand(source)) {
            continue;
        }
        const Floor& on = mover.floor_of(source.deck);
        for (const Step step : Steps{source.tile, exits_if_open(on.tiers, on.local(source.tile))}) {
            const Place beside{step.to, source.deck};
            start(RouteStart{beside, toward ? mover.cost_of_step(beside, opposite(step.direction))
                                            : mover.cost_of_step(source, step.direction)});
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
