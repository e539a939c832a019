#include <elevation/surface/height.hpp>
#include <elevation/surface/view.hpp>

#include "picture/views.hpp"

#include <cmath>

namespace elevation::picture {
namespace {

/// Where a pixel's rays pass through it, and the part of a broad sun that each one sees.
struct Sample {
    Spot offset;
    Vector3 towards_sun;
};

constexpr std::array<Sample, 4> samples{{{{0.375, 0.125}, {-1.2, 0.8, 0.95}},
                                         {{0.875, 0.375}, {-0.8, 1.2, 1.1}},
                                         {{0.625, 0.875}, {-1.1, 0.9, 1.25}},
                                         {{0.125, 0.625}, {-0.9, 1.1, 0.8}}}};

/// The colour of the slab's cut side where the ray enters it; clear if the ray passes over, and the backdrop if under.
Colour cut_side(const Landscape& landscape, const Ray& ray) {
    const Rect area = landscape.area();
    const auto entry = [](double from, double step, double low, double high) {
        return step == 0 ? 0 : ((step > 0 ? low : high) - from) / step;
    };
    const double along_x = entry(ray.origin.x, ray.direction.x, area.x0, area.x1);
    const double along_y = entry(ray.origin.y, ray.direction.y, area.y0, area.y1);
    const Point3 point = ray.origin + ray.direction * (std::max({along_x, along_y, 0.0}) * (1 + 1e-9));
    const bool on_area = point.x >= area.x0 && point.x <= area.x1 && point.y >= area.y0 && point.y <= area.y1;
    const Height top = on_area ? height_at(landscape.surface(), {point.x, point.y}) : Height{};
    if (!top || point.z > top.z) {
        return {};
    }
    return point.z < landscape.floor() ? backdrop : lit(rgb(0x5E4E3F), along_x > along_y ? 1 : 0.75F);
}

Colour shade(const Landscape& landscape, const Ray& ray, const Hit& hit, bool shadowed) {
    if (const Colour side = cut_side(landscape, ray); side.alpha > 0) {
        return side;
    }
    if (!hit || hit.from_behind) {
        return backdrop;
    }
    const float sunlight = shadowed ? 0 : 1;
    return hit.kind == HitKind::wall ? landscape.wall(hit.point, hit.tile, hit.normal, sunlight)
                                     : landscape.ground(hit.point, sunlight);
}

} // namespace

Result<Canvas> view_in_perspective(const Landscape& landscape, const Camera& camera, Workspace& workspace,
                                   const Progress& progress) {
    const Surface& surface = landscape.surface();
    const Result<PickIndex> index = PickIndex::create(surface, workspace);
    ELEVATION_TRY(index);
    Canvas canvas{camera.picture_size()};
    constexpr std::int32_t band_rows = 16;
    std::vector<Hit> hits(Size{canvas.size().width, band_rows}.area());
    std::vector<Ray> sunward(hits.size());
    std::vector<Hit> blockers(hits.size());

    for (std::int32_t top = 0; top < canvas.size().height; top += band_rows) {
        float taken = 0;
        for (const Sample& sample : samples) {
            const CameraView band = camera.band({sample.offset.x - 0.5, top + sample.offset.y - 0.5}, band_rows);
            ELEVATION_TRY(pick_view(surface, *index, band, {.hits = {hits.data(), band.size}}, workspace,
                                    {.area = landscape.area()}));
            for (std::size_t i = 0; i < hits.size(); ++i) {
                const Vector3 clear_of_surface = Vector3{hits[i].normal.x, hits[i].normal.y, hits[i].normal.z} * 0.05;
                sunward[i] = {hits[i] ? hits[i].point + clear_of_surface : Point3{-1, -1, 0}, sample.towards_sun};
            }
            ELEVATION_TRY(pick(surface, *index, sunward, blockers, workspace, {.area = landscape.area()}));
            ++taken;
            std::size_t i = 0;
            for (std::int32_t y = 0; y < std::min(band_rows, canvas.size().height - top); ++y) {
                for (std::int32_t x = 0; x < band.size.width; ++x, ++i) {
                    const Ray ray = band.ray_through({x + 0.5, y + 0.5});
                    const Colour colour = shade(landscape, ray, hits[i], static_cast<bool>(blockers[i]));
                    canvas.blend(x, top + y, faded(colour, 1 / taken));
                }
            }
        }
        progress(1.0 * top / canvas.size().height);
    }
    return canvas;
}

} // namespace elevation::picture
