#pragma once

// A sweep is defined on whole positions: the body takes each point of a digital line in turn, and stops before the
// first that overlaps a wall. So no contact is ever rounded, and no wall is thin enough to pass. The points are not
// visited, though. The line is cut into stretches about a body long, and each wall near one is met by bisection.

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/bodies/walls.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::bodies {

/// The points from `start` to `start + move`, one for each unit of the longer axis.
class DigitalLine {
public:
    /// The shorter axis is rounded toward `lean`, or to the nearest if there is none.
    DigitalLine(Fine start, Fine move, Fine lean = {})
        : start_(start), move_(move), is_wide_(magnitude(move.x) >= magnitude(move.y)),
          steps_(magnitude(is_wide_ ? move.x : move.y)), rise_(magnitude(is_wide_ ? move.y : move.x)) {
        const std::int64_t outward = is_wide_ ? lean.y * move.y : lean.x * move.x;
        rounding_ = outward == 0 ? steps_ / 2 : (outward > 0 ? steps_ - 1 : 0);
    }

    [[nodiscard]] std::int64_t steps() const { return steps_; }
    [[nodiscard]] Fine move() const { return move_; }

    /// The edge of the map keeps `step` below 2²⁴.
    [[nodiscard]] Fine at(std::int64_t step) const {
        const std::int64_t risen = step == steps_ ? rise_ : (step == 0 ? 0 : (step * rise_ + rounding_) / steps_);
        const Fine gone = is_wide_ ? Fine{step, risen} : Fine{risen, step};
        return start_ + Fine{move_.x < 0 ? -gone.x : gone.x, move_.y < 0 ? -gone.y : gone.y};
    }

private:
    Fine start_;
    Fine move_;
    bool is_wide_;
    std::int64_t steps_;
    std::int64_t rise_;
    std::int64_t rounding_ = 0;
};

/// The first step from `first` to `last` that overlaps the wall, or `last` + 1.
[[nodiscard]] inline std::int64_t first_overlap(Body body, const DigitalLine& line, const Wall& wall,
                                                std::int64_t first, std::int64_t last) {
    bool skipped = false;
    for (std::int64_t count = last - first + 1; first <= last;) {
        const std::int64_t end = smaller(first + count - 1, last);
        if (!overlaps(body, Bounds::around(line.at(first), line.at(end)), wall)) {
            first = end + 1;
            count = std::exchange(skipped, true) ? count * 2 : larger<std::int64_t>(count / 2, 1);
        } else if (end == first) {
            break;
        } else {
            count = (end - first + 1) / 2;
            skipped = false;
        }
    }
    return first;
}

/// What a body touches when it is stopped.
struct Contact {
    Fine normal{};
    std::int64_t remoteness = INT64_MAX; ///< The least counts. So a flat wall hides the ends of its own pieces.

    /// Two corners that are as near as each other hold a disc between them.
    void add(const Contact& other) {
        if (other.remoteness < remoteness) {
            *this = other;
        } else if (other.remoteness == remoteness && normal.x != 0 && normal.y != 0 && other.normal != normal) {
            const Fine both = normal + other.normal;
            normal = both == Fine{} ? normal : both;
        }
    }
};

[[nodiscard]] inline Contact contact_with(Body body, Fine centre, Fine move, const Wall& wall) {
    if (overlaps(body, centre, wall)) {
        return {wall.opens, -1};
    }
    const Fine away = centre - wall.line.nearest_to(centre);
    if (body.is_disc) {
        return {away, dot_of(away, away)};
    }
    const bool beside = magnitude(away.x) >= body.radius_x_256ths;
    const bool corner_to_corner = beside && magnitude(away.y) >= body.radius_y_256ths;
    const bool stops_x = corner_to_corner ? magnitude(move.x) < magnitude(move.y) : beside;
    return {stops_x ? Fine{away.x, 0} : Fine{0, away.y}, corner_to_corner ? 1 : 0};
}

/// How far a body gets along a line.
struct Stop {
    std::int64_t step = -1; ///< The last that it takes. Before the first, it has no room.
    std::int32_t deck = 0;
    Contact contact{};
};

/// From step `first`, within one set of walls.
[[nodiscard]] inline Stop advance(const Walls& walls, Body body, const DigitalLine& line, std::int64_t first) {
    const Fine start = line.at(first);
    const std::int64_t stretch = larger(larger(body.radius_x_256ths, body.radius_y_256ths), body_unit) * 2;
    Stop stop{.step = line.steps()};
    for (std::int64_t step = first; step <= stop.step; step += stretch + 1) {
        const std::int64_t last = smaller(step + stretch, line.steps());
        const Bounds centres = Bounds::around(line.at(step), line.at(last));
        const bool no_room = walls.any_within(tiles_covered(body, centres), [&](const Wall& wall) {
            if (!overlaps(body, centres, wall)) {
                return false;
            }
            if (wall.is_solid() && step == first && overlaps(body, start, wall)) {
                return true;
            }
            if (!wall.stops(start, line.move())) {
                return false;
            }
            const std::int64_t limit = smaller(last, stop.step + 1);
            const std::int64_t met = first_overlap(body, line, wall, larger(step, first + 1), limit);
            if (met <= limit) {
                stop.contact = met <= stop.step ? Contact{} : stop.contact;
                stop.step = met - 1;
                stop.contact.add(contact_with(body, line.at(stop.step), line.move(), wall));
            }
            return false;
        });
        if (no_room) {
            return {};
        }
    }
    stop.deck = walls.deck_at(tile_under(line.at(stop.step)));
    return stop;
}

/// Along the whole line, from one set of walls to the next wherever the body fits in both.
[[nodiscard]] inline Stop follow(const Mover& mover, Body body, const DigitalLine& line, std::int32_t deck,
                                 std::int32_t wanted_deck) {
    if (!is_in_range(body) || !mover.contains({tile_under(line.at(0)), deck})) {
        return {};
    }
    Stop best{.deck = deck};
    for (std::int64_t first = 0;; first = best.step) {
        const Fine start = line.at(first);
        const Place place{tile_under(start), best.deck};
        const auto arrives = [&](const Walls& walls) {
            const Stop stop = walls.holds(place) ? advance(walls, body, line, first) : Stop{};
            if (stop.step >= 0 && walls.has_two_decks() &&
                !body_fits(mover, body, on_deck(line.at(stop.step), stop.deck))) {
                return false; // From the ground, a body can reach over one deck and not two.
            }
            const bool as_wanted = stop.step == line.steps() && stop.deck == wanted_deck;
            best = as_wanted || stop.step > best.step ? stop : best;
            return as_wanted;
        };
        const bool wants_other = wanted_deck != place.deck && wanted_deck >= 0 && wanted_deck < mover.floor_count();
        if (any_walls(mover, place.deck, tiles_covered(body, {start, start}), arrives) || mover.decks.empty() ||
            (best.step >= 0 && wants_other && arrives(Walls{mover, wanted_deck, wanted_deck == 0 ? 0 : place.deck})) ||
            best.step <= first) {
            return best;
        }
    }
}

/// A move in much the same direction that is below 2²⁶ on each axis: still longer than any map.
[[nodiscard]] inline Fine shortened(Fine move) {
    const std::int64_t parts = (larger(magnitude(move.x), magnitude(move.y)) >> 26) + 1;
    return parts == 1 ? move : Fine{move.x / parts, move.y / parts};
}

/// What is left of `rest` along a wall, or nothing if that would go against `wish`. Round a corner it is rounded away
/// from the corner, so that the slowest disc still gets by.
[[nodiscard]] inline Fine deflected(Fine rest, Fine normal, Fine wish) {
    if (normal.x == 0 || normal.y == 0) {
        const Fine along = normal.x == 0 ? Fine{rest.x, 0} : Fine{0, rest.y};
        return dot_of(along, wish) > 0 ? along : Fine{};
    }
    if (dot_of(rest, normal) >= 0) {
        return rest; // Only the line's rounding touched the corner.
    }
    const Fine left{-normal.y, normal.x};
    const Fine tangent = dot_of(rest, left) >= 0 ? left : Fine{} - left;
    if (dot_of(tangent, wish) < 0) {
        return {};
    }
    const std::int64_t share = larger<std::int64_t>(dot_of(rest, tangent), 1);
    const std::int64_t whole = dot_of(normal, normal);
    const auto part = [&](std::int64_t along, std::int64_t outward) {
        const std::int64_t length = (magnitude(along) * share + (along * outward > 0 ? whole - 1 : 0)) / whole;
        return along < 0 ? -length : length;
    };
    return {part(tangent.x, normal.x), part(tangent.y, normal.y)};
}

[[nodiscard]] inline SweepResult result_of(const DigitalLine& line, const Stop& stop) {
    return {on_deck(line.at(stop.step), stop.deck),
            stop.step == line.steps() ? SweepOutcome::clear : SweepOutcome::wall,
            static_cast<std::int32_t>(stop.contact.normal.x), static_cast<std::int32_t>(stop.contact.normal.y)};
}

} // namespace detail::inline ELEVATION_ISA::bodies

ELEVATION_API Position position_toward(Position from, Position to, std::int32_t distance_256ths) {
    using namespace detail::bodies;
    const Fine move = fine_of(to) - fine_of(from);
    const std::int64_t longer = detail::larger(detail::magnitude(move.x), detail::magnitude(move.y));
    if (longer == 0) {
        return to;
    }
    // The same direction with 2³⁰ on its longer axis, so that the root loses nothing.
    constexpr std::int64_t scale = std::int64_t{1} << 30;
    const Fine way{move.x * scale / longer, move.y * scale / longer};
    const std::int64_t length = detail::whole_root(dot_of(way, way));
    const std::int64_t distance = detail::larger(distance_256ths, 0);
    if (distance * scale >= longer * length) {
        return to;
    }
    const auto part = [&](std::int64_t of) { return (of * distance + (of < 0 ? -length : length) / 2) / length; };
    const Bounds between = Bounds::around(fine_of(from), fine_of(to));
    return on_deck(between.nearest_to(fine_of(from) + Fine{part(way.x), part(way.y)}), to.deck);
}

ELEVATION_API Status validate(Body body) {
    ELEVATION_TRY(detail::require_in_range("radius_x_256ths", body.radius_x_256ths, 1, max_body_radius));
    ELEVATION_TRY(detail::require_in_range("radius_y_256ths", body.radius_y_256ths, 1, max_body_radius));
    if (!detail::bodies::is_in_range(body)) {
        return Error{ErrorCode::invalid_argument, "a disc has one radius, not ", body.radius_x_256ths, " and ",
                     body.radius_y_256ths};
    }
    return {};
}

ELEVATION_API bool body_fits(const Mover& mover, Body body, Position position) {
    using namespace detail::bodies;
    const Fine centre = fine_of(position);
    const Place place = place_of(position);
    return is_in_range(body) && mover.contains(place) &&
           any_walls(mover, place.deck, tiles_covered(body, {centre, centre}),
                     [&](const Walls& walls) { return walls.holds(place) && walls.leave_room(body, centre); });
}

ELEVATION_API SweepResult sweep_body(const Mover& mover, Body body, Position from, Position to) {
    using namespace detail::bodies;
    const DigitalLine line{fine_of(from), fine_of(to) - fine_of(from)};
    const Stop stop = follow(mover, body, line, from.deck, to.deck);
    return stop.step < 0 ? SweepResult{from, SweepOutcome::no_room} : result_of(line, stop);
}

ELEVATION_API SweepResult slide_body(const Mover& mover, Body body, Position from, Position to) {
    using namespace detail::bodies;
    constexpr std::int32_t most_turns = 4;
    SweepResult result = sweep_body(mover, body, from, to);
    const Fine wish = shortened(fine_of(to) - fine_of(from));
    Fine goal = fine_of(to);
    for (std::int32_t turn = 0; turn < most_turns && result.outcome == SweepOutcome::wall; ++turn) {
        const Fine start = fine_of(result.position);
        const Fine normal{result.normal_x, result.normal_y};
        const DigitalLine line{start, deflected(shortened(goal - start), normal, wish), normal};
        const Stop stop = line.steps() == 0 ? Stop{} : follow(mover, body, line, result.position.deck, to.deck);
        if (stop.step < 0) {
            break;
        }
        if (stop.step == line.steps()) {
            result.position = result_of(line, stop).position;
            break;
        }
        result = result_of(line, stop);
        goal = start + line.move();
    }
    return result;
}

} // namespace elevation
