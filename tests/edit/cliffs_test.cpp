#include <elevation/edit/cliff_brush.hpp>
#include <elevation/edit/holes.hpp>
#include <elevation/edit/tier_edits.hpp>
#include <elevation/tiers/crossing.hpp>

#include "edit/rough_ground.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

template <class Visit>
void each_tile(Size size, Visit visit) {
    for (std::int32_t i = 0; i < size.width * size.height; ++i) {
        visit(Tile{i % size.width, i / size.width});
    }
}

template <class Visit>
void each_pair(Size size, Visit visit) {
    each_tile(size, [&](Tile tile) {
        for (const Direction direction : all_directions) {
            if (size.contains(neighbour(tile, direction))) {
                visit(tile, neighbour(tile, direction));
            }
        }
    });
}

Rect some_area(Random& random, Size size) {
    return Rect::at({random.between(-2, size.width), random.between(-2, size.height)},
                    {random.between(1, 7), random.between(1, 7)});
}

CliffBrush some_cliff_brush(Random& random, Size size) {
    CliffBrush brush{.tool = static_cast<CliffTool>(random.below(3)), .area = some_area(random, size)};
    if (brush.tool == CliffTool::set || random.below(2) == 0) {
        brush.level = random.below(10);
    }
    brush.max_step = random.between(1, 2);
    brush.marks_faces = random.below(2) == 0;
    return brush;
}

/// Moves a tile one level, and first each neighbour that this would leave too far behind. False if one is locked.
bool nudge(Grid<std::uint8_t> levels, Grid<const std::uint8_t> start, const EditableGround& ground, Tile tile,
           std::int32_t way, std::int32_t max_step) {
    if (detail::is_locked(ground, tile)) {
        return false;
    }
    levels[tile] = static_cast<std::uint8_t>(levels[tile] + way);
    return std::ranges::all_of(all_directions, [&](Direction direction) {
        const Tile other = neighbour(tile, direction);
        return !levels.contains(other) ||
               (levels[tile] - levels[other]) * way <= std::max(max_step, (start[tile] - start[other]) * way) ||
               nudge(levels, start, ground, other, way, max_step);
    });
}

/// Tries each tile of the brush a level at a time, and takes back any try that needs a locked tile to move.
std::vector<std::uint8_t> levels_by_trial(const Map& map, const EditableGround& ground, const CliffBrush& brush) {
    std::vector<std::uint8_t> levels(map.level.cells().begin(), map.level.cells().end());
    for (const std::int32_t way : {1, -1}) {
        const std::vector<std::uint8_t> start = levels;
        each_tile(map.size, [&](Tile tile) {
            if (!brush.area.contains(tile) || brush.tool == (way > 0 ? CliffTool::lower : CliffTool::raise)) {
                return;
            }
            const std::int32_t end = brush.level.value_or(way > 0 ? 255 : 0);
            const Grid<std::uint8_t> now{levels.data(), map.size};
            while ((end - now[tile]) * way > 0 && (brush.tool == CliffTool::set || now[tile] == map.level[tile])) {
                const std::vector<std::uint8_t> kept = levels;
                if (!nudge(now, {start.data(), map.size}, ground, tile, way, brush.max_step)) {
                    std::ranges::copy(kept, levels.begin());
                    break;
                }
            }
        });
    }
    return levels;
}

} // namespace

TEST_CASE("undoing a carved ramp takes the ramp away and brings the face back, however it was recorded") {
    for (const bool by_hand : {false, true}) {
        Map map = draw({"000111", //
                        "000111"});
        must(place_blocker(map, {2, 0, 3, 2}, blocked_by::cliff_face));
        const Map before = must(map.clone());
        History history = must(History::create(4096));
        History* const given = by_hand ? nullptr : &history;
        const EditableGround ground = EditableGround::of(map);
        must(history.remember(ground, by_hand ? everywhere : Rect{}));
        const Rect carved = must(carve_ramp(map, everywhere, blocked_by::anything, given));
        const Map after = must(map.clone());
        CHECK(fails(history.undo({.blocked = map.blocked}), ErrorCode::size_mismatch, "is absent"));
        CHECK(must(history.undo(ground)) == carved);
        CHECK(difference(map, before) == same);
        must(history.redo(ground));
        CHECK(difference(map, after) == same);
        must(history.undo(ground));

        // Levelling takes the face from outside its area. A building that went up beside it is not the stroke's.
        must(history.remember(ground, by_hand ? Rect{3, 0, 5, 2} : Rect{}));
        must(set_level(map, {3, 0, 5, 2}, 0, given));
        CHECK(map.tiers().is_open({2, 0}));
        must(place_blocker(map, {5, 0, 6, 1}));
        must(history.undo(ground));
        CHECK(must(remove_blocker(map, everywhere)) == Rect{5, 0, 6, 1});
        CHECK(difference(map, before) == same);
    }
}

TEST_CASE("undo and redo pass through every state of every layer of a map") {
    Workspace workspace;
    for (const std::size_t budget : {std::size_t{1} << 20U, std::size_t{16'000}}) {
        Random random{budget};
        Map map = random_map(3, {21, 18});
        must(map.add_layers({.smooth = true, .holes = true, .sight_blockers = true, .unbuildable = true}));
        map.water_depth_256ths = must(Layer<std::uint16_t>::create(map.size));
        const EditableGround ground = EditableGround::of(map);
        CountingAllocator memory;
        History history = must(History::create(budget, memory.hook()));
        memory.refuse_after = memory.allocations; // So it must forget strokes, where it would rather grow.
        std::vector<Map> states;
        states.push_back(must(map.clone()));
        std::size_t now = 0;
        for (std::int32_t step = 0; step < 250; ++step) {
            const Rect area = some_area(random, map.size);
            switch (random.below(16)) {
            case 0: must(set_level(map, area, random.below(4), &history)); break;
            case 1: static_cast<void>(carve_ramp(map, area, blocked_by::cliff_face, &history)); break;
            case 2: must(destroy_ramp(map, area, &history)); break;
            case 3: must(place_blocker(map, area, blocked_by::cliff_face, &history)); break;
            case 4: must(remove_blocker(map, area, blocked_by::anything, &history)); break;
            case 5: must(place_sight_blocker(map, area, &history)); break;
            case 6: must(remove_sight_blocker(map, area, &history)); break;
            case 7: must(sculpt(ground, random_brush(random, Rect::of(map.size), 3), workspace, &history)); break;
            case 8: must(sculpt_cliffs(ground, some_cliff_brush(random, map.size), workspace, &history)); break;
            case 9:
                must(history.remember(ground, area));
                ground.unbuildable.window(area).fill(static_cast<std::uint8_t>(step));
                ground.water_depth_256ths.window(area).fill(static_cast<std::uint16_t>(step * 251));
                must(set_level(map, area, random.below(4)));
                break;
            case 10:
            case 11:
            case 12:
                now -= must(history.undo(ground)).empty() ? 0U : 1U;
                REQUIRE(difference(map, states[now]) == same);
                break;
            default: now += must(history.redo(ground)).empty() ? 0U : 1U; REQUIRE(difference(map, states[now]) == same);
            }
            must(history.end_stroke(ground));
            if (difference(map, states[now]) != same) {
                states.resize(++now);
                states.push_back(must(map.clone()));
            }
        }
        CHECK((history.undo_count() == now) == (budget > 16'000));
        while (!must(history.undo(ground)).empty()) {
            REQUIRE(difference(map, states[--now]) == same);
        }
    }
}

TEST_CASE("an edit of tiers that the history cannot hold changes nothing") {
    Workspace workspace;
    Map map = random_map(1, {64, 64});
    History history = must(History::create(4096));
    const EditableGround ground = EditableGround::of(map);
    CHECK(fails(set_level(map, everywhere, 9, &history), ErrorCode::too_large, "stroke"));
    CHECK(fails(sculpt_cliffs(ground, {.area = everywhere}, workspace, &history), ErrorCode::too_large, "stroke"));
    CHECK(fails(place_sight_blocker(map, everywhere, &history), ErrorCode::size_mismatch, "sight_blockers is absent"));
    CHECK(difference(map, random_map(1, {64, 64})) == same);
    CHECK(history.bytes_used() == 0);
}

TEST_CASE("the cliff brush moves the tiles that trying a level at a time does, and mends ramps and faces") {
    Workspace workspace;
    Random random{5};
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Map map = random_map(seed, {23, 17});
        must(map.add_layers({.unbuildable = true}));
        for (std::uint64_t lock = 0; lock < seed % 4 * 3; ++lock) {
            map.unbuildable[{random.below(23), random.below(17)}] = 1;
        }
        EditableGround ground = EditableGround::of(map);
        ground.locked = map.unbuildable;
        for (std::int32_t dab = 0; dab < 10; ++dab) {
            CAPTURE(seed, dab);
            const CliffBrush brush = some_cliff_brush(random, map.size);
            const Map before = must(map.clone());
            const std::vector<std::uint8_t> expected = levels_by_trial(before, ground, brush);
            const Rect dirty = must(sculpt_cliffs(ground, brush, workspace));
            REQUIRE(difference(map.level.grid(), Grid<const std::uint8_t>{expected.data(), map.size}) == same);

            Rect changed{};
            bool is_sound = true;
            each_tile(map.size, [&](Tile tile) {
                if (map.level[tile] != before.level[tile] || map.ramp[tile] != before.ramp[tile] ||
                    map.blocked[tile] != before.blocked[tile]) {
                    changed = changed.joined(Rect::at(tile));
                    is_sound &= map.unbuildable[tile] == 0;
                }
            });
            each_pair(map.size, [&](Tile tile, Tile other) {
                const std::int32_t was = before.level[tile] - before.level[other];
                const std::int32_t is = map.level[tile] - map.level[other];
                const bool is_side = tile.x == other.x || tile.y == other.y;
                is_sound &= is <= std::max(brush.max_step, was);
                is_sound &= !is_side || is != was || !connects(before.tiers(), tile, other) ||
                            connects(map.tiers(), tile, other);
            });
            REQUIRE(is_sound);
            REQUIRE(dirty == changed);
        }
    }
}

TEST_CASE("a cliff brush builds terraces, stops short of a building, and leaves no ramp or face without a cliff") {
    Workspace workspace;
    Map map = draw({"000000000#"});
    EditableGround ground = EditableGround::of(map);
    ground.locked = map.blocked;
    ground.locked_by = blocked_by::obstacle;
    must(sculpt_cliffs(ground, {.tool = CliffTool::set, .area = {5, 0, 7, 1}, .level = 9}, workspace));
    CHECK(difference(map, draw({"001234321#"})) == same);

    map = draw({"00ab11"});
    ground = EditableGround::of(map);
    must(sculpt_cliffs(ground, {.area = everywhere}, workspace));
    CHECK(difference(map, draw({"11bc22"})) == same);
    must(sculpt_cliffs(ground, {.area = {0, 0, 3, 1}}, workspace));
    CHECK(difference(map, draw({"222222"})) == same);
    must(sculpt_cliffs(ground, {.area = {2, 0, 4, 1}, .marks_faces = true}, workspace));
    CHECK((map.blocked[{1, 0}] == blocked_by::cliff_face && map.blocked[{4, 0}] == blocked_by::cliff_face));
    CHECK(must(sculpt_cliffs(ground, {.tool = CliffTool::lower, .area = everywhere, .level = 2}, workspace)) ==
          Rect{1, 0, 5, 1});
    CHECK(difference(map, draw({"222222"})) == same);
}

TEST_CASE("a cliff brush may be round or 255 levels tall, allocates nothing, and names what is wrong") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    Map map = draw({"00000", "00000", "00000", "00000", "00000"});
    must(sculpt_cliffs(EditableGround::of(map), {.area = {0, 0, 5, 5}, .round = true}, workspace));
    CHECK(difference(map, draw({"01110", "11111", "11111", "11111", "01110"})) == same);

    map = {};
    map.size = {600, 2};
    CHECK(fails(sculpt_cliffs(EditableGround::of(map), {}, workspace), ErrorCode::size_mismatch, "level is absent"));
    must(map.add_layers({.level = true}));
    const EditableGround ground = EditableGround::of(map);
    must(workspace.reserve(sculpt_cliffs_scratch_bytes({1, 1}, map.size)));
    const std::size_t allocations = memory.allocations;
    CHECK(must(sculpt_cliffs(ground, {.tool = CliffTool::set, .area = Rect::at({300, 0}), .level = 255}, workspace)) ==
          Rect{46, 0, 555, 2});
    CHECK(memory.allocations == allocations);
    CHECK(must(sculpt_cliffs(ground, {.area = Rect::at({300, 0})}, workspace)).empty());

    CHECK(fails(sculpt_cliffs(ground, {.tool = CliffTool::set}, workspace), ErrorCode::invalid_argument, "level is"));
    CHECK(fails(sculpt_cliffs(ground, {.level = 256}, workspace), ErrorCode::invalid_argument, "level is 256"));
    CHECK(fails(sculpt_cliffs(ground, {.max_step = 0}, workspace), ErrorCode::invalid_argument, "max_step is 0"));
    CHECK(fails(sculpt_cliffs(ground, {.marks_faces = true}, workspace), ErrorCode::size_mismatch, "blocked is"));
    CHECK(fails(sculpt_cliffs(ground, {.area = everywhere, .round = true}, workspace), ErrorCode::invalid_argument,
                "round"));
}

} // namespace elevation::test
