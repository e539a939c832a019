#include <elevation/move/path.hpp>
#include <elevation/tiers/exits.hpp>

#include "../../examples/a_star.hpp"
#include "move/journeys.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

/// A mover's indexes, and the memory for its searches.
struct Router {
    Workspace workspace;
    Landmarks landmarks;
    JumpPoints jumps;
    PathSearch search;
    Buffer<Place> route;

    explicit Router(const Mover& mover)
        : landmarks(must(Landmarks::create(mover, workspace))), jumps(must(JumpPoints::create(mover))),
          search(must(PathSearch::create(mover))) {}

    /// Bit 0 asks for the landmarks, and bit 1 for the jumps.
    [[nodiscard]] PathOptions with(unsigned indexes) const {
        return {.landmarks = (indexes & 1U) != 0 ? &landmarks : nullptr,
                .jump_points = (indexes & 2U) != 0 ? &jumps : nullptr};
    }

    [[nodiscard]] std::vector<Place> places() const { return {route.begin(), route.end()}; }
};

/// A drawn map, with its exits.
struct Field {
    Map map;
    Layer<std::uint8_t> exits;

    explicit Field(Map drawn) : map(std::move(drawn)), exits(must(Layer<std::uint8_t>::create(map.size))) {
        must(map.add_layers({.blocked = true}));
        Workspace workspace;
        must(bake_exits(map.tiers(), exits, workspace));
    }

    explicit Field(Size size) : Field(Map{{size}}) {}

    void set_blocked(Rect area, std::uint8_t reasons) {
        Workspace workspace;
        map.blocked.grid().window(area).fill(reasons);
        must(update_exits(map.tiers(), area, exits, workspace));
    }

    [[nodiscard]] Mover mover() const { return {{map.tiers(), exits}}; }
};

/// The cost of a route by the plain edges, or `no_route` if it makes a move that is not among them.
std::uint64_t cost_along(const std::vector<PlainEdge>& sorted, const Mover& mover, std::span<const Place> route) {
    std::uint64_t cost = 0;
    for (std::size_t i = 1; i < route.size(); ++i) {
        const PlainEdge move{mover.number_of(route[i - 1]), mover.number_of(route[i]), 0};
        const auto edge = std::lower_bound(sorted.begin(), sorted.end(), move);
        if (edge == sorted.end() || edge->from != move.from || edge->to != move.to) {
            return no_route;
        }
        cost += edge->cost;
    }
    return cost;
}

struct PlainEnd {
    std::int64_t gap = INT64_MAX;
    std::uint64_t cost = no_route;
    std::uint32_t number = 0;

    friend auto operator<=>(const PlainEnd&, const PlainEnd&) = default;
};

std::int64_t plain_gap(Place place, std::span<const Goal> goals) {
    std::int64_t least = INT64_MAX;
    for (const Goal& goal : goals) {
        const std::int64_t dx = std::max({goal.area.x0 - place.tile.x, place.tile.x + 1 - goal.area.x1, 0});
        const std::int64_t dy = std::max({goal.area.y0 - place.tile.y, place.tile.y + 1 - goal.area.y1, 0});
        least = std::min(least, 2 * (dx * dx + dy * dy) + (place.deck != goal.deck ? 1 : 0));
    }
    return least;
}

/// The nearest place to a goal that has a route; of those the cheapest; and of those the first.
PlainEnd plain_end(const Mover& mover, const std::vector<std::uint64_t>& costs, std::span<const Goal> goals) {
    PlainEnd best;
    for (std::uint32_t number = 0; number < costs.size(); ++number) {
        if (costs[number] != no_route) {
            best = std::min(best, {plain_gap(mover.place_at(number), goals), costs[number], number});
        }
    }
    return best;
}

/// Gives random orders, with each choice of indexes. Returns how many reached a goal.
int compare_with_dijkstra(const RandomLand& land, Router& router, Random& random, int orders) {
    const Mover mover = land.mover();
    std::vector<PlainEdge> edges = plain_edges(mover);
    std::sort(edges.begin(), edges.end());
    int arrivals = 0;
    for (int order = 0; order < orders; ++order) {
        Place start = land.any_place(random);
        while (!mover.can_stand(start)) {
            start = land.any_place(random);
        }
        const std::vector<std::uint64_t> costs = plain_costs(edges, mover.place_count(), {mover.number_of(start)});
        for (int kind = 0; kind < 4; ++kind) {
            std::vector<Goal> goals;
            for (int i = 0; i < (kind == 3 ? 3 : 1); ++i) {
                const Place at = land.any_place(random);
                goals.emplace_back(Rect::at(at.tile, {1 + random.below(1 + kind / 2 * 4), 1}).grown(kind == 2 ? 1 : 0),
                                   at.deck);
            }
            const PlainEnd expected = plain_end(mover, costs, goals);
            arrivals += expected.gap == 0 ? 1 : 0;
            std::vector<Place> unguided;
            for (unsigned indexes = 0; indexes < 4; ++indexes) {
                CAPTURE(start.tile, start.deck, goals[0].area, kind, indexes);
                PathOptions options = router.with(indexes);
                options.budget = indexes % 2 == 1 && kind % 2 == 1 ? 7 : UINT32_MAX;
                PathResult found = must(find_path(mover, start, goals, router.route, router.search, options));
                while (found.outcome == PathOutcome::pending) {
                    found = must(resume_path(mover, router.route, router.search, options));
                }
                REQUIRE(found.outcome == (expected.gap == 0 ? PathOutcome::goal : PathOutcome::nearest));
                REQUIRE(found.cost == expected.cost);
                REQUIRE(cost_along(edges, mover, router.route) == expected.cost);
                REQUIRE((router.route[0] == start && plain_gap(router.route.back(), goals) == expected.gap));
                // A free link may lead from one goal on to another, which the search has no need to take.
                REQUIRE((mover.number_of(router.route.back()) == expected.number || land.options.links > 0));
                REQUIRE((indexes % 2 == 0 || router.places() == unguided));
                unguided = router.places();
            }
        }
    }
    return arrivals;
}

constexpr Size small_land{26, 20};
constexpr LandOptions kinds_of_land[]{
    {.size = small_land, .heaviest = 0, .climb_cost = 0, .decks = 0, .links = 0, .one_way = false},
    {.size = small_land, .patch = 12, .heaviest = 0, .climb_cost = 0, .decks = 0, .links = 0},
    {.size = small_land, .patch = 12, .heaviest = 2, .decks = 0, .links = 0, .one_way = false},
    {.size = small_land, .heaviest = 0, .links = 80, .link_costs = 3},
    {.size = small_land, .heaviest = 255, .climb_cost = 9000, .links = 60, .link_costs = 100000},
    {.size = small_land, .patch = 12, .side = 2, .links = 80}};

TEST_CASE("routes cost what Dijkstra's do, with any indexes and any budget") {
    std::uint64_t seed = 0;
    for (const LandOptions& kind : kinds_of_land) {
        CAPTURE(++seed);
        const RandomLand land{seed, kind};
        Router router{land.mover()};
        Random random{seed};
        CHECK(compare_with_dijkstra(land, router, random, 6) > 0);
    }
}

TEST_CASE("the manual's A* finds routes that cost what Dijkstra's do") {
    std::uint64_t seed = 20;
    int routes = 0;
    for (const LandOptions& kind : kinds_of_land) {
        CAPTURE(++seed);
        const RandomLand land{seed, kind};
        const Mover mover = land.mover();
        const Router router{mover};
        example::AStar a_star{mover, router.landmarks, router.jumps};
        std::vector<PlainEdge> edges = plain_edges(mover);
        std::sort(edges.begin(), edges.end());
        Random random{seed};
        for (int order = 0; order < 6; ++order) {
            const Place start = land.any_place(random);
            const std::vector<std::uint64_t> costs = plain_costs(edges, mover.place_count(), {mover.number_of(start)});
            for (int trip = 0; trip < 8 && mover.can_stand(start); ++trip) {
                const Place goal = land.any_place(random);
                const std::vector<Place> route = a_star.find(start, goal);
                REQUIRE((route.empty() ? no_route : cost_along(edges, mover, route)) == costs[mover.number_of(goal)]);
                routes += !route.empty() && route.front() == start && route.back() == goal ? 1 : 0;
            }
        }
    }
    CHECK(routes > 40);
}

TEST_CASE("indexes that follow edits give the routes of new ones") {
    std::uint64_t seed = 10;
    for (const LandOptions& kind : kinds_of_land) {
        CAPTURE(++seed);
        RandomLand land{seed, kind};
        const Mover mover = land.mover();
        Router router{mover};
        Random random{seed};
        for (int edit = 0; edit < 6; ++edit) {
            const Rect area = Rect::at(random_tile(random, small_land), {1 + random.below(3), 1 + random.below(3)});
            land.maps[0].blocked.grid().window(area).fill(edit % 3 == 0 ? blocked_by::obstacle : 0);
            land.maps[0].ramp.grid().window(area).fill(1);
            land.weights[0].grid().window(area).fill(static_cast<std::uint8_t>(1 + random.below(3)));
            must(update_footprint_exits(land.maps[0].tiers(), kind.side, area, land.exits[0], router.workspace));
            const Link link{land.any_place(random), land.any_place(random), 4};
            const Rect linked = must(land.links.add({&link, kind.links > 0 ? 1U : 0U}, router.workspace));
            for (const Rect dirty : {area, linked}) {
                must(router.landmarks.update(mover, dirty, router.workspace));
                must(router.jumps.update(mover, dirty));
            }
            const JumpPoints rebuilt = must(JumpPoints::create(mover));
            REQUIRE(std::equal(detail::runs_of(rebuilt), detail::runs_of(rebuilt) + 8 * small_land.area(),
                               detail::runs_of(router.jumps)));
        }
        const std::vector<PlainEdge> edges = plain_edges(mover);
        CHECK(std::all_of(edges.begin(), edges.end(), [&](const PlainEdge& edge) {
            return router.landmarks.estimate(edge.from, edge.to) <= edge.cost &&
                   !router.landmarks.rules_out(edge.from, edge.to);
        }));
        compare_with_dijkstra(land, router, random, 3);
    }
}

TEST_CASE("a jump stops at the only ramp beside it, and at its goal") {
    const Field field{draw({"111b111", "000a000"})};
    const Mover mover = field.mover();
    const JumpPoints jumps = must(JumpPoints::create(mover));
    const auto east_from = [&](Tile from, Rect goal) { return jumps.next(mover, from, Direction::east, goal); };
    CHECK((east_from({0, 0}, {}) == JumpPoint{{3, 0}, 15, 0b101}));
    CHECK((east_from({0, 0}, Rect::at({2, 0})) == JumpPoint{{2, 0}, 10, 0b001}));
    CHECK(!east_from({3, 0}, {}));
    CHECK((east_from({3, 0}, Rect::at({6, 0})) == JumpPoint{{6, 0}, 15, 0b001}));
    CHECK(!east_from({-1, 0}, everywhere));
}

TEST_CASE("jumps longer than the table holds follow an edit, and find their goal") {
    Field field{Size{290, 9}};
    const Mover mover = field.mover();
    Router router{mover};
    field.set_blocked({140, 2, 144, 9}, blocked_by::obstacle);
    must(router.jumps.update(mover, {140, 2, 144, 9}));
    const JumpPoints rebuilt = must(JumpPoints::create(mover));
    CHECK(std::equal(detail::runs_of(rebuilt), detail::runs_of(rebuilt) + 8 * field.map.size.area(),
                     detail::runs_of(router.jumps)));
    const PathResult found =
        must(find_path(mover, Tile{0, 8}, Tile{289, 8}, router.route, router.search, router.with(3)));
    CHECK(found.cost == 289 * 5 + 14 * 2);
    CHECK(found.expanded < 60);
}

TEST_CASE("landmarks know the way round a wall, and rule out an island") {
    const Field field{draw({"0#0#0", "0#0#0", "000#0"})};
    const Mover mover = field.mover();
    const Router router{mover};
    CHECK(router.landmarks.estimate(mover.number_of(Tile{0, 2}), mover.number_of(Tile{2, 2})) >= 20);
    CHECK(router.landmarks.rules_out(0, 4));
    CHECK(!router.landmarks.rules_out(0, 2));
    CHECK(router.landmarks.memory_bytes() == 48 * 15);
}

TEST_CASE("an order that cannot be met ends as near as it can, without a search of the map") {
    Field field{Size{90, 90}};
    field.set_blocked({10, 10, 15, 15}, blocked_by::obstacle);
    field.set_blocked({12, 12, 13, 13}, 0);
    const Mover mover = field.mover();
    Router router{mover};
    const Regions regions = must(Regions::create(field.map.tiers(), router.workspace));
    const auto order = [&](Goal goal, const PathOptions& options, PathOutcome outcome, Tile end) {
        const PathResult found = must(find_path(mover, Tile{5, 12}, goal, router.route, router.search, options));
        CHECK(found.outcome == outcome);
        CHECK(router.route.back().tile == end);
        return found.expanded;
    };
    CHECK(order(Tile{10, 12}, {}, PathOutcome::nearest, {9, 12}) < 20);
    CHECK(order(Tile{-1000, 12}, {}, PathOutcome::nearest, {0, 12}) < 20);
    CHECK(order(Goal::beside({10, 10, 15, 15}), {}, PathOutcome::goal, {9, 12}) < 20);
    CHECK(order(Tile{12, 12}, {.regions = &regions}, PathOutcome::nearest, {9, 12}) < 20);
    CHECK(order(Tile{12, 12}, router.with(1), PathOutcome::nearest, {9, 12}) < 20);
    CHECK(order(Tile{12, 12}, {}, PathOutcome::nearest, {9, 12}) > 8000);

    for (const Tile start : {Tile{5, 12}, Tile{10, 10}}) {
        const PathResult found =
            must(find_path(mover, start, Tile{12, 12}, router.route, router.search, {.or_nearest = false}));
        CHECK((found.outcome == PathOutcome::none && router.route.empty()));
    }
}

TEST_CASE("a search that spans ticks begins again only after an edit where it has looked") {
    Field field{Size{60, 9}};
    const Mover mover = field.mover();
    Router router{mover};
    CHECK(must(find_path(mover, Tile{0, 4}, Tile{20, 4}, router.route, router.search, {.budget = 10})).expanded == 10);
    REQUIRE(router.search.is_pending());
    CHECK(!router.search.update({50, 0, 54, 4}));
    field.set_blocked({5, 4, 6, 5}, blocked_by::obstacle);
    CHECK(router.search.update({5, 4, 6, 5}));
    CHECK(must(resume_path(mover, router.route, router.search)).cost == 104);
    CHECK(fails(resume_path(mover, router.route, router.search), ErrorCode::invalid_argument, "no search is pending"));
}

TEST_CASE("searches allocate nothing, and stay right when their stamps come round") {
    const Field field{draw({"0#0#0", "0#0#0", "00000"})};
    const Mover mover = field.mover();
    CountingAllocator counter;
    PathSearch search = must(PathSearch::create(mover, counter.hook()));
    Buffer<Place> route{counter.hook()};
    must(route.reserve(16));
    counter.refuse_after = counter.allocations;
    CHECK(must(find_path(mover, Tile{0, 2}, Tile{2, 2}, route, search)).cost == 30);
    for (int i = 1; i < UINT16_MAX; ++i) {
        must(find_path(mover, Tile{4, 2}, Tile{4, 2}, route, search));
    }
    CHECK(must(find_path(mover, Tile{4, 2}, Tile{0, 2}, route, search)).cost == 40);
}

TEST_CASE("a bad order for a route gets an error that names the cause") {
    const Field field{draw({"0#0#0#0"})};
    Mover mover = field.mover();
    Router router{mover};
    const auto order = [&](Place start, Goal goal, const PathOptions& options = {}) {
        return find_path(mover, start, goal, router.route, router.search, options);
    };
    CHECK(fails(order(Tile{7, 0}, Tile{}), ErrorCode::invalid_argument, "off the map"));
    CHECK(fails(order(Tile{}, Rect{}), ErrorCode::invalid_argument, "goal 0"));
    CHECK(fails(order(Tile{}, Place{{}, 1}), ErrorCode::invalid_argument, "on deck 1"));
    CHECK(fails(order(Tile{}, Tile{}, {.budget = 0}), ErrorCode::invalid_argument, "budget"));
    const Landmarks no_landmarks;
    CHECK(fails(order(Tile{}, Tile{}, {.landmarks = &no_landmarks}), ErrorCode::size_mismatch, "landmarks"));

    const Link dear[]{
        {Tile{0, 0}, Tile{2, 0}, max_link_cost}, {Tile{2, 0}, Tile{4, 0}, max_link_cost}, {Tile{4, 0}, Tile{6, 0}, 1}};
    const Links links = must(Links::create(field.map.size, dear));
    mover.links = &links;
    CHECK(must(order(Tile{}, Tile{4, 0})).cost == max_path_cost);
    CHECK(move_between(mover, router.route[0], router.route[1])->link == links.all().data());
    CHECK(fails(order(Tile{}, Tile{6, 0}), ErrorCode::too_large, "costs more than the limit"));

    const Field open{Size{7, 1}};
    const std::uint8_t weights[]{1, 1, 1, 0, 1, 1, 1};
    mover = open.mover();
    mover.ground.weights = {weights, {7, 1}};
    CHECK(fails(order(Tile{}, Tile{6, 0}), ErrorCode::invalid_argument, "the weight at (3, 0) is 0"));
}

} // namespace
} // namespace elevation::test
