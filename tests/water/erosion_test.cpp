#include <elevation/water/erosion.hpp>

#include "../../bench/peers/plain_erosion.hpp"
#include "support/maps.hpp"

#include <functional>
#include <numbers>

namespace elevation::test {
namespace {

/// Heights at corners that can be copied.
struct Hills {
    Size size;
    std::vector<float> values{};

    Hills(Size samples, const std::function<double(double, double)>& height) : size(samples) {
        for (std::int32_t y = 0; y < size.height; ++y) {
            for (std::int32_t x = 0; x < size.width; ++x) {
                values.push_back(static_cast<float>(height(x, y)));
            }
        }
    }

    [[nodiscard]] CornerGrid<float> grid() { return {values.data(), size}; }
    [[nodiscard]] float& at(std::int32_t x, std::int32_t y) { return grid()[{x, y}]; }

    [[nodiscard]] double sum() const {
        double total = 0;
        for (const float value : values) {
            total += is_missing(value) ? 0 : value;
        }
        return total;
    }
};

/// With hollows, and slopes that slump in cells of 5.
Hills hollow_hills(Size size) {
    Random random{size.area()};
    return {size, [&](double x, double y) {
                return 30 + 14 * std::sin(x / 3.1) * std::cos(y / 4.3) + 0.2 * x + random.below(1000) / 500.0;
            }};
}

struct Reach {
    double area; ///< In cells.
    double slope;
};

/// The samples away from the border, as the survey's own calls see them.
std::vector<Reach> reaches_of(Hills& hills, double cell_size) {
    Workspace workspace;
    CornerLayer<std::uint8_t> directions = must(CornerLayer<std::uint8_t>::create(hills.size));
    Hills flow = hills;
    must(find_flow_directions(hills.grid(), directions, workspace));
    must(accumulate_flow(directions, flow.grid(), workspace));
    std::vector<Reach> reaches;
    for (std::int32_t y = 2; y < hills.size.height - 2; ++y) {
        for (std::int32_t x = 2; x < hills.size.width - 2; ++x) {
            REQUIRE(directions[{x, y}] < flow_outlet);
            const Tile next = neighbour({x, y}, static_cast<Direction>(directions[{x, y}]));
            const double length = cell_size * std::hypot(next.x - x, next.y - y);
            reaches.push_back({flow.at(x, y), (hills.at(x, y) - hills.at(next.x, next.y)) / length});
        }
    }
    return reaches;
}

} // namespace

TEST_CASE("erosion follows the plain loop, with the same bits on every back end") {
    for (const Size size : {Size{2, 2}, Size{2, 19}, Size{15, 3}, Size{16, 9}, Size{33, 21}, Size{70, 45}}) {
        CAPTURE(size);
        Hills hardness{size, [](double x, double y) { return std::fmod(x * 0.13 + y * 0.07, 1); }};
        const ErosionOptions options{.cell_size = 5,
                                     .steps = 4,
                                     .incision = 0.1,
                                     .creep = 0.2,
                                     .uplift = 0.1,
                                     .seed = 3,
                                     .hardness = hardness.grid()};
        Hills plain = hollow_hills(size);
        Workspace spare;
        must(bench::PlainErosion{}.run(plain.values, size, options, spare));
        std::optional<Hills> first;
        for (Workspace& workspace : every_backend()) {
            Hills hills = hollow_hills(size);
            Strided<float, Corner> strided{hills.grid()};
            must(erode({.heights = strided.grid()}, workspace, options));
            CHECK(strided.padding_is_intact());
            if (!first) {
                must(erode({.heights = hills.grid()}, workspace, options));
                first = hills;
            }
            CHECK(difference(strided.grid(), first->grid()) == same);
        }
        float widest = 0;
        for (std::size_t i = 0; i < size.area(); ++i) {
            widest = std::max(widest, std::abs(plain.values[i] - first->values[i]));
        }
        CHECK(widest < 1e-3F);
    }
}

TEST_CASE("rising land reaches the slope-area law of stream power") {
    Workspace workspace;
    // In the steady state, slope = (1 + deposition) × uplift / (incision × √area).
    for (const double deposition : {0.0, 0.5}) {
        CAPTURE(deposition);
        Random random{1};
        Hills hills{{48, 48}, [&](double, double) { return random.below(1000) / 1e4; }};
        ErosionOptions options{.cell_size = 30,
                               .steps = 900,
                               .incision = 0.3,
                               .deposition = deposition,
                               .slumping = 0,
                               .creep = 0,
                               .uplift = 3,
                               .wander = 0};
        const auto predicted = [&](const Reach& reach) {
            return (1 + deposition) * 3 / (0.3 * 30 * std::sqrt(reach.area));
        };
        must(erode({.heights = hills.grid()}, workspace, options));
        double worst = 0;
        double largest = 0;
        for (const Reach& reach : reaches_of(hills, 30)) {
            worst = std::max(worst, std::abs(reach.slope / predicted(reach) - 1));
            largest = std::max(largest, reach.area);
        }
        CHECK(worst < 0.001);
        CHECK(largest > 100);
    }
}

TEST_CASE("erosion accounts for all the earth that it moves") {
    Workspace workspace;
    Hills start = hollow_hills({61, 47});
    start.at(20, 20) = missing_height;
    Layer<std::uint8_t> marks = must(Layer<std::uint8_t>::create({60, 46}));
    marks.grid().window({30, 10, 36, 14}).fill(1);
    for (std::int32_t variant = 0; variant < 16; ++variant) {
        CAPTURE(variant);
        Hills hills = start;
        EditableGround ground{.heights = hills.grid()};
        ErosionOptions options{.cell_size = 5, .steps = 20, .incision = 0.1, .uplift = (variant & 1) * 0.125};
        options.sea_level = (variant & 2) != 0 ? std::optional{24.0} : std::nullopt;
        if ((variant & 4) != 0) {
            ground.holes = marks;
        } else {
            ground.locked = marks;
        }
        const ErosionReport report = must((variant & 8) != 0 ? erode(ground, {.centre = {28, 15}}, workspace, options)
                                                             : erode(ground, workspace, options));
        CHECK((report.deposited > 1000 && report.left > 1000 && (report.uplifted > 0) == (options.uplift > 0)));
        const double growth = (hills.sum() - start.sum()) * 25;
        CHECK(std::abs(growth - (report.uplifted + report.deposited - report.eroded)) < 1e-9 * report.eroded);
        CHECK(std::abs(report.eroded - report.deposited - report.left) < 2e-5 * report.eroded);
    }
}

TEST_CASE("a cone wears nearly alike in every direction, unless water may not wander") {
    Workspace workspace;
    // The deepest cutting over the shallowest, among three sectors between an axis and a diagonal.
    const auto unevenness = [&](double wander) {
        const auto cone = [](double x, double y) { return 500 - 4 * std::hypot(x - 80, y - 80); };
        Hills hills{{161, 161}, cone};
        must(erode({.heights = hills.grid()}, workspace, {.cell_size = 30, .steps = 30, .wander = wander}));
        std::array<double, 3> squares{};
        std::array<double, 3> counts{};
        for (std::int32_t y = 0; y < 161; ++y) {
            for (std::int32_t x = 0; x < 161; ++x) {
                if (const double radius = std::hypot(x - 80, y - 80); radius > 30 && radius < 75) {
                    const double angle = std::atan2(std::min(std::abs(x - 80), std::abs(y - 80)),
                                                    std::max(std::abs(x - 80), std::abs(y - 80)));
                    const auto sector = static_cast<std::size_t>(angle / std::numbers::pi * 11.99);
                    squares[sector] += std::pow(cone(x, y) - hills.at(x, y), 2);
                    ++counts[sector];
                }
            }
        }
        const auto [low, high] = std::minmax({squares[0] / counts[0], squares[1] / counts[1], squares[2] / counts[2]});
        return std::sqrt(high / low);
    };
    CHECK(unevenness(ErosionOptions{}.wander) < 1.2);
    CHECK(unevenness(0) > 1.3);
}

TEST_CASE("a tower slumps to the talus slope and loses nothing, and hard rock stands") {
    Workspace workspace;
    Hills hills{{31, 31}, [](double x, double y) { return std::hypot(x - 15, y - 15) < 3 ? 20 : 0; }};
    Hills rock = hills;
    Hills hardness{hills.size, [](double, double) { return 1; }};
    const double volume = hills.sum();
    const ErosionReport report =
        must(erode({.heights = hills.grid()}, workspace,
                   {.steps = 600, .incision = 0, .talus_slope = 70, .slumping = 1, .creep = 0}));
    CHECK((std::abs(hills.sum() - volume) < 1e-3 && report.left == 0));
    CHECK(std::abs(hills.at(19, 15) - hills.at(20, 15) - 0.7) < 0.01);
    CHECK(std::abs(hills.at(12, 12) - hills.at(11, 11) - 0.7 * std::numbers::sqrt2) < 0.01);
    CHECK(must(erode({.heights = rock.grid()}, workspace, {.hardness = hardness.grid()})).eroded == 0);
}

TEST_CASE("a river fills a lake with its load, and cuts down the lake's outlet") {
    Workspace workspace;
    Hills hills{{60, 11}, [](double x, double y) { return x + 3 * std::abs(y - 5) + (x == 10 ? 12 : 0); }};
    must(erode({.heights = hills.grid()}, workspace, {.cell_size = 30, .steps = 3, .creep = 0}));
    CHECK(hills.at(21, 5) > 21);
    CHECK(hills.at(10, 5) < 16);
}

TEST_CASE("a lake's floor rises evenly, and no river builds a wall across it") {
    Workspace workspace;
    // A valley leads west into a basin 20 deep, which spills over a rim of rock at the map's edge.
    Hills hills{{120, 41}, [](double x, double y) {
                    const double side = std::abs(y - 20);
                    return x > 40 ? 0.5 * (x - 40) + side : x < 2 || side > 18 ? 0.1 * side : -20;
                }};
    const ErosionReport report =
        must(erode({.heights = hills.grid()}, workspace, {.cell_size = 30, .steps = 6, .slumping = 0, .creep = 0}));
    std::vector<float> floor;
    for (std::int32_t y = 5; y < 36; ++y) {
        floor.insert(floor.end(), &hills.at(5, y), &hills.at(38, y));
    }
    const auto [lowest, highest] = std::ranges::minmax(floor);
    CHECK((lowest > -19.5F && highest < lowest + 0.1F));
    CHECK(report.left < 0.02 * report.eroded);
}

TEST_CASE("an erosion brush spares locks, holes, gaps and all beyond its radius, and is undone exactly") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    must(workspace.reserve(erode_scratch_bytes(12.5)));
    Hills start = hollow_hills({50, 40});
    start.at(25, 25) = missing_height;
    Hills hills = start;
    Layer<float> centres = must(Layer<float>::create({49, 39}, 7));
    Layer<std::uint8_t> holes = must(Layer<std::uint8_t>::create({49, 39}));
    Layer<std::uint8_t> locked = must(Layer<std::uint8_t>::create({49, 39}, 2));
    holes[{18, 18}] = 1;
    locked[{22, 16}] = 1;
    const EditableGround ground{
        .heights = hills.grid(), .centres = centres, .holes = holes, .locked = locked, .locked_by = 1};
    History history = must(History::create(1 << 20));
    const ErosionBrush brush{.centre = {22, 20}, .radius = 12.5};
    const Rect changed = must(erode(ground, brush, workspace, {.cell_size = 5, .steps = 3}, &history)).changed;
    CHECK(memory.allocations == 1);

    std::int32_t moved = 0;
    for (std::int32_t y = 0; y < 40; ++y) {
        for (std::int32_t x = 0; x < 50; ++x) {
            if (std::bit_cast<std::uint32_t>(hills.at(x, y)) != std::bit_cast<std::uint32_t>(start.at(x, y))) {
                ++moved;
                REQUIRE((std::hypot(x - 22, y - 20) < 12.5 && changed.contains({x, y}) &&
                         changed.contains({x - 1, y - 1})));
                REQUIRE(!(Rect{18, 18, 20, 20}.contains({x, y}) || Rect{22, 16, 24, 18}.contains({x, y})));
            }
        }
    }
    CHECK((moved > 400 && is_missing(hills.at(25, 25)) && centres[{22, 16}] == 7 && centres[{18, 18}] == 7));
    const auto corner_mean = [](Hills& of) {
        return (of.at(20, 22) + of.at(21, 22) + of.at(20, 23) + of.at(21, 23)) / 4;
    };
    CHECK(std::abs(centres[{20, 22}] - 7 - (corner_mean(hills) - corner_mean(start))) < 1e-4F);

    must(history.undo(ground));
    CHECK(difference(hills.grid(), start.grid()) == same);
    CHECK(std::count(centres.cells().begin(), centres.cells().end(), 7.0F) == 49 * 39);
    CHECK(must(erode(ground, {.centre = {-1e30, 5}}, workspace)).changed.empty());
}

TEST_CASE("rivers cut no lower than the sea, which keeps its bed") {
    Workspace workspace;
    Hills hills{{40, 20}, [](double x, double) { return x - 10; }};
    must(erode({.heights = hills.grid()}, workspace, {.cell_size = 10, .incision = 5, .sea_level = 0}));
    CHECK((hills.at(3, 10) == -7 && hills.at(10, 10) == 0));
    CHECK((hills.at(30, 10) >= 0 && hills.at(30, 10) < 1));
}

TEST_CASE("erosion stops when its progress says so, and keeps what it has done") {
    Workspace workspace;
    Hills stopped = hollow_hills({20, 20});
    Hills brief = stopped;
    must(erode({.heights = stopped.grid()}, workspace,
               {.progress = {[](void*, std::int32_t done) { return done < 3; }}}));
    must(erode({.heights = brief.grid()}, workspace, {.steps = 3}));
    CHECK(stopped.values == brief.values);
}

TEST_CASE("refused erosion names the cause and changes nothing") {
    CountingAllocator memory;
    Workspace workspace;
    Hills hills = hollow_hills({200, 20});
    const Hills start = hills;
    const EditableGround ground{.heights = hills.grid()};
    Hills small{{3, 3}, [](double, double) { return 0; }};
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    CHECK(fails(erode(ground, workspace, {.steps = -1}), invalid, "steps is -1"));
    CHECK(fails(erode(ground, workspace, {.incision = missing_height}), invalid, "incision is nan"));
    CHECK(fails(erode(ground, workspace, {.hardness = small.grid()}), ErrorCode::size_mismatch, "hardness is 3 x 3"));
    CHECK(fails(erode(ground, workspace, {.hardness = hills.grid()}), invalid, "at (0, 0): hardness is"));
    CHECK(fails(erode(ground, {.radius = 0}, workspace), invalid, "radius is 0"));
    CHECK(fails(erode(EditableGround{}, workspace), ErrorCode::size_mismatch, "heights is absent"));
    History history = must(History::create(4096));
    CHECK(fails(erode(ground, workspace, {}, &history), ErrorCode::too_large, "stroke"));
    for (memory.refuse_after = 0; memory.refuse_after < 12; ++memory.refuse_after) {
        memory.allocations = 0;
        Workspace starved{memory.hook()};
        CHECK(fails(erode(ground, starved), ErrorCode::out_of_memory, "no memory"));
    }
    CHECK(hills.values == start.values);
    small.at(1, 2) = 3e38F;
    CHECK(fails(erode({.heights = small.grid()}, workspace), invalid, "at (1, 2): a height is"));
}

} // namespace elevation::test
