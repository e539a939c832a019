#include <elevation/generate/generate.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/view.hpp>

#include "surface/scenes.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

struct Picture {
    Size size;
    std::vector<float> depths = std::vector<float>(size.area(), -7.0F);
    std::vector<Tile> tiles = std::vector<Tile>(size.area(), Tile{-7, -7});
    std::vector<Hit> hits = std::vector<Hit>(size.area(), Hit{.distance = -7});

    ViewPixels pixels() { return {{depths.data(), size}, {tiles.data(), size}, {hits.data(), size}}; }
};

/// Near and far, narrow and wide, from above, from the side, from below, and from among the hills.
CameraView random_view(const Surface& surface, Random& random, Size size) {
    const Point2 spot{uniform(random, 0, surface.size().width), uniform(random, 0, surface.size().height)};
    const float ground =
        height_at(surface, spot).value_or(surface.tier_height * static_cast<float>(surface.tiers.level_at({})));
    const double slopes[]{-0.6, -0.1, -3, -1e6, 0, 0.4, uniform(random, -2, 0), uniform(random, -0.5, 0)};
    const double heading = random.below(4) == 0 ? std::atan(1.0) * random.below(8) : uniform(random, 0, 7);
    const Vector3 along{std::cos(heading), std::sin(heading), slopes[random.below(8)]};
    const double distances[]{2, 15, 40, 900};
    const double distance = distances[random.below(4)];
    const Ray gaze{Point3{spot.x, spot.y, ground + uniform(random, 0, 1)} + along * (-distance / length_of(along)),
                   along};
    const double tiles = std::exp(uniform(random, -1, 3));
    const Vector3 up{along.x, along.y, 1 + std::max(along.z, 0.0) * 9};
    return must(random.below(4) == 0 ? CameraView::orthographic(gaze, tiles, size, up)
                                     : CameraView::perspective(gaze, std::atan(tiles / distance) * 57, size, up));
}

std::vector<Ray> rays_of(const CameraView& view) {
    std::vector<Ray> rays;
    for (std::int32_t y = 0; y < view.size.height; ++y) {
        for (std::int32_t x = 0; x < view.size.width; ++x) {
            rays.push_back(view.ray_through({x + 0.5, y + 0.5}));
        }
    }
    return rays;
}

/// Brute force judges a few hits, and any that differ from the march's.
void check_hits(const Triangles& mesh, std::span<const Ray> rays, std::span<const Hit> hits,
                std::span<const Hit> marched, double max_distance) {
    int disputed = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Hit& hit = hits[i];
        const Hit& wanted = marched[i];
        const bool differs = hit.kind != wanted.kind || hit.from_behind != wanted.from_behind ||
                             hit.tile != wanted.tile || length_of(hit.point - wanted.point) > 0.001 ||
                             std::abs(hit.distance - wanted.distance) > 0.001 ||
                             length_of(vector_of(hit.normal) + vector_of(wanted.normal) * -1) > 0.001;
        if (differs || (i % 509 == 0 && hit.kind != HitKind::underground)) {
            const std::string fault = wanted.kind == HitKind::underground ? "it starts underground"
                                                                          : mesh.fault_of(hit, rays[i], max_distance);
            if (!fault.empty()) {
                FAIL("ray " << i << ", kind " << int(hit.kind) << " at " << hit.distance << ", for kind "
                            << int(wanted.kind) << " at " << wanted.distance << ": " << fault);
            }
        }
        disputed += differs ? 1 : 0;
    }
    CHECK(disputed < 40);
}

/// The area of a polygon that runs anticlockwise.
double area_of(const ViewFootprint& footprint) {
    double twice = 0;
    for (std::size_t i = 0; i < footprint.count; ++i) {
        const Point2 next = footprint.points[(i + 1) % footprint.count];
        twice += footprint.points[i].x * next.y - footprint.points[i].y * next.x;
    }
    return twice / 2;
}

} // namespace

TEST_CASE("a view and a coherent batch show the first triangle of the mesh") {
    std::array<int, 4> kinds{};
    int from_behind = 0;
    for (std::uint64_t variant = 0; variant < 40; ++variant) {
        const Map map = random_scene(variant, {19, 16});
        const StridedSurface strided{map};
        const Surface& surface = strided.surface();
        const PickViewOptions options{.max_distance = variant % 7 == 6 ? 15 : 1e10,
                                      .area = variant % 3 == 1 ? Rect{3, 2, 15, 13} : everywhere};
        const Triangles mesh{surface, options.area};
        std::vector<Workspace> workspaces = every_backend();
        const PickIndex index = must(PickIndex::create(surface, workspaces[0]));
        Random random{variant, 5};
        for (int shot = 0; shot < 4; ++shot) {
            const CameraView view = random_view(surface, random, {shot == 0 ? 21 : 16, 37});
            const std::vector<Ray> rays = rays_of(view);
            std::vector<Hit> marched(rays.size());
            must(pick(surface, index, rays, marched, workspaces[0], {options.max_distance, options.area}));
            for (const Hit& hit : marched) {
                ++kinds[static_cast<std::size_t>(hit.kind)];
                from_behind += hit.from_behind ? 1 : 0;
            }
            for (Workspace& workspace : workspaces) {
                CAPTURE(variant, shot, name_of(workspace.backend()));
                Picture picture{view.size};
                must(pick_view(surface, index, view, picture.pixels(), workspace, options));
                check_hits(mesh, rays, picture.hits, marched, options.max_distance);
                int wrong = 0;
                for (std::size_t i = 0; i < rays.size(); ++i) {
                    const Hit& hit = picture.hits[i];
                    const float depth = picture.depths[i];
                    wrong += hit ? picture.tiles[i] != hit.tile ||
                                       !(length_of(rays[i].origin + rays[i].direction * depth - hit.point) < 0.001)
                                 : picture.tiles[i] != Tile{-1, -1} || !is_missing(depth);
                }
                CHECK(wrong == 0);
                must(pick(surface, index, rays, picture.hits, workspace, {options.max_distance, options.area, true}));
                check_hits(mesh, rays, picture.hits, marched, options.max_distance);
            }
        }
    }
    CHECK(*std::min_element(kinds.begin(), kinds.end()) > 2000);
    CHECK(from_behind > 1000);
}

TEST_CASE("a coherent batch is right even if its rays are not coherent") {
    const Map map = random_scene(5, {19, 16});
    const Triangles mesh{map.surface()};
    Random random{3};
    std::vector<Ray> rays = rays_of(must(CameraView::perspective({{9, -9, 20}, {0, 1, -1}}, 20, {16, 150})));
    for (std::size_t i = 5; i < rays.size(); i += 200) {
        const Ray strays[]{random_view(map.surface(), random, {1, 1}).corner,
                           {rays[i].origin, rays[i].direction * 1e200},
                           {rays[i].origin, rays[i].direction * 1e-200},
                           {rays[i].origin + rays[i].direction * -1e8, rays[i].direction}};
        rays[i] = strays[i / 200 % 4];
    }
    std::vector<Workspace> workspaces = every_backend();
    const PickIndex index = must(PickIndex::create(map.surface(), workspaces[0]));
    std::vector<Hit> marched(rays.size());
    must(pick(map.surface(), index, rays, marched, workspaces[0]));
    for (Workspace& workspace : workspaces) {
        std::vector<Hit> hits(rays.size());
        must(pick(map.surface(), index, rays, hits, workspace, {.coherent = true}));
        for (std::size_t i = 0; i < rays.size(); ++i) {
            REQUIRE((hits[i].kind == marched[i].kind && length_of(hits[i].point - marched[i].point) < 0.001));
        }
    }
}

TEST_CASE("a view is the same in any bands, and each writes only its own pixels") {
    const Map map = must(generate({.seed = 4, .width = 64, .height = 64}));
    const CameraView view = must(CameraView::perspective({{20, 10, 14}, {0.4, 1, -0.5}}, 25, {75, 83}));
    for (Workspace& workspace : every_backend()) {
        const PickIndex index = must(PickIndex::create(map.surface(), workspace));
        Picture whole{view.size};
        must(pick_view(map.surface(), index, view, whole.pixels(), workspace));
        Picture parts{view.size};
        std::size_t unwritten = view.size.area();
        for (const Rect part : {Rect{0, 0, 75, 16}, Rect{0, 16, 75, 29}, Rect{0, 29, 31, 83}, Rect{31, 29, 99, 99}}) {
            must(pick_view(map.surface(), index, view, parts.pixels(), workspace, {.pixels = part}));
            unwritten -= part.clipped(Rect::of(view.size)).size().area();
            CHECK(static_cast<std::size_t>(std::count(parts.depths.begin(), parts.depths.end(), -7.0F)) == unwritten);
        }
        CHECK((parts.hits == whole.hits && parts.tiles == whole.tiles));

        Picture alone{view.size};
        must(pick_view(map.surface(), index, view, {.tiles = alone.pixels().tiles}, workspace));
        CHECK((alone.tiles == whole.tiles));
        must(pick_view(map.surface(), index, view, alone.pixels(), workspace, {.area = {}}));
        CHECK((alone.hits == std::vector<Hit>(view.size.area()) && is_missing(alone.depths.back())));
    }
}

TEST_CASE("a view has north at its top when it looks down, and its depth runs along the gaze") {
    const Surface flat{.tiers = {.size = {40, 40}}};
    const Ray gaze{{20, 20, 10}, {0, 0, -3}};
    for (Workspace& workspace : every_backend()) {
        const PickIndex index = must(PickIndex::create(flat, workspace));
        for (const CameraView& view : {must(CameraView::perspective(gaze, 90, {200, 200}, {0, 1, 0})),
                                       must(CameraView::orthographic(gaze, 20, {200, 200}, {0, 1, 0}))}) {
            Picture picture{view.size};
            must(pick_view(flat, index, view, picture.pixels(), workspace));
            CHECK((picture.tiles.front() == Tile{10, 29} && picture.tiles.back() == Tile{29, 10}));
            CHECK(std::all_of(picture.depths.begin(), picture.depths.end(),
                              [](float depth) { return std::abs(depth - 10) < 1e-4; }));
            CHECK(
                std::all_of(picture.hits.begin(), picture.hits.end(), [](const Hit& hit) { return hit.point.z == 0; }));
        }
    }
}

TEST_CASE("a footprint on level ground holds just the points that the camera sees") {
    const Surface flat{.tiers = {.size = {40, 30}}};
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(flat, workspace));
    Random random{6};
    int cut = 0;
    for (int shot = 0; shot < 200; ++shot) {
        const Ray gaze{{uniform(random, -20, 60), uniform(random, -20, 50), uniform(random, 1, 30)},
                       {uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1.5, 0.3)}};
        const CameraView view = must(CameraView::perspective(gaze, uniform(random, 20, 100), {160, 90}));
        const Rect box = shot % 2 == 0 ? Rect::of(view.size) : Rect{30, 20, 100, 75};
        const ViewFootprint seen = must(view_footprint(flat, index, view, box));
        cut += seen.count > 4 ? 1 : 0;
        int wrong = 0;
        for (int i = 0; i < 100; ++i) {
            const Point2 point{uniform(random, 0, 40), uniform(random, 0, 30)};
            const Vector3 offset = Point3{point.x, point.y, 0} - gaze.origin;
            const double depth = dot(offset, gaze.direction) / length_of(gaze.direction);
            const Vector3 turn = offset * (1 / depth) + view.corner.direction * -1;
            const double x = dot(turn, view.turn_right) / dot(view.turn_right, view.turn_right);
            const double y = dot(turn, view.turn_down) / dot(view.turn_down, view.turn_down);
            const bool shows = depth > 0 && box.contains(tile_at({x, y}));
            wrong += seen.contains(point) != shows || (shows && !seen.bounds().contains(tile_at(point)));
        }
        CAPTURE(shot);
        CHECK(wrong == 0);
    }
    CHECK(cut > 20);
}

TEST_CASE("a footprint follows the ground's height, and is the map when that is all in view") {
    const Map map = draw({"22222222", "22222222", "22222222", "22222222", "22222220"});
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(map.surface(), workspace));
    const auto from = [&](double height, double dz) {
        const CameraView view = must(CameraView::perspective({{3, 2.5, height}, {0, 0, dz}}, 90, {64, 64}, {0, 1, 0}));
        return must(view_footprint(map.surface(), index, view));
    };
    CHECK(std::abs(area_of(from(3.25, -1)) - 6.25) < 1e-6);
    CHECK((from(3.25, -1).bounds() == Rect{1, 1, 5, 4}));
    CHECK(std::abs(area_of(from(50, -1)) - 40) < 1e-6);
    CHECK((from(50, 1).outline().empty() && from(50, 1).bounds().empty()));
}

TEST_CASE("a bad view is an error that names its cause, and nothing is written") {
    const Ray gaze{{0, 0, 9}, {1, 1, -1}};
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    CHECK(fails(CameraView::perspective(gaze, 180, {4, 4}), invalid, "degrees is 180"));
    CHECK(fails(CameraView::perspective(gaze, 45, {4, 0}), invalid, "4 x 0 pixels"));
    CHECK(fails(CameraView::perspective({{}, {0, 0, -1}}, 45, {4, 4}), invalid, "up is (0, 0, 1)"));
    CHECK(fails(CameraView::orthographic({}, 5, {4, 4}), invalid, "direction is (0, 0, 0)"));
    CHECK(fails(CameraView::orthographic(gaze, 0, {4, 4}), invalid, "tiles"));

    const Map map = draw({"01"});
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(map.surface(), workspace));
    Picture picture{{4, 4}};
    const auto picked = [&](const CameraView& view, const PickViewOptions& options = {}) {
        return pick_view(map.surface(), index, view, picture.pixels(), workspace, options);
    };
    CameraView view = must(CameraView::perspective(gaze, 45, {4, 4}));
    CHECK(fails(picked(view, {.max_distance = -1}), invalid, "max_distance"));
    CHECK(fails(picked(must(CameraView::perspective(gaze, 45, {5, 4}))), ErrorCode::size_mismatch, "depths is 4 x 4"));
    CHECK(fails(picked({{4, 4}, {{}, {-1.5, -1.5, 0}}, {1, 0, 0}, {0, 1, 0}}), invalid, "lead forward"));
    CHECK(fails(view_footprint(map.surface(), PickIndex{}, view), ErrorCode::size_mismatch, "the index is for 0 x 0"));
    view.turn_down.x = missing_height;
    CHECK(fails(picked(view), invalid, "the view's corner"));
    CHECK(fails(view_footprint(map.surface(), index, view), invalid, "the view's corner"));
    CHECK((picture.hits == Picture{{4, 4}}.hits));
}

} // namespace elevation::test
