#include <elevation/formats/chunks.hpp>
#include <elevation/live/live_map.hpp>

#include "promises.hpp"

/// A game that loads can be edited, rolled back and saved, and what it saves loads.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    using fuzz::promise;
    Map map;
    map.size = {8, 4}; // That of the fixture.
    promise(set_chunk(map, live_tag, fuzz::bytes_of(data, size)).ok(), "a chunk is set");
    const MoverKind kinds[]{{.jump_points = true}, {.jumps = JumpOptions{}, .reachability = true}};
    const LiveOptions options{.movers = kinds, .layers = {.sight_blockers = true}};
    Workspace workspace;
    Result<LiveMap> live = LiveMap::create(std::move(map), options, workspace);
    if (!live) {
        return 0;
    }
    LiveSnapshot start;
    promise(live->snapshot(start) && live->set_level({2, 1, 6, 3}, 1, workspace) &&
                live->place({Rect::at({1, 1})}, workspace) && live->restore(start, workspace),
            "an edit is rolled back");
    Result<Map> saved = live->save();
    promise(saved && LiveMap::create(std::move(*saved), options, workspace), "a loaded game saves and loads");
    return 0;
}
