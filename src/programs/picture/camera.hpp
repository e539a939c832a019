#pragma once

#include <elevation/surface/view.hpp>

#include "picture/canvas.hpp"

namespace elevation::picture {

/// A pinhole camera that looks at a box of the map, and has all of it in its picture.
class Camera {
public:
    Camera() = default;

    /// Angles are in degrees: `bearing` clockwise from north, and `pitch` down from level. The picture is `width`
    /// pixels wide, and as high as the box needs.
    Camera(Point3 low, Point3 high, double bearing, double pitch, std::int32_t width);

    [[nodiscard]] Size picture_size() const { return size_; }

    /// Some `rows` of the picture, from a `corner` that may lie between pixels.
    [[nodiscard]] CameraView band(Spot corner, std::int32_t rows) const;

    [[nodiscard]] Spot spot_of(Point3 point) const;

private:
    Point3 eye_{};
    Vector3 forward_{};
    Vector3 right_{};
    Vector3 down_{};
    double focal_length_ = 1; ///< In pixels.
    Spot axis_{};             ///< Where `forward_` meets the picture.
    Size size_{};
};

} // namespace elevation::picture
