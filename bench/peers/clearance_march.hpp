#pragma once

#include <elevation/core/surface.hpp>
#include <elevation/surface/height.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace elevation::bench {

/// The usual way to pick a heightfield: step along the ray by its clearance above the ground until that is small, and
/// bisect a step that ends underground. It stops within 1/32 tile of the ground that it finds, but can step over a
/// cliff's edge. It starts at the map's top, and reads each tile's four corners from a table made beforehand.
class ClearanceMarch {
public:
    explicit ClearanceMarch(const Surface& surface) : size_(surface.size()) {
        for (std::int32_t y = 0; y < size_.height; ++y) {
            for (std::int32_t x = 0; x < size_.width; ++x) {
                const auto at = [&](double u, double v) { return height_at(surface, {x + u, y + v}).value_or(0); };
                constexpr double one = 1 - 1e-9;
                const std::array<float, 4> corners{at(0, 0), at(one, 0), at(0, one), at(one, one)};
                top_ = std::max(top_, *std::max_element(corners.begin(), corners.end()));
                tiles_.push_back({corners[0], corners[1] - corners[0], corners[2] - corners[0],
                                  corners[3] - corners[2] - corners[1] + corners[0]});
            }
        }
    }

    /// The distance along a ray that has a length of one and points down, or infinity. Calls `tally` at each sample.
    template <class Tally>
    [[nodiscard]] float pick(const Ray& ray, const Tally& tally) const {
        const Float3 from{static_cast<float>(ray.origin.x), static_cast<float>(ray.origin.y),
                          static_cast<float>(ray.origin.z)};
        const Float3 along{static_cast<float>(ray.direction.x), static_cast<float>(ray.direction.y),
                           static_cast<float>(ray.direction.z)};
        const auto clearance = [&](float t) {
            tally();
            return from.z + t * along.z - height(from.x + t * along.x, from.y + t * along.y);
        };
        float t = std::max(0.0F, (top_ - from.z) / along.z);
        float before = t;
        float gap = clearance(t);
        while (gap > accuracy * -along.z) {
            before = t;
            t += gap;
            gap = clearance(t);
        }
        while (gap < 0 && t - before > accuracy) {
            const float middle = (before + t) / 2;
            (clearance(middle) > 0 ? before : t) = middle;
        }
        const Point3 point = ray.origin + ray.direction * t;
        const bool on_map = point.x >= 0 && point.y >= 0 && point.x <= size_.width && point.y <= size_.height;
        return on_map ? t : std::numeric_limits<float>::infinity();
    }

private:
    static constexpr float accuracy = 1.0F / 32;

    struct Plane {
        float base;
        float east;
        float north;
        float twist;
    };

    /// Past the map's edge, the height at that edge.
    [[nodiscard]] float height(float x, float y) const {
        x = std::min(std::max(x, 0.0F), last_x_);
        y = std::min(std::max(y, 0.0F), last_y_);
        const auto column = static_cast<std::int32_t>(x);
        const auto row = static_cast<std::int32_t>(y);
        const float u = x - static_cast<float>(column);
        const float v = y - static_cast<float>(row);
        const Plane& tile = tiles_[static_cast<std::size_t>(std::ptrdiff_t{row} * size_.width + column)];
        return (tile.base + u * tile.east) + (v * tile.north + std::min(u, v) * tile.twist);
    }

    Size size_;
    float last_x_ = static_cast<float>(size_.width) - 1.0F / 256;
    float last_y_ = static_cast<float>(size_.height) - 1.0F / 256;
    float top_ = std::numeric_limits<float>::lowest();
    std::vector<Plane> tiles_;
};

} // namespace elevation::bench
