#pragma once

#include <elevation/detail/roads/profile_fit.hpp>
#include <elevation/detail/survey/points.hpp>
#include <elevation/survey/roads.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::survey {

/// A contour on the ground's own triangles. It has no saddles to decide: a triangle has one way in and one way out.
class ContourPath {
public:
    /// The path through `start` that sets out most nearly for `towards`, if a contour passes there.
    [[nodiscard]] static std::optional<ContourPath> leaving(Samples<const float> heights, Point2 start, double level,
                                                            Point2 towards) {
        std::optional<ContourPath> best;
        double best_heading = 0;
        const auto consider = [&](Tile high, Tile low, Tile ahead) {
            ContourPath{heights, level, high, low, ahead}.consider_start(start, towards, best, best_heading);
        };
        const Rect cells = samples_around(heights, start, start, 1.5);
        for (std::int32_t y = cells.y0; y < cells.y1; ++y) {
            for (std::int32_t x = cells.x0; x < cells.x1; ++x) {
                if (!cell_has_ground(heights.cells(), {x, y})) {
                    continue;
                }
                for (const Tile side : {Tile{x + 1, y}, Tile{x, y + 1}}) {
                    const Tile corners[3]{{x, y}, side, {x + 1, y + 1}};
                    for (std::int32_t i = 0; i < 3; ++i) {
                        consider(corners[i], corners[(i + 1) % 3], corners[(i + 2) % 3]);
                        consider(corners[i], corners[(i + 2) % 3], corners[(i + 1) % 3]);
                    }
                }
            }
        }
        return best;
    }

    /// Where the path crosses its current edge, in tiles.
    [[nodiscard]] Point2 point() const {
        const double top = heights_.cells()[high_];
        return part_way(heights_.position(high_.x, high_.y), heights_.position(low_.x, low_.y),
                        (top - level_) / (top - heights_.cells()[low_]));
    }

    /// Crosses the triangle ahead. Returns false if it has no ground.
    bool advance() {
        const Tile cell{smaller(smaller(high_.x, low_.x), ahead_.x), smaller(smaller(high_.y, low_.y), ahead_.y)};
        if (!cell_has_ground(heights_.cells(), cell)) {
            return false;
        }
        const Tile left_behind = std::exchange(is_high(ahead_) ? high_ : low_, ahead_);
        ahead_ = {high_.x + low_.x - left_behind.x, high_.y + low_.y - left_behind.y};
        return true;
    }

    [[nodiscard]] bool is_at(const ContourPath& other) const { return high_ == other.high_ && low_ == other.low_; }

private:
    ContourPath(Samples<const float> heights, double level, Tile high, Tile low, Tile ahead)
        : heights_(heights), level_(level), high_(high), low_(low), ahead_(ahead) {}

    [[nodiscard]] bool is_high(Tile sample) const { return heights_.cells()[sample] >= level_; }

    /// Replaces `best` if the path crosses the triangle ahead by way of `start`, on a better heading.
    void consider_start(Point2 start, Point2 towards, std::optional<ContourPath>& best, double& best_heading) {
        constexpr double slack = 1e-6;
        if (!is_high(high_) || is_high(low_)) {
            return;
        }
        const Point2 from = point();
        advance();
        const Point2 to = point();
        const double onward = distance_between(start, to);
        if (onward <= slack || distance_to_segment(from, to, start) > slack) {
            return;
        }
        const double heading =
            ((to.x - start.x) * (towards.x - start.x) + (to.y - start.y) * (towards.y - start.y)) / onward;
        if (!best || heading > best_heading) {
            best = *this;
            best_heading = heading;
        }
    }

    Samples<const float> heights_;
    double level_;
    Tile high_;  ///< The end of the current edge that is at or above the level.
    Tile low_;   ///< Its other end.
    Tile ahead_; ///< The third corner of the next triangle.
};

/// Metres by which rounding may take a profile past a limit.
inline constexpr double profile_slack = 1e-7;

/// Adds the stations after `from`, up to `to`. The ground's edges lie where x, y or x − y is whole.
inline Status add_leg(Samples<const float> heights, double cell_size, Point2 from, Point2 to,
                      Buffer<Station>& profile) {
    const double inset = heights.position(0, 0).x;
    const double length = distance_between(from, to);
    const double start = profile.back().distance;
    for (double share = 0, last = 0; share < 1;) {
        share = smaller(
            smaller(next_whole(from.x - inset, to.x - inset, share), next_whole(from.y - inset, to.y - inset, share)),
            next_whole(from.x - from.y, to.x - to.y, share));
        if (share < 1 && smaller(share - last, 1 - share) * length < station_gap) {
            continue;
        }
        const Point2 at = share < 1 ? part_way(from, to, share) : to;
        const Point2 between = part_way(from, to, (last + share) / 2);
        const std::optional<double> height = ground_at(heights, at);
        if (!height || !locate(heights, between)) {
            return Error{ErrorCode::invalid_argument, "centreline meets missing ground after ", profile.back().distance,
                         " m, on tile ", Tile{floor_of(between.x), floor_of(between.y)}};
        }
        if (profile.size() == max_stations) {
            return Error{ErrorCode::too_large, "centreline needs over ", max_stations, " stations"};
        }
        ELEVATION_TRY(profile.push_back({at, start + share * length * cell_size, *height}));
        last = share;
    }
    return {};
}

/// What holds a road at one station.
struct HeightBounds {
    double lowest;
    double highest;
};

inline Status require_profile_options(const ProfileOptions& options) {
    ELEVATION_TRY(require_positive("max_grade", options.max_grade));
    ELEVATION_TRY(require_amount("max_grade", options.max_grade));
    ELEVATION_TRY(allow_height("start_height", options.start_height));
    ELEVATION_TRY(allow_height("end_height", options.end_height));
    ELEVATION_TRY(require_amount("max_cut", options.max_cut.value_or(0)));
    return require_amount("max_fill", options.max_fill.value_or(0));
}

/// Narrows `reach` to the cut and fill that `station` allows.
inline Status keep_to_ground(const Station& station, const ProfileOptions& options, HeightBounds& reach) {
    const double floor = options.max_cut ? station.height - *options.max_cut : reach.lowest;
    const double ceiling = options.max_fill ? station.height + *options.max_fill : reach.highest;
    const bool too_deep = reach.highest < floor - profile_slack;
    if (too_deep || reach.lowest > ceiling + profile_slack) {
        return Error{ErrorCode::impossible,
                     "at ",
                     station.distance,
                     " m along, a grade of ",
                     options.max_grade,
                     too_deep ? "% needs a cut of " : "% needs a fill of ",
                     too_deep ? station.height - reach.highest : reach.lowest - station.height,
                     too_deep ? " m, over max_cut of " : " m, over max_fill of ",
                     too_deep ? *options.max_cut : *options.max_fill,
                     " m"};
    }
    reach = {clamped(floor, reach.lowest, reach.highest), clamped(ceiling, reach.lowest, reach.highest)};
    return {};
}

} // namespace detail::inline ELEVATION_ISA::survey

namespace detail {

ELEVATION_API Status require_profile(const char* name, std::span<const Station> profile) {
    using namespace survey;
    if (profile.size() < 2 || profile.size() > max_stations) {
        return Error{profile.size() < 2 ? ErrorCode::invalid_argument : ErrorCode::too_large,
                     name,
                     " has ",
                     profile.size(),
                     " stations, and must have from 2 to ",
                     max_stations};
    }
    for (std::size_t i = 0; i < profile.size(); ++i) {
        const Status height = require_height("height", profile[i].height);
        const Status status = height ? require_amount("distance", profile[i].distance) : height;
        if (!status) {
            return status.error().within("station ", i, " of ", name);
        }
        if (i > 0 && profile[i].distance <= profile[i - 1].distance) {
            return Error{
                ErrorCode::invalid_argument,         "station ", i, " of ", name, " is at ", profile[i].distance,
                " m, no farther than the one before"};
        }
    }
    return {};
}

} // namespace detail

ELEVATION_API Result<Buffer<Station>> ground_profile(Samples<const float> heights, double cell_size,
                                                     std::span<const Point2> centreline, Allocator allocator) {
    using namespace detail::survey;
    ELEVATION_TRY(require_ground(heights, cell_size));
    Buffer<Station> profile{allocator};
    for (std::size_t i = 0; i < centreline.size(); ++i) {
        ELEVATION_TRY(require_on_map("centreline", i, centreline[i], heights.tiles()));
        if (i == 0) {
            const std::optional<double> height = ground_at(heights, centreline[0]);
            if (!height) {
                return Error{ErrorCode::invalid_argument, "centreline starts on missing ground"};
            }
            ELEVATION_TRY(profile.push_back({centreline[0], 0, *height}));
        } else if (distance_between(profile.back().at, centreline[i]) >= station_gap) {
            ELEVATION_TRY(add_leg(heights, cell_size, profile.back().at, centreline[i], profile));
        }
    }
    if (profile.size() < 2) {
        return Error{ErrorCode::invalid_argument, "centreline has no length: it needs two different points"};
    }
    return profile;
}

ELEVATION_API Result<Buffer<SteepStretch>> steep_stretches(std::span<const Station> profile, double max_grade,
                                                           Allocator allocator) {
    ELEVATION_TRY(detail::require_profile("profile", profile));
    ELEVATION_TRY(detail::survey::require_amount("max_grade", max_grade));
    Buffer<SteepStretch> stretches{allocator};
    for (std::uint32_t i = 1; i < profile.size(); ++i) {
        const double run = profile[i].distance - profile[i - 1].distance;
        const double rise = profile[i].height - profile[i - 1].height;
        if (detail::magnitude(rise) <= run * max_grade / 100 + 4 * detail::survey::profile_slack) {
            continue;
        }
        if (stretches.empty() || stretches.back().last != i - 1) {
            ELEVATION_TRY(stretches.push_back({i - 1, i, 0}));
        }
        SteepStretch& stretch = stretches.back();
        stretch.last = i;
        if (const double grade = 100 * rise / run; detail::magnitude(grade) > detail::magnitude(stretch.steepest)) {
            stretch.steepest = grade;
        }
    }
    return stretches;
}

ELEVATION_API Result<Buffer<Station>> fit_profile(std::span<const Station> ground, const ProfileOptions& options,
                                                  Allocator allocator) {
    using namespace detail::survey;
    ELEVATION_TRY(detail::require_profile("ground", ground));
    ELEVATION_TRY(require_profile_options(options));
    const double grade = options.max_grade / 100;
    const double start = options.start_height.value_or(ground.front().height);
    const double end = options.end_height.value_or(ground.back().height);
    const double length = ground.back().distance - ground.front().distance;
    if (const double climb = detail::magnitude(end - start); climb > length * grade + profile_slack) {
        return Error{ErrorCode::impossible,
                     "the ends differ by ",
                     climb,
                     " m in ",
                     length,
                     " m, a grade of ",
                     100 * climb / length,
                     "%; at ",
                     options.max_grade,
                     "% the road must be ",
                     climb / grade,
                     " m long"};
    }

    Buffer<Station> road{allocator};
    ELEVATION_TRY(road.assign(ground));
    HeightBounds pinned{start, start};
    ELEVATION_TRY(keep_to_ground(ground.front(), options, pinned));
    ProfileCost cost{start, allocator};
    for (std::size_t i = 1; i < ground.size(); ++i) {
        const double rise = grade * (ground[i].distance - ground[i - 1].distance);
        const double to_end = grade * (ground.back().distance - ground[i].distance);
        const double lowest = cost.lowest_after(rise);
        const double highest = cost.highest_after(rise);
        HeightBounds reach{detail::clamped(end - to_end, lowest, highest),
                           detail::clamped(end + to_end, lowest, highest)};
        ELEVATION_TRY(keep_to_ground(ground[i], options, reach));
        const double weight = ground[detail::smaller(i + 1, ground.size() - 1)].distance - ground[i - 1].distance;
        ELEVATION_TRY(cost.advance(rise, ground[i].height, weight, reach.lowest, reach.highest));
        road[i].height = cost.best();
    }
    road[0].height = start;
    road.back().height = end;
    for (std::size_t i = road.size() - 2; i > 0; --i) {
        const double rise = grade * (road[i + 1].distance - road[i].distance);
        road[i].height = detail::clamped(road[i].height, road[i + 1].height - rise, road[i + 1].height + rise);
    }
    return road;
}

ELEVATION_API Result<Buffer<Point2>> follow_contour(Samples<const float> heights, double cell_size, Point2 start,
                                                    Point2 towards, double length, Allocator allocator) {
    using namespace detail::survey;
    ELEVATION_TRY(require_ground(heights, cell_size));
    ELEVATION_TRY(require_finite_point("start", start));
    ELEVATION_TRY(require_finite_point("towards", towards));
    ELEVATION_TRY(detail::require_positive("length", length));
    const std::optional<double> level = ground_at(heights, start);
    if (!level) {
        return Error{ErrorCode::invalid_argument, "start is (", start.x, ", ", start.y, "), where there is no ground"};
    }
    const std::optional<ContourPath> first = ContourPath::leaving(heights, start, *level, towards);
    if (!first) {
        return Error{ErrorCode::impossible,
                     "no contour leaves (",
                     start.x,
                     ", ",
                     start.y,
                     "): the ground there is level, a summit or a pit"};
    }

    Buffer<Point2> line{allocator};
    ELEVATION_TRY(line.push_back(start));
    double remaining = length / cell_size;
    ContourPath path = *first;
    for (bool returned = false;; returned = path.is_at(*first)) {
        const Point2 next = returned ? start : path.point();
        const double step = distance_between(line.back(), next);
        if (step >= remaining) {
            ELEVATION_TRY(line.push_back(part_way(line.back(), next, step > 0 ? remaining / step : 0)));
            return line;
        }
        if (step >= station_gap) {
            ELEVATION_TRY(line.push_back(next));
            remaining -= step;
        }
        if (returned || !path.advance()) {
            return line;
        }
    }
}

} // namespace elevation
