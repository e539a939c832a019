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

} // namespace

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
