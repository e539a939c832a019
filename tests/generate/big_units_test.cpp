#include <elevation/generate/generate.hpp>

#include "generate/pinned_maps.hpp"
#include "generate/promises.hpp"
#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

/// The seed picks everything but the side.
GenerateOptions varied_request(std::uint64_t seed, std::int32_t least_size, std::int32_t most_size) {
    Random random{seed};
    GenerateOptions options = random_request(seed, random, least_size, most_size);
    options.players = 4 * random.below(3);
    options.levels = std::array{2, 8, 8, 32}[random.next() % 4];
    options.ramp_share = std::array{0, 10, 36, 36}[random.next() % 4];
    options.ramp_width = std::array{1, 4, 4, 7}[random.next() % 4];
    return options;
}

} // namespace

TEST_CASE("a 3 x 3 unit reaches every site of a map that would shut it out") {
    GenerateOptions options{.seed = 8, .symmetry = Symmetry::rotate2};
    const Map plain = must(generate(options));
    options.unit_side = 3;
    const Map wide = must(generate(options));
    CHECK(big_unit_fault(plain, 3) != kept);
    CHECK(big_unit_fault(wide, 3) == kept);
    CHECK(high_ground_fault(wide, options.symmetry) == kept);
    CHECK(ramp_share(wide.tiers()) < ramp_share(plain.tiers()) + 2);
}

TEST_CASE("a big unit reaches every site, by ramps alone and only those that it lacked") {
    Workspace workspace;
    std::int32_t changed = 0;
    for (std::uint64_t seed = 0; seed < 72; ++seed) {
        GenerateOptions options = varied_request(seed, 40, 90);
        const Map plain = must(generate(options, workspace));
        options.unit_side = std::array{2, 3, 3, 4, 5, 6, 9, 16, 32}[seed % 9];
        CAPTURE(seed, options.width, options.height, options.unit_side);
        const Map map = must(generate(options, workspace));
        REQUIRE(big_unit_fault(map, options.unit_side) == kept);
        REQUIRE(symmetry_fault(map.ramp, options.symmetry) == kept);
        if (speckle_fault(plain.tiers(), options.ramp_width) == kept) {
            REQUIRE(speckle_fault(map.tiers(), options.ramp_width) == kept);
        }
        REQUIRE(difference(map.level.grid(), plain.level.grid()) == same);
        REQUIRE(std::ranges::equal(map.starts, plain.starts));
        REQUIRE(std::ranges::equal(map.expansions, plain.expansions));
        REQUIRE(std::ranges::equal(map.ramp.cells(), plain.ramp.cells(), std::greater_equal{}));
        const bool is_same = std::ranges::equal(map.ramp.cells(), plain.ramp.cells());
        REQUIRE(is_same == (big_unit_fault(plain, options.unit_side) == kept));
        changed += is_same ? 0 : 1;
    }
    CHECK(changed > 30);
}

TEST_CASE("maps for big units keep their bits on every back end") {
    for (Workspace& workspace : every_backend()) {
        CHECK(hash_maps_for_big_units(workspace) == hash_for_big_units);
    }
}

TEST_CASE("a unit that no map could serve is refused") {
    CHECK(fails(generate({.unit_side = 0}), ErrorCode::invalid_argument, "unit_side is 0"));
    CHECK(fails(generate({.unit_side = 33}), ErrorCode::invalid_argument, "from 1 to 32"));
    CHECK(fails(generate({.height = 20, .unit_side = 21}), ErrorCode::impossible, "fits on a map of 128 x 20"));
    CHECK(big_unit_fault(must(generate({.width = 20, .height = 20, .unit_side = 20})), 20) == kept);
    CHECK(fails(generate({.limits = {.max_bytes = 400'000}, .unit_side = 2}), ErrorCode::too_large, "memory"));
}

} // namespace elevation::test
