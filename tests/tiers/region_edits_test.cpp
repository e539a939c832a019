#include <elevation/tiers/regions.hpp>

#include "tiers/terrain_trials.hpp"

namespace elevation::test {
namespace {

Layer<std::uint32_t> numbers_of(const Regions& regions, Workspace& workspace) {
    Layer<std::uint32_t> numbers = must(Layer<std::uint32_t>::create(regions.size()));
    must(regions.write(numbers, workspace));
    return numbers;
}

bool parts_a_region(const Layer<std::uint32_t>& before, const Layer<std::uint32_t>& after) {
    std::vector<std::uint32_t> became(before.cells().size() + 1);
    const std::uint32_t* old = before.cells().data();
    for (const std::uint32_t region : after.cells()) {
        if (const std::uint32_t was = *old++; region != no_region) {
            if (became[was] != no_region && became[was] != region) {
                return true;
            }
            became[was] = region;
        }
    }
    return false;
}

/// Builds and razes walls and blocks, mostly about the corners of chunks, and checks each against a rebuild.
void check_region_edits(Size size, std::int32_t percent_trees, std::int32_t edits) {
    Random random{size.area() + static_cast<std::uint64_t>(percent_trees)};
    Layer<std::uint8_t> blocked = bytes(size);
    for (std::uint8_t& tile : blocked.cells()) {
        tile = random.below(100) < percent_trees ? 1 : 0;
    }
    const Tiers tiers{.size = size, .blocked = blocked};
    Workspace workspace;
    Regions regions = must(Regions::create(tiers, workspace));
    Layer<std::uint32_t> before = numbers_of(regions, workspace);
    for (std::int32_t edit = 0; edit < edits; ++edit) {
        Tile at = random_tile(random, Rect::of(size));
        at = edit % 3 == 0 ? at : Tile{at.x / 64 * 64 - random.below(4), at.y / 64 * 64 - random.below(4)};
        const Size shapes[]{{4, 4}, {1, 70}, {70, 1}, {9, 12}};
        const Rect area = Rect::at(at, shapes[random.below(4)]);
        const bool builds = random.below(5) < 3;
        const Tile from = random_tile(random, area.grown(9));
        const Tile to = random_tile(random, Rect::of(size));
        const bool could_reach = regions.can_reach(from, to);
        const bool seals = must(regions.would_seal(area, workspace));
        const bool seals_route = must(regions.would_seal(area, from, to, workspace));
        CAPTURE(size, percent_trees, edit, area, builds);

        blocked.grid().window(area).fill(builds ? 1 : 0);
        must(regions.update(tiers, area, workspace));
        const Regions rebuilt = must(Regions::create(tiers, workspace));
        Layer<std::uint32_t> after = numbers_of(regions, workspace);
        const Layer<std::uint32_t> expected = numbers_of(rebuilt, workspace);
        REQUIRE(std::memcmp(after.cells().data(), expected.cells().data(), after.cells().size_bytes()) == 0);
        REQUIRE(regions.count() == rebuilt.count());
        if (builds) {
            REQUIRE(seals == parts_a_region(before, after));
            REQUIRE(seals_route == (could_reach && !rebuilt.can_reach(from, to)));
        }
        before = std::move(after);
    }
}

/// Checks the answers for `footprints` against a rebuild, with no memory to be had. Returns whether they seal.
bool check_buildings(const Layer<std::uint8_t>& blocked, Tiers tiers, std::span<const Rect> footprints,
                     Random& random) {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    must(workspace.reserve(Regions::scratch_bytes(tiers.size)));
    memory.refuse_after = memory.allocations;
    tiers.blocked = blocked;
    const Regions regions = must(Regions::create(tiers, workspace));
    Layer<std::uint8_t> built = must(Layer<std::uint8_t>::copy_of(blocked));
    for (const Rect footprint : footprints) {
        built.grid().window(footprint).fill(1);
    }
    tiers.blocked = built;
    const Regions rebuilt = must(Regions::create(tiers, workspace));
    const bool seals = must(regions.would_seal(footprints, workspace));
    REQUIRE(seals == parts_a_region(numbers_of(regions, workspace), numbers_of(rebuilt, workspace)));
    for (int pair = 0; pair < 4; ++pair) {
        const Tile from = random_tile(random, Rect::of(tiers.size));
        const Tile to = random_tile(random, Rect::of(tiers.size));
        REQUIRE(must(regions.would_seal(footprints, from, to, workspace)) ==
                (regions.can_reach(from, to) && !rebuilt.can_reach(from, to)));
    }
    return seals;
}

} // namespace

TEST_CASE("region edits: several buildings seal what a rebuild says, and allocate nothing") {
    Random random{5};
    int sealed = 0;
    for (std::uint64_t trial = 0; trial < 120; ++trial) {
        const Size size = std::array<Size, 3>{{{330, 4}, {6, 200}, {135, 70}}}[trial % 3];
        const Map map = trial % 2 == 0 ? random_map(trial, size, 12) : Map{};
        std::vector<Rect> footprints(trial % 9);
        const Rect site = trial % 4 < 2 ? Rect::of(size) : Rect::at(random_tile(random, Rect::of(size))).grown(6);
        for (Rect& footprint : footprints) {
            footprint = Rect::at(random_tile(random, site.grown(2)), {random.below(12), random.below(12)});
        }
        CAPTURE(trial);
        sealed += check_buildings(bytes(size), {size, map.level, map.ramp}, footprints, random) ? 1 : 0;
    }
    CHECK(sealed > 15);
    CHECK(sealed < 105);
}

TEST_CASE("region edits: buildings that touch hundreds of regions find the one that they split") {
    // Cells of 3 × 1 tiles. A building on the end of one splits nothing, and one in its middle does.
    constexpr Size size{80, 60};
    Layer<std::uint8_t> blocked = bytes(size);
    blocked.grid().fill(1);
    std::vector<Rect> footprints;
    for (std::int32_t cell = 0; cell < 20 * 30; ++cell) {
        const Tile west{cell % 20 * 4, cell / 20 * 2};
        blocked.grid().window(Rect::at(west, {3, 1})).fill(0);
        footprints.push_back(Rect::at(west));
    }
    Random random{6};
    CHECK_FALSE(check_buildings(blocked, {size}, footprints, random));
    for (std::size_t cell = 0; cell < footprints.size(); cell += 23) {
        const Rect kept = std::exchange(footprints[cell], Rect::at({footprints[cell].x1, footprints[cell].y0}));
        CHECK(check_buildings(blocked, {size}, footprints, random));
        footprints[cell] = kept;
    }
    Workspace workspace;
    CHECK_FALSE(must(must(Regions::create(Tiers{size}, workspace)).would_seal({}, workspace)));
}

TEST_CASE("region edits: walls that split and join long regions keep the numbers of a rebuild") {
    check_region_edits({700, 5}, 0, 150);
    check_region_edits({7, 600}, 10, 150);
}

TEST_CASE("region edits: in a wood, and in one that barely connects, they keep the numbers of a rebuild") {
    check_region_edits({200, 140}, 20, 60);
    check_region_edits({260, 200}, 40, 60);
}

TEST_CASE("region edits: memory stays under 7 bytes a tile, and a reserved workspace is enough") {
    for (const Size size : {Size{64, 64}, Size{64, 640}, Size{256, 256}}) {
        Layer<std::uint8_t> blocked = bytes(size);
        const Tiers tiers{.size = size, .blocked = blocked};
        CountingAllocator held;
        CountingAllocator scratch;
        Workspace workspace{scratch.hook()};
        must(workspace.reserve(Regions::scratch_bytes(size)));
        Regions regions = must(Regions::create(tiers, workspace, held.hook()));
        CHECK(held.live_bytes < 7 * size.area());
        CHECK_FALSE(must(regions.would_seal(everywhere, workspace)));
        blocked.grid().window({0, 9, size.width, 10}).fill(1);
        must(regions.update(tiers, {0, 9, size.width, 10}, workspace));
        CHECK(regions.count() == 2);
        CHECK(scratch.allocations == 1);
    }
}

} // namespace elevation::test
