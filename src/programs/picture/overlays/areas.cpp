#include "picture/overlays/areas.hpp"

#include <cmath>

namespace elevation::picture {

std::vector<Colour> area_colours(const AreaGraph& graph) {
    // All are light, to stand out from blocked ground.
    constexpr std::uint32_t choices = 10;
    constexpr std::array<std::uint32_t, choices> palette{0xF4777F, 0x6FA8FF, 0xFFD84D, 0x5FD9C4, 0xC58CF0,
                                                         0xFF9F45, 0xB4E061, 0xFF9ED2, 0xD9D2C0, 0x8FDCFF};
    std::vector<std::uint32_t> chosen;
    std::vector<Colour> colours;
    for (std::uint32_t area = 0; area < graph.areas().size(); ++area) {
        std::array<bool, choices> taken{};
        for (const std::uint32_t pass : graph.areas()[area].passes) {
            if (const std::uint32_t earlier = graph.passes()[pass].areas[0]; earlier != area) {
                taken[chosen[earlier]] = true;
            }
        }
        std::uint32_t choice = area;
        while (choice < area + choices && taken[choice % choices]) {
            ++choice;
        }
        chosen.push_back(choice % choices);
        colours.push_back(rgb(palette[chosen.back()], 0.75F));
    }
    return colours;
}

void draw_passes(MapPicture& picture, const AreaGraph& graph) {
    const auto point_of = [](Corner corner) { return Point2{1.0 * corner.x, 1.0 * corner.y}; };
    for (const Pass& pass : graph.passes()) {
        const std::array<Point2, 2> ends{point_of(pass.ends[0]), point_of(pass.ends[1])};
        picture.line(ends, faded(ink, 0.8F), 4);
        picture.line(ends, pass_colour, 2);
    }
    for (const Pass& pass : graph.passes()) {
        const Point2 middle{(pass.ends[0].x + pass.ends[1].x) / 2.0, (pass.ends[0].y + pass.ends[1].y) / 2.0};
        const Spot here = picture.spot_of(middle);
        const Spot next = picture.spot_of({middle.x + 1, middle.y});
        if (std::hypot(next.x - here.x, next.y - here.y) >= 3.5) {
            picture.marker(middle, ink, std::to_string((pass.width_256ths + 128) / 256), 7);
        }
    }
}

} // namespace elevation::picture
