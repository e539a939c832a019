#include "picture/camera.hpp"

#include <cmath>
#include <numbers>

namespace elevation::picture {

Camera::Camera(Point3 low, Point3 high, double bearing, double pitch, std::int32_t width) {
    constexpr double radians = std::numbers::pi / 180;
    const Vector3 heading{std::sin(bearing * radians), std::cos(bearing * radians), 0};
    forward_ = heading * std::cos(pitch * radians) + Vector3{0, 0, -std::sin(pitch * radians)};
    right_ = {heading.y, -heading.x, 0};
    down_ = cross(forward_, right_);
    const Vector3 diagonal = high - low;
    eye_ = low + diagonal * 0.5 + forward_ * (-1.5 * std::sqrt(dot(diagonal, diagonal)));

    Spot first{HUGE_VAL, HUGE_VAL};
    Spot last{-HUGE_VAL, -HUGE_VAL};
    for (unsigned corner = 0; corner < 8; ++corner) {
        const Spot spot = spot_of({(corner & 1U) != 0 ? high.x : low.x, (corner & 2U) != 0 ? high.y : low.y,
                                   (corner & 4U) != 0 ? high.z : low.z});
        first = {std::min(first.x, spot.x), std::min(first.y, spot.y)};
        last = {std::max(last.x, spot.x), std::max(last.y, spot.y)};
    }
    const double margin = width * 0.02;
    focal_length_ = (width - 2 * margin) / std::max(last.x - first.x, last.y - first.y);
    axis_ = {width / 2.0 - (first.x + last.x) / 2 * focal_length_, margin - first.y * focal_length_};
    size_ = {width, static_cast<std::int32_t>(std::ceil((last.y - first.y) * focal_length_ + 2 * margin))};
}

CameraView Camera::band(Spot corner, std::int32_t rows) const {
    return {.size = {size_.width, rows},
            .corner = {eye_, forward_ * focal_length_ + right_ * (corner.x - axis_.x) + down_ * (corner.y - axis_.y)},
            .turn_right = right_,
            .turn_down = down_};
}

Spot Camera::spot_of(Point3 point) const {
    const Vector3 offset = point - eye_;
    const double scale = focal_length_ / std::max(dot(offset, forward_), 1e-6);
    return {axis_.x + dot(offset, right_) * scale, axis_.y + dot(offset, down_) * scale};
}

} // namespace elevation::picture
