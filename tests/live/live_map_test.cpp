#include <elevation/formats/chunks.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "formats/sample_bytes.hpp"
#include "live/random_play.hpp"
#include "support/files.hpp"

namespace elevation::test::live {
namespace {

constexpr MoverKind on_foot[1]{};

/// Two banks, and a river two tiles wide between them.
LiveMap river(Workspace& workspace) {
    Map map{{.size = {8, 4}}};
    must(map.add_layers({.blocked = true}));
    must(place_blocker(map, {3, 0, 5, 4}, blocked_by::water));
    return must(LiveMap::create(std::move(map), {.movers = on_foot, .history_bytes = 4096}, workspace));
}

} // namespace

TEST_CASE("removing a blocker leaves just what was under it") {
    Workspace workspace;
    LiveMap live = river(workspace);
    const std::uint64_t untouched = must(state_hash(live.tiers()));
    static_cast<void>(live.take_changes());

    const BlockerId dock = must(live.place({{2, 0, 4, 2}, blocked_by::obstacle | blocked_by::water}, workspace));
    const BlockerId shed = must(live.place({{1, 1, 3, 3}}, workspace));
    must(live.remove(dock, workspace));
    CHECK(live.tiers().blocked[{3, 0}] == blocked_by::water);
    CHECK(live.tiers().blocked[{2, 1}] == blocked_by::obstacle);
    CHECK(live.tiers().blocked[{2, 0}] == 0);
    must(live.remove(shed, workspace));
    CHECK(must(state_hash(live.tiers())) == untouched);
    const LiveChanges changes = live.take_changes();
    CHECK(changes.tiles.bounds() == Rect{1, 0, 4, 3});
    CHECK(changes.meshes.empty());

    const BlockerId pier =
        must(live.place({.area = {3, 1, 5, 2}, .reasons = 0, .lifts = blocked_by::anything}, workspace));
    CHECK(live.regions(0).can_reach({0, 0}, {7, 0}));
    const BlockerId gate = must(live.place({Rect::at({4, 1})}, workspace));
    CHECK_FALSE(live.regions(0).can_reach({0, 0}, {7, 0}));
    must(live.change(gate, {.area = Rect::at({4, 1}), .reasons = 0}, workspace));
    CHECK(live.regions(0).can_reach({0, 0}, {7, 0}));
    must(live.remove(pier, workspace));
    CHECK(must(state_hash(live.tiers())) == untouched);

    // The pier took the dock's slot.
    for (const BlockerId stale : {dock, pier, BlockerId{}}) {
        CHECK(fails(live.remove(stale, workspace), ErrorCode::not_found, "was removed"));
        CHECK(fails(live.change(stale, {Rect::at({})}, workspace), ErrorCode::not_found, "was removed"));
        CHECK_FALSE(live.blocker(stale));
    }
}

TEST_CASE("edits and undo pass under a blocker") {
    Workspace workspace;
    LiveMap live = river(workspace);
    must(live.update(must(remove_blocker(live.terrain(), everywhere, blocked_by::water, live.history())), workspace));
    const BlockerId house = must(live.place({{2, 0, 4, 2}}, workspace));
    CHECK(live.regions(0).count() == 1);
    CHECK(must(live.undo(workspace)) == Rect{3, 0, 5, 4});
    CHECK(live.tiers().blocked[{3, 0}] == (blocked_by::water | blocked_by::obstacle));
    CHECK(live.regions(0).count() == 2);
    must(live.remove(house, workspace));
    CHECK(live.tiers().blocked[{3, 0}] == blocked_by::water);
    must(live.redo(workspace));
    CHECK(live.tiers().blocked[{3, 0}] == 0);
}

TEST_CASE("felling takes trees, and leaves rocks and smoke") {
    Workspace workspace;
    Map map = draw({"0##0000"});
    must(map.add_layers({.sight_blockers = true}));
    map.sight_blockers[{2, 0}] = 1;
    LiveMap live = must(LiveMap::create(std::move(map), {.fog = FogOptions{}, .history_bytes = 4096}, workspace));
    must(live.place({.area = Rect::at({5, 0}), .reasons = 0, .blocks_sight = true}, workspace));
    must(live.fog().add(0, {{0, 0}, 9 * sight_unit}, workspace));
    CHECK(live.fog().visibility(0, {4, 0}) == Visibility::hidden);

    CHECK(must(live.fell(everywhere, workspace)) == Rect::at({2, 0}));
    CHECK(live.tiers().is_open({2, 0}));
    CHECK_FALSE(live.tiers().is_open({1, 0}));
    CHECK(live.fog().visibility(0, {5, 0}) == Visibility::visible);
    CHECK(live.fog().visibility(0, {6, 0}) == Visibility::hidden);
    must(live.undo(workspace));
    CHECK_FALSE(live.tiers().is_open({2, 0}));
    CHECK(live.fog().visibility(0, {4, 0}) == Visibility::explored);
}

TEST_CASE("after a rollback ids mean what they did, and come again in order") {
    Workspace workspace;
    LiveMap live = river(workspace);
    const BlockerId old = must(live.place({Rect::at({0, 0})}, workspace));
    LiveSnapshot snapshot;
    must(live.snapshot(snapshot));
    const BlockerId young = must(live.place({Rect::at({7, 3})}, workspace));
    must(live.remove(old, workspace));
    must(live.set_level({6, 0, 8, 1}, 1, workspace));
    must(live.restore(snapshot, workspace));

    CHECK(live.blocker(old) == Blocker{Rect::at({0, 0})});
    CHECK(fails(live.remove(young, workspace), ErrorCode::not_found, "blocker"));
    CHECK(must(live.undo(workspace)).empty());
    CHECK(must(live.place({Rect::at({7, 2})}, workspace)) == young);
}

TEST_CASE("a snapshot leaves undo alone, and a rollback brings it back as it was") {
    Workspace workspace;
    LiveMap live = river(workspace);
    const auto levels = [&] { return std::array{live.tiers().level[{0, 0}], live.tiers().level[{7, 3}]}; };
    using Levels = std::array<std::uint8_t, 2>;
    for (const std::int32_t level : {1, 2}) {
        must(live.set_level(Rect::at({0, 0}), level, workspace));
        must(live.end_stroke());
    }
    must(live.undo(workspace));
    std::array<LiveSnapshot, 2> saved;
    must(live.snapshot(saved[0]));
    must(live.set_level(Rect::at({7, 3}), 5, workspace));
    must(live.snapshot(saved[1])); // Within a stroke.

    for (int run = 0; run < 2; ++run) {
        must(live.set_level(Rect::at({7, 3}), 6, workspace));
        must(live.undo(workspace));
        CHECK(levels() == Levels{1, 0});
        must(live.undo(workspace));
        CHECK(levels() == Levels{0, 0});
        for (std::int32_t stroke = 0; stroke < 200; ++stroke) { // So many that the history forgets.
            must(live.set_level(everywhere, stroke, workspace));
            must(stroke != 199 ? live.end_stroke() : Status{});
        }
        must(live.restore(saved[1], workspace));
    }
    must(live.restore(saved[0], workspace));
    must(live.redo(workspace));
    CHECK(levels() == Levels{2, 0});
    CHECK(saved[0].size_bytes() < 600);

    live.terrain().tier_height = 2;
    CHECK(fails(live.restore(saved[0], workspace), ErrorCode::size_mismatch, "scales"));
}

TEST_CASE("a history that grew on a wrong guess forgets as one that never did") {
    Workspace workspace;
    const auto make = [&] {
        const MapLayers layers{.smooth = true, .sight_blockers = true, .unbuildable = true};
        return must(LiveMap::create(Map{{.size = {15, 15}}}, {.layers = layers, .history_bytes = 4096}, workspace));
    };
    const auto strokes_kept = [&](LiveMap& live) {
        for (std::int32_t level = 1; level < 30; ++level) {
            must(live.set_level(everywhere, level, workspace));
            must(live.end_stroke());
        }
        return live.history()->undo_count();
    };
    LiveMap steady = make();
    LiveMap hasty = make();
    LiveSnapshot before;
    LiveSnapshot grown;
    must(hasty.snapshot(before));
    must(hasty.history()->remember(EditableGround::of(hasty.terrain()), everywhere));
    must(hasty.snapshot(grown));
    const std::size_t with_more_room = strokes_kept(hasty);
    must(hasty.restore(before, workspace));
    CHECK(strokes_kept(hasty) == strokes_kept(steady));
    CHECK(steady.history()->undo_count() < with_more_room);
    must(steady.restore(grown, workspace));
    CHECK(strokes_kept(steady) == with_more_room);
}

TEST_CASE("a saved game keeps its bytes, loses nothing unasked, and is refused when damaged") {
    Workspace workspace;
    const Layer<std::uint8_t> weights = must(Layer<std::uint8_t>::create({8, 4}, 2));
    const MoverKind kinds[]{{}, {.weights = weights}};
    const auto bare = [] {
        Map map{{.size = {8, 4}}};
        must(map.add_layers({.sight_blockers = true}));
        return map;
    };
    LiveMap live = must(LiveMap::create(bare(), {.movers = kinds, .fog = FogOptions{}, .spread = true}, workspace));
    const BlockerId gone = must(live.place({Rect::at({0, 0})}, workspace));
    const Blocker tower{{3, -1, 5, 2}, building, blocked_by::water, true};
    const BlockerId stands = must(live.place(tower, workspace));
    must(live.remove(gone, workspace));
    const Link portal{Tile{0, 0}, Tile{7, 3}, 4, link_kind::user};
    must(live.set_links(1, {&portal, 1}, workspace));
    must(live.fog().add(0, {{1, 1}, 3 * sight_unit}, workspace));
    const Map saved = must(live.save());
    const std::span<const std::byte> chunk = must(find_chunk(saved, live_tag));
    const FileBytes stored = file_bytes(fixture("river.live"));
    CHECK(std::equal(chunk.begin(), chunk.end(), stored.begin(), stored.end()));

    const auto load = [&](std::span<const std::byte> bytes, std::size_t movers = 2, Allocator allocator = {}) {
        Map map = bare();
        must(set_chunk(map, live_tag, bytes));
        const MoverKind plain[2]{};
        return LiveMap::create(std::move(map), {.movers = {plain, movers}}, workspace, allocator);
    };
    const LiveMap loaded = must(load(stored));
    CHECK((loaded.blocker(stands) == tower && !loaded.blocker(gone)));
    CHECK((loaded.tiers().blocked[{4, 1}] == building && loaded.terrain().blocked[{4, 1}] == 0));
    CHECK((loaded.mover(1).ground.weights[{7, 3}] == 2 && loaded.mover(1).links->all()[0] == portal));
    CHECK(loaded.fog().visibility(0, {2, 1}) == Visibility::visible);
    survives_refusals([&](Allocator allocator) { return load(stored, 2, allocator); });

    CHECK(fails(load(stored, 1), ErrorCode::size_mismatch, "weights or links for mover 1"));
    for (std::size_t length = 0; length < stored.size(); ++length) {
        REQUIRE(fails(load(std::span{stored}.first(length)), ErrorCode::corrupt, "saved game"));
    }
    CHECK(fails(load(patched(stored, 0, 2U)), ErrorCode::unsupported, "version 2"));
    CHECK(fails(load(patched(stored, 4, 9U)), ErrorCode::size_mismatch, "9 x 4"));
    CHECK(fails(load(patched(stored, 12, UINT32_MAX)), ErrorCode::corrupt, "counts"));
    CHECK(fails(load(patched(stored, 43, 8U)), ErrorCode::corrupt, "no tile on the map"));
    CHECK(fails(load(patched(stored, stored.size() - 4, link_kind::jump)), ErrorCode::corrupt, "jump"));
    CHECK(fails(load(patched(stored, stored.size() - 12, 4U)), ErrorCode::corrupt, "off the map"));
}

TEST_CASE("snapshots and rollbacks allocate nothing in the room that was asked for") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    const MoverKind kinds[]{{.clearance = 2, .jump_points = true, .landmarks = true, .search = true},
                            {.side = 2, .jumps = JumpOptions{}, .reachability = true, .links = 3000}};
    LiveMap live = must(LiveMap::create(random_map(1, {80, 40}, 9),
                                        {.movers = kinds,
                                         .pick_index = true,
                                         .fog = FogOptions{},
                                         .spread = true,
                                         .history_bytes = 1 << 16,
                                         .blockers = 40,
                                         .viewers = 2000,
                                         .spread_sources = 1000},
                                        workspace, memory.hook()));
    LiveSnapshot start{memory.hook()};
    LiveSnapshot end{memory.hook()};
    must(live.snapshot(start));
    must(live.snapshot(end));

    memory.refuse_after = memory.allocations;
    for (std::int32_t i = 0; i < 40; ++i) {
        must(live.place({Rect::at({2 * i, i}, {2, 2})}, workspace));
        must(live.set_level(Rect::at({2 * i, 39 - i}, {3, 3}), 1, workspace));
    }
    for (std::int32_t i = 0; i < 1000; ++i) {
        must(live.fog().add(0, {{-1, -1}}, workspace));
        must(live.fog().add(0, {{-1, -1}}, workspace));
        must(live.spread().add({Rect::at({i % 80, 3})}));
    }
    must(live.set_links(1, std::vector<Link>(500, {Tile{1, 1}, Tile{70, 30}}), workspace));
    Buffer<Place> route;
    must(find_path(live.mover(0), Tile{5, 0}, Tile{79, 39}, route, live.search(0), {.budget = 50}));
    const std::uint64_t hash = must(state_hash(live.tiers()));
    must(live.snapshot(end));
    must(live.restore(start, workspace));
    CHECK(must(state_hash(live.tiers())) != hash);
    must(live.restore(end, workspace));
    CHECK(must(state_hash(live.tiers())) == hash);
    CHECK(end.size_bytes() > start.size_bytes());
}

TEST_CASE("a live map that ran out of memory catches up") {
    CountingAllocator memory;
    Workspace workspace;
    const MoverKind kinds[]{{.jumps = JumpOptions{}, .reachability = true}};
    LiveMap live = must(LiveMap::create(Map{{.size = {20, 20}}}, {.movers = kinds}, workspace, memory.hook()));
    memory.refuse_after = memory.allocations;
    CHECK(fails(live.set_level({5, 5, 15, 15}, 1, workspace), ErrorCode::out_of_memory, "no memory"));
    LiveSnapshot snapshot;
    CHECK(fails(live.snapshot(snapshot), ErrorCode::busy, "call update"));
    for (std::size_t granted = 0; !live.update({}, workspace); ++granted) {
        REQUIRE(granted < 100);
        memory.refuse_after = memory.allocations + granted;
    }
    CHECK(live.reachability(0).can_reach(Tile{9, 9}, Tile{0, 0}));
    CHECK_FALSE(live.reachability(0).can_reach(Tile{0, 0}, Tile{9, 9}));
    must(live.snapshot(snapshot));

    const Mover before = live.mover(0);
    LiveMap moved = std::move(live);
    CHECK(moved.mover(0).links == before.links);
    moved = {};
    CHECK(memory.live_bytes == 0);
}

TEST_CASE("a live map says what is wrong, and changes nothing") {
    Workspace workspace;
    const auto make = [&](const MoverKind& kind) {
        return LiveMap::create(draw({"000"}), {.movers = {&kind, 1}}, workspace);
    };
    const Layer<std::uint8_t> zeros = must(Layer<std::uint8_t>::create({3, 1}));
    CHECK(fails(make({.side = 0}), ErrorCode::invalid_argument, "mover 0: side"));
    CHECK(fails(make({.weights = zeros}), ErrorCode::invalid_argument, "weight at"));
    CHECK(fails(make({.links = SIZE_MAX}), ErrorCode::too_large, "links are over the limit"));
    CHECK(fails(make({.clearance = 256}), ErrorCode::invalid_argument, "clearance"));
    CHECK(fails(LiveMap::create({}, {}, workspace), ErrorCode::invalid_argument, "0 x 0"));
    CHECK(fails(LiveMap{}.update(everywhere, workspace), ErrorCode::invalid_argument, "LiveMap"));

    LiveMap live = must(make({}));
    const std::uint64_t hash = must(state_hash(live.tiers()));
    const Link jump{Tile{0, 0}, Tile{2, 0}, 1, link_kind::jump};
    const Link aloft{Tile{0, 0}, {{2, 0}, 1}};
    CHECK(fails(live.place({Rect::at({3, 0})}, workspace), ErrorCode::invalid_argument, "no tile on the map"));
    CHECK(fails(live.place({.area = everywhere, .blocks_sight = true}, workspace), ErrorCode::size_mismatch, "layers"));
    CHECK(fails(live.set_level(everywhere, 256, workspace), ErrorCode::invalid_argument, "level"));
    CHECK(fails(live.undo(workspace), ErrorCode::invalid_argument, "history_bytes"));
    CHECK(fails(live.step_spread(workspace), ErrorCode::invalid_argument, "Spread"));
    CHECK(fails(live.set_weight(0, everywhere, 2, workspace), ErrorCode::size_mismatch, "no weights"));
    CHECK(fails(live.set_links(1, {}, workspace), ErrorCode::invalid_argument, "kind is 1"));
    CHECK(fails(live.set_links(0, {&jump, 1}, workspace), ErrorCode::invalid_argument, "jumps"));
    CHECK(fails(live.set_links(0, {&aloft, 1}, workspace), ErrorCode::invalid_argument, "no decks"));
    CHECK(live.regions(1).size().empty());
    CHECK(live.mover(1).size().empty());
    CHECK(live.path_options(1).regions == nullptr);

    LiveSnapshot snapshot;
    CHECK(fails(live.restore(snapshot, workspace), ErrorCode::invalid_argument, "empty"));
    must(must(make({.side = 2})).snapshot(snapshot));
    CHECK(fails(live.restore(snapshot, workspace), ErrorCode::size_mismatch, "another size, scales, layers"));
    CHECK(must(state_hash(live.tiers())) == hash);
    must(live.terrain().add_layers({.sight_blockers = true}));
    CHECK(fails(live.update({}, workspace), ErrorCode::size_mismatch, "layers have changed"));
}

TEST_CASE("snapshots of a spread, landmarks, a history and a search fit only their like") {
    Workspace workspace;
    Spread spread = must(Spread::create({8, 4}));
    std::vector<std::byte> bytes(spread.snapshot_bytes());
    CHECK(fails(spread.restore(bytes), ErrorCode::corrupt, "not a whole snapshot"));
    CHECK(fails(spread.snapshot(std::span{bytes}.subspan(1)), ErrorCode::size_mismatch, "takes"));
    must(spread.snapshot(bytes));
    CHECK(fails(spread.restore(std::span{bytes}.first(bytes.size() - 1)), ErrorCode::corrupt, "not a whole"));
    CHECK(fails(must(Spread::create({4, 8})).restore(bytes), ErrorCode::size_mismatch, "8 x 4"));
    must(spread.add({Rect::at({0, 0}), 1}));
    must(spread.step({.size = {8, 4}}, workspace));
    CHECK(must(spread.restore(bytes)) == Rect{0, 0, 2, 2});

    const Landmarks landmarks = must(Landmarks::create(river(workspace).mover(0), workspace));
    CHECK(fails(landmarks.snapshot(bytes), ErrorCode::size_mismatch, "takes"));
    bytes.resize(landmarks.snapshot_bytes());
    must(landmarks.snapshot(bytes));
    CHECK(fails(Landmarks{}.restore(bytes), ErrorCode::size_mismatch, "32 places"));

    const auto check_snapshots = [&](auto one, auto other, const char* difference) {
        bytes.assign(one.snapshot_bytes(), {});
        CHECK(fails(one.restore(bytes), ErrorCode::corrupt, "not a whole snapshot"));
        CHECK(fails(one.snapshot(std::span{bytes}.subspan(1)), ErrorCode::size_mismatch, "takes"));
        must(one.snapshot(bytes));
        CHECK(fails(one.restore(std::span{bytes}.first(bytes.size() - 1)), ErrorCode::corrupt, "not a whole"));
        CHECK(fails(other.restore(bytes), ErrorCode::size_mismatch, difference));
        CHECK(fails(decltype(one){}.restore(bytes), ErrorCode::invalid_argument, "moved from"));
    };
    check_snapshots(must(History::create(4096)), must(History::create(8192)), "another budget");
    check_snapshots(must(PathSearch::create(river(workspace).mover(0))),
                    must(PathSearch::create(make_live(1, {3, 3}, workspace).mover(0))), "32 places");
}

TEST_CASE("dirty rectangles cover all that was added, and stay apart") {
    Random random{5};
    DirtyRects dirty;
    std::vector<Rect> added;
    for (int i = 0; i < 120; ++i) {
        added.push_back(Rect::at({random.between(0, 2000), random.between(0, 2000)}, {random.between(1, 9), 3}));
        dirty.add(added.back());
        for (const Rect area : added) {
            REQUIRE(std::count_if(dirty.begin(), dirty.end(), [&](Rect held) { return held.clipped(area) == area; }) ==
                    1);
        }
        for (const Rect area : dirty) {
            const Rect reach = area.grown(DirtyRects::least_gap);
            REQUIRE(std::count_if(dirty.begin(), dirty.end(),
                                  [&](Rect held) { return !held.clipped(reach).empty(); }) == 1);
        }
    }
    CHECK(dirty.size() > DirtyRects::capacity / 2);
}

} // namespace elevation::test::live
