#include <elevation/edit/history.hpp>
#include <elevation/edit/holes.hpp>

#include "edit/rough_ground.hpp"

namespace elevation::test {

TEST_CASE("undo and redo pass through every earlier state, bit for bit, whatever the budget") {
    Workspace workspace;
    for (const std::size_t budget : {std::size_t{1} << 22U, std::size_t{100'000}}) {
        Random random{budget};
        Map map = rough_ground(1, {45, 37});
        map.smooth[{9, 9}] = -0.0F;
        map.smooth[{20, 20}] = std::bit_cast<float>(0x7FC12345U);
        const EditableGround ground = EditableGround::of(map);
        History history = must(History::create(budget));
        std::vector<Map> states;
        states.push_back(must(map.clone()));
        std::size_t now = 0;
        for (std::int32_t step = 0; step < 400; ++step) {
            const std::int32_t choice = random.below(5);
            if (choice < 2) {
                for (std::int32_t dabs = random.between(1, 4); dabs > 0; --dabs) {
                    must(sculpt(ground, random_brush(random, Rect::of(map.size), 10), workspace, &history));
                }
                must(history.end_stroke(ground));
                if (difference(map, states[now]) != same) {
                    states.resize(++now);
                    states.push_back(must(map.clone()));
                }
            } else if (choice < 4) {
                now -= must(history.undo(ground)).empty() ? 0U : 1U;
            } else {
                now += must(history.redo(ground)).empty() ? 0U : 1U;
            }
            REQUIRE(difference(map, states[now]) == same);
            REQUIRE(history.bytes_used() <= budget);
        }
        CHECK((history.undo_count() == now) == (budget > 100'000));
        while (!must(history.undo(ground)).empty()) {
            REQUIRE(difference(map, states[--now]) == same);
        }
    }
}

TEST_CASE("a stroke stores only what changed, and reports only the tiles that touch it") {
    Map map = rough_ground(2, {40, 40});
    const EditableGround ground = EditableGround::of(map);
    History history = must(History::create());
    must(history.remember(ground, everywhere));
    map.smooth[{40, 16}] = 99;
    must(history.end_stroke(ground));
    CHECK(history.bytes_used() == 80);
    CHECK(must(history.undo(ground)) == Rect{39, 15, 40, 17});

    must(history.remember(ground, everywhere));
    must(history.end_stroke(ground));
    CHECK(history.undo_count() == 0);
    CHECK(must(history.redo(ground)) == Rect{39, 15, 40, 17});
    CHECK(map.smooth[{40, 16}] == 99);
}

TEST_CASE("a stroke too large for the budget is refused, and earlier strokes survive") {
    Workspace workspace;
    Map map = rough_ground(3, {60, 60});
    const EditableGround ground = EditableGround::of(map);
    History history = must(History::create(8192));
    must(sculpt(ground, {.centre = {4, 4}, .radius = 2}, workspace, &history));
    must(history.end_stroke(ground));
    CHECK(
        fails(sculpt(ground, {.centre = {30, 30}, .radius = 25}, workspace, &history), ErrorCode::too_large, "stroke"));
    must(history.undo(ground));
    CHECK(difference(map, rough_ground(3, {60, 60})) == same);
}

TEST_CASE("a budget that just holds the heights does for a map with tiers too, and still undoes those") {
    Workspace workspace;
    Map map;
    map.size = {63, 63};
    must(map.add_layers({.level = true, .ramp = true, .smooth = true, .unbuildable = true}));
    const Map before = must(map.clone());
    const EditableGround ground = EditableGround::of(map);
    constexpr std::size_t budget = 64 * 544 + 48 + 256; // Its blocks, the ends of a stroke, and the index.
    CountingAllocator memory;
    History history = must(History::create(budget, memory.hook()));
    must(history.remember(ground, {0, 0, 7, 7}));
    map.level[{1, 1}] = 2;
    CHECK(memory.live_bytes == budget);

    memory.refuse_after = memory.allocations;
    CHECK(fails(history.remember(ground, everywhere), ErrorCode::out_of_memory, "no memory"));
    memory.refuse_after = SIZE_MAX;
    must(history.remember(ground, {0, 0, 63, 39}));
    must(sculpt(ground, {.centre = {31, 31}, .radius = 60}, workspace, &history));
    map.level.grid().window({0, 0, 63, 39}).fill(3);
    must(history.undo(ground));
    CHECK(difference(map, before) == same);

    History tighter = must(History::create(budget - 1));
    CHECK(fails(tighter.remember(ground, everywhere), ErrorCode::too_large, "stroke"));
    CHECK(fails(history.remember(ground, everywhere, {.level = true, .smooth = true}), ErrorCode::too_large, "stroke"));
}

TEST_CASE("old strokes are not forgotten for the tiers that are remembered with a whole map") {
    Map map;
    map.size = {63, 63};
    must(map.add_layers({.level = true, .ramp = true, .smooth = true}));
    History history = must(History::create(56'000));
    for (std::int32_t stroke = 0; stroke < 30; ++stroke) {
        must(history.remember(EditableGround::of(map), everywhere));
        map.smooth.grid().window({0, 0, 7, 7}).fill(static_cast<float>(stroke + 1));
        must(history.end_stroke(EditableGround::of(map)));
    }
    CHECK(history.undo_count() == 30);
}

TEST_CASE("a blend stands between two states, and both its ends are exact") {
    Workspace workspace;
    Map map = rough_ground(4, {12, 12});
    map.smooth[{6, 6}] = 1;
    const Map before = must(map.clone());
    const EditableGround ground = EditableGround::of(map);
    History history = must(History::create());
    must(sculpt(ground, {.centre = {6, 6}, .speed = 8}, workspace, &history));
    must(punch_holes(ground, Rect::at({1, 1}), &history));
    const Map after = must(map.clone());

    must(history.blend(ground, 0.75));
    CHECK((map.smooth[{6, 6}] == 7 && map.holes[{1, 1}] == 1));
    must(history.blend(ground, 0.25));
    CHECK((map.smooth[{6, 6}] == 3 && map.holes[{1, 1}] == 0));
    CHECK(fails(sculpt(ground, {}, workspace, &history), ErrorCode::busy, "blend"));
    CHECK(fails(history.redo(ground), ErrorCode::busy, "blend"));
    CHECK(fails(history.blend(ground, 1.5), ErrorCode::invalid_argument, "amount"));
    must(history.undo(ground));
    CHECK(difference(map, before) == same);

    must(history.redo(ground));
    must(history.blend(ground, 0));
    CHECK(difference(map, before) == same);
    must(history.blend(ground, 1));
    CHECK(difference(map, after) == same);
    must(sculpt(ground, {}, workspace, &history));
}

TEST_CASE("undoing a hole keeps a building that was placed there since") {
    Map map = rough_ground(4, {12, 12});
    const EditableGround ground = EditableGround::of(map);
    History history = must(History::create(4096));
    must(punch_holes(ground, Rect::at({1, 1}), &history));
    must(history.end_stroke(ground));
    map.blocked[{1, 1}] |= blocked_by::obstacle;
    must(history.undo(ground));
    CHECK(map.blocked[{1, 1}] == blocked_by::obstacle);
    must(history.redo(ground));
    CHECK(map.blocked[{1, 1}] == (blocked_by::obstacle | blocked_by::hole));
}

TEST_CASE("a history refuses ground that is not its own") {
    Map map = rough_ground(5, {12, 12});
    Map other = rough_ground(5, {12, 13});
    History history = must(History::create());
    must(punch_holes(EditableGround::of(map), everywhere, &history));
    CHECK(fails(history.undo(EditableGround::of(other)), ErrorCode::size_mismatch, "12 x 13"));
    CHECK(fails(history.undo({map.smooth, map.centres}), ErrorCode::size_mismatch, "holes is absent"));
    must(history.undo(EditableGround::of(map)));
    CHECK(difference(map, rough_ground(5, {12, 12})) == same);

    History taken = std::move(history);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK(fails(history.redo(EditableGround::of(map)), ErrorCode::invalid_argument, "moved from"));
    taken.clear();
    must(punch_holes(EditableGround::of(other), everywhere, &taken));

    CountingAllocator refusing{.refuse_after = 1};
    CHECK(fails(History::create(1 << 20, refusing.hook()), ErrorCode::out_of_memory, "memory"));
    CHECK(fails(History::create(10), ErrorCode::invalid_argument, "budget is 10"));
}

} // namespace elevation::test
