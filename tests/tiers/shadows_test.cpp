// Sight that blockers or the ground cut short, against geometry that knows nothing of steps, masks or outlines.

#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/sight.hpp>

#include "tiers/terrain_trials.hpp"

#include <algorithm>
#include <cstdlib>

namespace elevation::test {
namespace {

/// A share of a line's way.
struct Share {
    std::int64_t part;
    std::int64_t whole;

    bool operator<(Share other) const { return part * other.whole < other.part * whole; }
};

/// Clips the line to the square of each tile in its bounds. `stops(tile, share)` says whether a tile is in its way
/// there.
template <class Stops>
bool is_plainly_clear(Tile from, Tile to, const Stops& stops) {
    const std::int32_t columns = std::abs(to.x - from.x);
    const std::int32_t rows = std::abs(to.y - from.y);
    const auto tile_at = [&](std::int32_t x, std::int32_t y) {
        return Tile{from.x + (to.x < from.x ? -x : x), from.y + (to.y < from.y ? -y : y)};
    };
    for (std::int32_t y = 0; y <= rows; ++y) {
        const std::int32_t last = rows == 0 ? columns : std::min(columns, (y + 1) * columns / rows + 1);
        for (std::int32_t x = rows == 0 ? 0 : std::max(0, (y - 1) * columns / rows - 1); x <= last; ++x) {
            // An axis that the line does not move along gives shares of minus and plus infinity.
            const Share in = std::max(Share{2 * x - 1, 2 * columns}, Share{2 * y - 1, 2 * rows});
            const Share east{2 * x + 1, 2 * columns};
            const Share north{2 * y + 1, 2 * rows};
            const Share out = std::min(east, north);
            const Tile tile = tile_at(x, y);
            if (tile != to && tile != from && in < out && (stops(tile, in) || stops(tile, out))) {
                return false;
            }
            if (x < columns && y < rows && !(east < north) && !(north < east) && stops(tile_at(x + 1, y), out) &&
                stops(tile_at(x, y + 1), out)) {
                return false;
            }
        }
    }
    return true;
}

bool is_plainly_seen(const Tiers& tiers, const Viewer& viewer, Tile tile, const FogOptions& options) {
    if (!sees({.size = tiers.size, .level = tiers.level}, viewer, tile, options.sight)) {
        return false;
    }
    const std::int32_t own = tiers.level_at(viewer.tile);
    const std::int64_t eye = 256 * own + options.heights.eye_256ths;
    const std::int64_t climb = 256 * tiers.level_at(tile) + options.heights.target_256ths - eye;
    const auto blocks = [&](Tile at, Share) { return tiers.sight_blockers[at] != 0 && tiers.level_at(at) >= own; };
    const auto rises = [&](Tile at, Share way) {
        return (256 * tiers.level_at(at) - eye) * way.whole > climb * way.part;
    };
    return viewer.flying || ((options.mode != SightMode::never_upward || tiers.level_at(tile) <= own) &&
                             (tiers.sight_blockers.empty() || is_plainly_clear(viewer.tile, tile, blocks)) &&
                             (options.mode != SightMode::occluded || is_plainly_clear(viewer.tile, tile, rises)));
}

Layer<std::uint8_t> plainly_seen(const Tiers& tiers, std::span<const Viewer> viewers, const FogOptions& options = {},
                                 Rect area = everywhere) {
    Layer<std::uint8_t> seen = bytes(tiers.size);
    for (const Tile tile : tiles_in(tiers.size)) {
        const auto sees_it = [&](const Viewer& viewer) { return is_plainly_seen(tiers, viewer, tile, options); };
        seen[tile] = area.contains(tile) && std::any_of(viewers.begin(), viewers.end(), sees_it) ? 1 : 0;
    }
    return seen;
}

Layer<std::uint8_t> visible_in(const Fog& fog, Workspace& workspace) {
    Layer<std::uint8_t> visible = bytes(fog.size());
    must(fog.write(0, visible, workspace, {0, 0, 1}));
    return visible;
}

/// Lone trees, one tile in `rarity`, and a few woods.
void plant(Map& map, Random& random, std::int32_t rarity) {
    map.sight_blockers = bytes(map.size);
    for (std::uint8_t& tree : map.sight_blockers.cells()) {
        tree = static_cast<std::uint8_t>(random.below(rarity) == 0 ? random.between(1, 255) : 0);
    }
    for (int wood = 0; wood < 4; ++wood) {
        map.sight_blockers.grid().window(random_area(random, map.size, 7)).fill(1);
    }
}

/// What a viewer at `@` sees of a flat map, with `?` for the rest. `T` is a tree.
std::vector<std::string> view_of(std::vector<std::string> rows) {
    const Size size{static_cast<std::int32_t>(rows[0].size()), static_cast<std::int32_t>(rows.size())};
    const auto mark = [&](Tile tile) -> char& {
        return rows[static_cast<std::size_t>(tile.y)][static_cast<std::size_t>(tile.x)];
    };
    Layer<std::uint8_t> trees = bytes(size);
    Viewer viewer{.radius_256ths = 20 * sight_unit};
    for (const Tile tile : tiles_in(size)) {
        trees[tile] = mark(tile) == 'T' ? 1 : 0;
        viewer.tile = mark(tile) == '@' ? tile : viewer.tile;
    }
    for (const Tile tile : tiles_in(size)) {
        mark(tile) = sees({.size = size, .sight_blockers = trees}, viewer, tile) ? mark(tile) : '?';
    }
    return rows;
}

} // namespace

TEST_CASE("a tree is seen and hides what is behind it, and two that touch at a corner leave no gap") {
    using Rows = std::vector<std::string>;
    CHECK(view_of({"@..TT..", ".......", "......."}) == Rows{"@..T???", "......?", "......."});
    CHECK(view_of({"@...", "..T.", "....", "...."}) == Rows{"@...", "..T?", "...?", "...."});
    CHECK(view_of({"@...", "..T.", ".T..", "...."}) == Rows{"@...", "..T?", ".T??", ".???"});
}

TEST_CASE("a viewer looks out of its own blocker, and over those below it, and a flyer over all") {
    Map map = draw({"1000022"});
    map.sight_blockers = bytes(map.size);
    map.sight_blockers[{2, 0}] = 1;
    const Tiers tiers = map.tiers();
    constexpr std::int32_t radius = 20 * sight_unit;
    CHECK(sees(tiers, {{1, 0}, radius}, {2, 0}));
    CHECK_FALSE(sees(tiers, {{1, 0}, radius}, {3, 0}));
    CHECK_FALSE(sees(tiers, {{1, 0}, radius}, {5, 0}));
    CHECK(sees(tiers, {{2, 0}, radius}, {4, 0}));
    CHECK(sees(tiers, {{0, 0}, radius}, {3, 0}));
    CHECK(sees(tiers, {{1, 0}, radius, true}, {3, 0}));
    CHECK(line_of_sight(tiers, {0, 0}, {3, 0}));
    CHECK_FALSE(line_of_sight(tiers, {3, 0}, {0, 0}));
    map.sight_blockers[{5, 0}] = 1;
    CHECK_FALSE(sees(tiers, {{0, 0}, radius}, {6, 0}));
}

TEST_CASE("sight past blockers equals plain geometry, in bits and bytes and on every back end") {
    Random random{31};
    for (const Size size : {Size{70, 41}, Size{64, 9}, Size{40, 36}, Size{32, 20}, Size{17, 40}, Size{1, 9}}) {
        for (int trial = 0; trial < 6; ++trial) {
            Map map = random_map(random.next(), size, 7);
            plant(map, random, trial % 2 == 0 ? 60 : 7);
            if (trial == 4) { // A highland with a pit, which is seen from afar.
                for (std::uint8_t& level : map.level.cells()) {
                    level = static_cast<std::uint8_t>(level + 252);
                }
                map.level[random_tile(random, Rect::of(size))] = 3;
            }
            Strided<std::uint8_t> trees{map.sight_blockers};
            const Tiers tiers{.size = size,
                              .level = trial == 5 ? Grid<std::uint8_t>{} : map.level.grid(),
                              .sight_blockers = trees.grid()};
            const Rect area = trial == 3 ? random_area(random, size, 60) : everywhere;
            std::vector<Viewer> viewers;
            for (const std::int32_t longest : {15, trial % 3 == 0 ? 45 : 30}) {
                viewers.push_back({random_tile(random, Rect::of(size)), random.between(longest * 150, longest * 256)});
            }
            viewers.push_back({random_tile(random, Rect::of(size)), 3 * sight_unit, true});
            const Layer<std::uint8_t> expected = plainly_seen(tiers, viewers, {}, area);
            CAPTURE(size, trial);
            for (Workspace& workspace : every_backend()) {
                CAPTURE(name_of(workspace.backend()));
                Layer<std::uint8_t> seen = bytes(size);
                Layer<std::uint64_t> words = must(Layer<std::uint64_t>::create(bit_words(size)));
                must(reveal(tiers, viewers, seen, workspace, {}, area));
                REQUIRE(difference(seen.grid(), expected.grid()) == same);
                must(reveal(tiers, viewers, BitGrid{words}, workspace, {}, area));
                for (const Tile tile : tiles_in(size)) {
                    seen[tile] = BitGrid{words}.test(tile) ? 1 : 0;
                }
                REQUIRE(difference(seen.grid(), expected.grid()) == same);
            }
        }
    }
}

TEST_CASE("occluded fog and single lines equal plain geometry, whatever the heights and however many levels") {
    const SightHeights heights[]{{}, {0, 0}, {256, 0}, {0, 512}, {300, 40}, {700, 900}, {65535, 1}};
    Random random{32};
    for (int trial = 0; trial < 42; ++trial) {
        Map map = random_map(random.next(), trial % 5 == 0 ? Size{23, 30} : Size{66, 34}, random.between(1, 8));
        const std::int32_t spread = trial % 6 == 1 ? 60 : (trial % 6 == 2 ? 9 : 1);
        for (std::uint8_t& level : map.level.cells()) {
            level = static_cast<std::uint8_t>(level * (trial % 6 == 3 ? 80 : 1) + random.below(spread));
        }
        if (trial % 4 == 0) {
            plant(map, random, 40);
        }
        const FogOptions options{.mode = SightMode::occluded, .sight = {0, 0}, .heights = heights[trial % 7]};
        const Viewer viewer{random_tile(random, Rect::of(map.size)),
                            (trial % 3 == 0 ? random.between(16, 36) : random.between(9, 15)) * sight_unit + 255};
        const Layer<std::uint8_t> expected = plainly_seen(map.tiers(), {&viewer, 1}, options);
        CAPTURE(trial);
        Layer<std::uint8_t> by_lines = bytes(map.size);
        for (const Tile tile : tiles_in(map.size)) {
            by_lines[tile] = sees(map.tiers(), viewer, tile, options.sight) &&
                                     line_of_sight(map.tiers(), viewer.tile, tile, options.heights)
                                 ? 1
                                 : 0;
        }
        REQUIRE(difference(by_lines.grid(), expected.grid()) == same);
        for (Workspace& workspace : every_backend()) {
            CAPTURE(name_of(workspace.backend()));
            Fog fog = must(Fog::create(map.tiers(), options));
            must(fog.add(0, viewer, workspace));
            REQUIRE(difference(visible_in(fog, workspace).grid(), expected.grid()) == same);
        }
    }
}

TEST_CASE("a viewer that sees farther than shadows reach, over many levels, is hidden from in every direction") {
    Map map;
    map.size = {40, 40};
    must(map.add_layers({.level = true, .sight_blockers = true}));
    for (std::int32_t x = 0; x < 20; ++x) {
        map.level[{x + 10, 0}] = static_cast<std::uint8_t>(x);
    }
    map.level.grid().window({0, 8, 40, 9}).fill(3);
    const Viewer viewer{{2, 2}, 50 * sight_unit};
    const FogOptions options{.mode = SightMode::occluded};
    for (Workspace& workspace : every_backend()) {
        Fog fog = must(Fog::create(map.tiers(), options));
        must(fog.add(0, viewer, workspace));
        CHECK(fog.visibility(0, {32, 32}) == Visibility::hidden);
        CHECK(difference(visible_in(fog, workspace).grid(), plainly_seen(map.tiers(), {&viewer, 1}, options).grid()) ==
              same);
        CHECK(fails(reveal(map.tiers(), viewer, map.sight_blockers.grid(), workspace), ErrorCode::invalid_argument,
                    "same memory as sight_blockers"));
    }
}

TEST_CASE("after moves, felling, planting and rollbacks, fog equals plain geometry in each mode") {
    Random random{33};
    for (Workspace& workspace : every_backend()) {
        for (const SightMode mode : {SightMode::biased, SightMode::never_upward, SightMode::occluded}) {
            const FogOptions options{.mode = mode};
            Map map = random_map(random.next(), {66, 14}, 6);
            if (random.below(3) == 0) { // Deep enough for pits.
                for (std::uint8_t& level : map.level.cells()) {
                    level = static_cast<std::uint8_t>(level + 40);
                }
            }
            Fog fog = must(Fog::create(map.tiers(), options));
            std::vector<Viewer> viewers;
            std::vector<ViewerId> ids;
            for (const std::int32_t radius : {4, 9, 17}) {
                viewers.push_back({random_tile(random, Rect::of(map.size)), radius * sight_unit});
                ids.push_back(must(fog.add(0, viewers.back(), workspace)));
            }
            for (int event = 0; event < 36; ++event) {
                CAPTURE(name_of(workspace.backend()), mode, event);
                const auto unit = static_cast<std::size_t>(random.below(3));
                Viewer& viewer = viewers[unit];
                const Rect nearby = Rect::at(random_tile(random, Rect::at(viewer.tile).grown(5)), {2, 3});
                if (event % 7 == 0) { // The first has no blockers, and is taken before there are any.
                    std::vector<std::byte> snapshot(fog.snapshot_bytes());
                    must(fog.snapshot(snapshot));
                    Map mispredicted = must(map.clone());
                    plant(mispredicted, random, 5);
                    must(fog.update(mispredicted.tiers(), everywhere, workspace));
                    must(fog.move(ids[unit], {viewer.tile.x + 1, viewer.tile.y}, workspace));
                    must(fog.restore(snapshot));
                } else if (event == 2) {
                    plant(map, random, 20);
                    must(fog.update(map.tiers(), everywhere, workspace));
                } else if (event == 20) {
                    fog = must(Fog::restore(must(fog.save()), map.tiers(), workspace));
                } else if (event % 4 == 0) {
                    map.sight_blockers.grid().window(nearby).fill(static_cast<std::uint8_t>(random.below(2) * 9));
                    must(fog.update(map.tiers(), nearby, workspace));
                } else if (event % 6 == 3) {
                    must(fog.update(map.tiers(), must(set_level(map, nearby, random.below(4))), workspace));
                } else if (event % 12 == 1) {
                    viewer.flying = !viewer.flying;
                    must(fog.change(ids[unit], viewer, workspace));
                } else {
                    viewer.tile = random_tile(random, Rect::at(viewer.tile).grown(event % 5 == 0 ? 4 : 2));
                    must(fog.move(ids[unit], viewer.tile, workspace));
                }
                REQUIRE(difference(visible_in(fog, workspace).grid(),
                                   plainly_seen(map.tiers(), viewers, options).grid()) == same);
            }
        }
    }
}

TEST_CASE("shadows need no memory beyond what was reserved, and a fog that is refused it stays right") {
    Random random{34};
    Map map = random_map(5, {40, 20}, 6);
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    Fog bare = must(Fog::create(map.tiers(), {}, memory.hook()));
    Fog starved = must(Fog::create(map.tiers(), {.mode = SightMode::occluded}, memory.hook()));
    plant(map, random, 12);
    Fog fog = must(Fog::create(map.tiers(), {}, memory.hook()));
    must(fog.reserve(1));
    must(workspace.reserve(reveal_scratch_bytes()));
    memory.refuse_after = memory.allocations;

    Viewer viewer{{20, 10}, 9 * sight_unit};
    CHECK(fails(bare.update(map.tiers(), everywhere, workspace), ErrorCode::out_of_memory, "no memory"));
    const ViewerId id = must(fog.add(0, viewer, workspace));
    Layer<std::uint8_t> seen = bytes(map.size);
    must(reveal(map.tiers(), viewer, seen, workspace));
    CHECK(difference(visible_in(fog, workspace).grid(), seen.grid()) == same);

    // A snapshot brings its blockers to a fog that has never had any.
    std::vector<std::byte> snapshot(fog.snapshot_bytes());
    must(fog.snapshot(snapshot));
    CHECK(fails(bare.restore(snapshot), ErrorCode::out_of_memory, "no memory"));
    Fog other = must(Fog::create(Tiers{map.size}));
    must(other.restore(snapshot));
    viewer.tile = {21, 11};
    must(other.move(id, viewer.tile, workspace));
    CHECK(difference(visible_in(other, workspace).grid(), plainly_seen(map.tiers(), {&viewer, 1}).grid()) == same);

    // There is memory for a viewer, and none to keep its shadows.
    memory.refuse_after = memory.allocations + 1;
    must(starved.move(must(starved.add(0, {{20, 10}, viewer.radius_256ths}, workspace)), viewer.tile, workspace));
    CHECK(difference(visible_in(starved, workspace).grid(),
                     plainly_seen({map.size, map.level}, {&viewer, 1}, starved.options()).grid()) == same);
}

} // namespace elevation::test
