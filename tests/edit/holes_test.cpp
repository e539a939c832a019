#include <elevation/edit/holes.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/mesh.hpp>
#include <elevation/surface/pick.hpp>
#include <elevation/tiers/crossing.hpp>

#include "edit/rough_ground.hpp"
#include "support/meshes.hpp"

namespace elevation::test {

TEST_CASE("a hole has no height, no triangles and no steps, and a ray goes through it until it is repaired") {
    Workspace workspace;
    Map map = rough_ground(1, {8, 8});
    PickIndex index = must(PickIndex::create(map.surface(), workspace));
    const Ray down{{3.5, 2.5, 50}, {0, 0, -1}};

    const Rect punched = must(punch_holes(EditableGround::of(map), {3, -5, 5, 3}));
    CHECK(punched == Rect{3, 0, 5, 3});
    must(index.update(map.surface(), punched, workspace));
    CHECK(height_at(map.surface(), {3.5, 2.5}).footing == Footing::hole);
    CHECK(mesh_of(map.surface()).triangles() == 4 * (64 - 6));
    CHECK(!can_step(map.tiers(), {2, 2}, {3, 2}));
    CHECK(!pick(map.surface(), index, down));

    must(index.update(map.surface(), must(repair_holes(EditableGround::of(map), everywhere)), workspace));
    CHECK(pick(map.surface(), index, down));
    CHECK(difference(map, rough_ground(1, {8, 8})) == same);
}

TEST_CASE("repairing holes opens no way over a missing height") {
    Map map = draw({"000"});
    map.smooth = must(CornerLayer<float>::create(map.size.corners()));
    map.holes = must(Layer<std::uint8_t>::create(map.size));
    map.blocked = must(Layer<std::uint8_t>::create(map.size, blocked_by::hole));
    map.smooth[{1, 1}] = missing_height;
    must(repair_holes(EditableGround::of(map), everywhere));
    CHECK(!map.tiers().is_open({0, 0}));
    CHECK(!map.tiers().is_open({1, 0}));
    CHECK(map.tiers().is_open({2, 0}));

    map.smooth[{1, 1}] = 0;
    must(repair_holes(EditableGround::of(map), everywhere));
    CHECK(map.tiers().is_open({0, 0}));
}

TEST_CASE("a map of slabs takes round holes, and their undoing, with no heights at all") {
    Workspace workspace;
    Map map = draw({"0000", "0000", "0#00", "0000"});
    CHECK(fails(punch_holes(EditableGround::of(map), everywhere), ErrorCode::size_mismatch, "holes"));
    map.holes = must(Layer<std::uint8_t>::create(map.size));
    const EditableGround ground = EditableGround::of(map);
    History history = must(History::create(4096));
    must(sculpt(ground, {.tool = BrushTool::punch, .centre = {2, 2}, .radius = 1.6}, workspace, &history));
    const Map round = draw({"0110", "1111", "1111", "0110"});
    CHECK(difference(map.holes.grid(), round.level.grid()) == same);
    CHECK(map.blocked[{1, 1}] == (blocked_by::obstacle | blocked_by::hole));
    CHECK(fails(sculpt(ground, {}, workspace), ErrorCode::size_mismatch, "heights is absent"));

    CHECK(must(history.undo(ground)) == Rect::of(map.size));
    CHECK(map.holes[{1, 1}] == 0);
    CHECK(map.blocked[{1, 1}] == blocked_by::obstacle);
}

} // namespace elevation::test
