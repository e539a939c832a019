#pragma once

// A leg is the straight piece of a road between two points. Here is what lies under one, and which are near a place.

#include <elevation/city/road.hpp>
#include <elevation/detail/edit/section_volumes.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

using survey::closest_share;
using survey::distance_between;
using survey::distance_to_segment;
using survey::floor_of;
using survey::for_neighbours;
using survey::for_samples;
using survey::ground_at;
using survey::left_of;
using survey::offset_by;
using survey::part_way;
using survey::samples_around;
using survey::triangle_reach;

/// Stands for no limit on a height, and for no way to a state.
inline constexpr double endless = 1e30;

/// Metres. No height is farther from zero.
inline constexpr double highest_ground = 1e5;

[[nodiscard]] inline double blend(double from, double to, double share) { return from + share * (to - from); }

/// For messages.
[[nodiscard]] inline double rounded(double value) { return std::round(value * 100) / 100; }

[[nodiscard]] inline Point2 point_of(Tile sample) { return {1.0 * sample.x, 1.0 * sample.y}; }

/// How far along the first leg the second crosses it. Parallel legs do not cross.
[[nodiscard]] inline std::optional<double> crossing_share(Point2 a, Point2 b, Point2 c, Point2 d) {
    const double before = survey::turn(c, d, a);
    const double after = survey::turn(c, d, b);
    if (magnitude(before - after) <= 1e-6 * distance_between(a, b) * distance_between(c, d)) {
        return {};
    }
    const double share = clamped(before / (before - after), 0.0, 1.0);
    return distance_to_segment(c, d, part_way(a, b, share)) < 1e-7 ? std::optional{share} : std::nullopt;
}

/// A sample's share in the height of the ground at a point. It is 0 beyond the six triangles round the sample.
[[nodiscard]] inline double weight_at(Tile sample, Point2 point) {
    const double east = point.x - sample.x;
    const double north = point.y - sample.y;
    return larger(1 - larger(larger(magnitude(east), magnitude(north)), magnitude(east - north)), 0.0);
}

/// Whether it has a share anywhere along a leg. The share is greatest at an end, or on an edge from the sample.
[[nodiscard]] inline bool bears_on(Tile sample, Point2 from, Point2 to) {
    const auto on_edge = [&](double start, double end) {
        return start * end < 0 ? weight_at(sample, part_way(from, to, start / (start - end))) : 0;
    };
    const Point2 a{from.x - sample.x, from.y - sample.y};
    const Point2 b{to.x - sample.x, to.y - sample.y};
    return weight_at(sample, from) + weight_at(sample, to) + on_edge(a.x, b.x) + on_edge(a.y, b.y) +
               on_edge(a.x - a.y, b.x - b.y) >
           1e-6;
}

/// Cuts a leg where it passes from one triangle to the next, and visits `(start, end)`: each piece's shares of it.
template <class Visit>
void for_pieces(Point2 from, Point2 to, const Visit& visit) {
    for (double start = 0; start < 1;) {
        const double end =
            smaller(smaller(survey::next_whole(from.x, to.x, start), survey::next_whole(from.y, to.y, start)),
                    survey::next_whole(from.x - from.y, to.x - to.y, start));
        visit(std::exchange(start, end), end);
    }
}

/// What a sample is to a road.
enum class Role : std::uint8_t {
    none,
    slope,    ///< On a side slope.
    shoulder, ///< Beside the roadway, and a corner of a triangle under its edge.
    bed,      ///< Under the roadway, or a corner of a triangle under its centreline.
};

/// Visits the bed and the shoulders of a leg, as `visit(sample, role)`. `half_width` is in tiles.
template <class Visit>
void for_samples_under(Samples<const float> heights, Point2 from, Point2 to, double half_width, const Visit& visit) {
    const Point2 left = left_of(from, to);
    for_samples(samples_around(heights, from, to, half_width + triangle_reach), [&](Tile sample) {
        const auto bears_at = [&](double aside) {
            return bears_on(sample, offset_by(from, left, aside), offset_by(to, left, aside));
        };
        const double gap = distance_to_segment(from, to, point_of(sample));
        if (gap > half_width + triangle_reach || is_missing(heights.cells()[sample])) {
            return;
        }
        if (gap <= half_width || bears_at(0)) {
            visit(sample, Role::bed);
        } else if (bears_at(half_width) || bears_at(-half_width)) {
            visit(sample, Role::shoulder);
        }
    });
}

/// The tiles of a map within `reach` of the box that two points span.
[[nodiscard]] inline Rect tiles_around(Size tiles, Point2 a, Point2 b, double reach) {
    return Rect{floor_of(smaller(a.x, b.x) - reach), floor_of(smaller(a.y, b.y) - reach),
                floor_of(larger(a.x, b.x) + reach) + 1, floor_of(larger(a.y, b.y) + reach) + 1}
        .clipped(Rect::of(tiles));
}

/// Visits the tiles that a leg touches, which join side to side, and those whose middles are on its roadway.
template <class Visit>
void for_tiles_under(Size tiles, Point2 from, Point2 to, double half_width, const Visit& visit) {
    constexpr double slack = 1e-9;
    const Rect touched = tiles_around(tiles, from, to, slack);
    const double reach = (magnitude(to.x - from.x) + magnitude(to.y - from.y)) / 2 + slack;
    for_samples(tiles_around(tiles, from, to, half_width + slack), [&](Tile tile) {
        if ((touched.contains(tile) && magnitude(survey::turn(from, to, centre_of(tile))) <= reach) ||
            distance_to_segment(from, to, centre_of(tile)) <= half_width) {
            visit(tile);
        }
    });
}

/// Visits the tiles that a leg's roadway covers any part of.
template <class Visit>
void for_tiles_covered(Size tiles, Point2 from, Point2 to, double half_width, const Visit& visit) {
    const Point2 left = left_of(from, to);
    const double reach = half_width + (magnitude(left.x) + magnitude(left.y)) / 2; // From a tile's middle.
    for_samples(tiles_around(tiles, from, to, half_width), [&](Tile tile) {
        const Point2 middle = centre_of(tile);
        if (magnitude((middle.x - from.x) * left.x + (middle.y - from.y) * left.y) < reach) {
            visit(tile);
        }
    });
}

[[nodiscard]] inline bool is_on_ground(const RoadStation& from, const RoadStation& to) {
    return from.kind == Roadway::ground && to.kind == Roadway::ground;
}

/// Whether a leg is part of a bridge.
[[nodiscard]] inline bool is_deck(const RoadStation& from, const RoadStation& to) {
    return !is_on_ground(from, to) && !is_tunnel(from.kind) && !is_tunnel(to.kind);
}

/// Whether one structure, or the ground, carries both.
[[nodiscard]] constexpr bool are_alike(Roadway a, Roadway b) { return a == b || (is_tunnel(a) && is_tunnel(b)); }

/// Its kind is that of the first.
[[nodiscard]] inline RoadStation station_between(const RoadStation& from, const RoadStation& to, double share) {
    return {part_way(from.at, to.at, share), blend(from.distance, to.distance, share),
            blend(from.height, to.height, share), blend(from.ground, to.ground, share), from.kind};
}

[[nodiscard]] inline RoadStation nearest_on(const RoadStation& from, const RoadStation& to, Point2 point) {
    return station_between(from, to, closest_share(from.at, to.at, point));
}

/// The road at a distance from its start.
[[nodiscard]] inline RoadStation station_at(std::span<const RoadStation> stations, double distance) {
    const auto is_behind = [&](const RoadStation& station) { return station.distance < distance; };
    const auto to = std::partition_point(stations.begin() + 1, stations.end() - 1, is_behind);
    const RoadStation& from = *(to - 1);
    return station_between(from, *to, clamped((distance - from.distance) / (to->distance - from.distance), 0.0, 1.0));
}

/// Legs in a binary tree of boxes: node n holds 2n and 2n + 1, and the legs are the later half.
class LegTree {
public:
    explicit LegTree(Allocator allocator) : boxes_(allocator) {}

    /// `box_of(leg)` gives its tiles. Most legs lie next to the one before.
    template <class Box>
    Status build(Size tiles, std::size_t legs, const Box& box_of) {
        tiles_ = tiles.corners(); // A point on the map's far edge lies beyond its last tile.
        ELEVATION_TRY(boxes_.resize(2 * legs));
        for (std::size_t leg = 0; leg < legs; ++leg) {
            boxes_[legs + leg] = box_of(leg);
        }
        for (std::size_t node = legs; node-- > 1;) {
            boxes_[node] = boxes_[2 * node].joined(boxes_[2 * node + 1]);
        }
        return {};
    }

    /// Of a polyline: two or more things that each have an `at`.
    template <class Point>
    Status build(Size tiles, const Buffer<Point>& points) {
        return build(tiles, points.size() - 1,
                     [&](std::size_t leg) { return tiles_around(tiles_, points[leg].at, points[leg + 1].at, 0); });
    }

    [[nodiscard]] Rect bounds() const { return boxes_[1]; }

    /// Visits the number of every leg within `reach` tiles of another leg, and of a few more.
    template <class Visit>
    void for_legs_near(Point2 from, Point2 to, double reach, const Visit& visit) const {
        descend(1, tiles_around(tiles_, from, to, reach + 1e-6), [&](std::size_t leg) {
            visit(leg);
            return false;
        });
    }

    /// Whether that would visit any.
    [[nodiscard]] bool is_near(Point2 from, Point2 to, double reach) const {
        return descend(1, tiles_around(tiles_, from, to, reach + 1e-6), [](std::size_t) { return true; });
    }

private:
    /// Stops once `visit` returns true, and returns whether it has.
    template <class Visit>
    bool descend(std::size_t node, Rect area, const Visit& visit) const {
        if (boxes_.empty() || boxes_[node].clipped(area).empty()) {
            return false;
        }
        return node >= boxes_.size() / 2 ? visit(node - boxes_.size() / 2)
                                         : descend(2 * node, area, visit) || descend(2 * node + 1, area, visit);
    }

    Buffer<Rect> boxes_;
    Size tiles_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
