#include <elevation/generate/ramps.hpp>

#include "generate/promises.hpp"
#include "support/maps.hpp"

#include <algorithm>
#include <cstdlib>

namespace elevation::test {
namespace {

RampReport add_ramps(Map& map, const RampOptions& options = {}) {
    Workspace workspace;
    map.ramp = must(Layer<std::uint8_t>::create(map.size, 7));
    return must(generate_ramps(map.tiers(), map.ramp, workspace, options));
}

RampReport count_plainly(const Tiers& tiers) {
    RampReport report{.regions = count_regions(tiers)};
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            bool is_edge = false;
            for (const Tile other : {Tile{x + 1, y}, Tile{x - 1, y}, Tile{x, y + 1}, Tile{x, y - 1}}) {
                is_edge |= tiers.is_open(other) && std::abs(tiers.level[other] - tiers.level[{x, y}]) == 1;
            }
            report.edge_tiles += is_edge && tiers.is_open({x, y}) ? 1 : 0;
            report.ramp_tiles += tiers.ramp[{x, y}];
        }
    }
    return report;
}

} // namespace

TEST_CASE("one gate of the usable width joins two plateaus when the share is nothing") {
    Map map = draw({"000111", "000111", "000111", "000111", "000111", "000111", "000111", "000111"});
    CHECK(add_ramps(map, {.share = 0, .width = 3}) == RampReport{.edge_tiles = 16, .ramp_tiles = 6, .regions = 1});
    CHECK(speckle_fault(map.tiers(), 3) == kept);
    CHECK(add_ramps(map, {.share = 100}).ramp_tiles == 16);
}

TEST_CASE("no ramp climbs two levels, wraps from 255 to 0 or lies on a blocked tile") {
    Map map = draw({"0022", "0022", "0022"});
    CHECK(add_ramps(map, {.share = 100}) == RampReport{.regions = 2});
    map.level.grid().window({2, 0, 4, 3}).fill(255);
    CHECK(add_ramps(map, {.share = 100}) == RampReport{.regions = 2});

    Map gap = draw({"0#11", "0011", "0#11"});
    CHECK(add_ramps(gap) == RampReport{.edge_tiles = 2, .ramp_tiles = 2, .regions = 1});
    CHECK(difference(gap.ramp.grid(), draw({"0#11", "0ab1", "0#11"}).ramp.grid()) == same);

    Map flat;
    flat.size = {70, 3};
    CHECK(add_ramps(flat) == RampReport{.regions = 1});
}

TEST_CASE("ramps join all that can be joined of rough, blocked, strided levels, alike on every back end") {
    for (const Size size : awkward_sizes()) {
        for (const std::int32_t patch : {1, 3, 9}) {
            CAPTURE(size, patch);
            Map map = random_map(size.area(), size, patch);
            map.ramp.grid().fill(1);
            const std::int32_t fewest_regions = count_regions(map.tiers());
            const RampReport report = add_ramps(map, {.seed = 4});
            CHECK(report == count_plainly(map.tiers()));
            CHECK(report.regions == fewest_regions);
            CHECK(speckle_fault(map.tiers(), 1) == kept);

            Strided<std::uint8_t> level{map.level};
            Strided<std::uint8_t> blocked{map.blocked};
            for (Workspace& workspace : every_backend()) {
                Strided<std::uint8_t> ramp{map.level};
                const Tiers tiers{.size = size, .level = level.grid(), .blocked = blocked.grid()};
                CHECK(must(generate_ramps(tiers, ramp.grid(), workspace, {.seed = 4})) == report);
                CHECK(difference(ramp.grid(), map.ramp.grid()) == same);
                CHECK(ramp.padding_is_intact());
            }
        }
    }
}

TEST_CASE("ramps for a user's symmetric levels are symmetric, wide and of the share that was asked") {
    for (std::uint64_t seed = 0; seed < 64; ++seed) {
        const Symmetry symmetry = all_symmetries[seed % 8];
        const auto side = static_cast<std::int32_t>(128 + seed % 3);
        const RampOptions options{seed, symmetry, 30 + static_cast<std::int32_t>(seed), 2 + side % 5};
        CAPTURE(seed, options.share, options.width);
        Map map = must(generate({.seed = seed, .width = side, .height = side, .symmetry = symmetry}));
        CHECK(add_ramps(map, options).regions == 1);
        CHECK(count_regions(map.tiers()) == 1);
        CHECK(symmetry_fault(map.ramp, symmetry) == kept);
        CHECK(speckle_fault(map.tiers(), options.width) == kept);
        CHECK(std::abs(ramp_share(map.tiers()) - options.share) < 5);
    }
}

TEST_CASE("levels that lack the symmetry are refused, and the ramps are left as they were") {
    for (const Symmetry symmetry : std::span{all_symmetries}.subspan(1)) {
        for (Workspace& workspace : every_backend()) {
            Map map = must(generate({.width = 70, .height = 70, .symmetry = symmetry}));
            const Map before = must(map.clone());
            const auto attempt = [&](const Tiers& tiers) {
                return generate_ramps(tiers, map.ramp, workspace, {.symmetry = symmetry});
            };
            map.level[{69, 2}] += 1;
            CHECK(fails(attempt(map.tiers()), ErrorCode::invalid_argument, "(69, 2)"));
            map.level[{69, 2}] -= 1;
            map.blocked = must(Layer<std::uint8_t>::create(map.size));
            map.blocked[{5, 9}] = blocked_by::water;
            CHECK(fails(attempt(map.tiers()), ErrorCode::invalid_argument, "blocked lacks symmetry"));
            CHECK(difference(map.ramp.grid(), before.ramp.grid()) == same);
            CHECK(attempt(map.tiers().stopped_by(blocked_by::obstacle)));
        }
    }
}

TEST_CASE("bad ramp settings and a refusing allocator leave the ramps as they were") {
    Map map = random_map(1, {40, 30});
    const Map before = must(map.clone());
    Workspace workspace;
    const Tiers tiers = map.tiers();
    CHECK(fails(generate_ramps(tiers, map.ramp, workspace, {.share = -1}), ErrorCode::invalid_argument, "share is -1"));
    CHECK(fails(generate_ramps(tiers, map.ramp, workspace, {.width = 33}), ErrorCode::invalid_argument, "width is 33"));
    CHECK(fails(generate_ramps(tiers, map.ramp, workspace, {.symmetry = Symmetry::diagonal}),
                ErrorCode::invalid_argument, "square"));
    CHECK(fails(generate_ramps(tiers, {}, workspace), ErrorCode::size_mismatch, "out is absent"));
    CHECK(fails(generate_ramps(tiers, map.level, workspace), ErrorCode::invalid_argument, "same memory as level"));
    for (std::size_t granted = 0; granted < 8; ++granted) {
        CountingAllocator counter{.refuse_after = granted};
        Workspace starved{counter.hook()};
        CHECK(fails(generate_ramps(tiers, map.ramp, starved), ErrorCode::out_of_memory, "no memory"));
    }
    CHECK(difference(map.ramp.grid(), before.ramp.grid()) == same);
}

} // namespace elevation::test
