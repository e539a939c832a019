#pragma once

#include <elevation/detail/survey/contour_walk.hpp>
#include <elevation/detail/survey/points.hpp>
#include <elevation/survey/snapping.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::survey {

/// Keeps the best of the places that it is offered.
class Snapper {
public:
    Snapper(Samples<const float> heights, double cell_size, Point2 point, const SnapOptions& options)
        : heights_(heights), point_(point), reach_(options.tolerance / cell_size),
          spacing_(options.grid_spacing.value_or(0) / cell_size),
          origin_(options.grid_origin), best_{SnapKind::none, point, ground_at(heights, point)} {}

    [[nodiscard]] const Snap& best() const { return best_; }

    /// The four nodes around the point, since the nearest may have no ground.
    void offer_nodes() {
        for (const double y : lines_around(point_.y, origin_.y)) {
            for (const double x : lines_around(point_.x, origin_.x)) {
                if (const std::optional<double> height = ground_at(heights_, {x, y})) {
                    offer(SnapKind::grid, {x, y}, *height);
                }
            }
        }
    }

    Status offer_contours(const ContourSeries& series) {
        const Rect cells = samples_around(heights_, point_, point_, reach_ + 1);
        for (std::int32_t y = cells.y0; y < cells.y1; ++y) {
            for (std::int32_t x = cells.x0; x < cells.x1; ++x) {
                if (cell_has_ground(heights_.cells(), {x, y})) {
                    ELEVATION_TRY(offer_lines_entering({x, y}, {x + 1, y}, series));
                    ELEVATION_TRY(offer_lines_entering({x + 1, y}, {x + 1, y + 1}, series));
                    ELEVATION_TRY(offer_lines_entering({x + 1, y + 1}, {x, y + 1}, series));
                    ELEVATION_TRY(offer_lines_entering({x, y + 1}, {x, y}, series));
                }
            }
        }
        return {};
    }

private:
    static constexpr std::int64_t max_segments = 1000000;

    [[nodiscard]] std::array<double, 2> lines_around(double position, double origin) const {
        const double before = std::floor((position - origin) / spacing_);
        return {origin + before * spacing_, origin + (before + 1) * spacing_};
    }

    void offer(SnapKind kind, Point2 place, double height) {
        const double distance = distance_between(place, point_);
        const bool outranks = (kind == SnapKind::crossing) != (best_.kind == SnapKind::crossing)
                                  ? kind == SnapKind::crossing
                                  : best_.kind == SnapKind::none || distance < best_distance_;
        if (distance <= reach_ && outranks) {
            best_ = {kind, place, height};
            best_distance_ = distance;
        }
    }

    Status offer_lines_entering(Tile high, Tile low, const ContourSeries& series) {
        const CutEdge entry{high, low, heights_.cells()[high], heights_.cells()[low]};
        if (entry.high_height <= entry.low_height) {
            return {};
        }
        ELEVATION_TRY(series.resolves(larger(magnitude(entry.high_height), magnitude(entry.low_height))));
        const std::int64_t under = series.number_under(entry.low_height);
        const std::int64_t last = series.number_under(entry.high_height);
        segments_ += last - under;
        if (segments_ > max_segments) {
            return Error{ErrorCode::too_large, "an interval of ", series.interval,
                         " puts over ",        max_segments,      " pieces of contour within the tolerance"};
        }
        for (std::int64_t number = under + 1; number <= last; ++number) {
            const float threshold = series.threshold(number);
            CutEdge exit = entry;
            cross_cell(heights_.cells(), threshold, exit);
            offer_segment(on_map(entry.point(threshold)), on_map(exit.point(threshold)), series.height(number));
        }
        return {};
    }

    [[nodiscard]] Point2 on_map(Point2 point) const {
        return {point.x + heights_.position(0, 0).x, point.y + heights_.position(0, 0).y};
    }

    /// The nearest crossing on a segment is with one of the grid lines on either side of its nearest point.
    void offer_segment(Point2 from, Point2 to, double height) {
        if (from == to) {
            return;
        }
        const Point2 closest = part_way(from, to, closest_share(from, to, point_));
        offer(SnapKind::contour, closest, height);
        if (spacing_ == 0) {
            return;
        }
        for (const double x : lines_around(closest.x, origin_.x)) {
            if (from.x != to.x && x >= smaller(from.x, to.x) && x <= larger(from.x, to.x)) {
                offer(SnapKind::crossing, {x, part_way(from, to, (x - from.x) / (to.x - from.x)).y}, height);
            }
        }
        for (const double y : lines_around(closest.y, origin_.y)) {
            if (from.y != to.y && y >= smaller(from.y, to.y) && y <= larger(from.y, to.y)) {
                offer(SnapKind::crossing, {part_way(from, to, (y - from.y) / (to.y - from.y)).x, y}, height);
            }
        }
    }

    Samples<const float> heights_;
    Point2 point_;
    double reach_;   ///< In tiles.
    double spacing_; ///< In tiles; 0 for no grid.
    Point2 origin_;
    Snap best_;
    double best_distance_ = 0;
    std::int64_t segments_ = 0;
};

} // namespace detail::inline ELEVATION_ISA::survey

ELEVATION_API Result<Snap> snap(Samples<const float> heights, double cell_size, Point2 point,
                                const SnapOptions& options) {
    using namespace detail::survey;
    ELEVATION_TRY(require_ground(heights, cell_size));
    ELEVATION_TRY(require_finite_point("point", point));
    ELEVATION_TRY(require_finite_point("grid_origin", options.grid_origin));
    ELEVATION_TRY(require_amount("tolerance", options.tolerance));
    Snapper snapper{heights, cell_size, point, options};
    if (options.grid_spacing) {
        ELEVATION_TRY(detail::require_between("grid_spacing", *options.grid_spacing, 1e-6, largest_measure));
        snapper.offer_nodes();
    }
    if (options.interval) {
        const ContourSeries series{options.base, *options.interval};
        ELEVATION_TRY(series.validate());
        ELEVATION_TRY(snapper.offer_contours(series));
    }
    return snapper.best();
}

} // namespace elevation
