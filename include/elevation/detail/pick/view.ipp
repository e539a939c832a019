#pragma once

#include <elevation/detail/pick/pick.ipp>
#include <elevation/detail/pick/view_job.hpp>
#include <elevation/surface/view.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/pick/view_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

[[nodiscard]] inline Status require_picture_size(Size size) {
    if (size.empty() || size.width > max_side || size.height > max_side) {
        return Error{ErrorCode::invalid_argument, "the view has ", size, " pixels, and each side must be from 1 to ",
                     max_side};
    }
    return {};
}

/// A view whose pixels are `pixel` apart: in direction, or if it `is_parallel`, in origin.
[[nodiscard]] inline Result<CameraView> view_along(const Ray& gaze, Vector3 up, Size size, double pixel,
                                                   bool is_parallel) {
    if (!is_pickable(gaze)) {
        return fault_of(gaze).within("gaze");
    }
    const Vector3 forward = unit_length(gaze.direction);
    const Vector3 aside = points_somewhere(up) ? cross(forward, unit_length(up)) : Vector3{};
    if (longest_part(aside) < 1e-9) {
        return Error{ErrorCode::invalid_argument,
                     "up is (",
                     up.x,
                     ", ",
                     up.y,
                     ", ",
                     up.z,
                     "), and must be finite, not zero and not along the gaze"};
    }
    const Vector3 right = unit_length(aside) * pixel;
    const Vector3 down = cross(forward, right);
    const Vector3 to_corner = right * (-0.5 * size.width) + down * (-0.5 * size.height);
    return is_parallel ? CameraView{size, {gaze.origin + to_corner, forward}, {}, {}, right, down}
                       : CameraView{size, {gaze.origin, forward + to_corner}, right, down, {}, {}};
}

/// Origins and directions change evenly over a picture, so its corners vouch for all of it.
[[nodiscard]] inline Status require_view(const CameraView& view) {
    ELEVATION_TRY(require_picture_size(view.size));
    const Vector3 middle = view.ray_through({0.5 * view.size.width, 0.5 * view.size.height}).direction;
    const Vector3 across = cross(view.turn_right, view.turn_down);
    const Vector3 gaze = points_somewhere(across) ? unit_length(across) : middle;
    for (int corner = 0; corner < 4; ++corner) {
        const Corner spot{(corner & 1) * view.size.width, (corner >> 1) * view.size.height};
        const Ray ray = view.ray_through({static_cast<double>(spot.x), static_cast<double>(spot.y)});
        if (!is_pickable(ray)) {
            return fault_of(ray).within("the view's corner (", spot.x, ", ", spot.y, ")");
        }
        if (!has_modest_length(ray.direction) || dot(ray.direction, gaze) * dot(middle, gaze) < 1e-24) {
            return Error{ErrorCode::invalid_argument,
                         "the view's directions must all lead forward, with lengths from 1e-6 to 1e9"};
        }
    }
    return {};
}

template <class T>
[[nodiscard]] Status require_pixels(const char* name, Grid<T> grid, Size size) {
    if (!grid.empty() && grid.size() != size) {
        return Error{ErrorCode::size_mismatch, name, " is ", grid.size(), ", and the view has ", size, " pixels"};
    }
    return {};
}

/// A polygon of points (x / z, y / z). Where z is 0 or less, a point lies beyond the horizon.
struct ProjectivePolygon {
    std::array<Vector3, std::tuple_size_v<decltype(ViewFootprint::points)>> points{};
    std::size_t count = 0;

    /// The part where `dot(point, line)` is not negative. It has at most half as many points again.
    [[nodiscard]] ProjectivePolygon clipped(Vector3 line) const {
        ProjectivePolygon part;
        for (std::size_t i = 0; i < count; ++i) {
            const Vector3 next = points[(i + 1) % count];
            const double here = dot(points[i], line);
            const double there = dot(next, line);
            if (here >= 0) {
                part.points[part.count++] = points[i];
            }
            if ((here > 0 && there < 0) || (here < 0 && there > 0)) {
                const double share = here / (here - there);
                part.points[part.count++] = points[i] * (1 - share) + next * share;
            }
        }
        return part;
    }
};

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<CameraView> CameraView::perspective(const Ray& gaze, double degrees, Size size, Vector3 up) {
    ELEVATION_TRY(detail::require_picture_size(size));
    if (is_missing(degrees) || degrees <= 0 || degrees >= 180) {
        return Error{ErrorCode::invalid_argument, "degrees is ", degrees, ", and must be above 0 and below 180"};
    }
    constexpr double half_a_degree = 3.14159265358979323846 / 360;
    return detail::view_along(gaze, up, size, 2 * std::tan(degrees * half_a_degree) / size.height, false);
}

ELEVATION_API Result<CameraView> CameraView::orthographic(const Ray& gaze, double tiles, Size size, Vector3 up) {
    ELEVATION_TRY(detail::require_picture_size(size));
    ELEVATION_TRY(detail::require_positive("tiles", tiles));
    return detail::view_along(gaze, up, size, tiles / size.height, true);
}

ELEVATION_API Status pick_view(const Surface& surface, const PickIndex& index, const CameraView& view,
                               const ViewPixels& out, Workspace& workspace, const PickViewOptions& options) {
    ELEVATION_TRY(validate(surface));
    if (!detail::suits(surface, index, options.max_distance)) {
        return detail::fault_of(surface, index, options.max_distance);
    }
    ELEVATION_TRY(detail::require_view(view));
    ELEVATION_TRY(detail::require_pixels("depths", out.depths, view.size));
    ELEVATION_TRY(detail::require_pixels("tiles", out.tiles, view.size));
    ELEVATION_TRY(detail::require_pixels("hits", out.hits, view.size));
    const Rect pixels = options.pixels.clipped(Rect::of(view.size));
    const detail::PickJob scene = detail::job_for(surface, index, {options.max_distance, options.area});
    if (scene.area.empty()) {
        out.depths.window(pixels).fill(missing_height);
        out.tiles.window(pixels).fill({-1, -1});
        out.hits.window(pixels).fill({});
    } else if (!pixels.empty()) {
        detail::dispatch(workspace.backend(),
                         detail::ViewJob{scene, view.corner, view.turn_right, view.turn_down, view.shift_right,
                                         view.shift_down, out.depths, out.tiles, out.hits, pixels});
    }
    return {};
}

ELEVATION_API bool ViewFootprint::contains(Point2 point) const {
    bool inside = false;
    for (std::size_t i = 0; i < count; ++i) {
        const Point2 a = points[i];
        const Point2 b = points[(i + 1) % count];
        if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
            inside = !inside;
        }
    }
    return inside;
}

ELEVATION_API Rect ViewFootprint::bounds() const {
    Point2 low = points[0];
    Point2 high = points[0];
    for (const Point2 point : outline()) {
        low = {detail::smaller(low.x, point.x), detail::smaller(low.y, point.y)};
        high = {detail::larger(high.x, point.x), detail::larger(high.y, point.y)};
    }
    const Tile first = tile_at(low);
    const Tile end = tile_at({std::ceil(high.x), std::ceil(high.y)});
    return count == 0 ? Rect{} : Rect{first.x, first.y, end.x, end.y};
}

ELEVATION_API Result<ViewFootprint> view_footprint(const Surface& surface, const PickIndex& index,
                                                   const CameraView& view, Rect pixels) {
    ELEVATION_TRY(detail::require_view(view));
    const Rect box = pixels.clipped(Rect::of(view.size));
    const double columns[5]{1.0 * box.x0, 1.0 * box.x0, 1.0 * box.x1, 1.0 * box.x1, (box.x0 + box.x1) / 2.0};
    const double rows[5]{1.0 * box.y0, 1.0 * box.y1, 1.0 * box.y1, 1.0 * box.y0, (box.y0 + box.y1) / 2.0};
    Ray rays[5];
    Hit hits[5];
    double sum = 0;
    int landed = 0;
    for (int i = 0; i < 4 || (i == 4 && landed == 0); ++i) { // The middle stands in if no corner lands.
        rays[i] = view.ray_through(box.empty() ? Point2{} : Point2{columns[i], rows[i]});
        const Picked picked = pick(surface, index, rays[i]);
        ELEVATION_TRY(picked.status);
        if (picked && !picked->from_behind) {
            hits[i] = picked.hit;
            sum += picked->point.z;
            ++landed;
        }
    }
    const double height = landed > 0 ? sum / landed : detail::tables_of(index).bottom;

    detail::ProjectivePolygon polygon{.count = box.empty() ? 0U : 4U};
    for (std::size_t i = 0; i < 4; ++i) {
        const auto& [from, along] = rays[i];
        const double drop = detail::larger(from.z - height, 1e-6);
        const double weight = along.z < 0 ? -along.z : 1;
        polygon.points[i] =
            hits[i] ? Vector3{hits[i].point.x, hits[i].point.y, 1} * weight
                    : Vector3{along.x * drop - from.x * along.z, along.y * drop - from.y * along.z, -along.z};
    }
    const double width = surface.size().width;
    const double depth = surface.size().height;
    polygon = polygon.clipped({1, 0, 0}).clipped({-1, 0, width}).clipped({0, 1, 0}).clipped({0, -1, depth});
    ViewFootprint outline;
    for (std::size_t i = 0; i < polygon.count; ++i) {
        if (const Vector3 point = polygon.points[i]; point.z > 0) {
            outline.points[outline.count++] = {detail::clamped(point.x / point.z, 0.0, width),
                                               detail::clamped(point.y / point.z, 0.0, depth)};
        }
    }
    return outline.count >= 3 ? outline : ViewFootprint{};
}

} // namespace elevation
