#include <elevation/surface/height.hpp>
#include <elevation/surface/lips.hpp>

#include "picture/views.hpp"

#include <cmath>

namespace elevation::picture {
namespace {

void draw_ground(const Landscape& landscape, double pixels_per_tile, Canvas& canvas, const Progress& progress) {
    const Rect area = landscape.area();
    const std::int32_t samples = pixels_per_tile < 1 ? 2 : 1;
    const Size size = canvas.size();
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            for (std::int32_t sample = 0; sample < samples * samples; ++sample) {
                const std::int32_t row = sample / samples;
                const Point2 point{
                    std::min<double>(area.x0 + (x + (sample % samples + 0.5) / samples) / pixels_per_tile, area.x1),
                    std::max<double>(area.y1 - (y + (row + 0.5) / samples) / pixels_per_tile, area.y0)};
                const Height height = height_at(landscape.surface(), point);
                const Colour colour = height ? landscape.ground({point.x, point.y, height.z}) : backdrop;
                canvas.blend(x, y, faded(colour, 1 / static_cast<float>(sample + 1)));
            }
        }
        progress(1.0 * y / size.height);
    }
}

/// Each cliff as a line through the middles of its walls, which turns a staircase of tiles into a slant.
std::vector<std::vector<Point2>> cliff_lines(const Surface& surface, Rect area) {
    constexpr std::array<Direction, 4> sides{Direction::east, Direction::north, Direction::west, Direction::south};
    const auto middle = [](const Lip& lip) { return Point2{(lip.from.x + lip.to.x) / 2, (lip.from.y + lip.to.y) / 2}; };
    std::vector<std::vector<Point2>> lines;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            for (std::size_t side = 0; side < 4; ++side) {
                const std::optional<Lip> lip = lip_at(surface, {x, y}, sides[side]);
                if (!lip) {
                    continue;
                }
                // The wall that follows turns left, goes straight on, or turns right.
                const Tile ahead = neighbour({x, y}, sides[(side + 1) % 4]);
                std::optional<Lip> next = lip_at(surface, {x, y}, sides[(side + 1) % 4]);
                next = next ? next : lip_at(surface, ahead, sides[side]);
                next = next ? next : lip_at(surface, neighbour(ahead, sides[side]), sides[(side + 3) % 4]);
                lines.push_back({middle(*lip), next ? middle(*next) : lip->to});
            }
        }
    }
    return lines;
}

void draw_cliffs(const Landscape& landscape, double pixels_per_tile, Canvas& canvas) {
    const Rect area = landscape.area();
    const std::vector<std::vector<Point2>> lines = cliff_lines(landscape.surface(), area);
    // `outward` moves a line towards the foot of its cliff, and `downsun` to the south-east; both are in tiles.
    const auto draw = [&](double outward, double downsun, Colour paint, double width) {
        std::vector<std::vector<Spot>> paths;
        for (const std::vector<Point2>& line : lines) {
            const Point2 run{line[1].x - line[0].x, line[1].y - line[0].y};
            const double push = outward / std::hypot(run.x, run.y);
            std::vector<Spot>& path = paths.emplace_back();
            for (const Point2 point : line) {
                path.push_back({(point.x + run.y * push + downsun - area.x0) * pixels_per_tile,
                                (area.y1 - point.y + run.x * push + downsun) * pixels_per_tile});
            }
        }
        canvas.stroke(paths, paint, width * pixels_per_tile);
    };
    draw(0.5, 0.3, faded(ink, 0.22F), 1.1);
    draw(0.12, 0, lit(rock, 0.62F), 0.62);
    draw(-0.2, 0, rgb(0xF4EBCF, 0.75F), 0.16);
}

} // namespace

Canvas view_from_above(const Landscape& landscape, double pixels_per_tile, const Progress& progress) {
    const Size tiles = landscape.area().size();
    Canvas canvas{{static_cast<std::int32_t>(std::ceil(tiles.width * pixels_per_tile)),
                   static_cast<std::int32_t>(std::ceil(tiles.height * pixels_per_tile))}};
    draw_ground(landscape, pixels_per_tile, canvas, progress);
    if (!landscape.surface().tiers.level.empty() && pixels_per_tile >= 0.5) {
        draw_cliffs(landscape, pixels_per_tile, canvas);
    }
    return canvas;
}

} // namespace elevation::picture
