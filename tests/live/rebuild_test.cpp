#include <elevation/formats/elev.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "live/random_play.hpp"

namespace elevation::test::live {
namespace {

/// The terrain and the ledger's blockers, put together tile by tile.
Map flattened(const LiveMap& live, const Ledger& ledger) {
    Map map = must(live.terrain().clone());
    for (Tile tile{}; tile.y < map.size.height; ++tile.y) {
        for (tile.x = 0; tile.x < map.size.width; ++tile.x) {
            int lifted = 0;
            int added = 0;
            for (const auto& [id, blocker] : ledger.blockers) {
                if (blocker.area.contains(tile)) {
                    lifted |= blocker.lifts;
                    added |= blocker.reasons;
                    map.sight_blockers[tile] |= blocker.blocks_sight ? 1 : 0;
                }
            }
            map.blocked[tile] = static_cast<std::uint8_t>((map.blocked[tile] & ~lifted) | added);
        }
    }
    return map;
}

Layer<std::uint32_t> numbers_of(const Regions& regions, Workspace& workspace) {
    Layer<std::uint32_t> numbers = must(Layer<std::uint32_t>::create(regions.size()));
    must(regions.write(numbers, workspace));
    return numbers;
}

void check_routes(LiveMap& live, std::size_t kind, const Mover& rebuilt, Random& random, Workspace& workspace) {
    const PathOptions kept = live.path_options(kind);
    if (kept.jump_points != nullptr) {
        REQUIRE(same_bytes(detail::runs_of(*kept.jump_points), detail::runs_of(must(JumpPoints::create(rebuilt))),
                           8 * live.size().area()));
    }
    Reachability reachability = must(Reachability::create(rebuilt, workspace));
    PathSearch search = must(PathSearch::create(rebuilt));
    Buffer<Place> ours;
    Buffer<Place> theirs;
    for (int trip = 0; trip < 40; ++trip) {
        const Place from = rebuilt.place_at(static_cast<std::uint32_t>(random.next() % rebuilt.place_count()));
        const Place to = rebuilt.place_at(static_cast<std::uint32_t>(random.next() % rebuilt.place_count()));
        if (kind != walker) {
            REQUIRE(live.reachability(kind).can_reach(from, to) == reachability.can_reach(from, to));
        }
        if (trip < 3) {
            const PathOptions aimed{.landmarks = kept.landmarks, .regions = kept.regions};
            const PathResult found = must(find_path(live.mover(kind), from, to.tile, ours, search, aimed));
            REQUIRE(found.cost == must(find_path(rebuilt, from, to.tile, theirs, search)).cost);
            REQUIRE(std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end()));
        }
    }
}

void check_mover(LiveMap& live, std::size_t kind, const Map& map, const Ledger& ledger, Random& random,
                 Workspace& workspace) {
    Mover rebuilt = live.mover(kind);
    const Tiers tiers = map.tiers().stopped_by(rebuilt.ground.tiers.stops);
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    must(bake_footprint_exits(tiers, rebuilt.side, exits, workspace));
    REQUIRE(difference(live.exits(kind), exits.grid()) == same);
    const Regions regions =
        must(rebuilt.side == 1 ? Regions::create(tiers, workspace) : Regions::create(exits.grid(), workspace));
    REQUIRE(difference(numbers_of(live.regions(kind), workspace).grid(), numbers_of(regions, workspace).grid()) ==
            same);

    rebuilt.ground.tiers = tiers;
    rebuilt.ground.exits = exits;
    Links links = must(Links::create(map.size, ledger.portals));
    if (kind == jumper) {
        must(bake_jumps(rebuilt, links, workspace, jumps));
        const std::span<const Link> kept = rebuilt.links != nullptr ? rebuilt.links->all() : std::span<const Link>{};
        REQUIRE(std::equal(kept.begin(), kept.end(), links.all().begin(), links.all().end()));
        rebuilt.links = &links;
    }
    check_routes(live, kind, rebuilt, random, workspace);
}

void check_picking(const LiveMap& live, const Map& map, Workspace& workspace) {
    const PickIndex index = must(PickIndex::create(map.surface(), workspace));
    const detail::PickTables& ours = detail::tables_of(live.pick_index());
    const detail::PickTables& theirs = detail::tables_of(index);
    REQUIRE(difference(ours.tilts, theirs.tilts) == same);
    REQUIRE(difference(ours.headroom, theirs.headroom) == same);
    for (std::int32_t depth = 0; depth < ours.depths; ++depth) {
        REQUIRE(difference(ours.tops[depth], theirs.tops[depth]) == same);
        REQUIRE(difference(ours.bottoms[depth], theirs.bottoms[depth]) == same);
    }
}

void check_against_rebuild(LiveMap& live, const Ledger& ledger, Random& random, Workspace& workspace) {
    const Map map = flattened(live, ledger);
    REQUIRE(must(first_difference(live.tiers(), map.tiers())) == std::nullopt);
    REQUIRE(difference(live.tiers().sight_blockers, map.sight_blockers.grid()) == same);
    for (const auto& [id, blocker] : ledger.blockers) {
        REQUIRE(live.blocker(id) == blocker);
    }
    for (std::size_t kind = 0; kind < live.mover_kinds(); ++kind) {
        check_mover(live, kind, map, ledger, random, workspace);
    }
    Layer<std::uint8_t> ours = must(Layer<std::uint8_t>::create(map.size));
    Layer<std::uint8_t> theirs = must(Layer<std::uint8_t>::create(map.size));
    must(bake_clearance(map.tiers(), 3, theirs, workspace));
    REQUIRE(difference(live.clearance(walker), theirs.grid()) == same);
    check_picking(live, map, workspace);

    Fog fog = must(Fog::create(map.tiers(), live.fog().options()));
    for (const auto& [id, team] : ledger.viewers) {
        must(fog.add(team, live.fog().viewer(id).value(), workspace));
    }
    for (const std::int32_t team : {0, 1}) {
        must(live.fog().write(team, ours, workspace, {.explored = 0}));
        must(fog.write(team, theirs, workspace));
        REQUIRE(difference(ours.grid(), theirs.grid()) == same);
    }
    const Spread spread =
        must(Spread::restore(must(live.spread().save()), map.tiers().stopped_by(spread_stops), workspace));
    REQUIRE(difference(live.spread().grid(), spread.grid()) == same);
}

/// Each tile that differs from `before` is among those that the map has named since.
void check_changes(LiveMap& live, Map& before, const Ledger& ledger) {
    const LiveChanges changes = live.take_changes();
    Map now = flattened(live, ledger);
    int missed = 0;
    for (Tile tile{}; tile.y < now.size.height; ++tile.y) {
        for (tile.x = 0; tile.x < now.size.width; ++tile.x) {
            const Corner corner{tile.x + 1, tile.y + 1};
            const bool reshaped = now.level[tile] != before.level[tile] || now.ramp[tile] != before.ramp[tile] ||
                                  now.holes[tile] != before.holes[tile] || now.smooth[corner] != before.smooth[corner];
            const bool changed = reshaped || now.blocked[tile] != before.blocked[tile] ||
                                 now.sight_blockers[tile] != before.sight_blockers[tile];
            const bool rerouted = exits_at(now.tiers(), tile) != exits_at(before.tiers(), tile);
            missed += (reshaped && !changes.meshes.meets(Rect::at({detail::larger(tile.x - 2, 0), tile.y}))) ||
                              (changed && !changes.tiles.meets(Rect::at(tile))) ||
                              (rerouted && !changes.routes.meets(Rect::at(tile)))
                          ? 1
                          : 0;
        }
    }
    REQUIRE(missed == 0);
    before = std::move(now);
}

/// Every integer that a game can read, and that the order of edits could sway.
void check_peers_agree(LiveMap& a, LiveMap& b, Workspace& workspace) {
    const auto equal = [](const auto& x, const auto& y) { return std::equal(x.begin(), x.end(), y.begin(), y.end()); };
    REQUIRE(must(state_hash(a.tiers())) == must(state_hash(b.tiers())));
    REQUIRE(must(state_hash(a.terrain().tiers())) == must(state_hash(b.terrain().tiers())));
    REQUIRE(equal(a.terrain().smooth.cells(), b.terrain().smooth.cells()));
    REQUIRE(equal(must(a.fog().save()), must(b.fog().save())));
    REQUIRE(equal(must(a.spread().save()), must(b.spread().save())));
    REQUIRE(a.history()->bytes_used() == b.history()->bytes_used());
    REQUIRE(a.history()->undo_count() == b.history()->undo_count());
    REQUIRE(a.history()->redo_count() == b.history()->redo_count());
    for (const std::size_t kind : {walker, jumper}) {
        const Landmarks& ours = *a.path_options(kind).landmarks;
        const Landmarks& theirs = *b.path_options(kind).landmarks;
        REQUIRE(ours.revision() == theirs.revision());
        REQUIRE(same_bytes(detail::costs_of(ours), detail::costs_of(theirs), ours.place_count()));
        REQUIRE(difference(a.mover(kind).ground.weights, b.mover(kind).ground.weights) == same);
        REQUIRE(difference(numbers_of(a.regions(kind), workspace).grid(),
                           numbers_of(b.regions(kind), workspace).grid()) == same);
    }
}

} // namespace

TEST_CASE("random edits, undos and rollbacks through a live map equal a rebuild") {
    std::uint64_t seed = 0;
    for (Workspace& workspace : every_backend()) {
        // The first spans several chunks of regions.
        for (const Size size : {Size{140, 24}, Size{31, 37}, Size{1, 9}}) {
            INFO("seed " << ++seed << " on " << name_of(workspace.backend()));
            CountingAllocator memory;
            LiveMap live = make_live(seed, size, workspace, memory.hook());
            Random random{seed};
            Ledger ledger;
            Map drawn = flattened(live, ledger);
            REQUIRE(live.take_changes().meshes.bounds() == Rect::of(size));
            std::array<std::pair<LiveSnapshot, Ledger>, 3> ring;
            for (int turn = 0; turn < 12; ++turn) {
                for (int order = 0; order < 6; ++order) {
                    Player{live, ledger, random.next(), workspace}.play();
                }
                auto& [snapshot, then] = ring[random.next() % ring.size()];
                if (snapshot.empty() || random.below(3) == 0) {
                    must(live.snapshot(snapshot));
                    then = ledger;
                } else if (random.below(3) != 0) {
                    Workspace exact{memory.hook()};
                    must(exact.set_backend(workspace.backend()));
                    must(exact.reserve(live.scratch_bytes()));
                    const std::size_t allocations = memory.allocations;
                    must(live.restore(snapshot, exact));
                    REQUIRE(memory.allocations == allocations);
                    ledger = then;
                }
                check_against_rebuild(live, ledger, random, workspace);
                check_changes(live, drawn, ledger);
            }
        }
    }
}

TEST_CASE("a peer that guessed wrong and rolled back agrees with one that never did") {
    std::vector<Workspace> workspaces = every_backend();
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        INFO("seed " << seed);
        LiveMap steady = make_live(seed, {72, 30}, workspaces.front());
        LiveMap hasty = make_live(seed, {72, 30}, workspaces.back());
        Ledger steady_ledger;
        Ledger hasty_ledger;
        LiveSnapshot confirmed;
        Random random{seed};
        for (int tick = 0; tick < 16; ++tick) {
            must(hasty.snapshot(confirmed));
            Ledger guessed = hasty_ledger;
            for (std::int32_t guesses = random.below(9); guesses > 0; --guesses) {
                Player{hasty, guessed, random.next(), workspaces.back()}.play();
            }
            must(hasty.restore(confirmed, workspaces.back()));
            for (int order = 0; order < 5; ++order) {
                const std::uint64_t input = random.next();
                Player{steady, steady_ledger, input, workspaces.front()}.play();
                Player{hasty, hasty_ledger, input, workspaces.back()}.play();
            }
            REQUIRE(steady_ledger.blockers == hasty_ledger.blockers);
            REQUIRE(steady_ledger.viewers == hasty_ledger.viewers);
            REQUIRE(steady_ledger.sources == hasty_ledger.sources);
            REQUIRE(steady_ledger.arrivals == hasty_ledger.arrivals);
            check_peers_agree(steady, hasty, workspaces.back());
        }
        REQUIRE(steady.path_options(walker).landmarks->revision() != 0);

        // A snapshot serves any live map that was made alike.
        LiveMap late = make_live(seed + 100, {72, 30}, workspaces.back());
        must(steady.snapshot(confirmed));
        must(late.restore(confirmed, workspaces.back()));
        check_peers_agree(steady, late, workspaces.back());
        check_against_rebuild(late, steady_ledger, random, workspaces.back());
        for (int order = 0; order < 8; ++order) {
            const std::uint64_t input = random.next();
            Player{steady, steady_ledger, input, workspaces.front()}.play();
            Player{late, hasty_ledger, input, workspaces.back()}.play();
        }
        REQUIRE(steady_ledger.arrivals == hasty_ledger.arrivals);
        check_peers_agree(steady, late, workspaces.back());

        must(late.rebuild_landmarks(workspaces.back()));
        const Landmarks fresh = must(Landmarks::create(late.mover(jumper), workspaces.front()));
        CHECK(same_bytes(detail::costs_of(*late.path_options(jumper).landmarks), detail::costs_of(fresh),
                         fresh.place_count()));
    }
}

TEST_CASE("a game that was saved goes on as the original does") {
    Workspace workspace;
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
        LiveMap original = make_live(seed, {40, 30}, workspace);
        Ledger ledger;
        Random random{seed};
        for (int order = 0; order < 80; ++order) {
            Player{original, ledger, random.next(), workspace}.play();
        }
        const auto file_of = [](const LiveMap& live) {
            const Buffer<std::byte> bytes = must(encode_elev(must(live.save())));
            return std::vector<std::byte>{bytes.begin(), bytes.end()};
        };
        const Map saved = must(decode_elev(file_of(original)));
        REQUIRE(must(first_difference(saved.tiers(), original.terrain().tiers())) == std::nullopt);
        REQUIRE(must(first_difference(saved.tiers(), original.tiers())) != std::nullopt);
        LiveMap loaded = must(bring_to_life(must(saved.clone()), workspace));
        CHECK(loaded.terrain().unknown_chunks.empty());
        check_against_rebuild(loaded, ledger, random, workspace);

        original.history()->clear();
        Ledger copy = ledger;
        for (int order = 0; order < 30; ++order) {
            const std::uint64_t input = random.next();
            Player{original, ledger, input, workspace}.play();
            Player{loaded, copy, input, workspace}.play();
        }
        CHECK(ledger.blockers == copy.blockers);
        CHECK((file_of(original) == file_of(loaded)));
    }
}

} // namespace elevation::test::live
