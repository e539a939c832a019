#pragma once

#include <elevation/detail/drape/draped_line.hpp>
#include <elevation/detail/drape/draped_quad.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/drape.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::draping {

[[nodiscard]] inline Status require_near(const char* name, std::span<const Point2> points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Point2 point = points[i];
        if (!all_finite(point.x, point.y) || larger(magnitude(point.x), magnitude(point.y)) > farthest_coordinate) {
            return Error{ErrorCode::invalid_argument,
                         name,
                         "[",
                         i,
                         "] is (",
                         point.x,
                         ", ",
                         point.y,
                         "), and must be finite and within ",
                         farthest_coordinate,
                         " tiles"};
        }
    }
    return {};
}

[[nodiscard]] inline Status require_convex(const Quad& quad) {
    bool turns_left = false;
    bool turns_right = false;
    const double straight = 1e-9 * magnitude(winding_of(quad)) + 1e-12;
    for (std::size_t i = 0; i < 4; ++i) {
        const double bend = turn(quad[(i + 3) % 4], quad[i], quad[(i + 1) % 4]);
        turns_left = turns_left || bend > straight;
        turns_right = turns_right || bend < -straight;
        if (turns_left && turns_right) {
            return Error{ErrorCode::invalid_argument, "quad turns the other way at corner ", i, ", and must be convex"};
        }
    }
    return {};
}

[[nodiscard]] inline Status require_sound(const Surface& surface, const DrapeOptions& options) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(require_finite("lift", options.lift));
    return require_sound_frame(options.frame);
}

[[nodiscard]] inline Status require_room(const Result<std::size_t>& size, std::size_t room) {
    ELEVATION_TRY(size);
    return require_room_for("out", room, *size);
}

[[nodiscard]] inline Result<std::size_t> countable(std::uint64_t count) {
    if (count > UINT32_MAX) {
        return Error{ErrorCode::too_large, "the drape has ", count, " vertices, over the limit of ", UINT32_MAX};
    }
    return static_cast<std::size_t>(count);
}

} // namespace detail::inline ELEVATION_ISA::draping

ELEVATION_API Result<std::size_t> draped_quad_size(const Surface& surface, const Quad& quad,
                                                   const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_sound(surface, options));
    ELEVATION_TRY(detail::draping::require_near("quad", quad));
    ELEVATION_TRY(detail::draping::require_convex(quad));
    std::uint64_t count = 0;
    detail::draping::cover_quad(surface, quad,
                                [&count](const detail::TileShape&, Tile, const std::array<Point2, 3>&) { count += 3; });
    return detail::draping::countable(count);
}

ELEVATION_API Result<std::size_t> drape_quad(const Surface& surface, const Quad& quad, std::span<DrapedVertex> out,
                                             const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_room(draped_quad_size(surface, quad, options), out.size()));
    std::size_t count = 0;
    const auto write = [&](const detail::TileShape& shape, Tile tile, const std::array<Point2, 3>& points) {
        const detail::Gradient slope = shape.gradient((points[0].x + points[1].x + points[2].x) / 3,
                                                      (points[0].y + points[1].y + points[2].y) / 3);
        // Loose floating-point flags may let this pass find a sliver that the count did not.
        for (std::size_t i = 0; i < 3 && count < out.size() - out.size() % 3; ++i) {
            const Point2 at = points[options.frame.clockwise_fronts ? 2 - i : i];
            const Point3 position{tile.x + at.x, tile.y + at.y, shape.height(at.x, at.y) + options.lift};
            const Point2 texture = detail::draping::texture_point(quad, {position.x, position.y});
            out[count++] = {options.frame.to_engine(position), options.frame.normal_to_engine(detail::normal_of(slope)),
                            static_cast<float>(texture.x), static_cast<float>(texture.y)};
        }
    };
    detail::draping::cover_quad(surface, quad, write);
    return count;
}

ELEVATION_API Result<std::size_t> draped_line_size(const Surface& surface, std::span<const Point2> points,
                                                   const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_sound(surface, options));
    ELEVATION_TRY(detail::draping::require_near("points", points));
    std::uint64_t count = 0;
    const auto tally = [&count](Point3, Point3) { count += 2; };
    detail::draping::LineWalk{surface, tally}.follow(points);
    return detail::draping::countable(count);
}

ELEVATION_API Result<std::size_t> drape_line(const Surface& surface, std::span<const Point2> points,
                                             std::span<Point3> out, const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_room(draped_line_size(surface, points, options), out.size()));
    std::size_t count = 0;
    const auto write = [&](Point3 from, Point3 to) {
        if (count + 2 <= out.size()) {
            out[count++] = options.frame.to_engine(from + Vector3{0, 0, options.lift});
            out[count++] = options.frame.to_engine(to + Vector3{0, 0, options.lift});
        }
    };
    detail::draping::LineWalk{surface, write}.follow(points);
    return count;
}

} // namespace elevation
