#include <elevation/render/hole_mask.hpp>
#include <elevation/render/normal_map.hpp>
#include <elevation/render/paint_brush.hpp>
#include <elevation/render/paint_weights.hpp>

#include "harness/contest.hpp"

namespace elevation::bench {
namespace {

void race_scalar(Contest& contest, const std::string& job, const std::string& work, double items,
                 const std::function<void(Workspace&)>& ours) {
    for (Row row : contest.measure({.job = job, .ours = ours, .against_scalar = true, .items = items})) {
        row.map = contest.map_name() + ", " + work;
        contest.report(row);
    }
}

/// Times are for a tile.
void race_textures(Contest& contest) {
    const Map& map = contest.map();
    const auto tiles = static_cast<double>(map.size.area());
    Surface hills = map.surface();
    hills.tiers = {.size = map.size};
    CornerLayer<std::uint32_t> corners = must(CornerLayer<std::uint32_t>::create(map.size.corners()));
    Layer<std::uint32_t> middles = must(Layer<std::uint32_t>::create(map.size));
    race_scalar(contest, "normals", "corners", tiles,
                [&](Workspace& workspace) { must(bake_normals(hills, corners, workspace)); });
    race_scalar(contest, "normals", "with ramps", tiles,
                [&](Workspace& workspace) { must(bake_normals(map.surface(), middles, workspace)); });
    Workspace first;
    HoleMask mask = must(HoleMask::create(map.surface(), first));
    race_scalar(contest, "hole_mask", "8 levels", tiles,
                [&](Workspace& workspace) { must(mask.update(map.surface(), everywhere, workspace)); });
}

/// Six materials take turns, so most tiles hold four and wear one away. Times are for a dab.
void race_paint(Contest& contest) {
    constexpr std::uint8_t materials = 6;
    Map map = must(contest.map().clone());
    Layer<Paint> paint = must(Layer<Paint>::create(map.size));
    EditableGround ground = EditableGround::of(map);
    ground.paint = paint;
    for (const PaintBrush& kind :
         {PaintBrush{.radius = 8}, PaintBrush{.radius = 64}, PaintBrush{.radius = 64, .stop_at_cliffs = true}}) {
        PaintBrush brush = kind;
        brush.centre = {map.size.width * 0.49, map.size.height * 0.51};
        brush.seconds = 0.2;
        const std::string work =
            "radius " + std::to_string(static_cast<int>(brush.radius)) + (brush.stop_at_cliffs ? ", cliffs" : "");
        race_scalar(contest, "paint", work, materials, [&](Workspace& workspace) {
            for (brush.material = 0; brush.material < materials; ++brush.material) {
                ++brush.dab_number;
                must(paint_material(ground, brush, workspace));
            }
        });
    }
    Layer<std::uint32_t> splat = must(Layer<std::uint32_t>::create(map.size));
    race_scalar(contest, "splat_map", "4 materials", static_cast<double>(map.size.area()), [&](Workspace& workspace) {
        must(bake_splat_map(paint, {0, 1, 2, 3}, splat, workspace));
    });
}

const Entry textures{{"normals", "hole_mask"}, Runs::on_generated, race_textures};
const Entry painting{{"paint", "splat_map"}, Runs::on_generated, race_paint};

} // namespace
} // namespace elevation::bench
