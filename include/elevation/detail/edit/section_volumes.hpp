#pragma once

// The cut and fill of a road that is too narrow for the samples to measure, from cross-sections of the ground between
// them.

#include <elevation/detail/edit/earthwork_shapes.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Tiles. No sample farther from a point has a say in the ground there.
inline constexpr double triangle_reach = 1.4143;

[[nodiscard]] inline Point2 offset_by(Point2 point, Point2 way, double tiles) {
    return {point.x + way.x * tiles, point.y + way.y * tiles};
}

/// The unit vector to the left of the way from one point to another.
[[nodiscard]] inline Point2 left_of(Point2 from, Point2 to) {
    const double length = distance_between(from, to);
    return length > 0 ? Point2{(from.y - to.y) / length, (to.x - from.x) / length} : Point2{0, 1};
}

class SectionVolumes {
public:
    /// `half_width` is in tiles, without the verge.
    SectionVolumes(Samples<const float> heights, double cell_size, double half_width, const GradingOptions& options)
        : heights_(heights), water_table_(options.water_table.cells(), heights.placement()), cell_size_(cell_size),
          sides_(options, cell_size), half_width_(half_width + sides_.verge) {}

    void add_road(std::span<const Station> profile, Bill& bill) const {
        constexpr double sections_a_tile = 4;
        for (std::size_t leg = 0; leg + 1 < profile.size(); ++leg) {
            const Station& from = profile[leg];
            const Station& to = profile[leg + 1];
            const Point2 left = left_of(from.at, to.at);
            const double length = distance_between(from.at, to.at);
            const std::int32_t count = floor_of(length * sections_a_tile) + 1;
            for (std::int32_t i = 0; i < count; ++i) {
                const double share = (i + 0.5) / count;
                for (const Point2 way : {left, Point2{-left.x, -left.y}}) {
                    add_ray(part_way(from.at, to.at, share), way, from.height + share * (to.height - from.height),
                            length / count, 0, bill);
                }
            }
        }
        add_end(profile.front(), profile[1].at, bill);
        add_end(profile.back(), profile[profile.size() - 2].at, bill);
    }

private:
    /// Half a disc, as a fan of rays.
    void add_end(const Station& end, Point2 next, Bill& bill) const {
        constexpr std::int32_t rays = 8;
        constexpr double angle = 3.141592653589793 / rays;
        const Point2 left = left_of(end.at, next);
        for (std::int32_t i = 0; i < rays; ++i) {
            const Point2 aside = offset_by({}, left, std::cos((i + 0.5) * angle));
            add_ray(end.at, offset_by(aside, {-left.y, left.x}, std::sin((i + 0.5) * angle)), end.height, 0, angle,
                    bill);
        }
    }

    /// From the centreline out to where the side slope meets the ground. The ray stands for a strip that is `breadth`
    /// tiles wide there, and `flare` wider with each tile.
    void add_ray(Point2 start, Point2 way, double height, double breadth, double flare, Bill& bill) const {
        constexpr std::int32_t level_steps = 4;
        double edge = 0;
        for (std::int32_t step = 0;; ++step) {
            const double across = step < level_steps ? half_width_ / level_steps : larger(edge / 8, 1e-3);
            const double out = std::exchange(edge, edge + across) + across / 2;
            const Point2 at = offset_by(start, way, out);
            const std::optional<double> ground = ground_at(heights_, at);
            const double depth = ground ? *ground - sides_.hold(*ground, height, larger(out - half_width_, 0.0)) : 0;
            if (step >= level_steps && (depth == 0 || out - half_width_ > sides_.reach)) {
                bill.needs_retaining_wall |= depth != 0;
                return;
            }
            const double area = across * (breadth + flare * out) * cell_size_ * cell_size_;
            (depth > 0 ? bill.cut : bill.fill) += magnitude(depth) * area;
            if (const std::optional<double> dry = water_table_.empty() ? std::nullopt : ground_at(water_table_, at)) {
                bill.wet_cut += larger(depth - larger(*dry, 0.0), 0.0) * area;
            }
        }
    }

    Samples<const float> heights_;
    Samples<const float> water_table_;
    double cell_size_;
    SideSlopes sides_;
    double half_width_; ///< With the verge.
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
