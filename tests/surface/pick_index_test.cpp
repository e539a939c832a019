#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/pick.hpp>

#include "surface/scenes.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

std::string difference(const PickIndex& actual, const PickIndex& expected) {
    const detail::PickTables& ours = detail::tables_of(actual);
    const detail::PickTables& theirs = detail::tables_of(expected);
    std::string found = test::difference(ours.tilts, theirs.tilts) + test::difference(ours.headroom, theirs.headroom);
    for (std::int32_t depth = 0; depth < theirs.depths; ++depth) {
        found += test::difference(ours.tops[depth], theirs.tops[depth]);
        found += test::difference(ours.bottoms[depth], theirs.bottoms[depth]);
    }
    return found + (ours.top == theirs.top && ours.bottom == theirs.bottom ? "" : "the map's bounds");
}

template <class T, class At>
void copy_over(const Layer<T, At>& from, Layer<T, At>& to, Rect area) {
    const Grid<const T, At> source = from.grid().window(area);
    for (std::int32_t y = 0; y < source.height() && !to.empty(); ++y) {
        std::copy_n(source.row(y), source.width(), to.grid().window(area).row(y));
    }
}

} // namespace

TEST_CASE("every back end builds the same pick index") {
    for (std::uint64_t variant = 0; variant < 48; ++variant) {
        const Map map = random_scene(variant, variant < 45 ? awkward_sizes()[variant % 15] : Size{519, 9});
        const StridedSurface strided{map};
        std::vector<Workspace> workspaces = every_backend();
        const PickIndex expected = must(PickIndex::create(map.surface(), workspaces[0]));
        for (Workspace& workspace : workspaces) {
            CAPTURE(variant, name_of(workspace.backend()));
            CHECK(difference(must(PickIndex::create(strided.surface(), workspace)), expected) == same);
        }
    }
}

TEST_CASE("the index's short form of a tilt is exact, or says that it is not") {
    const Map map = random_map(3, {300, 300}, 1);
    int wrong = 0;
    int notched = 0;
    for (std::int32_t i = 0; i < 300 * 300; ++i) {
        const Tile tile{i % 300, i / 300};
        const unsigned code = detail::tilt_code_of(map.tiers(), tile);
        const detail::Tilt tilt = detail::tilt_of(map.tiers(), tile);
        notched += tilt.notches != 0 ? 1 : 0;
        for (int corner = 0; corner < 4 && code != detail::irregular_tilt; ++corner) {
            const int decoded = 12 * map.level[tile] + detail::twelfths_of_code[code >> (4 * corner) & 15U];
            wrong += decoded != tilt.twelfths[corner] || tilt.notches != 0 ? 1 : 0;
        }
    }
    CHECK(wrong == 0);
    CHECK(notched > 100);
}

TEST_CASE("no corner of a tile reaches into its headroom") {
    Workspace workspace;
    for (std::uint64_t variant = 0; variant < 48; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, {21, 18});
        const PickIndex index = must(PickIndex::create(map.surface(), workspace));
        const detail::PickTables& tables = detail::tables_of(index);
        int wrong = 0;
        for (std::int32_t i = 0; i < 21 * 18; ++i) {
            const Tile tile{i % 21, i / 21};
            const detail::TileShape shape = detail::shape_of(map.surface(), tile);
            for (const float corner : shape.corner) {
                wrong += shape.solid && corner >= tables.scale.ceiling - tables.headroom[tile] * tables.scale.step;
            }
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("picks far from an edit still hit after it raises the map's top") {
    Map map = draw({"0100000000000000"});
    Workspace workspace;
    PickIndex index = must(PickIndex::create(map.surface(), workspace));
    const Ray ray{{0.5, 0.5, 1.25}, {1, 0, -1}};
    for (const int level : {0, 40, 0}) {
        map.level[{15, 0}] = static_cast<std::uint8_t>(level);
        must(index.update(map.surface(), Rect::at({15, 0}, {1, 1}), workspace));
        CHECK(difference(index, must(PickIndex::create(map.surface(), workspace))) == same);
        CHECK(pick(map.surface(), index, ray)->kind == HitKind::wall);
    }
}

TEST_CASE("an index updated by rectangle equals a new one, and allocates nothing") {
    for (Workspace& workspace : every_backend()) {
        Map map = random_scene(7, {83, 70});
        CountingAllocator memory;
        PickIndex index = must(PickIndex::create(map.surface(), workspace, memory.hook()));
        CHECK(memory.live_bytes == index.memory_bytes());
        memory.refuse_after = memory.allocations;
        Random random{1};
        for (std::uint64_t edit = 0; edit < 16; ++edit) {
            const Map other = random_scene(edit, map.size);
            const Tile first{random.between(-4, 82), random.between(-4, 69)};
            const Rect dirty = Rect::at(first, {random.between(1, 20), random.between(1, 20)});
            copy_over(other.level, map.level, dirty);
            copy_over(other.ramp, map.ramp, dirty);
            copy_over(other.smooth, map.smooth, dirty);
            copy_over(other.centres, map.centres, dirty);
            copy_over(other.holes, map.holes, dirty);
            map.tier_height = edit < 12 ? 1 : 2;
            must(index.update(map.surface(), dirty, workspace));
            CHECK(difference(index, must(PickIndex::create(map.surface(), workspace))) == same);
        }
    }
}

TEST_CASE("an index serves only the surface that it was made for") {
    Map map = draw({"012", "012"});
    const Map other = draw({"01"});
    const Ray ray{{0.5, 0.5, 9}, {0, 0, -1}};
    Workspace workspace;
    PickIndex index = must(PickIndex::create(map.surface(), workspace));
    CHECK(fails(pick(other.surface(), index, ray).status, ErrorCode::size_mismatch, "the index is for 3 x 2"));
    CHECK(fails(index.update(other.surface(), everywhere, workspace), ErrorCode::size_mismatch, "has 2 x 1"));

    Surface mismatched = map.surface();
    mismatched.tiers.level = other.level;
    CHECK(fails(pick(mismatched, index, ray).status, ErrorCode::size_mismatch, "level is 2 x 1"));
    map.tier_height = 2;
    CHECK(fails(pick(map.surface(), index, ray).status, ErrorCode::invalid_argument, "needs an update"));
    must(index.update(map.surface(), {}, workspace));

    const PickIndex moved = std::move(index);
    CHECK(pick(map.surface(), moved, ray));
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK(fails(pick(map.surface(), index, ray).status, ErrorCode::size_mismatch, "the index is for 0 x 0"));

    for (std::size_t allowed = 0; allowed < 3; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        CHECK(fails(PickIndex::create(map.surface(), workspace, memory.hook()), ErrorCode::out_of_memory, "no memory"));
        CHECK(memory.live_bytes == 0);
    }
}

} // namespace elevation::test
