#pragma once

// A contour on the ground's own triangles. It has no saddles to decide: a triangle has one way in and one way out.

#include <elevation/detail/survey/plane.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

class LevelPath {
public:
    /// The path through `start` that sets out most nearly for `towards`, if a contour passes there.
    [[nodiscard]] static std::optional<LevelPath> leaving(Samples<const float> heights, Point2 start, double level,
                                                          Point2 towards) {
        std::optional<LevelPath> best;
        double best_heading = 0;
        const auto consider = [&](Tile high, Tile low, Tile ahead) {
            LevelPath{heights, level, high, low, ahead}.consider_start(start, towards, best, best_heading);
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

    [[nodiscard]] bool is_at(const LevelPath& other) const { return high_ == other.high_ && low_ == other.low_; }

private:
    LevelPath(Samples<const float> heights, double level, Tile high, Tile low, Tile ahead)
        : heights_(heights), level_(level), high_(high), low_(low), ahead_(ahead) {}

    [[nodiscard]] bool is_high(Tile sample) const { return heights_.cells()[sample] >= level_; }

    /// Replaces `best` if the path crosses the triangle ahead by way of `start`, on a better heading.
    void consider_start(Point2 start, Point2 towards, std::optional<LevelPath>& best, double& best_heading) {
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

} // namespace elevation::detail::inline ELEVATION_ISA::survey
