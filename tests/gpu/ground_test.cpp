#include <elevation/io/png.hpp>
#include <elevation/surface/view.hpp>
#include <elevation/survey/slope.hpp>

#include "gpu/devices.hpp"

namespace elevation::test {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

Rgba pixel_at(const Buffer<std::uint8_t>& picture, Size size, Tile at) {
    Rgba pixel{};
    std::copy_n(picture.data() + 4 * (at.y * size.width + at.x), 4, pixel.begin());
    return pixel;
}

/// Returns how many patches there were in all.
std::size_t check_selections(gpu::Ground& ground, const LodTree& tree, std::int32_t cameras) {
    detail::Random random{tree.max_patches()};
    std::vector<LodPatch> expected(tree.max_patches());
    std::size_t total = 0;
    for (std::int32_t i = 0; i < cameras; ++i) {
        const Ray gaze{{between(random, -0.1, 1.1) * tree.size().width, between(random, -0.1, 1.1) * tree.size().height,
                        std::exp(between(random, 0, 8))},
                       {between(random, -1, 1), between(random, -1, 1), between(random, -1, 0.1)}};
        gpu::Camera camera = must(gpu::Camera::perspective(gaze, between(random, 20, 110), {1920, 1080}));
        camera.matrix = i % 10 == 0 ? std::array<double, 16>{} : camera.matrix; // It sees everything.
        must(ground.prepare(camera));
        const std::size_t count = must(tree.select(camera.eye, Frustum::of_matrix(camera.matrix), expected));
        CAPTURE(i, count);
        REQUIRE(std::ranges::equal(must(ground.read_patches()), std::span{expected}.first(count)));
        total += count;
    }
    return total;
}

} // namespace

TEST_CASE("The GPU lists the CPU's patches, in its order, over a map of 5,120 tiles a side") {
    Workspace workspace;
    CornerLayer<float> heights = must(CornerLayer<float>::create(Size{5120, 5120}.corners()));
    must(generate_smooth({.seed = 3, .amplitude_256ths = 40'000, .feature_size = 700}, heights, workspace));
    heights.grid().window({1000, 2000, 1300, 2200}).fill(missing_height);
    const Surface surface = Surface::of(heights);
    LodTree tree = must(LodTree::create(surface));
    gpu::Ground ground = must(gpu::Ground::create(blank_texture(heights.size()), tree));
    CHECK(check_selections(ground, tree, 500) > 20'000);

    const Rect mesa{2500, 2500, 2600, 2700};
    heights.grid().window(mesa).fill(900);
    must(tree.update(surface, mesa));
    must(ground.update(tree));
    CHECK(check_selections(ground, tree, 100) > 4000);
}

TEST_CASE("And over small and ragged maps") {
    for (const auto& [tiles, quads] : {std::pair{Size{1, 1}, 32}, {{33, 7}, 16}, {{100, 61}, 8}, {{301, 150}, 2}}) {
        const Map map = hills_with_gaps(2, tiles, tiles.width / 10);
        const LodTree tree = must(LodTree::create(map.surface(), {.patch_quads = quads, .detail_distance = 20}));
        gpu::Ground ground = must(gpu::Ground::create(on_gpu(map.smooth), tree));
        CHECK(check_selections(ground, tree, 40) > 0);
        CHECK(fails(ground.update(LodTree{}), ErrorCode::size_mismatch, "the Ground was made for"));
        CHECK(fails(ground.prepare({.eye = {missing_height, 0, 0}}), ErrorCode::invalid_argument, "eye"));
        CHECK(fails(ground.prepare({}, {.wetness = {blank_texture({9, 9})}}), ErrorCode::size_mismatch, "wetness"));
        CHECK(fails(gpu::Ground::create(blank_texture({9, 9}), tree), ErrorCode::size_mismatch, "heights is 9 x 9"));
        CHECK(fails(gpu::Ground::create(on_gpu(map.smooth), tree, {.samples = 3}), ErrorCode::invalid_argument,
                    "WebGPU refuses"));
    }
}

TEST_CASE("The ground covers the pixels that picking finds, in any frame, and no crack shows the sky") {
    Map map = hills_with_gaps(7, {256, 256}, 0);
    map.smooth_scale = 0.3F;
    // Its rim lies on coarse vertices, since a triangle with a missing one is left out whole.
    map.smooth.grid().window({57, 97, 71, 111}).fill(missing_height);
    map.holes = must(Layer<std::uint8_t>::create(map.size));
    map.holes.grid().window({130, 60, 150, 75}).fill(1);
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(map.surface(), workspace));
    const LodTree tree = must(LodTree::create(map.surface(), {.patch_quads = 8, .detail_distance = 40}));
    gpu::Ground ground = must(gpu::Ground::create(on_gpu(map.smooth), tree));
    const gpu::GroundLook look{.holes = must(gpu::Texture<std::uint8_t>::copy_of(shared_device(), map.holes))};
    constexpr Size size{240, 160};
    CHECK(fails(ground.render(size), ErrorCode::invalid_argument, "call prepare first"));
    Layer<float> depths = must(Layer<float>::create(size));
    for (const Ray& gaze : {Ray{{100, 30, 90}, {0.2, 1, -0.9}}, Ray{{270, 140, 70}, {-1, -0.2, -0.4}}}) {
        must(pick_view(map.surface(), index, must(CameraView::perspective(gaze, 70, size)), {.depths = depths},
                       workspace));
        gpu::Camera camera = must(gpu::Camera::perspective(gaze, 70, size));
        camera.frame = Frame::godot(2.5, {100, -7, 3000});
        for (std::size_t row = 0; row < 16; row += 4) {
            const Vector3 terms =
                camera.frame.to_engine(Vector3{camera.matrix[row], camera.matrix[row + 1], camera.matrix[row + 2]}) *
                0.4;
            const double offset = camera.matrix[row + 3] - dot(terms, camera.frame.origin - Point3{});
            std::ranges::copy(std::array{terms.x, terms.y, terms.z, offset}, &camera.matrix[row]);
        }
        must(ground.prepare(camera, look));
        const Buffer<std::uint8_t> picture = must(ground.render(size));
        std::array<std::int32_t, 2> sure{};
        std::int32_t wrong = 0;
        for (std::int32_t i = 0; i < size.width * size.height; ++i) {
            // Coarse patches may move an outline by a pixel or two.
            const Tile at{i % size.width, i / size.width};
            const bool is_sky = is_missing(depths[at]);
            bool is_sure = true;
            for (const Tile step : {Tile{2, 2}, {-2, 2}, {2, -2}, {-2, -2}, {0, 1}, {0, -1}}) {
                is_sure &= is_missing(depths.grid().value_or({at.x + step.x, at.y + step.y},
                                                             is_sky ? 0 : missing_height)) == is_sky;
            }
            sure[is_sky ? 1 : 0] += is_sure ? 1 : 0;
            wrong += is_sure && is_sky != (pixel_at(picture, size, at)[3] == 0) ? 1 : 0;
        }
        CHECK(std::min(sure[0], sure[1]) > 3000);
        CHECK(wrong == 0);
    }
}

TEST_CASE("Each tint and line shows where its layer says, and in its colour") {
    // Seen from above, with 8 pixels a tile. The ground rises 1 a tile to the east, and is lit square on.
    constexpr Size size{128, 128};
    CornerLayer<float> heights = must(CornerLayer<float>::create({17, 17}));
    std::ranges::generate(heights.cells(), [i = 0]() mutable { return static_cast<float>(i++ % 17); });
    const LodTree tree = must(LodTree::create(Surface::of(heights)));
    const gpu::Camera above{.eye = {8, 8, 50},
                            .matrix = {0.125, 0, 0, -1, 0, 0.125, 0, -1, 0, 0, -0.01, 0.5, 0, 0, 0, 1}};
    const gpu::Tint by_column{on_gpu(heights), 1};
    for (const WGPUTextureFormat format : {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb}) {
        gpu::Ground ground = must(gpu::Ground::create(by_column.layer, tree, {.colour = format}));
        const auto shows = [&](gpu::GroundLook look, Tile at, Rgba expected) {
            look.colour = {0.6F, 0.6F, 0.6F};
            look.sun = {-1, 0, 1};
            must(ground.prepare(above, look));
            const Rgba found = pixel_at(must(ground.render(size)), size, at);
            UNSCOPED_INFO(+found[0] << ' ' << +found[1] << ' ' << +found[2] << ' ' << +found[3]);
            return std::ranges::equal(found, expected, [](int a, int b) { return std::abs(a - b) <= 1; });
        };
        constexpr Rgba bare{153, 153, 153, 255};
        CHECK(shows({}, {0, 127}, bare));
        for (const std::int32_t x : {39, 40, 79, 80, 119, 120}) {
            CHECK(shows({.slope = by_column}, {x, 50}, colour_of(slope_class((static_cast<float>(x) + 0.5F) / 8))));
        }
        CHECK(shows({.buildability = by_column}, {60, 9}, {102, 204, 102, 255}));
        CHECK(shows({.buildability = {blank_texture({17, 17}), 1}}, {60, 9}, {204, 77, 51, 255}));
        CHECK(shows({.pollution = by_column}, {60, 9}, {102, 51, 102, 255}));
        CHECK(shows({.wetness = by_column, .dry_at = 5, .wet_at = 3}, {20, 9}, {51, 102, 204, 255}));
        CHECK(shows({.wetness = by_column, .dry_at = 5, .wet_at = 3}, {41, 9}, bare));
        CHECK(shows({.contour_interval = 3}, {24, 9}, {135, 132, 128, 255}));
        CHECK(shows({.contour_interval = 3}, {26, 9}, bare));
        CHECK(shows({.grid_tiles = 4}, {10, 32}, {171, 171, 171, 255}));
        CHECK(shows({.grid_tiles = 4}, {10, 34}, bare));
    }
}

TEST_CASE("Flooded hills are drawn from layers that never leave the GPU") {
    const Map map = hills_with_gaps(11, {256, 256}, 0);
    WaterSimulation simulation = must(WaterSimulation::create(map));
    Workspace workspace;
    must(simulation.set_weather({.rain_um_per_hour = 30'000, .sea_level_mm = 20'000}));
    must(simulation.settle(workspace, 100));
    const gpu::Texture<float> heights = on_gpu(map.smooth);
    const gpu::GroundLook look{.slope = {blank_texture(heights.size()), 0.3},
                               .wetness = {blank_texture(heights.size()), 0.9},
                               .pollution = {blank_texture(heights.size())},
                               .contour_interval = 5,
                               .grid_tiles = 8};
    gpu::Water water = must(gpu::Water::create(shared_device(), simulation));
    must(water.step(10));
    must(water.show_depths(look.wetness.layer));
    must(gpu::measure_slope(heights, 16, look.slope.layer));
    must(gpu::spread_ground_pollution(heights, 16, std::array{PollutionSource{{150, 70}, 350}}, look.pollution.layer));
    gpu::Ground ground = must(gpu::Ground::create(heights, must(LodTree::create(map.surface()))));
    constexpr Size size{880, 440};
    must(ground.prepare(must(gpu::Camera::perspective({{110, 5, 42}, {0.1, 1, -0.48}}, 45, size)), look));
    const Buffer<std::uint8_t> picture = must(ground.render(size));
    must(save_png(ELEVATION_PICTURE_DIR "/ground.png", picture, size, PixelFormat::rgba));
    std::size_t blue = 0;
    for (std::size_t i = 0; i < picture.size(); i += 4) {
        blue += picture[i + 2] > picture[i] + 60 ? 1U : 0U;
    }
    CHECK(blue > size.area() / 50);
    CHECK(blue < size.area() / 2);
}

} // namespace elevation::test
