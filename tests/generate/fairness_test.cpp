#include <elevation/generate/fairness.hpp>
#include <elevation/generate/generate.hpp>

#include "support/maps.hpp"

namespace elevation::test {

TEST_CASE("a generated map is reported with its own symmetry, and its two sides as equals") {
    Workspace workspace;
    for (const Symmetry symmetry : all_symmetries) {
        CAPTURE(name_of(symmetry));
        Map map = must(generate({.seed = 5, .width = 96, .height = 96, .symmetry = symmetry}));
        const FairnessReport report = must(assess_fairness(map.tiers(), map.starts, map.expansions, workspace));
        CHECK(report.symmetry == symmetry);
        CHECK(report.sites_symmetric);
        CHECK(report.starts_connected);
        for (const StartReport& start : report.starts) {
            CHECK(start.reachable_tiles == 96 * 96);
            CHECK((symmetry == Symmetry::none || start == report.starts[0]));
        }
        ++map.starts[0].tile.x;
        CHECK(must(assess_fairness(map.tiers(), map.starts, {}, workspace)).sites_symmetric ==
              (symmetry == Symmetry::none));
        ++map.level[{3, 7}];
        CHECK(must(assess_fairness(map.tiers(), {}, {}, workspace)).symmetry == Symmetry::none);
    }
}

TEST_CASE("a lopsided map shows who is nearer, who owns more and who is cut off") {
    const Map map = draw({"#00000002"});
    const Site starts[]{{{0, 0}, 0}, {{4, 0}, 1}, {{8, 0}, 2}};
    const Site expansions[]{{{7, 0}, 0}};
    constexpr std::uint32_t never = unreachable<std::uint32_t>;
    Workspace workspace;
    const FairnessReport report = must(assess_fairness(map.tiers(), starts, expansions, workspace));
    CHECK(report.symmetry == Symmetry::mirror_y);
    CHECK_FALSE(report.starts_connected);
    CHECK(report.open_tiles == 8);
    CHECK(report.starts[0] == StartReport{7, 1, 20, 35});
    CHECK(report.starts[1] == StartReport{7, 5, 20, 15});
    CHECK(report.starts[2] == StartReport{1, 1, never, never});
    CHECK(report.distance(1, 0) == 20);
    CHECK(report.distance(1, 2) == never);
    CHECK(report.distance(0, 3) == never);

    CHECK(fails(assess_fairness(Tiers{{8, 1}}, starts, {}, workspace), ErrorCode::invalid_argument,
                "start 2 is at (8, 0)"));
    CountingAllocator memory{.refuse_after = 0};
    Workspace starved{memory.hook()};
    CHECK(fails(assess_fairness(map.tiers(), starts, {}, starved), ErrorCode::out_of_memory, "no memory"));
}

} // namespace elevation::test
