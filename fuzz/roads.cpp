#include <elevation/city/road_decks.hpp>
#include <elevation/formats/chunks.hpp>

#include "promises.hpp"

/// Whatever loads saves as it was, gives decks and links, and can be built on.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    using fuzz::promise;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    Map map;
    map.size = {40, 12}; // That of the fixture.
    promise(map.add_layers({.smooth = true, .holes = true}).ok() && set_chunk(map, roads_tag, input).ok(),
            "a chunk is set");
    Result<RoadNetwork> network = load_roads(map);
    if (!network) {
        return 0;
    }
    promise(store_roads(map, *network).ok() && fuzz::same_bytes(*find_chunk(map, roads_tag), input),
            "loaded roads save as they were");
    for (std::size_t i = 0; i < network->structures().size(); ++i) {
        promise(make_road_deck(*network, i).ok(), "each structure has a deck");
    }
    if (const Result<Buffer<Link>> links = make_road_links(*network)) {
        promise(Links::create(map.size, *links).ok(), "the links are on the map");
    }

    map.smooth.grid().fill(100);
    const RoadGround ground{EditableGround::of(map), network->cell_size()};
    const std::array<Point2, 2> line{{{1, 1}, {6, 11}}};
    Workspace workspace;
    if (const Result<RoadPlan> plan = network->plan(ground, {.centreline = line}, workspace)) {
        promise(network->build(*plan, ground).ok(), "a plan can be built");
    }
    return 0;
}
