#pragma once

#include <elevation/surface/pick.hpp>

namespace elevation {

/// A camera and its picture, in the map's space. Pixel (0, 0) is at the top left, and its middle is at (0.5, 0.5).
struct CameraView {
    Size size{};           ///< In pixels.
    Ray corner{};          ///< Through the picture's top left corner.
    Vector3 turn_right{};  ///< What one pixel to the right adds to a ray's direction.
    Vector3 turn_down{};   ///< Likewise, one pixel down.
    Vector3 shift_right{}; ///< What it adds to a ray's origin. These two are zero in perspective.
    Vector3 shift_down{};

    /// A camera at `gaze.origin` that looks along `gaze.direction`, with square pixels. `degrees` is the angle from the
    /// picture's top to its bottom, above 0 and below 180. `up` must not lie along the gaze.
    [[nodiscard]] ELEVATION_API static Result<CameraView> perspective(const Ray& gaze, double degrees, Size size,
                                                                      Vector3 up = {0, 0, 1});

    /// Parallel rays, from a picture that is `tiles` high and has `gaze.origin` at its middle.
    [[nodiscard]] ELEVATION_API static Result<CameraView> orthographic(const Ray& gaze, double tiles, Size size,
                                                                       Vector3 up = {0, 0, 1});

    /// Through any spot of the picture, such as the mouse's.
    [[nodiscard]] ELEVATION_INLINE constexpr Ray ray_through(Point2 spot) const {
        return {corner.origin + shift_right * spot.x + shift_down * spot.y,
                corner.direction + turn_right * spot.x + turn_down * spot.y};
    }
};

/// Where `pick_view` writes. Each grid is absent or has the view's size, and its row 0 is the picture's top.
struct ViewPixels {
    /// A pixel shows `ray.origin + ray.direction × depth`, for the ray through its middle. With `perspective` and
    /// `orthographic`, that makes it tiles along the gaze, as in a depth buffer. It is `missing_height` for a miss.
    Grid<float> depths{};
    Grid<Tile> tiles{}; ///< (−1, −1) for a miss.
    Grid<Hit> hits{};   ///< All that `pick` tells, at several times the memory.
};

struct PickViewOptions {
    Rect pixels = everywhere;   ///< The part of the picture to work on: a job's band, or a selection box.
    double max_distance = 1e10; ///< Along each ray, in tiles; 0 or more.
    Rect area = everywhere;     ///< Only the mesh of these tiles is there to be seen.
};

/// Picks the middle of every pixel, to the same 0.001 tile as `pick` and by the same rules. It writes only
/// `options.pixels`, and no pixel depends on that, so threads can share a picture, each with a workspace of its own.
/// Bands of a multiple of 16 rows waste no work. It needs no scratch memory.
[[nodiscard]] ELEVATION_API Status pick_view(const Surface& surface, const PickIndex& index, const CameraView& view,
                                             const ViewPixels& out, Workspace& workspace,
                                             const PickViewOptions& options = {});

/// The ground that a camera has in view, as a polygon on the map.
struct ViewFootprint {
    std::array<Point2, 20> points{};
    std::size_t count = 0; ///< 0 if none of the map is in view.

    [[nodiscard]] std::span<const Point2> outline() const { return {points.data(), count}; }
    [[nodiscard]] ELEVATION_API bool contains(Point2 point) const;

    /// A rectangle of tiles that holds it all.
    [[nodiscard]] ELEVATION_API Rect bounds() const;
};

/// Joins the points that the four corners of `pixels` show with straight lines. A corner that looks past the map,
/// through a hole or at the sky is taken to the mean height of the others, and the outline is cut at the map's edge.
/// It is exact on level ground. Among hills, `pick_view` tells exactly which tiles show.
[[nodiscard]] ELEVATION_API Result<ViewFootprint> view_footprint(const Surface& surface, const PickIndex& index,
                                                                 const CameraView& view, Rect pixels = everywhere);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/pick/view.ipp>
#endif
