#include <elevation/move/link_making.hpp>

#include "move/journeys.hpp"

namespace elevation::test {
namespace {

/// Each jump as "from>to:cost", by x.
std::string jumps_on(const Map& map, const JumpOptions& options, std::int32_t side = 1) {
    Workspace workspace;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    must(bake_footprint_exits(map.tiers(), side, exits, workspace));
    Links links = must(Links::create(map.size));
    must(bake_jumps({.ground = {map.tiers(), exits}, .climb_cost = 100, .side = side}, links, workspace, options));
    std::string text;
    for (const Link& link : links.all()) {
        text += std::to_string(link.from.tile.x) + ">" + std::to_string(link.to.tile.x) + ":" +
                std::to_string(link.cost) + " ";
    }
    return text;
}

TEST_CASE("a mover jumps down cliffs, and up them, as far as it is allowed") {
    const Map steps = draw({"33110ab"});
    CHECK(jumps_on(steps, {}) == "1>2:25 3>4:25 ");
    CHECK(jumps_on(steps, {.down = 1, .cost = 0}) == "3>4:5 ");
    CHECK(jumps_on(steps, {.down = 0, .up = 1}) == "4>3:125 ");
}

TEST_CASE("a jump crosses a cliff's face, and no building, ridge or wide gap") {
    Map map = draw({"11##00"});
    CHECK(jumps_on(map, {}).empty());
    CHECK(jumps_on(map, {.over = blocked_by::obstacle}) == "1>4:35 ");
    map.blocked.grid().window({2, 0, 4, 1}).fill(blocked_by::cliff_face);
    CHECK(jumps_on(map, {}) == "1>4:35 ");
    CHECK(jumps_on(map, {.gap = 1}).empty());
    map.level[{3, 0}] = 2;
    CHECK(jumps_on(map, {}).empty());
}

TEST_CASE("a big unit jumps its own length, and only to where it has room") {
    CHECK(jumps_on(draw({"11100", "11100"}), {}, 2) == "1>3:30 ");
    CHECK(jumps_on(draw({"11100", "1110#"}), {}, 2).empty());
}

TEST_CASE("jumps and landings after edits equal those made afresh, and leave other links alone") {
    for (const std::int32_t side : {1, 2}) {
        RandomLand land{3, {.size = {30, 22}, .patch = 5, .side = side, .one_way = false}};
        const JumpOptions options{.up = 1, .over = blocked_by::anything};
        Workspace workspace;
        const auto make = [&](Links& links, Rect dirty) {
            must(update_jumps(land.mover(), dirty, links, workspace, options));
            must(update_landings(land.mover(), dirty, links, workspace));
        };
        make(land.links, everywhere);
        Random random{2};
        for (int edit = 0; edit < 10; ++edit) {
            const Place at = land.any_place(random);
            const auto deck = static_cast<std::size_t>(at.deck);
            const Rect local = Rect::at(land.floors[deck].local(at.tile), {3, 2});
            land.maps[deck].level.grid().window(local).fill(static_cast<std::uint8_t>(random.below(4)));
            land.maps[deck].blocked.grid().window(local).fill(edit % 3 == 0 ? blocked_by::obstacle : 0);
            land.weights[deck].grid().window(local).fill(40);
            must(update_footprint_exits(land.maps[deck].tiers(), side, local, land.exits[deck], workspace));
            make(land.links, Rect::at(at.tile, {3, 2}));
            Links afresh = must(Links::create(land.options.size, land.list));
            make(afresh, everywhere);
            CHECK(std::ranges::equal(land.links.all(), afresh.all()));
        }
        CHECK(std::ranges::count(land.links.all(), link_kind::plain, &Link::kind) == land.options.links);
        CHECK(std::ranges::count(land.links.all(), link_kind::jump, &Link::kind) > 20);
        CHECK(std::ranges::count(land.links.all(), link_kind::landing, &Link::kind) > 0);
    }
}

} // namespace
} // namespace elevation::test
