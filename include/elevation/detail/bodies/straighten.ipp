#pragma once

#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/grid/tile_line.hpp>
#include <elevation/move/body.hpp>
#include <elevation/move/moves.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::bodies {

// Costs here are lengths times weights. A shortcut's length is rounded down and a diagonal step's up, so that steps in
// one line never seem cheaper than the line.
inline constexpr std::int64_t tile_length = 1 << 14;
inline constexpr std::int64_t half_diagonal = 11586;

/// Whether a route goes from `from` to `to` by a step, and not by a link.
[[nodiscard]] inline bool is_step(const Mover& mover, Place from, Place to) {
    const std::optional<Move> move = move_between(mover, from, to);
    return move && move->link == nullptr;
}

[[nodiscard]] inline std::int64_t cost_of_climb(const Mover& mover, const Floor& on, Tile from, Tile to) {
    const std::int64_t rise = larger(on.tiers.level_at(to) - on.tiers.level_at(from), 0);
    return rise * (mover.climb_cost * tile_length / straight_cost);
}

[[nodiscard]] inline std::int64_t cost_of_steps(const Mover& mover, std::span<const Place> steps) {
    const Floor& on = mover.floor_of(steps.front().deck);
    std::int64_t cost = 0;
    for (std::size_t i = 1; i < steps.size(); ++i) {
        const Tile from = on.local(steps[i - 1].tile);
        const Tile to = on.local(steps[i].tile);
        const std::int64_t half = from.x != to.x && from.y != to.y ? half_diagonal : tile_length / 2;
        cost += half * (on.weights.value_or(from, 1) + on.weights.value_or(to, 1)) + cost_of_climb(mover, on, from, to);
    }
    return cost;
}

/// Whether one straight line may replace some steps.
[[nodiscard]] inline bool is_shortcut(const Mover& mover, Body body, std::span<const Place> steps) {
    const Floor& on = mover.floor_of(steps.front().deck);
    const Tile start = on.local(steps.front().tile);
    const Tile end = on.local(steps.back().tile);
    const std::int64_t across = (end.x - start.x) * tile_length;
    const std::int64_t along = (end.y - start.y) * tile_length;
    const std::int64_t length = whole_root(across * across + along * along);
    std::int64_t cost = 0;
    std::int64_t gone = 0;
    const bool is_legal = every_step_along(start, end, [&](const LineStep& step) {
        const std::int64_t before = std::exchange(gone, length * step.along / step.length);
        cost += (gone - before) * on.weights.value_or(step.from, 1) + cost_of_climb(mover, on, step.from, step.to);
        return (on.exits.value_or(step.from, 0) & exit_bit(step.direction)) != 0;
    });
    if (!is_legal || cost + (length - gone) * on.weights.value_or(end, 1) > cost_of_steps(mover, steps)) {
        return false;
    }
    const Position goal = position_of(steps.back(), mover.side);
    const SweepResult swept = sweep_body(mover, body, position_of(steps.front(), mover.side), goal);
    return swept.outcome == SweepOutcome::clear && swept.position == goal;
}

/// How many of some steps one line replaces, from the first: at least that one. It doubles its reach and then bisects,
/// so a long, straight route costs a few sweeps and not one for each tile.
[[nodiscard]] inline std::size_t steps_in_line(const Mover& mover, Body body, std::span<const Place> steps) {
    std::size_t good = 1;
    std::size_t bad = steps.size();
    while (good + 1 < bad) {
        const std::size_t count = bad == steps.size() ? smaller(good * 2, bad - 1) : (good + bad) / 2;
        (is_shortcut(mover, body, steps.first(count + 1)) ? good : bad) = count;
    }
    return good;
}

} // namespace detail::inline ELEVATION_ISA::bodies

ELEVATION_API std::span<Place> straighten_route(const Mover& mover, Body body, std::span<Place> route) {
    std::size_t kept = detail::smaller<std::size_t>(route.size(), 1);
    for (std::size_t at = 0, last_step = 0; at + 1 < route.size();) {
        last_step = detail::larger(last_step, at);
        while (last_step + 1 < route.size() && detail::bodies::is_step(mover, route[last_step], route[last_step + 1])) {
            ++last_step;
        }
        at += detail::bodies::steps_in_line(mover, body, route.subspan(at, last_step - at + 1));
        route[kept++] = route[at];
    }
    return route.first(kept);
}

} // namespace elevation
