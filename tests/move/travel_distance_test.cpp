#include <elevation/move/travel_distance.hpp>

#include "move/journeys.hpp"

namespace elevation::test {
namespace {

using Costs = std::vector<std::uint32_t>;
constexpr std::uint32_t never = unreachable<std::uint32_t>;

Result<Costs> costs_of(const Mover& mover, const std::vector<Place>& sources, bool toward, Workspace& workspace,
                       std::uint32_t limit = UINT32_MAX) {
    Costs costs(mover.place_count(), 77);
    ELEVATION_TRY((toward ? travel_distance_toward : travel_distance_from)(mover, sources, costs, workspace, {limit}));
    return costs;
}

/// Both ways, on every back end. Returns how many places were reached.
std::size_t expect_plain_costs(const Mover& mover, const std::vector<Place>& sources,
                               std::uint32_t limit = UINT32_MAX) {
    const std::vector<PlainEdge> edges = plain_edges(mover);
    std::vector<std::uint32_t> numbers;
    numbers.reserve(sources.size());
    for (const Place source : sources) {
        numbers.push_back(mover.number_of(source));
    }
    std::size_t reached = 0;
    for (const bool toward : {false, true}) {
        Costs expected;
        for (const std::uint64_t cost : plain_costs(edges, mover.place_count(), numbers, toward)) {
            expected.push_back(cost <= limit ? static_cast<std::uint32_t>(cost) : never);
            reached += cost <= limit ? 1 : 0;
        }
        for (Workspace& workspace : every_backend()) {
            CAPTURE(toward, workspace.backend(), limit);
            CHECK((must(costs_of(mover, sources, toward, workspace, limit)) == expected));
        }
    }
    return reached;
}

/// A row of open tiles on the given levels, each a ramp.
struct Corridor {
    Map map;
    Layer<std::uint8_t> exits;
    Layer<std::uint8_t> weights;

    explicit Corridor(std::string_view row)
        : map(draw({row})), exits(must(Layer<std::uint8_t>::create(map.size))),
          weights(must(Layer<std::uint8_t>::create(map.size, 1))) {
        Workspace workspace;
        must(bake_footprint_exits(map.tiers(), 1, exits, workspace));
    }

    [[nodiscard]] Mover mover() const { return {{map.tiers(), exits, weights}}; }
};

TEST_CASE("a step pays for the tile that it enters and the levels that it climbs, so routes have a direction") {
    Corridor hill{"0ab1"};
    hill.weights[{1, 0}] = 3;
    Mover mover = hill.mover();
    mover.climb_cost = 100;
    for (Workspace& workspace : every_backend()) {
        CHECK(must(costs_of(mover, {Tile{0, 0}}, false, workspace)) == Costs{0, 15, 120, 125});
        CHECK(must(costs_of(mover, {Tile{0, 0}}, true, workspace)) == Costs{0, 5, 20, 25});
        CHECK(must(costs_of(mover, {}, true, workspace)) == Costs(4, never));
    }
}

TEST_CASE("routes begin and end at a building, and never pass through it") {
    Corridor street{"00#00"};
    street.weights[{2, 0}] = 4;
    for (Workspace& workspace : every_backend()) {
        CHECK(must(costs_of(street.mover(), {Tile{2, 0}}, false, workspace)) == Costs{10, 5, 0, 5, 10});
        CHECK(must(costs_of(street.mover(), {Tile{2, 0}}, true, workspace)) == Costs{25, 20, 0, 20, 25});
        CHECK(must(costs_of(street.mover(), {Tile{2, 0}}, true, workspace, 19)) ==
              Costs{never, never, 0, never, never});
        CHECK(must(costs_of(street.mover(), {Tile{0, 0}}, true, workspace)) == Costs{0, 5, never, never, never});
    }
}

TEST_CASE("distances over cliffs, weights, one-way steps, links and decks are Dijkstra's") {
    std::size_t reached = 0;
    for (std::int32_t seed = 0; seed < 10; ++seed) {
        CAPTURE(seed);
        const RandomLand land{static_cast<std::uint64_t>(seed),
                              {.size = {33 + seed, 46 - 2 * seed},
                               .patch = 4 + seed,
                               .heaviest = std::array{9, 255, 0}[static_cast<std::size_t>(seed % 3)],
                               .climb_cost = seed % 2 == 0 ? 0U : 900U,
                               .side = seed < 7 ? 1 : 2,
                               .links = 90}};
        reached += expect_plain_costs(land.mover(), land.open_places(7, 3), seed % 4 == 3 ? 400 : UINT32_MAX);
    }
    CHECK(reached > 8000);
}

TEST_CASE("a search that stops at a place gives the costs up to that place's, and no others") {
    std::size_t cut = 0;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const RandomLand land{seed, {.heaviest = seed % 2 == 0 ? 255 : 0, .climb_cost = 9000, .links = 90}};
        const Mover mover = land.mover();
        const std::vector<Place> sources = land.open_places(7, 3);
        const bool toward = seed >= 2;
        for (Workspace& workspace : every_backend()) {
            const Costs all = must(costs_of(mover, sources, toward, workspace));
            Random random{seed};
            for (int trial = 0; trial < 5; ++trial) {
                CAPTURE(seed, workspace.backend(), trial);
                const TravelOptions options{.limit = trial == 1 ? 300 : UINT32_MAX,
                                            .stop_at = trial == 0 ? sources[0] : land.any_place(random)};
                const std::uint32_t most = std::min(options.limit, all[mover.number_of(*options.stop_at)]);
                Costs expected = all;
                for (std::uint32_t& cost : expected) {
                    cost = cost > most ? never : cost;
                }
                Costs found(all.size());
                must((toward ? travel_distance_toward : travel_distance_from)(mover, sources, found, workspace,
                                                                              options));
                CHECK((found == expected));
                cut += trial > 1 && found != all ? 1U : 0U;
            }
        }
    }
    CHECK(cut > 0);

    const Corridor street{"000"};
    Workspace workspace;
    Costs costs(3);
    CHECK(fails(travel_distance_from(street.mover(), {}, costs, workspace, {.stop_at = Tile{3, 0}}),
                ErrorCode::invalid_argument, "stop_at is (3, 0)"));
}

TEST_CASE("distances are right on floors of awkward sizes, held in padded rows") {
    for (const Size size : {Size{1, 1}, {1, 40}, {40, 1}, {15, 16}, {16, 17}, {31, 30}, {32, 2}}) {
        CAPTURE(size);
        RandomLand land{3, {.size = size, .patch = 9, .decks = 1, .links = 6}};
        Strided<std::uint8_t> exits{land.exits[0].grid()};
        Strided<std::uint8_t> weights{land.weights[0].grid()};
        StridedTiers tiers{land.maps[0].tiers()};
        // Exits that lead off the map are ignored.
        exits.grid().window({size.width - 1, 0, size.width, size.height}).fill(0xFF);
        exits.grid().window({0, size.height - 1, size.width, size.height}).fill(0xFF);
        Mover mover = land.mover();
        mover.ground = {tiers.tiers(), exits.grid(), weights.grid()};
        mover.links = nullptr;
        expect_plain_costs(mover, {Tile{size.width - 1, size.height - 1}});
    }
}

TEST_CASE("a block may hold costs that are far apart") {
    const Map map = maze(4, {35, 33});
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    const Layer<std::uint8_t> weights = must(Layer<std::uint8_t>::create(map.size, 255));
    Workspace workspace;
    must(bake_footprint_exits(map.tiers(), 1, exits, workspace));
    CHECK(expect_plain_costs({{map.tiers(), exits, weights}}, {Tile{0, 0}}) > 1000);

    for (const std::uint32_t climb_cost : {14000U, max_climb_cost}) {
        const RandomLand land{8, {.heaviest = 255, .climb_cost = climb_cost, .links = 200, .link_costs = 3'000'000}};
        CHECK(expect_plain_costs(land.mover(), land.open_places(1, 2)) > 1000);
    }
}

TEST_CASE("a distance that does not fit is an error, and leaves the output as it was") {
    const Corridor islands{"0202020"};
    const Links links = must(
        Links::create(islands.map.size, std::array{Link{Tile{0, 0}, Tile{1, 0}, max_link_cost},
                                                   Link{Tile{1, 0}, Tile{2, 0}, max_link_cost},
                                                   Link{Tile{2, 0}, Tile{0, 0}, 9}, Link{Tile{3, 0}, Tile{0, 0}, 1}}));
    Mover mover = islands.mover();
    mover.links = &links;
    for (Workspace& workspace : every_backend()) {
        CHECK(must(costs_of(mover, {Tile{0, 0}}, false, workspace))[2] == never - 1);
        CHECK(must(costs_of(mover, {Tile{3, 0}}, false, workspace, never - 1))[2] == never);
        Costs out(7, 77);
        CHECK(fails(travel_distance_from(mover, std::array{Place{{3, 0}}}, out, workspace), ErrorCode::too_large,
                    "a route costs more than"));
        CHECK(out == Costs(7, 77));
    }
}

TEST_CASE("a distance refuses what does not fit the mover") {
    const RandomLand land{1, {}};
    Workspace workspace;
    Costs few(5);
    CHECK(fails(travel_distance_from(land.mover(), {}, few, workspace), ErrorCode::size_mismatch, "out has 5 values"));
    CHECK(fails(costs_of(land.mover(), {Tile{40, 0}}, false, workspace), ErrorCode::invalid_argument, "source 0"));
    CHECK(fails(costs_of(land.mover(), {{{1, 1}, 3}}, true, workspace), ErrorCode::invalid_argument, "on deck 3"));
}

TEST_CASE("a distance allocates nothing in a workspace of the size that it asks for") {
    const RandomLand land{1, {}};
    for (const Workspace& kind : every_backend()) {
        CountingAllocator counter;
        Workspace workspace{counter.hook()};
        must(workspace.set_backend(kind.backend()));
        must(workspace.reserve(travel_distance_scratch_bytes(land.mover(), 3)));
        must(costs_of(land.mover(), land.open_places(1, 3), true, workspace));
        CHECK(counter.allocations == 1);
    }
}

} // namespace
} // namespace elevation::test
