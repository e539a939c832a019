#include <elevation/underground/dig.hpp>

#include "common/countryside.hpp"
#include "harness/contest.hpp"

namespace elevation::bench {
namespace {

/// The town is a square kilometre of a map of 8 km, with a street every 96 m each way.
constexpr double town_corner = 200;
constexpr double town_side = 64;
constexpr std::int32_t town_streets = 11;

/// The voxels reach this many metres below each column's ground: just enough for the tunnel.
constexpr double dense_depth = 32;

/// Levels the middle of each block for a building with a basement.
void build_blocks(Map& map, Underground& below) {
    for (std::int32_t i = 0; i < (town_streets - 1) * (town_streets - 1); ++i) {
        const Corner middle{static_cast<std::int32_t>(town_corner) + 5 + i % (town_streets - 1) * 6,
                            static_cast<std::int32_t>(town_corner) + 5 + i / (town_streets - 1) * 6};
        std::vector<GradedSample> pad;
        pad.reserve(9);
        for (std::int32_t j = 0; j < 9; ++j) {
            const Corner at{middle.x - 1 + j % 3, middle.y - 1 + j / 3};
            pad.push_back({at.x, at.y, map.smooth[at], map.smooth[middle]});
        }
        const Point2 at{1.0 * middle.x, 1.0 * middle.y};
        const std::array<Point2, 4> outline{
            {{at.x - 0.6, at.y - 0.6}, {at.x + 0.6, at.y - 0.6}, {at.x + 0.6, at.y + 0.6}, {at.x - 0.6, at.y + 0.6}}};
        const DigPit basement{outline, map.smooth[middle] - 3.0};
        must(apply_dig(must(plan_dig(below, map.smooth, {.grading = pad, .pits = {&basement, 1}})), below,
                       EditableGround::of(map)));
    }
}

/// A sewer, a water main and a cable under every street, the deepest first.
void lay_lines(Map& map, Underground& below) {
    constexpr std::array kinds{DigMaterial::sewer, DigMaterial::water_main, DigMaterial::cable};
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        for (std::int32_t i = 0; i < 2 * town_streets; ++i) {
            const double street = town_corner + 2 + i % town_streets * 6 + 0.15 * static_cast<double>(kind);
            const double z = static_cast<double>(kind) - 3;
            std::array<Point3, 2> path{{{town_corner, street, z}, {town_corner + town_side, street, z}}};
            for (Point3& point : path) {
                point = i < town_streets ? point : Point3{point.y, point.x, z};
            }
            const DigPassage line{.path = path, .height = 0.4, .holds = {kinds[kind]}, .follows_ground = true};
            must(apply_dig(must(plan_passage(below, map.smooth, line)), below, EditableGround::of(map)));
        }
    }
}

void underground(Contest& contest) {
    Workspace workspace;
    Map map = must(program::countryside(1, {512, 512}, workspace));
    Underground below = must(Underground::create(map.smooth, map.cell_size));
    const auto report_memory = [&](const char* name, double side_in_tiles) {
        const double side = side_in_tiles * below.columns_per_tile();
        contest.report({.job = "underground_memory",
                        .map = name,
                        .ours = static_cast<double>(sizeof below + below.bytes_used()) / 1024,
                        .peer = side > 0 ? "dense voxels of 1 m, a byte each" : "",
                        .theirs = side * side * dense_depth / 1024,
                        .unit = "KiB"});
    };
    report_memory("8 km, untouched", 0);

    build_blocks(map, below);
    lay_lines(map, below);
    const std::array<Point3, 2> path{
        {{town_corner, town_corner + 10, -30}, {town_corner + town_side, town_corner + 40, -30}}};
    const DigPassage metro{path, 10, 7, {DigMaterial::tunnel}, DigMethod::bored, true};
    const DigPlan tunnel = must(plan_passage(below, map.smooth, metro));
    const auto plan = [&](Workspace&) { keep(must(plan_passage(below, map.smooth, metro)).bills.data()); };
    if (std::vector<Row> rows = contest.measure({.job = "underground_plan", .ours = plan}); !rows.empty()) {
        rows.back().map = "a tunnel of 1.1 km";
        contest.report(rows.back());
    }
    must(apply_dig(tunnel, below, EditableGround::of(map)));
    report_memory("a town of 1 km2", town_side);
}

const Entry entry{{"underground_memory", "underground_plan"}, Runs::once, underground};

} // namespace
} // namespace elevation::bench
