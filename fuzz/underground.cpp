#include <elevation/formats/chunks.hpp>
#include <elevation/underground/dig.hpp>
#include <elevation/underground/readings.hpp>
#include <elevation/underground/saving.hpp>

#include "promises.hpp"

/// Whatever loads saves as it was, and can be read, dug and put back.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    using fuzz::promise;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    Map map;
    map.size = {3, 2}; // That of the fixture.
    promise(map.add_layers({.smooth = true}).ok() && set_chunk(map, underground_tag, input).ok(), "a chunk is set");
    Result<Underground> below = load_underground(map);
    if (!below) {
        return 0;
    }
    promise(store_underground(map, *below).ok() && fuzz::same_bytes(*find_chunk(map, underground_tag), input),
            "a loaded underground saves as it was");

    map.smooth.grid().fill(100);
    const EditableGround ground{.heights = {{map.smooth.cells().data(), below->size()}, below->internal().placement}};
    const std::array<Point2, 3> outline{{{0, 0}, {1.5, 0.2}, {1, 1.5}}};
    promise(cross_section(*below, ground.heights, outline, {.spacing = below->cell_size() / 16}).ok(),
            "it can be read");
    const DigPit pit{outline, 90, true};
    const GradedSample sample{1, 1, 100, 103};
    const Result<DigPlan> dig = plan_dig(*below, ground.heights, {.grading = {&sample, 1}, .pits = {&pit, 1}});
    const std::uint64_t hash = below->hash();
    Result<DigHistory> history = DigHistory::create(1 << 16);
    if (dig && apply_dig(*dig, *below, ground, &*history)) {
        promise(history->undo(*below, ground).ok() && below->hash() == hash, "a dig is undone");
    }
    return 0;
}
