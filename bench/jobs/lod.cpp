#include <elevation/surface/lod.hpp>

#include "harness/contest.hpp"

#include <cmath>

namespace elevation::bench {
namespace {

/// Selection on a 5,120² map from 2,400 tiles above its middle, with all of it in view.
void lod_select(Contest& contest) {
    constexpr std::int32_t side = 5120;
    CornerLayer<float> heights = must(CornerLayer<float>::create(Size{side, side}.corners()));
    std::vector<float> wave(side + 1);
    for (std::size_t i = 0; i < wave.size(); ++i) {
        wave[i] =
            static_cast<float>(std::sin(static_cast<double>(i) / 170) + std::sin(static_cast<double>(i) / 23) / 8);
    }
    for (std::size_t i = 0; i < heights.cells().size(); ++i) {
        heights.cells()[i] = 200 * wave[i % wave.size()] * wave[i / wave.size()];
    }
    const LodTree tree = must(LodTree::create(Surface::of(heights), {.detail_distance = 512}));
    std::vector<LodPatch> patches(tree.max_patches());

    const Point3 eye{side / 2.0, side / 2.0, 2400};
    constexpr double zoom = 0.8;
    const Frustum down = Frustum::of_matrix(
        {zoom, 0, 0, -zoom * eye.x, 0, zoom, 0, -zoom * eye.y, 0, 0, -1, eye.z - 2, 0, 0, -1, eye.z});
    std::size_t count = 0;
    const std::vector<Row> rows = contest.measure(
        {.job = "lod_select", .ours = [&](Workspace&) { count = must(tree.select(eye, down, patches)); }});
    Row row = rows.back(); // It has no kernel, so one back end speaks for all.
    row.map = "5120, " + std::to_string(count) + " patches";
    contest.report(row);
}

const Entry entry{{"lod_select"}, Runs::once, lod_select};

} // namespace
} // namespace elevation::bench
