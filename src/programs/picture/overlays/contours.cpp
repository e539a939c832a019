#include "picture/overlays/contours.hpp"

#include <elevation/core/missing.hpp>
#include <elevation/survey/contours.hpp>

#include <fmt/format.h>

#include <cmath>

namespace elevation::picture {
namespace {

constexpr Colour sepia = rgb(0x43260F);
constexpr double label_size = 8;

/// More points than this would only paint the picture brown.
constexpr std::uint32_t max_points = 10000000;

double pixels_between(Spot a, Spot b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// About 7 pixels between lines on ground of the mean steepness.
double legible_interval(CornerGrid<const float> heights, double pixels_per_tile) {
    double rise = 0;
    double count = 0;
    for (std::int32_t y = 1; y < heights.height(); ++y) {
        for (std::int32_t x = 1; x < heights.width(); ++x) {
            const double here = heights[{x, y}];
            const double step = std::hypot(here - heights[{x - 1, y}], here - heights[{x, y - 1}]);
            if (!is_missing(step) && step > 0) {
                rise += step;
                ++count;
            }
        }
    }
    return count > 0 ? round_step(std::max(7 * rise / count / pixels_per_tile, 1e-3)) : 1;
}

/// Places labels along lines, clear of each other and of the picture's edge.
class Labeller {
public:
    explicit Labeller(MapPicture& picture) : picture_(picture) {}

    void label(std::span<const Point2> line, double height) {
        constexpr double first_after = 50;
        constexpr double then_every = 320;
        double ahead = first_after;
        Spot last = picture_.spot_of(line[0]);
        for (const Point2 point : line) {
            const Spot spot = picture_.spot_of(point);
            ahead -= pixels_between(std::exchange(last, spot), spot);
            if (ahead < 0 && has_room(spot)) {
                picture_.canvas().text(spot, fmt::format("{:.7g}", height),
                                       {sepia, label_size, Align::centre, faded(white, 0.85F)});
                taken_.push_back(spot);
                ahead = then_every;
            }
        }
    }

private:
    [[nodiscard]] bool has_room(Spot spot) const {
        const Size size = picture_.canvas().size();
        return spot.x > 24 && spot.y > 10 && spot.x < size.width - 24 && spot.y < size.height - 10 &&
               std::none_of(taken_.begin(), taken_.end(),
                            [spot](Spot other) { return pixels_between(spot, other) < 75; });
    }

    MapPicture& picture_;
    std::vector<Spot> taken_;
};

} // namespace

Result<LegendEntry> draw_contours(MapPicture& picture, CornerGrid<const float> heights, Workspace& workspace,
                                  const ContourStyle& style) {
    const Rect area = style.area.clipped({0, 0, heights.width() - 1, heights.height() - 1});
    const CornerGrid<const float> shown = heights.window(area);
    const double pixels_per_tile = static_cast<double>(picture.canvas().size().width) / area.size().width;
    const double interval = style.interval ? *style.interval : legible_interval(shown, pixels_per_tile);
    Result<Contours> contours = find_contours(shown, workspace, {.interval = interval, .max_points = max_points});
    ELEVATION_TRY(contours);
    for (Point2& point : contours->points) {
        point = {point.x + area.x0, point.y + area.y0};
    }

    const auto is_major = [interval](const Contour& line) { return std::llround(line.height / interval) % 5 == 0; };
    for (const Contour& line : contours->lines) {
        picture.line(contours->points_of(line), faded(sepia, is_major(line) ? 0.8F : 0.45F),
                     is_major(line) ? 1.3 : 0.8);
    }
    const bool are_few =
        !contours->lines.empty() && contours->lines.back().height - contours->lines[0].height < 10 * interval;
    Labeller labeller{picture};
    for (const Contour& line : contours->lines) {
        if (are_few || is_major(line)) {
            labeller.label(contours->points_of(line), line.height);
        }
    }
    return LegendEntry{sepia, fmt::format("contours every {:.7g}", interval)};
}

} // namespace elevation::picture
