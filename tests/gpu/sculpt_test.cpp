#include "gpu/devices.hpp"

namespace elevation::test {
namespace {

bool have_same_bits(const CornerLayer<float>& a, const CornerLayer<float>& b) {
    return std::ranges::equal(std::as_bytes(a.cells()), std::as_bytes(b.cells()));
}

} // namespace

TEST_CASE("Each brush moves the heights as the CPU's does, and undo follows") {
    constexpr Size samples{91, 61};
    const Point2 outline[]{{5, 3}, {80, 10}, {40, 25}, {70, 58}, {2, 50}};
    Workspace workspace;
    std::array<std::int32_t, 6> dabs_that_moved{};
    for (const Placement placement : {Placement::corners, Placement::tile_centres}) {
        Map map = hills_with_gaps(4, {samples.width - 1, samples.height - 1}, 60);
        const CornerLayer<float> original = must(CornerLayer<float>::copy_of(map.smooth));
        const auto samples_of = [&](CornerLayer<float>& layer) {
            return Samples<float>{{layer.cells().data(), samples}, placement};
        };
        Layer<std::uint8_t> locks = must(Layer<std::uint8_t>::create(samples_of(map.smooth).tiles()));
        locks.grid().window({20, 20, 30, 26}).fill(1);
        const EditableGround ground{.heights = samples_of(map.smooth), .locked = locks};
        const gpu::Texture<float> heights = must(gpu::Texture<float>::copy_of(shared_device(), ground.heights));
        History history = must(History::create());
        detail::Random random{9};
        for (std::uint32_t i = 0; i < 180; ++i) {
            CAPTURE(placement, i);
            Brush brush{.tool = static_cast<BrushTool>(i % 6),
                        .centre = {between(random, -8, 98), between(random, -8, 68)},
                        .radius = i % 31 == 0 ? 1024 : std::exp(between(random, -0.5, 3.5)),
                        .softness = between(random, 0.1, 1),
                        .speed = between(random, 0, 10),
                        .rate = between(random, 0, 1.5),
                        .seed = random.next(),
                        .feature_size = between(random, 1, 9),
                        .dab_number = i % 5 == 0 ? 0 : i};
            brush.height = brush.tool == BrushTool::pinch || random.below(2) == 0 ? std::optional{33.0F} : std::nullopt;
            brush.within = random.below(4) == 0 ? Confines{{0, 8, 70, 99}, outline} : Confines{};
            if (i % 7 == 0) { // Sharp, with samples on its very rim.
                brush.centre = {std::round(brush.centre.x), std::round(brush.centre.y)};
                brush.radius = 13;
                brush.softness = 0;
            }
            const CornerLayer<float> before = must(CornerLayer<float>::copy_of(map.smooth));
            CornerLayer<float> expected = must(CornerLayer<float>::copy_of(map.smooth));
            const Rect tiles = must(sculpt({.heights = samples_of(expected), .locked = locks}, brush, workspace));
            REQUIRE(must(gpu::sculpt(heights, ground, brush, &history)) == tiles);
            REQUIRE(worst_error(map.smooth.cells(), expected.cells()) < 2e-4);
            REQUIRE(have_same_bits(off_gpu(heights), map.smooth));
            dabs_that_moved[i % 6] += worst_error(before.cells(), expected.cells()) > 0.01 ? 1 : 0;
        }
        CHECK(map.smooth[{25, 23}] == original[{25, 23}]);
        must(heights.write(ground.heights, must(history.undo(ground))));
        CHECK(have_same_bits(off_gpu(heights), original));
        CHECK(fails(gpu::sculpt(heights, ground, {.tool = BrushTool::punch}), ErrorCode::unsupported, "holes"));
        CHECK(fails(gpu::sculpt(heights, ground, {.radius = 0}), ErrorCode::invalid_argument, "radius"));
        CHECK(fails(gpu::sculpt(blank_texture({4, 4}), ground, {}), ErrorCode::size_mismatch, "must be 91 x 61"));
    }
    CHECK(std::ranges::min(dabs_that_moved) > 15);
}

TEST_CASE("Numbered dabs that are too small for a float still add up") {
    CornerLayer<float> high = must(CornerLayer<float>::create({5, 5}, 40'000));
    const gpu::Texture<float> heights = on_gpu(high);
    for (std::uint32_t number = 1; number <= 200; ++number) {
        must(gpu::sculpt(heights, {.heights = high}, {.centre = {2, 2}, .speed = 0.001, .dab_number = number}));
    }
    CHECK(std::abs(high[{2, 2}] - 40'000.2) < 0.01);
}

} // namespace elevation::test
