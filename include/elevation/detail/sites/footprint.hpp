#pragma once

#include <elevation/city/sites.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/earthwork_shapes.hpp>

namespace elevation::detail::inline ELEVATION_ISA::sites {

using survey::for_samples;

/// A building's outline, turned, in tiles from the point that places it.
class Footprint {
public:
    explicit Footprint(Allocator allocator) : corners_(allocator) {}

    Status set(const BuildingDesign& building, double cell_size) {
        ELEVATION_TRY(require_between("bearing", building.bearing, -1e6, 1e6));
        if (building.outline.size() > max_outline_points) {
            return Error{ErrorCode::too_large, "outline has ", building.outline.size(), " points, over the limit of ",
                         max_outline_points};
        }
        constexpr double radians = 3.14159265358979323846 / 180;
        const double sine = std::sin(building.bearing * radians);
        const double cosine = std::cos(building.bearing * radians);
        for (const Point2 metres : building.outline) {
            ELEVATION_TRY(survey::require_finite_point("a point of outline", metres));
            const Point2 corner{(metres.x * cosine + metres.y * sine) / cell_size,
                                (metres.y * cosine - metres.x * sine) / cell_size};
            low_ = corners_.empty() ? corner : Point2{smaller(low_.x, corner.x), smaller(low_.y, corner.y)};
            high_ = corners_.empty() ? corner : Point2{larger(high_.x, corner.x), larger(high_.y, corner.y)};
            ELEVATION_TRY(corners_.push_back(corner));
        }
        ELEVATION_TRY(require_simple());
        area_ = area_within(low_, high_);
        Point2 from = corners_.back();
        for (const Point2 to : corners_) {
            perimeter_ += survey::distance_between(std::exchange(from, to), to);
        }
        return {};
    }

    [[nodiscard]] std::span<const Point2> corners() const { return corners_; }
    [[nodiscard]] Point2 low() const { return low_; }
    [[nodiscard]] Point2 high() const { return high_; }
    [[nodiscard]] double extent() const { return larger(high_.x - low_.x, high_.y - low_.y); }
    [[nodiscard]] double area() const { return area_; }
    [[nodiscard]] double perimeter() const { return perimeter_; }

    /// Of its part inside a box: the sum over its sides of the signed area under each, with heights held to the box.
    [[nodiscard]] double area_within(Point2 low, Point2 high) const {
        double sum = 0;
        Point2 from = corners_.back();
        for (const Point2 to : corners_) {
            const double first = clamped(from.x, low.x, high.x);
            const double last = clamped(to.x, low.x, high.x);
            if (first != last) {
                const auto height = [&](double x) {
                    return from.y - low.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x));
                };
                sum += (last - first) * mean_held(height(first), height(last), high.y - low.y);
            }
            from = to;
        }
        return magnitude(sum);
    }

    /// Touching a tile's side, give or take rounding, is not covering it.
    [[nodiscard]] bool covers(Point2 at, Tile tile) const {
        const Point2 low{tile.x - at.x, tile.y - at.y};
        return area_within(low, {low.x + 1, low.y + 1}) > 1e-7 * smaller(area_, 1.0);
    }

    [[nodiscard]] bool is_on_map(Point2 at, Size tiles) const {
        return at.x + low_.x >= -slack && at.y + low_.y >= -slack && at.x + high_.x <= tiles.width + slack &&
               at.y + high_.y <= tiles.height + slack;
    }

    /// Around the tiles that it covers.
    [[nodiscard]] Rect bounds(Point2 at, Size tiles) const {
        using survey::floor_of;
        return Rect{floor_of(at.x + low_.x), floor_of(at.y + low_.y), -floor_of(-at.x - high_.x),
                    -floor_of(-at.y - high_.y)}
            .clipped(Rect::of(tiles));
    }

private:
    static constexpr double slack = 1e-9;

    /// The mean of a height that runs evenly from `a` to `b`, and is held between 0 and `top`.
    [[nodiscard]] static double mean_held(double a, double b, double top) {
        const double least = smaller(a, b);
        const double most = larger(a, b);
        const double low = clamped(least, 0.0, top);
        const double high = clamped(most, 0.0, top);
        return low == high ? low : ((high - low) * (high + low) / 2 + larger(most - top, 0.0) * top) / (most - least);
    }

    /// As a pad's outline is checked, on a map of its own that it just fits.
    [[nodiscard]] Status require_simple() const {
        Buffer<Point2> fitted{corners_.allocator()};
        Buffer<Point2> unused{corners_.allocator()};
        const double side = larger(extent(), 1e-30);
        for (const Point2 corner : corners_) {
            ELEVATION_TRY(fitted.push_back({(corner.x - low_.x) / side, (corner.y - low_.y) / side}));
        }
        const Status simple = survey::take_polygon(fitted, {2, 2}, unused);
        if (!simple && simple.error().code() == ErrorCode::invalid_argument) {
            return Error{ErrorCode::invalid_argument,
                         "outline must have 3 or more points and some area, and not cross or touch itself"};
        }
        ELEVATION_TRY(simple);
        return require_between("the width of outline in tiles", extent(), 1e-3, survey::largest_measure);
    }

    Buffer<Point2> corners_;
    Point2 low_{};
    Point2 high_{};
    double area_ = 0;
    double perimeter_ = 0;
};

/// A square lattice of points that moves with a footprint, and reaches as far beyond it as its side slopes may.
class Probes {
public:
    /// `reach` is in tiles.
    Probes(const Footprint& footprint, double reach)
        : spacing_(larger(footprint.extent() / 16, (footprint.extent() + 2 * reach) / 192)),
          margin_(survey::floor_of(reach / spacing_) + 3), low_(footprint.low()),
          core_(Rect::at({margin_, margin_},
                         {across(footprint.high().x - low_.x), across(footprint.high().y - low_.y)})) {}

    /// In tiles.
    [[nodiscard]] double spacing() const { return spacing_; }
    [[nodiscard]] Size size() const { return {core_.x1 + margin_, core_.y1 + margin_}; }

    /// Those whose cells the footprint may cover. It is at most 16 a side.
    [[nodiscard]] Rect core() const { return core_; }

    /// From the footprint's point, in tiles, to a place on the lattice; and back.
    [[nodiscard]] Point2 offset_of(Point2 place) const {
        return {low_.x + (place.x - margin_) * spacing_, low_.y + (place.y - margin_) * spacing_};
    }
    [[nodiscard]] Point2 place_of(Point2 offset) const {
        return {(offset.x - low_.x) / spacing_ + margin_, (offset.y - low_.y) / spacing_ + margin_};
    }

    /// Where a probe is on the map, with the footprint placed `at` a point.
    [[nodiscard]] Point2 point_of(Tile probe, Point2 at) const {
        const Point2 offset = offset_of(centre_of(probe));
        return {at.x + offset.x, at.y + offset.y};
    }

private:
    [[nodiscard]] std::int32_t across(double tiles) const {
        return clamped(survey::floor_of(tiles / spacing_ - 1e-9) + 1, 1, 16);
    }

    double spacing_;
    std::int32_t margin_;
    Point2 low_;
    Rect core_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::sites
