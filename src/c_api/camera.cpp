#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/view.hpp>

#include "arrays.hpp"
#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvCameraView, corner) == offsetof(CameraView, corner) &&
              offsetof(ElvCameraView, turn_right) == offsetof(CameraView, turn_right) &&
              offsetof(ElvCameraView, turn_down) == offsetof(CameraView, turn_down) &&
              offsetof(ElvCameraView, shift_right) == offsetof(CameraView, shift_right) &&
              offsetof(ElvCameraView, shift_down) == offsetof(CameraView, shift_down));
static_assert(sizeof(ElvViewFootprint::points) == sizeof(ViewFootprint::points));

namespace {

template <class Make>
ElvStatus make_view(ElvContext* context, const ElvRay* gaze, double extent, Size size, const ElvPoint3* up,
                    ElvCameraView* out, Make make) {
    return attempt(context, {{"gaze", gaze}, {"out", out}}, [&]() -> Status {
        const Vector3 upward = up == nullptr ? Vector3{0, 0, 1} : detail::same_bits<Vector3>(*up);
        const Result<CameraView> view = make(detail::same_bits<Ray>(*gaze), extent, size, upward);
        ELEVATION_TRY(view);
        *out = detail::same_bits<ElvCameraView>(*view);
        return {};
    });
}

/// Absent if `pixels` is null.
template <class Pixel, class Given>
Grid<Pixel> picture_of(Given* pixels, Size size) {
    return {as_span_of<Pixel>(pixels, 0).data(), size};
}

} // namespace

ElvStatus elv_camera_view_perspective(ElvContext* context, const ElvRay* gaze, double degrees, int32_t width,
                                      int32_t height, const ElvPoint3* up, ElvCameraView* out) {
    return make_view(context, gaze, degrees, {width, height}, up, out, CameraView::perspective);
}

ElvStatus elv_camera_view_orthographic(ElvContext* context, const ElvRay* gaze, double tiles, int32_t width,
                                       int32_t height, const ElvPoint3* up, ElvCameraView* out) {
    return make_view(context, gaze, tiles, {width, height}, up, out, CameraView::orthographic);
}

ElvStatus elv_camera_view_ray_through(ElvContext* context, const ElvCameraView* view, const ElvPoint2* spots,
                                      size_t count, ElvRay* out) {
    return attempt(context, {{"view", view}, array("spots", spots, count), array("out", out, count)}, [&] {
        const auto camera = detail::same_bits<CameraView>(*view);
        return answer_each<Point2>(spots, count, out,
                                   [&](Point2 spot) { return detail::same_bits<ElvRay>(camera.ray_through(spot)); });
    });
}

void elv_pick_view_defaults(ElvPickViewOptions* options, uint32_t size) {
    const PickViewOptions usual;
    write_sized(
        {size, 0, detail::same_bits<ElvRect>(usual.pixels), usual.max_distance, detail::same_bits<ElvRect>(usual.area)},
        options, size);
}

ElvStatus elv_pick_view(ElvContext* context, const ElvTerrain* terrain, const ElvPickIndex* index,
                        const ElvCameraView* view, float* depths, ElvTile* tiles, ElvHit* hits, size_t capacity,
                        const ElvPickViewOptions* options) {
    return attempt_on(
        context, surface_of(terrain), {{"index", index}, {"view", view}}, [&](const Surface& surface) -> Status {
            const Result<ElvPickViewOptions> given = read_sized("options", options, elv_pick_view_defaults);
            ELEVATION_TRY(given);
            const auto camera = detail::same_bits<CameraView>(*view);
            const Size size = camera.size;
            const std::int64_t needed = size.empty() ? 0 : std::int64_t{size.width} * size.height;
            ELEVATION_TRY(detail::require_room_for("each array", capacity, static_cast<std::uint64_t>(needed)));
            const ViewPixels out{{depths, size}, picture_of<Tile>(tiles, size), picture_of<Hit>(hits, size)};
            const PickViewOptions wanted{rect_of(&given->pixels), given->max_distance, rect_of(&given->area)};
            ELEVATION_TRY(pick_view(surface, index->value, camera, out, context->workspace, wanted));
            const Grid<ElvHit> written = Grid<ElvHit>{hits, size}.window(wanted.pixels);
            for (std::int32_t y = 0; y < written.height(); ++y) {
                clear_reserved(written.row(y), static_cast<std::size_t>(written.width()));
            }
            return {};
        });
}

ElvStatus elv_view_footprint(ElvContext* context, const ElvTerrain* terrain, const ElvPickIndex* index,
                             const ElvCameraView* view, const ElvRect* pixels, ElvViewFootprint* out) {
    return attempt_on(
        context, surface_of(terrain), {{"index", index}, {"view", view}, {"out", out}},
        [&](const Surface& surface) -> Status {
            const Result<ViewFootprint> found =
                view_footprint(surface, index->value, detail::same_bits<CameraView>(*view), rect_of(pixels));
            ELEVATION_TRY(found);
            *out = {{}, detail::same_bits<ElvRect>(found->bounds()), static_cast<std::uint32_t>(found->count), 0};
            std::memcpy(out->points, found->points.data(), found->outline().size_bytes());
            return {};
        });
}

ElvStatus elv_view_footprint_contains(ElvContext* context, const ElvViewFootprint* footprint, const ElvPoint2* points,
                                      size_t count, uint8_t* out) {
    return attempt(
        context, {{"footprint", footprint}, array("points", points, count), array("out", out, count)}, [&]() -> Status {
            if (footprint->reserved != 0) {
                return too_new("footprint", "`reserved`");
            }
            ViewFootprint polygon{.count = footprint->count};
            ELEVATION_TRY(
                detail::require_in_range("footprint->count", footprint->count, 0, std::ssize(polygon.points)));
            for (std::size_t i = 0; i < polygon.count; ++i) {
                polygon.points[i] = detail::same_bits<Point2>(footprint->points[i]);
            }
            return answer_each<Point2>(points, count, out, [&](Point2 point) { return polygon.contains(point); });
        });
}
