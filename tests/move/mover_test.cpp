#include "move/journeys.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

TEST_CASE("moves out of places, and into them, are the edges that the manual gives") {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const RandomLand land{seed, {.size = {24, 17}, .side = seed < 2 ? 1 : 2, .links = 200}};
        const Mover mover = land.mover();
        must(validate(mover));
        std::vector<PlainEdge> outward;
        std::vector<PlainEdge> inward;
        std::size_t misnumbered = 0;
        for (std::uint32_t number = 0; number < mover.place_count(); ++number) {
            const Place place = mover.place_at(number);
            misnumbered += mover.number_of(place) != number ? 1U : 0U;
            for (const Move move : moves_from(mover, place)) {
                outward.push_back({number, mover.number_of(move.place), move.cost});
            }
            for (const Move move : moves_into(mover, place)) {
                inward.push_back({mover.number_of(move.place), number, move.cost});
            }
        }
        std::vector<PlainEdge> expected = plain_edges(mover);
        for (std::vector<PlainEdge>* const edges : {&outward, &inward, &expected}) {
            std::sort(edges->begin(), edges->end());
        }
        CHECK(misnumbered == 0);
        CHECK((outward == expected));
        CHECK((inward == expected));
    }
}

TEST_CASE("a place that does not exist has no number and no moves") {
    const RandomLand land{1, {}};
    const Mover mover = land.mover();
    for (const Place place : {Place{{-1, 0}}, Place{{0, 0}, 3}, Place{{0, 0}, -1}, Place{{INT32_MIN, INT32_MAX}, 1}}) {
        CHECK(mover.number_of(place) == no_place);
        CHECK(moves_from(mover, place).empty());
        CHECK(moves_into(mover, place).empty());
    }
    CHECK(!mover.contains(mover.place_at(mover.place_count())));
}

TEST_CASE("links after edits equal those made afresh, in any order") {
    RandomLand land{5, {.links = 300}};
    Random random{6};
    Workspace workspace;
    for (int edit = 0; edit < 20; ++edit) {
        const Rect area = Rect::at(random_tile(random, land.options.size), {9, 7});
        std::vector<Link> added;
        for (int i = random.below(12); i > 0; --i) {
            added.push_back({land.any_place(random), land.any_place(random), 4, static_cast<std::uint32_t>(i % 2)});
        }
        must(land.links.replace(link_kind::plain, area, added, workspace));
        std::erase_if(land.list, [&](const Link& link) { return link.kind == 0 && area.contains(link.from.tile); });
        land.list.insert(land.list.begin(), added.begin(), added.end());
        const Links afresh = must(Links::create(land.options.size, land.list));
        CHECK(std::ranges::equal(land.links.all(), afresh.all()));
        CHECK(std::ranges::equal(land.links.all_by_end(), afresh.all_by_end()));
        const Place end = land.list.front().to;
        CHECK(std::ssize(land.links.into(end)) == std::ranges::count(land.list, end, &Link::to));
    }
}

TEST_CASE("replacing links reports only those that came or went") {
    const Link stays{Tile{0, 0}, Tile{9, 9}, 5};
    const Link goes{Tile{3, 3}, Tile{4, 2}, 5};
    Workspace workspace;
    Links links = must(Links::create({10, 10}, std::array{stays, goes}));
    CHECK(must(links.replace(link_kind::plain, everywhere, std::array{stays}, workspace)) == Rect{3, 2, 5, 4});
    CHECK(must(links.replace(link_kind::plain, everywhere, std::array{stays}, workspace)).empty());
    CHECK(must(links.add(std::array{goes}, workspace)) == Rect{3, 2, 5, 4});
}

TEST_CASE("a mover that is not sound gets an error that names the cause") {
    RandomLand land{2, {}};
    const auto links_of = [&](Link link) { return Links::create(land.options.size, std::array{link}); };
    CHECK(fails(links_of({Tile{1, 1}, Tile{40, 1}, 5}), ErrorCode::invalid_argument, "off the map"));
    CHECK(fails(links_of({Tile{1, 1}, Tile{2, 1}, UINT32_MAX}), ErrorCode::too_large, "costs 4294967295"));

    Mover mover = land.mover();
    mover.climb_cost = max_climb_cost + 1;
    CHECK(fails(validate(mover), ErrorCode::invalid_argument, "climb_cost"));

    land.weights[0][{7, 3}] = 0;
    CHECK(fails(validate(land.mover()), ErrorCode::invalid_argument, "the weight at (7, 3) is 0"));
    CHECK(validate(land.mover(), {8, 0, 40, 30}).ok());
    land.weights[0][{7, 3}] = 1;

    land.links = must(links_of({Tile{1, 1}, {{2, 1}, 3}, 5}));
    CHECK(fails(validate(land.mover()), ErrorCode::invalid_argument, "no tile (2, 1) on deck 3"));
    land.floors[2].origin.x = 40;
    CHECK(fails(validate(land.mover()), ErrorCode::invalid_argument, "deck 2: "));
}

} // namespace
} // namespace elevation::test
