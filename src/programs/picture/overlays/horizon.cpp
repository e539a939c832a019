#include "picture/overlays/horizon.hpp"

#include <cmath>
#include <numbers>

namespace elevation::picture {
namespace {

constexpr Colour sky_low = rgb(0xD5E2EC);
constexpr Colour sky_high = rgb(0x7FA8D4);

/// A pinhole camera with a depth buffer. It takes 2 × 2 samples a pixel, and sees 70 degrees from side to side.
class HorizonRaster {
public:
    /// In the camera's axes: right, down and forward.
    struct Vertex {
        Vector3 at{};
        Colour colour{};
    };

    explicit HorizonRaster(const HorizonView& view)
        : eye_(view.eye), size_{2 * view.size.width, 2 * view.size.height}, focal_length_(size_.width / 1.4),
          nearness_(size_.area()), colours_(size_.area()) {
        const double bearing = view.bearing * std::numbers::pi / 180;
        const double pitch = view.pitch * std::numbers::pi / 180;
        forward_ = {std::sin(bearing) * std::cos(pitch), std::cos(bearing) * std::cos(pitch), -std::sin(pitch)};
        right_ = {std::cos(bearing), -std::sin(bearing), 0};
        down_ = cross(forward_, right_);
    }

    [[nodiscard]] Frustum frustum() const {
        Frustum frustum;
        for (std::size_t i = 0; i < 4; ++i) {
            const Vector3 normal = forward_ * ((i < 2 ? size_.width : size_.height) / focal_length_ / 2) +
                                   (i < 2 ? right_ : down_) * (i % 2 == 0 ? 1 : -1);
            frustum.sides[i] = {normal, dot(normal, Point3{} - eye_)};
        }
        return frustum;
    }

    [[nodiscard]] Vector3 seen(Point3 point) const {
        return {dot(point - eye_, right_), dot(point - eye_, down_), dot(point - eye_, forward_)};
    }

    /// It tests rays against the planes through the eye and each side, so nothing needs clipping.
    void draw(const Vertex& a, const Vertex& b, const Vertex& c) {
        const std::array<Vector3, 3> sides{cross(b.at, c.at), cross(c.at, a.at), cross(a.at, b.at)};
        const double volume = dot(sides[0], a.at);
        if (is_missing(volume) || volume == 0) {
            return;
        }
        const Rect box = box_around({a.at, b.at, c.at});
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            for (std::int32_t x = box.x0; x < box.x1; ++x) {
                const Vector3 ray = ray_through(x, y) * (1 / volume);
                const std::array<double, 3> weights{dot(sides[0], ray), dot(sides[1], ray), dot(sides[2], ray)};
                const double nearness = weights[0] + weights[1] + weights[2];
                if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 && nearness > nearness_[index_of(x, y)]) {
                    nearness_[index_of(x, y)] = static_cast<float>(nearness);
                    const Colour first =
                        mixed(a.colour, b.colour, static_cast<float>(weights[1] / (weights[0] + weights[1] + 1e-30)));
                    colours_[index_of(x, y)] = mixed(first, c.colour, static_cast<float>(weights[2] / nearness));
                }
            }
        }
    }

    [[nodiscard]] Canvas picture() const {
        Canvas canvas{{size_.width / 2, size_.height / 2}};
        for (std::int32_t y = 0; y < size_.height; ++y) {
            const double rise = forward_.z + down_.z * ray_through(0, y).y;
            const Colour sky = along(std::array{sky_low, sky_high}, 4 * rise);
            for (std::int32_t x = 0; x < size_.width; ++x) {
                const Colour colour = nearness_[index_of(x, y)] > 0 ? colours_[index_of(x, y)] : sky;
                canvas.blend(x / 2, y / 2, faded(colour, 1.0F / static_cast<float>(1 + x % 2 + y % 2 * 2)));
            }
        }
        return canvas;
    }

private:
    [[nodiscard]] std::size_t index_of(std::int32_t x, std::int32_t y) const {
        return Size{size_.width, y}.area() + static_cast<std::size_t>(x);
    }

    [[nodiscard]] Vector3 ray_through(std::int32_t x, std::int32_t y) const {
        return {(x + 0.5 - size_.width / 2.0) / focal_length_, (y + 0.5 - size_.height / 2.0) / focal_length_, 1};
    }

    /// A corner behind the eye is taken to be just before it, which puts it far off to its side.
    [[nodiscard]] Rect box_around(const std::array<Vector3, 3>& corners) const {
        Rect box{};
        std::int32_t behind = 0;
        for (const Vector3 corner : corners) {
            const double scale = focal_length_ / std::max(corner.z, 1e-3);
            box = box.joined(
                Rect::at(tile_at({size_.width / 2.0 + corner.x * scale, size_.height / 2.0 + corner.y * scale}))
                    .grown(1));
            behind += corner.z <= 0 ? 1 : 0;
        }
        return behind == 3 ? Rect{} : box.clipped(Rect::of(size_));
    }

    Point3 eye_;
    Vector3 forward_{};
    Vector3 right_{};
    Vector3 down_{};
    Size size_;
    double focal_length_;
    std::vector<float> nearness_; ///< One over the depth.
    std::vector<Colour> colours_;
};

/// By the differences of the texels on either side, which the texture's rim provides at the edge of a patch too.
Vector3 horizon_normal(const Horizon& horizon, const HorizonPatch& patch, Corner vertex) {
    const CornerGrid<const float> heights = horizon.texture(patch.texture);
    const Corner at{patch.texel.x + vertex.x, patch.texel.y + vertex.y};
    const auto fall = [&](std::int32_t east, std::int32_t north) {
        const float difference = heights[{at.x - east, at.y - north}] - heights[{at.x + east, at.y + north}];
        return is_missing(difference) ? 0 : difference / (2.0 * patch.step);
    };
    const Vector3 normal{fall(1, 0), fall(0, 1), 1};
    return normal * (1 / std::sqrt(dot(normal, normal)));
}

Colour horizon_colour(const HorizonView& view, const HorizonPatch& patch, std::int32_t quads, Point3 point,
                      Vector3 normal) {
    constexpr std::array slopes{rgb(0x6F9A4E), rgb(0x8FA35C), rgb(0x9A8B6E), rgb(0x8A7A69)};
    constexpr std::array levels{rgb(0xE4572E), rgb(0xF3A712), rgb(0x8CB93C), rgb(0x29A19C),
                                rgb(0x3F78D8), rgb(0x9B5DE5), rgb(0xE05FA8), rgb(0x777777)};
    const bool is_odd = ((patch.origin.x + patch.origin.y) & patch.step * quads) != 0;
    const Colour own =
        view.shows_levels
            ? lit(levels[static_cast<std::size_t>(std::countr_zero(static_cast<std::uint32_t>(patch.step)))],
                  is_odd ? 0.85F : 1)
            : along(slopes, 3 * (1 - normal.z));
    const double light = 0.35 + 0.75 * std::max(dot(normal, {-0.5, -0.6, 0.62}), 0.0);
    const double haze = 1 - std::exp(-2 * std::sqrt(dot(point - view.eye, point - view.eye)) / view.haze_distance);
    return mixed(lit(own, static_cast<float>(std::min(light, 1.0))), sky_low,
                 static_cast<float>(view.shows_levels ? haze / 3 : haze));
}

} // namespace

Result<Canvas> draw_horizon(const Horizon& horizon, const HorizonView& view) {
    HorizonRaster raster{view};
    std::vector<HorizonPatch> patches(horizon.max_patches());
    std::size_t count = 0;
    ELEVATION_TRY(assign(count, horizon.select(raster.frustum(), patches)));
    const std::int32_t quads = horizon.patch_quads();
    std::vector<HorizonRaster::Vertex> room(Size{quads, quads}.corners().area());
    const CornerGrid<HorizonRaster::Vertex> vertices{room.data(), Size{quads, quads}.corners()};
    for (const HorizonPatch& patch : std::span{patches}.first(count)) {
        for (std::int32_t y = 0; y <= quads; ++y) {
            for (std::int32_t x = 0; x <= quads; ++x) {
                const Point3 point = horizon.vertex(patch, x, y);
                vertices[{x, y}] = {raster.seen(point),
                                    horizon_colour(view, patch, quads, point, horizon_normal(horizon, patch, {x, y}))};
                if (x > 0 && y > 0) {
                    raster.draw(vertices[{x - 1, y - 1}], vertices[{x, y - 1}], vertices[{x, y}]);
                    raster.draw(vertices[{x - 1, y - 1}], vertices[{x, y}], vertices[{x - 1, y}]);
                }
            }
        }
    }
    return raster.picture();
}

} // namespace elevation::picture
