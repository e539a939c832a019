// A renderer in miniature, which does on the CPU what a game's shaders do: it draws one patch mesh at each level of
// detail, discards holes, and shades by baked normals and paint. Beside that, a dab of paint stops at cliffs.
//
//   painted_ground [DEM]    writes painted_ground.png; with no file, it makes up some land

#include <elevation/edit/sculpt.hpp>
#include <elevation/generate/smooth.hpp>
#include <elevation/io.hpp>
#include <elevation/render/hole_mask.hpp>
#include <elevation/render/normal_map.hpp>
#include <elevation/render/paint_brush.hpp>
#include <elevation/render/paint_weights.hpp>
#include <elevation/render/patch_mesh.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/tiers/crossing.hpp>

#include "common/must.hpp"
#include "picture/canvas.hpp"

#include <fmt/format.h>

#include <cmath>

namespace {

using namespace elevation;
using namespace elevation::picture;
using program::must;

// What this game's materials look like.
enum Cover : std::uint8_t { grass, sand, soil, stone, snow, heath };
constexpr std::array palette{rgb(0x7FAE5C), rgb(0xEBD08E), rgb(0x9A6B43), rgb(0x9AA0A6), rgb(0xFAFAFF), rgb(0x9B5FA8)};

constexpr Size view{560, 360};

Colour colour_of(Grid<const Paint> paint, Point2 point, const Tiers& tiers = {}) {
    Colour colour{};
    float covered = 0;
    for (std::size_t material = 0; material < palette.size(); ++material) {
        const float share = paint_share_at(paint, point, static_cast<std::uint8_t>(material), tiers);
        covered += share;
        colour = share > 0 ? mixed(colour, palette[material], share / covered) : colour;
    }
    return colour;
}

/// What a game would upload, and the two shaders that read it.
class Renderer {
public:
    Renderer(const Surface& surface, Grid<const Paint> paint, Workspace& workspace)
        : surface_(surface), paint_(paint), holes_(must(HoleMask::create(surface, workspace))),
          normals_(must(CornerLayer<std::uint32_t>::create(surface.size().corners()))),
          depths_(must(Layer<double>::create(view, HUGE_VAL))) {
        must(bake_normals(surface, normals_, workspace));
    }

    /// The detail follows `eye`, and the picture looks on from the south.
    Canvas draw(Point3 eye) {
        const LodTree tree = must(LodTree::create(surface_, {.patch_quads = 8, .detail_distance = 36}));
        const PatchMesh mesh = must(PatchMesh::create(tree.patch_quads()));
        std::vector<LodPatch> patches(tree.max_patches());
        patches.resize(must(tree.select(eye, {}, patches)));
        std::vector<Float3> at(mesh.vertices.size());
        for (const LodPatch& patch : patches) {
            const std::int32_t side = mesh.quads * patch.step;
            if (holes_.cover(Rect::at({patch.origin.x, patch.origin.y}, {side, side})) == HoleCover::all) {
                continue;
            }
            must(place_patch(surface_, mesh, patch, eye, at));
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
                fill({at[mesh.indices[i]], at[mesh.indices[i + 1]], at[mesh.indices[i + 2]]}, eye);
            }
        }
        fmt::print("Drew {} patches of {} triangles.\n", patches.size(), mesh.triangles());
        return canvas_;
    }

private:
    [[nodiscard]] Spot spot_of(Float3 at, Point3 eye) const {
        const double side = std::max(surface_.size().width, surface_.size().height);
        const double zoom = 0.96 * view.width / (side + 0.8 * at.y);
        return {view.width / 2.0 + (at.x - side / 2) * zoom, view.height - 20 - (at.y + 0.8 * (at.z - eye.z)) * zoom};
    }

    void fill(const std::array<Float3, 3>& corners, Point3 eye) {
        if (std::ranges::any_of(corners, [](Float3 corner) { return is_missing(corner.z); })) {
            return;
        }
        const std::array<Spot, 3> spots{spot_of(corners[0], eye), spot_of(corners[1], eye), spot_of(corners[2], eye)};
        Rect pixels{};
        for (const Spot spot : spots) {
            pixels = pixels.joined(Rect::at(tile_at({spot.x, spot.y})));
        }
        pixels = pixels.clipped(Rect::of(view));
        for (Tile pixel{0, pixels.y0}; pixel.y < pixels.y1; ++pixel.y) {
            for (pixel.x = pixels.x0; pixel.x < pixels.x1; ++pixel.x) {
                Vector3 sum{}; // Of the corners' x and y, and of their weights.
                double inside = HUGE_VAL;
                for (std::size_t i = 0; i < 3; ++i) {
                    const Spot from = spots[(i + 1) % 3];
                    const Spot way{spots[(i + 2) % 3].x - from.x, spots[(i + 2) % 3].y - from.y};
                    const double weight = way.y * (pixel.x + 0.5 - from.x) - way.x * (pixel.y + 0.5 - from.y);
                    sum = sum + Vector3{corners[i].x, corners[i].y, 1} * weight;
                    inside = std::min(inside, weight / std::max(std::hypot(way.x, way.y), 1e-9));
                }
                if (inside >= 0 && sum.z > 1e-9) {
                    shade(pixel, {sum.x / sum.z, sum.y / sum.z}, static_cast<float>(std::max(0.0, 1 - inside)));
                }
            }
        }
    }

    /// `on_edge` darkens the triangles' outlines, to show them.
    void shade(Tile pixel, Point2 at, float on_edge) {
        if (holes_.texels().value_or(tile_at(at), 0) >= 128 || at.y >= depths_[pixel]) {
            return;
        }
        depths_[pixel] = at.y;
        const Tile nearest = tile_at({at.x + 0.5, at.y + 0.5});
        const float light = brightness(unpack_normal(normals_[{nearest.x, nearest.y}]), {.ambient = 0.45F});
        canvas_.blend(pixel.x, pixel.y, lit(colour_of(paint_, at), light * (1.1F - 0.2F * on_edge)));
    }

    Surface surface_;
    Grid<const Paint> paint_;
    HoleMask holes_;
    CornerLayer<std::uint32_t> normals_;
    Layer<double> depths_;
    Canvas canvas_{view};
};

Canvas painted_hills(Map map, Workspace& workspace) {
    must(map.add_layers({.smooth = true, .holes = true}));
    Layer<Paint> paint = must(Layer<Paint>::create(map.size));
    EditableGround ground = EditableGround::of(map);
    ground.paint = paint;
    const auto place = [&map](double east, double north) {
        return Point2{east * map.size.width, north * map.size.height};
    };
    const double reach = std::min(map.size.width / 5.0, max_brush_radius);
    must(paint_material(ground, {.material = heath, .centre = place(0.2, 0.35), .radius = reach}, workspace));
    must(paint_material(ground, {.material = soil, .centre = place(0.8, 0.2), .radius = reach}, workspace));
    must(paint_material(ground, {.material = stone, .centre = place(0.75, 0.7), .radius = reach}, workspace));
    must(paint_material(ground, {.material = snow, .centre = place(0.75, 0.7), .radius = reach / 2}, workspace));
    for (std::uint32_t dab = 1; dab <= 200; ++dab) {
        const Point2 centre = place(0.5 + 0.08 * std::sin(dab / 18.0), dab / 200.0);
        must(paint_material(
            ground, {.material = sand, .centre = centre, .radius = reach / 6, .seconds = 0.25, .dab_number = dab},
            workspace));
    }
    for (const Point2 centre : {place(0.33, 0.12), place(0.2, 0.75)}) {
        must(sculpt(ground, {.tool = BrushTool::punch, .centre = centre, .radius = reach / 4}, workspace));
    }
    const Point2 eye = place(0.5, 0);
    const float height = map.smooth[{map.size.width / 2, 0}];
    return Renderer{map.surface(), paint, workspace}.draw(
        {eye.x, eye.y, is_missing(height) ? 0 : height * map.smooth_scale});
}

/// Three terraces that rise eastward. A ramp joins the upper two.
Map terraces() {
    Map map;
    map.size = {42, 42};
    must(map.add_layers({.level = true, .ramp = true}));
    for (Tile tile{}; tile.y < map.size.height; ++tile.y) {
        for (tile.x = 0; tile.x < map.size.width; ++tile.x) {
            const double east = tile.x + 2.5 * std::sin(tile.y / 4.0);
            map.level[tile] = east < 15 ? 0 : east < 28 ? 1 : 2;
            map.ramp[tile] = std::abs(east - 28) < 2 && tile.y >= 17 && tile.y < 22 ? 1 : 0;
        }
    }
    return map;
}

Canvas painted_terraces(Workspace& workspace) {
    constexpr std::int32_t zoom = 9;
    Map map = terraces();
    Layer<Paint> paint = must(Layer<Paint>::create(map.size));
    EditableGround ground = EditableGround::of(map);
    ground.paint = paint;
    const PaintBrush brush{.material = sand, .centre = {21, 21}, .radius = 18, .softness = 0.4, .stop_at_cliffs = true};
    must(paint_material(ground, brush, workspace));
    Layer<std::uint32_t> normals = must(Layer<std::uint32_t>::create(map.size));
    must(bake_normals(map.surface(), normals, workspace));

    Canvas canvas{{view.height, view.height}};
    const double middle = view.height / 2.0;
    const auto point_at = [&](double x, double y) {
        return Point2{brush.centre.x + (x - middle) / zoom, brush.centre.y - (y - middle) / zoom};
    };
    for (std::int32_t y = 0; y < view.height; ++y) {
        for (std::int32_t x = 0; x < view.height; ++x) {
            const Point2 at = point_at(x + 0.5, y + 0.5);
            const bool is_cliff = !connects(map.tiers(), tile_at(at), tile_at(point_at(x + 2.5, y + 0.5))) ||
                                  !connects(map.tiers(), tile_at(at), tile_at(point_at(x + 0.5, y + 2.5)));
            const float light = 1.1F * brightness(unpack_normal(normals[tile_at(at)]), {.ambient = 0.45F});
            const bool is_rim = std::abs(std::hypot(x - middle, y - middle) - brush.radius * zoom) < 0.7;
            canvas.blend(x, y, is_cliff ? ink : is_rim ? white : lit(colour_of(paint, at, map.tiers()), light));
        }
    }
    canvas.disc({middle, middle}, 3, ink);
    return canvas;
}

Map made_up_hills(Workspace& workspace) {
    Map map;
    map.size = {256, 256};
    must(map.add_layers({.smooth = true}));
    must(generate_smooth({.seed = 3, .amplitude_256ths = 22 * 256, .feature_size = 70}, map.smooth, workspace));
    return map;
}

} // namespace

int main(int argc, char** argv) {
    try {
        Workspace workspace;
        Map land = argc > 1 ? must(to_map(must(load_heightmap(argv[1])))) : made_up_hills(workspace);
        Canvas canvas{{view.width + view.height, view.height}};
        canvas.paste(painted_hills(std::move(land), workspace), 0, 0);
        canvas.paste(painted_terraces(workspace), view.width, 0);
        must(canvas.save("painted_ground.png"));
        fmt::print("Wrote painted_ground.png\n");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "painted_ground: %s\n", error.what());
        return 1;
    }
}
