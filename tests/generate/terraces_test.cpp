#include <elevation/generate/symmetry.hpp>
#include <elevation/generate/terraces.hpp>

#include "generate/promises.hpp"
#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

using Levels = Layer<std::uint8_t>;

struct Foothold {
    std::uint8_t support = 0; ///< The highest of the lowest levels of a tile's blocks.
    bool has_own_block = false;
};

Foothold foothold_of(const Levels& level, Tile tile) {
    Foothold foothold;
    for (std::int32_t y = std::max(tile.y, 1); y < std::min(tile.y + 2, level.size().height); ++y) {
        for (std::int32_t x = std::max(tile.x, 1); x < std::min(tile.x + 2, level.size().width); ++x) {
            const auto [low, high] =
                std::minmax({level[{x, y}], level[{x - 1, y}], level[{x, y - 1}], level[{x - 1, y - 1}]});
            foothold.support = std::max(foothold.support, low);
            foothold.has_own_block |= low == high;
        }
    }
    return foothold;
}

/// Whole rounds in which each tile pushes its limit onto its neighbours.
Levels erode_plainly(const Levels& rough) {
    Levels level = must(Levels::copy_of(rough));
    for (bool changed = true; changed;) {
        Levels next = must(Levels::copy_of(level));
        for (std::int32_t y = 0; y < level.size().height; ++y) {
            for (std::int32_t x = 0; x < level.size().width; ++x) {
                const Foothold foothold = foothold_of(level, {x, y});
                const bool is_crowded = !foothold.has_own_block && foothold.support == level[{x, y}];
                next[{x, y}] = std::min(next[{x, y}], foothold.support);
                for (std::int32_t i = 0; i < 9; ++i) {
                    if (const Tile other{x + i % 3 - 1, y + i / 3 - 1}; level.size().contains(other)) {
                        next[other] =
                            static_cast<std::uint8_t>(std::min<int>(next[other], level[{x, y}] + (is_crowded ? 0 : 1)));
                    }
                }
            }
        }
        changed = difference(next.grid(), level.grid()) != same;
        level = std::move(next);
    }
    return level;
}

std::string erodes_to(std::initializer_list<std::string_view> rough, std::initializer_list<std::string_view> expected) {
    Map map = draw(rough);
    Workspace workspace;
    must(erode_terraces(map.level, workspace));
    return difference(map.level.grid(), draw(expected).level.grid());
}

} // namespace

TEST_CASE("a one-tile staircase, a tall cliff and a spike erode into terraces") {
    CHECK(erodes_to({"0012333", "0012333"}, {"0011222", "0011222"}) == same);
    CHECK(erodes_to({"00999999", "00999999"}, {"00112233", "00112233"}) == same);
    CHECK(erodes_to({"111", "151", "111"}, {"111", "111", "111"}) == same);
    CHECK(erodes_to({"1122", "1122", "0011", "0011"}, {"1111", "1111", "0011", "0011"}) == same);
    CHECK(erodes_to({"1100", "1100", "0011", "0011"}, {"1100", "1100", "0011", "0011"}) == same);
}

TEST_CASE("erosion equals plain rounds on every back end, up to level 255 and on strided grids") {
    for (const Size size : awkward_sizes()) {
        if (size.width < 2 || size.height < 2) {
            continue;
        }
        for (const std::int32_t step : {1, 3}) {
            Levels rough = std::move(random_map(size.area(), size, 3 * step).level);
            for (std::uint8_t& level : rough.cells()) {
                level = static_cast<std::uint8_t>(255 - level * step);
            }
            const Levels expected = erode_plainly(rough);
            CHECK(terrace_fault(expected) == kept);
            for (Workspace& workspace : every_backend()) {
                CAPTURE(size, step, name_of(workspace.backend()));
                Strided<std::uint8_t> level{rough};
                must(erode_terraces(level.grid(), workspace));
                CHECK(difference(level.grid(), expected.grid()) == same);
                CHECK(level.padding_is_intact());
            }
        }
    }
}

TEST_CASE("erosion keeps every symmetry") {
    Workspace workspace;
    for (const Symmetry symmetry : all_symmetries) {
        for (const std::int32_t side : {66, 67}) {
            Levels level = std::move(random_map(2, {side, side}, 7).level);
            for (std::int32_t i = 0; i < side * side; ++i) {
                for (const Tile image : orbit_of({i % side, i / side}, symmetry, level.size())) {
                    level[image] = level[{i % side, i / side}];
                }
            }
            must(erode_terraces(level, workspace));
            CHECK(symmetry_fault(level, symmetry) == kept);
        }
    }
}

TEST_CASE("a single row cannot be terraced") {
    Workspace workspace;
    Map map = draw({"0123"});
    CHECK(fails(erode_terraces(map.level, workspace), ErrorCode::impossible, "4 x 1"));
    CHECK(fails(erode_terraces({}, workspace), ErrorCode::invalid_argument, "no tiles"));
}

TEST_CASE("an orbit holds each image of a tile once") {
    CHECK(orbit_of({1, 2}, Symmetry::dihedral, {8, 8}).count == 8);
    CHECK(orbit_of({2, 2}, Symmetry::dihedral, {8, 8}).count == 4);
    CHECK(orbit_of({4, 4}, Symmetry::dihedral, {9, 9}).count == 1);
    CHECK(orbit_of({1, 2}, Symmetry::mirror_x, {8, 5}).tiles[1] == Tile{6, 2});
    CHECK(orbit_of({8, 2}, Symmetry::none, {8, 5}).count == 0);
    CHECK(orbit_of({1, 2}, Symmetry::diagonal, {8, 5}).count == 0);
}

TEST_CASE("symmetries go to and from their names") {
    for (const Symmetry symmetry : all_symmetries) {
        CHECK(must(symmetry_named(name_of(symmetry))) == symmetry);
    }
    CHECK(must(symmetry_named("rotate4")) == Symmetry::rotate4);
    CHECK(fails(symmetry_named("spiral"), ErrorCode::invalid_argument, "\"spiral\", and must be none, mirror_x"));
}

} // namespace elevation::test
