#include <elevation/generate/generate.hpp>
#include <elevation/generate/smooth.hpp>

#include "generate/pinned_maps.hpp"
#include "generate/promises.hpp"
#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

/// 800 seeds, 100 for each symmetry, with odd, even and oblong sizes and every fair number of players up to 8.
template <class Visit>
void for_many_maps(std::uint64_t first_seed, std::int32_t least_side, std::int32_t most_side, Visit visit) {
    Workspace workspace;
    for (std::uint64_t seed = first_seed; seed < first_seed + 800; ++seed) {
        Random random{seed};
        GenerateOptions options = random_request(seed, random, least_side, most_side);
        const auto team = std::min(static_cast<std::int32_t>(orbit_of({0, 1}, options.symmetry, {9, 9}).count), 4);
        options.players = team * random.between(1, 8 / team);
        CAPTURE(seed, options.width, options.height, name_of(options.symmetry), options.players);
        visit(must(generate(options, workspace)), options);
    }
}

std::int32_t top_level(const Map& map) { return *std::max_element(map.level.cells().begin(), map.level.cells().end()); }

} // namespace

TEST_CASE("levels, ramps, starts and expansions are exactly symmetric") {
    for_many_maps(0, 40, 140, [](const Map& map, const GenerateOptions& options) {
        REQUIRE(symmetry_fault(map.level, options.symmetry) == kept);
        REQUIRE(symmetry_fault(map.ramp, options.symmetry) == kept);
        REQUIRE(site_symmetry_fault(map, options.symmetry) == kept);
    });
}

TEST_CASE("generated levels are terraces with no one-tile staircase, and at most eight") {
    for_many_maps(1000, 40, 140, [](const Map& map, const GenerateOptions&) {
        REQUIRE(terrace_fault(map.level) == kept);
        REQUIRE(top_level(map) < 8);
    });
    CHECK(top_level(must(generate({.width = 256, .height = 256}))) == 7);
}

TEST_CASE("ramps are wide stretches, and from 28 to 44 percent of edge tiles on maps of 128 and more") {
    for_many_maps(2000, 128, 140, [](const Map& map, const GenerateOptions&) {
        REQUIRE(speckle_fault(map.tiers(), 4) == kept);
        const double share = ramp_share(map.tiers());
        REQUIRE(share >= 28);
        REQUIRE(share <= 44);
    });
}

TEST_CASE("every tile of a generated map can be reached from every start") {
    for_many_maps(3000, 40, 140,
                  [](const Map& map, const GenerateOptions&) { REQUIRE(count_regions(map.tiers()) == 1); });
}

TEST_CASE("each start has a pad on an open hill, as high as every other") {
    for_many_maps(4000, 100, 160, [](const Map& map, const GenerateOptions& options) {
        REQUIRE(std::ssize(map.starts) == options.players);
        REQUIRE(start_fault(map, std::min(options.width, options.height) >= 128 ? 7 : 3, true) == kept);
        for (const Site start : map.starts) {
            REQUIRE(map.level[start.tile] == map.level[map.starts[0].tile]);
        }
    });
}

TEST_CASE("each player has expansions, and high ground off the axes with one way up") {
    for_many_maps(5000, 128, 170, [](const Map& map, const GenerateOptions& options) {
        REQUIRE(map.expansions.size() >= map.starts.size());
        REQUIRE(expansion_fault(map) == kept);
        REQUIRE(high_ground_fault(map, options.symmetry) == kept);
    });
}

TEST_CASE("the share of ramps is a setting, open hills shrink to fit it, and reachability outranks it") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        GenerateOptions options{.seed = seed, .width = 192, .height = 192, .symmetry = all_symmetries[seed]};
        const std::size_t full_hill = start_hill_area(must(generate(options)));
        for (const std::int32_t share : {0, 20, 60, 100}) {
            CAPTURE(seed, share);
            options.ramp_share = share;
            const Map map = must(generate(options));
            CHECK(count_regions(map.tiers()) == 1);
            CHECK(start_fault(map, 7, share > 36) == kept);
            CHECK(high_ground_fault(map, options.symmetry) == kept);
            CHECK((start_hill_area(map) < full_hill) == (share < 36));
            CHECK(ramp_share(map.tiers()) > std::min(share - 1, 70)); // High ground keeps its cliffs.
            CHECK(ramp_share(map.tiers()) < std::max(share + 4, 18));
        }
    }
}

TEST_CASE("a map keeps to its number of levels, its ramp width and its most expansions") {
    for (const std::int32_t levels : {2, 3, 5, 16, 32}) {
        for (const Symmetry symmetry : all_symmetries) {
            CAPTURE(levels, name_of(symmetry));
            const Map map = must(generate({.seed = 3, .symmetry = symmetry, .levels = levels}));
            CHECK(top_level(map) < levels);
            CHECK(start_fault(map, 7, true) == kept);
            CHECK(count_regions(map.tiers()) == 1);
        }
    }
    CHECK(top_level(must(generate({.width = 720, .height = 720, .levels = 16}))) == 15);
    const Map wide = must(generate({.seed = 5, .expansions = 0, .ramp_width = 9}));
    CHECK(speckle_fault(wide.tiers(), 9) == kept);
    CHECK(wide.expansions.empty());
    CHECK(must(generate({.width = 400, .height = 400, .expansions = 9})).expansions.size() == 18);
}

TEST_CASE("a symmetry seats any number of players that it treats alike") {
    const auto seats = [](Symmetry symmetry, std::int32_t players, Size size = {128, 128}) {
        const Map map =
            must(generate({.width = size.width, .height = size.height, .symmetry = symmetry, .players = players}));
        CHECK(site_symmetry_fault(map, symmetry) == kept);
        CHECK(start_fault(map, 3, true) == kept);
        CHECK(expansion_fault(map) == kept);
        return map.starts.size();
    };
    CHECK(seats(Symmetry::none, 0) == 2);
    CHECK(seats(Symmetry::rotate2, 0) == 2);
    CHECK(seats(Symmetry::rotate4, 0) == 4);
    CHECK(seats(Symmetry::dihedral, 0) == 4);
    CHECK(seats(Symmetry::mirror_xy, 2, {128, 97}) == 2);
    CHECK(seats(Symmetry::mirror_xy, 2, {97, 128}) == 2);
    CHECK(seats(Symmetry::none, 13) == 13);
    CHECK(seats(Symmetry::dihedral, 64, {512, 512}) == 64);
}

TEST_CASE("a tiny or thin map keeps the promises, or is refused for want of room") {
    std::int32_t made = 0;
    for (const Symmetry symmetry : all_symmetries) {
        for (const std::int32_t width : {1, 2, 8, 9, 16, 17, 24, 33}) {
            for (const std::int32_t height : {1, width, 200}) {
                CAPTURE(name_of(symmetry), width, height);
                const Result<Map> map = generate({.seed = 1, .width = width, .height = height, .symmetry = symmetry});
                if (!allows_symmetry(symmetry, {width, height})) {
                    CHECK(fails(map, ErrorCode::invalid_argument, "needs a square map"));
                } else if (!map) {
                    CHECK(fails(map, ErrorCode::impossible, "no room"));
                    CHECK(std::min(width, height) < 16);
                } else {
                    CHECK(symmetry_fault(map->ramp, symmetry) + terrace_fault(map->level) +
                              start_fault(*map, 3, true) ==
                          kept);
                    CHECK(count_regions(map->tiers()) == 1);
                    ++made;
                }
            }
        }
    }
    CHECK(made >= 52);
}

TEST_CASE("a seed names one map for ever") {
    for (Workspace& workspace : every_backend()) {
        CAPTURE(name_of(workspace.backend()));
        CHECK(hash_generated_maps(workspace) == hash_of_version_1);
    }
}

TEST_CASE("every back end generates the same map") {
    for (const Symmetry symmetry : all_symmetries) {
        for (const std::int32_t side : {31, 65, 130}) {
            const GenerateOptions options{.seed = 11, .width = side, .height = side, .symmetry = symmetry};
            const Map expected = must(generate(options));
            for (Workspace& workspace : every_backend()) {
                CAPTURE(name_of(symmetry), side, name_of(workspace.backend()));
                const Map map = must(generate(options, workspace));
                CHECK(difference(map.level.grid(), expected.level.grid()) == same);
                CHECK(difference(map.ramp.grid(), expected.ramp.grid()) == same);
                CHECK(difference(map.smooth.grid(), expected.smooth.grid()) == same);
            }
        }
    }
}

TEST_CASE("a map's smooth is its recipe's, and never moves a level or a ramp") {
    const Map map = must(generate({.seed = 7, .smooth_amplitude_256ths = 512, .smooth_feature_size = 40}));
    REQUIRE(map.smooth_recipe == SmoothRecipe{7, 512, 40, 1});
    CornerLayer<float> again = must(CornerLayer<float>::create(map.size.corners()));
    Workspace workspace;
    must(generate_smooth(*map.smooth_recipe, again, workspace));
    CHECK(difference(map.smooth.grid(), again.grid()) == same);

    const Map slabs = must(generate({.seed = 7, .smooth_amplitude_256ths = 0}));
    CHECK(slabs.smooth.empty());
    CHECK(!slabs.smooth_recipe);
    CHECK(difference(slabs.level.grid(), map.level.grid()) == same);
    CHECK(difference(slabs.ramp.grid(), map.ramp.grid()) == same);
}

TEST_CASE("impossible generator settings get an error that names them") {
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    CHECK(fails(generate({.width = 0}), invalid, "0 x 128"));
    CHECK(fails(generate({.height = INT32_MIN}), invalid, "no tiles"));
    CHECK(fails(generate({.width = INT32_MAX}), ErrorCode::too_large, "16384 a side"));
    CHECK(fails(generate({.limits = {.max_side = 100}}), ErrorCode::too_large, "100 a side"));
    CHECK(fails(generate({.width = 96, .symmetry = Symmetry::rotate4}), invalid, "rotate4 needs a square map"));
    CHECK(fails(generate({.symmetry = Symmetry{9}}), invalid, "symmetry is 9"));
    CHECK(fails(generate({.players = -1}), invalid, "players is -1"));
    CHECK(fails(generate({.symmetry = Symmetry::rotate2, .players = 3}), ErrorCode::impossible, "a multiple of 2"));
    CHECK(
        fails(generate({.symmetry = Symmetry::dihedral, .players = 6}), ErrorCode::impossible, "4 or a multiple of 8"));
    CHECK(fails(generate({.width = 32, .height = 32, .players = 40}), ErrorCode::impossible, "40 players"));
    CHECK(fails(generate({.expansions = 17}), invalid, "expansions is 17"));
    CHECK(fails(generate({.levels = 1}), invalid, "levels is 1"));
    CHECK(fails(generate({.ramp_share = 101}), invalid, "ramp_share is 101"));
    CHECK(fails(generate({.ramp_width = 0}), invalid, "ramp_width is 0"));
    CHECK(fails(generate({.smooth_amplitude_256ths = -1}), invalid, "amplitude_256ths is -1"));
    CHECK(fails(generate({.smooth_feature_size = 0}), invalid, "feature_size is 0"));
    CHECK(fails(generate({.version = 2}), ErrorCode::unsupported, "version is 2"));
}

TEST_CASE("generation stays within its memory limit, and refuses before it allocates") {
    for (const Size size : {Size{20, 20}, Size{512, 512}, Size{4000, 17}, Size{17, 4000}}) {
        CAPTURE(size);
        CountingAllocator counter;
        Workspace workspace{counter.hook()};
        GenerateOptions options{.width = size.width, .height = size.height, .symmetry = Symmetry::rotate2};
        must(generate(options, workspace));
        CHECK(counter.peak_bytes < 20 * size.area() + 65536);

        const std::size_t allocations = counter.allocations;
        options.limits.max_bytes = counter.peak_bytes - 1;
        CHECK(fails(generate(options, workspace), ErrorCode::too_large, "bytes of memory"));
        CHECK(counter.allocations == allocations);
    }
}

TEST_CASE("generation reports each refusal of the allocator, and leaks nothing") {
    bool made = false;
    for (std::size_t granted = 0; !made; ++granted) {
        CountingAllocator counter{.refuse_after = granted};
        {
            Workspace workspace{counter.hook()};
            const Result<Map> map = generate({.width = 64, .height = 64, .symmetry = Symmetry::rotate2}, workspace);
            made = static_cast<bool>(map);
            REQUIRE((made ? granted > 10 : fails(map, ErrorCode::out_of_memory, "no memory")));
        }
        REQUIRE(counter.live_bytes == 0);
    }
}

} // namespace elevation::test
