#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/shots/flight.hpp>
#include <elevation/tactics/shots.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::shots {

/// The first number after `low` of which `holds` is true. It is true of `high`, and of all from that first one on.
template <class Holds>
[[nodiscard]] std::int64_t first_where(std::int64_t low, std::int64_t high, const Holds& holds) {
    while (high - low > 1) {
        const std::int64_t middle = low + (high - low) / 2;
        (holds(middle) ? high : low) = middle;
    }
    return high;
}

[[nodiscard]] inline bool is_in_range(FinePoint point) {
    const std::int64_t reach = larger(magnitude<std::int64_t>(point.x_256ths), magnitude<std::int64_t>(point.y_256ths));
    return reach <= max_shot_reach && magnitude<std::int64_t>(point.z_256ths) <= max_shot_height;
}

[[nodiscard]] inline bool is_in_range(const Shot& shot) {
    return is_in_range(shot.from) && is_in_range(shot.to) && shot.arc_256ths >= 0 && shot.arc_256ths <= max_shot_height;
}

inline Status require_point(std::int64_t x, std::int64_t y, std::int64_t z) {
    ELEVATION_TRY(require_in_range("x_256ths", x, -max_shot_reach, max_shot_reach));
    ELEVATION_TRY(require_in_range("y_256ths", y, -max_shot_reach, max_shot_reach));
    return require_in_range("z_256ths", z, -max_shot_height, max_shot_height);
}

inline Status require_point(const char* name, FinePoint point) {
    const Status status = require_point(point.x_256ths, point.y_256ths, point.z_256ths);
    return status ? status : status.error().within(name);
}

/// The most that a shot can move along an axis, were it always as fast as at its steeper end.
[[nodiscard]] inline std::int32_t steps_of(const Shot& shot) {
    const std::int32_t across = larger(magnitude(shot.to.x_256ths - shot.from.x_256ths), //
                                       magnitude(shot.to.y_256ths - shot.from.y_256ths));
    return larger(larger(across, magnitude(shot.to.z_256ths - shot.from.z_256ths) + 4 * shot.arc_256ths), 1);
}

} // namespace detail::inline ELEVATION_ISA::shots

ELEVATION_API Status validate(const ShotGround& ground) {
    ELEVATION_TRY(validate(ground.tiers));
    ELEVATION_TRY(detail::require_in_range("tier_height_256ths", ground.tier_height_256ths, 1, max_shot_height / 256));
    ELEVATION_TRY(detail::allow_grid("smooth_256ths", ground.smooth_256ths, ground.tiers.size.corners()));
    ELEVATION_TRY(detail::allow_grid("centres_256ths", ground.centres_256ths, ground.tiers.size));
    return detail::allow_grid("holes", ground.holes, ground.tiers.size);
}

ELEVATION_API Status validate(const Shot& shot) {
    ELEVATION_TRY(detail::shots::require_point("from", shot.from));
    ELEVATION_TRY(detail::shots::require_point("to", shot.to));
    return detail::require_in_range("arc_256ths", shot.arc_256ths, 0, max_shot_height);
}

ELEVATION_API std::optional<std::int32_t> ground_height_256ths(const ShotGround& ground, std::int32_t x_256ths,
                                                               std::int32_t y_256ths) {
    using namespace detail::shots;
    const Tile tile{tile_holding(x_256ths, ground.tiers.size.width), tile_holding(y_256ths, ground.tiers.size.height)};
    const SolidTile solid{ground, tile};
    if (!solid.is_solid()) {
        return std::nullopt;
    }
    const std::int64_t height =
        solid.height(x_256ths - tile.x * tile_width, y_256ths - tile.y * tile_width, tile_width);
    return static_cast<std::int32_t>(-detail::divide_down(-height, tile_width));
}

ELEVATION_API Result<Shot> ballistic_shot(FinePoint from, FinePoint velocity, std::int32_t gravity_256ths,
                                          std::int32_t ticks) {
    using namespace detail::shots;
    ELEVATION_TRY(require_point("from", from));
    ELEVATION_TRY(detail::require_in_range("gravity_256ths", gravity_256ths, 0, max_shot_height));
    ELEVATION_TRY(detail::require_in_range("ticks", ticks, 0, UINT16_MAX));
    const std::int64_t time = ticks;
    const std::int64_t twice_the_fall = gravity_256ths * time * time;
    const std::int64_t x = from.x_256ths + velocity.x_256ths * time;
    const std::int64_t y = from.y_256ths + velocity.y_256ths * time;
    const std::int64_t z = from.z_256ths + velocity.z_256ths * time - detail::divide_nearest(twice_the_fall, 2);
    const std::int64_t arc = detail::divide_nearest(twice_the_fall, 8);
    if (const Status status = require_point(x, y, z); !status) {
        return status.error().within("after ", ticks, " ticks");
    }
    ELEVATION_TRY(detail::require_in_range("arc_256ths", arc, 0, max_shot_height));
    return Shot{from,
                {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), static_cast<std::int32_t>(z)},
                static_cast<std::int32_t>(arc)};
}

ELEVATION_API FinePoint point_along(const Shot& shot, std::int32_t step, std::int32_t steps) {
    using namespace detail::shots;
    if (!is_in_range(shot)) {
        return shot.from;
    }
    const std::int32_t whole = detail::clamped(steps, 1, most_steps);
    const Moment at{detail::clamped(step, 0, whole), whole};
    const auto between = [&at](std::int32_t from, std::int32_t to, std::int64_t lift) {
        return from +
               static_cast<std::int32_t>(detail::divide_nearest(tile_width * (to - from) * at.part + lift, at.scale()));
    };
    return {between(shot.from.x_256ths, shot.to.x_256ths, 0), between(shot.from.y_256ths, shot.to.y_256ths, 0),
            between(shot.from.z_256ths, shot.to.z_256ths, lift_of(shot.arc_256ths, at))};
}

ELEVATION_API Impact first_impact(const ShotGround& ground, const Shot& shot) {
    using namespace detail::shots;
    if (!is_in_range(shot)) {
        return {ImpactKind::out_of_range, shot.from, shot.from.tile()};
    }
    const std::int32_t steps = steps_of(shot);
    const Flight flight{ground, shot.from, shot.to};
    Crossing hit{};
    Moment clear{0, 1};
    const bool arrives = flight.every_crossing(shot.arc_256ths, [&](const Crossing& crossing) {
        const bool passes = crossing.is_cleared_by(shot.arc_256ths);
        clear = passes ? crossing.at : clear;
        hit = crossing;
        return passes;
    });
    if (arrives) {
        return {ImpactKind::none, shot.to, shot.to.tile(), steps, steps};
    }
    std::int64_t step = hit.at.part * steps / hit.at.whole;
    if (hit.kind == ImpactKind::ground) {
        // Between two crossings of one triangle, the shot goes under once.
        const SolidTile solid{ground, hit.tile};
        const auto is_under = [&](std::int64_t part) {
            const Moment at{part, steps};
            return !Crossing{at, flight.depth_over(solid, hit.tile, at), hit.tile, hit.kind}.is_cleared_by(
                shot.arc_256ths);
        };
        step = first_where(clear.part * steps / clear.whole, step + 1, is_under) - 1;
    }
    const auto last = static_cast<std::int32_t>(step);
    return {hit.kind, point_along(shot, last, steps), hit.tile, last, steps, hit.normal.x, hit.normal.y};
}

ELEVATION_API std::optional<std::int32_t> lowest_arc_256ths(const ShotGround& ground, FinePoint from, FinePoint to,
                                                            std::int32_t highest_256ths) {
    using namespace detail::shots;
    const std::int32_t highest = detail::smaller(highest_256ths, max_shot_height);
    if (!is_in_range({from, to, highest})) {
        return std::nullopt;
    }
    std::int32_t arc = 0;
    const bool clears = Flight{ground, from, to}.every_crossing(arc, [&](const Crossing& crossing) {
        if (crossing.is_cleared_by(arc)) {
            return true;
        }
        if (!crossing.is_cleared_by(highest)) {
            return false;
        }
        // The lift of an arc of 1 lies between these two, which leaves a short search.
        const std::int64_t unit = lift_of(1, crossing.at);
        const std::int64_t low = detail::larger<std::int64_t>(arc, crossing.depth / (unit + 1));
        const std::int64_t high = detail::smaller<std::int64_t>(highest, crossing.depth / unit + 1);
        arc = static_cast<std::int32_t>(
            first_where(low, high, [&](std::int64_t tried) { return crossing.is_cleared_by(tried); }));
        return true;
    });
    return clears ? std::optional{arc} : std::nullopt;
}

} // namespace elevation
