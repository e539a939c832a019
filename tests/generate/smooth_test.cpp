#include <elevation/detail/mapgen/noise_job.hpp>
#include <elevation/generate/smooth.hpp>

#include "support/maps.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

CornerLayer<float> smooth_of(const SmoothRecipe& recipe, Size corners) {
    Workspace workspace;
    CornerLayer<float> smooth = must(CornerLayer<float>::create(corners));
    must(generate_smooth(recipe, smooth, workspace));
    return smooth;
}

/// Perlin's definition, in doubles, over the library's lattice.
double plain_noise(std::uint64_t seed, double x, double y) {
    const auto fade = [](double t) { return t * t * t * (t * (6 * t - 15) + 10); };
    double sum = 0;
    for (std::uint32_t i = 0; i < 4; ++i) {
        const std::uint32_t column = static_cast<std::uint32_t>(x) + i % 2;
        const std::uint32_t row = static_cast<std::uint32_t>(y) + i / 2;
        const detail::perlin::Gradient gradient = detail::perlin::gradient_at(seed, column, row);
        sum += (gradient.east * (x - column) + gradient.north * (y - row)) * fade(1 - std::abs(x - column)) *
               fade(1 - std::abs(y - row));
    }
    return sum / 16384;
}

} // namespace

TEST_CASE("smooth is gradient noise") {
    const CornerLayer<float> smooth = smooth_of({.seed = 9}, {150, 150});
    const std::uint64_t seed = Random{9, 0x736D6F6F7468}.next();
    const auto shift = [](std::uint64_t bits) { return static_cast<double>(bits % (1U << 24U)) / (1 << 24); };
    double worst = 0;
    for (std::int32_t y = 0; y < 150; ++y) {
        for (std::int32_t x = 0; x < 150; ++x) {
            const double expected =
                plain_noise(seed, x / 24.0 + shift(detail::mix(seed)), y / 24.0 + shift(detail::mix(seed) >> 32U));
            worst = std::max(worst, std::abs(smooth[{x, y}] - expected));
        }
    }
    CHECK(worst < 0.001);
}

TEST_CASE("smooth stays within a tile, rolls by about a tile over a plateau, and is gentle between corners") {
    constexpr std::int32_t side = 65;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        const CornerLayer<float> smooth = smooth_of({.seed = seed}, {side, side});
        const auto [low, high] = std::minmax_element(smooth.cells().begin(), smooth.cells().end());
        REQUIRE(std::max(-*low, *high) <= 1);
        REQUIRE(*high - *low > 0.7F);
        std::int32_t steep = 0;
        for (std::int32_t a = 0; a < side; ++a) {
            for (std::int32_t b = 1; b < side; ++b) {
                steep += std::abs(smooth[{a, b}] - smooth[{a, b - 1}]) < 0.1F ? 0 : 1;
                steep += std::abs(smooth[{b, a}] - smooth[{b - 1, a}]) < 0.1F ? 0 : 1;
            }
        }
        REQUIRE(steep * 100 <= 2 * side * (side - 1));
    }
}

TEST_CASE("a corner's height is the same on every back end, whatever the size and stride of the grid") {
    for (const SmoothRecipe recipe : {SmoothRecipe{1}, SmoothRecipe{2, 65536, 2}, SmoothRecipe{3, 77, 32768}}) {
        const CornerLayer<float> expected = smooth_of(recipe, {600, 140});
        for (const Size size : {Size{2, 2}, Size{33, 140}, Size{531, 5}}) {
            const CornerGrid<const float> part{expected.cells().data(), size, 600};
            for (Workspace& workspace : every_backend()) {
                CAPTURE(recipe.seed, size, name_of(workspace.backend()));
                Strided<float, Corner> out{part};
                out.grid().fill(0);
                must(generate_smooth(recipe, out.grid(), workspace));
                CHECK(difference(out.grid(), part) == same);
                CHECK(out.padding_is_intact());
            }
        }
    }
}

TEST_CASE("a recipe that cannot be followed is refused, and nothing is written") {
    Workspace workspace;
    CornerLayer<float> out = must(CornerLayer<float>::create({3, 3}, 5));
    CHECK(fails(generate_smooth({.amplitude_256ths = INT32_MAX}, out, workspace), ErrorCode::invalid_argument,
                "amplitude"));
    CHECK(
        fails(generate_smooth({.feature_size = 0}, out, workspace), ErrorCode::invalid_argument, "feature_size is 0"));
    CHECK(fails(generate_smooth({.version = 0}, out, workspace), ErrorCode::unsupported, "version is 0"));
    CHECK(fails(generate_smooth({}, {}, workspace), ErrorCode::size_mismatch, "out is absent"));
    CHECK(std::count(out.cells().begin(), out.cells().end(), 5.0F) == 9);
}

} // namespace elevation::test
