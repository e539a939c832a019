#include <elevation/edit/sculpt.hpp>

#include "harness/contest.hpp"

#include <cmath>
#include <cstring>

namespace elevation::bench {
namespace {

Map rolling_ground(Size size) {
    Map map;
    map.size = size;
    map.smooth = must(CornerLayer<float>::create(size.corners()));
    map.centres = must(Layer<float>::create(size));
    for (const std::span<float> heights : {map.smooth.cells(), map.centres.cells()}) {
        for (std::size_t i = 0; i < heights.size(); ++i) {
            heights[i] = 20 + std::sin(static_cast<float>(i) / 7);
        }
    }
    return map;
}

/// One dab of each tool that moves heights, at places all over the map. Times are for a dab.
void race_brushes(Contest& contest, const Map& start, double radius, bool with_centres) {
    constexpr std::array tools{BrushTool::push,  BrushTool::pull,   BrushTool::pinch,
                               BrushTool::level, BrushTool::smooth, BrushTool::noise};
    constexpr std::int32_t places = 8;
    const auto dab_all = [&](Map& map, Workspace& workspace) {
        const EditableGround ground{map.smooth, with_centres ? map.centres.grid() : Grid<float>{}};
        for (std::int32_t place = 0; place < places; ++place) {
            const Point2 centre{map.size.width * (place + 0.83) / (places + 1),
                                map.size.height * (place * 3 % places + 0.61) / (places + 1)};
            for (const BrushTool tool : tools) {
                const std::optional<float> height = tool == BrushTool::pinch ? std::optional{21.0F} : std::nullopt;
                must(sculpt(ground,
                            {.tool = tool, .centre = centre, .radius = radius, .seconds = 0.02, .height = height},
                            workspace));
            }
        }
    };
    const auto disagreement = [&](Workspace& workspace) -> std::string {
        Workspace scalar;
        must(scalar.set_backend(Backend::scalar));
        Map ours = must(start.clone());
        Map theirs = must(start.clone());
        dab_all(ours, workspace);
        dab_all(theirs, scalar);
        const auto equal = [](std::span<const float> a, std::span<const float> b) {
            return std::equal(a.begin(), a.end(), b.begin());
        };
        return equal(ours.smooth.cells(), theirs.smooth.cells()) && equal(ours.centres.cells(), theirs.centres.cells())
                   ? ""
                   : "the heights differ from the scalar back end's";
    };
    Map map = must(start.clone());
    for (Row row : contest.measure({.job = "brush",
                   .ours = [&](Workspace& workspace) { dab_all(map, workspace); },
                   .against_scalar = true,
                   .disagreement = disagreement,
                   .items = places * tools.size()})) {
        row.map = "radius " + std::to_string(std::lround(radius)) + (with_centres ? ", centres" : "");
        contest.report(row);
    }
}

void brush(Contest& contest) {
    const Map start = rolling_ground({512, 512});
    for (const double radius : {8.0, 16.0, 64.0}) {
        race_brushes(contest, start, radius, false);
        race_brushes(contest, start, radius, true);
    }
}

const Entry entry{{"brush"}, Runs::once, brush};

} // namespace
} // namespace elevation::bench
