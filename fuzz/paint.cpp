#include <elevation/formats/chunks.hpp>
#include <elevation/render/paint_brush.hpp>
#include <elevation/render/paint_chunk.hpp>

#include "promises.hpp"

/// Whatever loads can be painted over, and is still sound enough to store.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    using fuzz::promise;
    Map map;
    map.size = {3, 1}; // That of the fixture.
    promise(set_chunk(map, paint_tag, fuzz::bytes_of(data, size)).ok(), "a chunk is set");
    Result<Layer<Paint>> paint = load_paint(map);
    if (!paint) {
        return 0;
    }
    Workspace workspace;
    for (const PaintBrush& brush : {PaintBrush{.seconds = 0.1}, PaintBrush{.material = 4, .goal = 0}}) {
        promise(paint_material({.paint = *paint}, brush, workspace).ok() && store_paint(map, *paint).ok(),
                "painted tiles are sound");
    }
    return 0;
}
