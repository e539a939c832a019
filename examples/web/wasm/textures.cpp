#include "textures.hpp"

#include <elevation/surface/height.hpp>
#include <elevation/survey/layers.hpp>
#include <elevation/survey/slope.hpp>
#include <elevation/tiers/distance.hpp>

#include <algorithm>
#include <cmath>

namespace web {
namespace {

constexpr std::array<Texel, 5> near_to_far{
    {{255, 240, 150, 255}, {250, 160, 70, 255}, {215, 75, 100, 255}, {125, 50, 145, 255}, {45, 45, 110, 255}}};
constexpr std::array<Texel, 4> low_to_high{
    {{55, 90, 160, 255}, {60, 165, 165, 255}, {175, 215, 120, 255}, {255, 245, 200, 255}}};
constexpr std::array<Texel, 2> bad_to_good{{{204, 77, 51, 255}, {102, 204, 102, 255}}};
constexpr Texel out_of_reach{70, 70, 75, 255};

Texel blend(std::span<const Texel> stops, double share) {
    const double place = std::clamp(is_missing(share) ? 0 : share, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    Texel mixed{};
    for (std::size_t i = 0; i < mixed.size(); ++i) {
        const double rise = stops[below + 1][i] - stops[below][i];
        mixed[i] =
            static_cast<std::uint8_t>(std::lround(stops[below][i] + rise * (place - static_cast<double>(below))));
    }
    return mixed;
}

template <class T, class At = Tile, class ValueAt>
Result<Layer<T, At>> layer_of(Size size, const ValueAt& value_at) {
    Layer<T, At> layer;
    ELEVATION_TRY(assign(layer, Layer<T, At>::create(size)));
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            layer[{x, y}] = value_at(At{x, y});
        }
    }
    return layer;
}

float mean_about(Grid<const float> middles, Corner corner) {
    float sum = 0;
    float count = 0;
    for (const Tile offset : {Tile{0, 0}, Tile{-1, 0}, Tile{0, -1}, Tile{-1, -1}}) {
        const float height = middles.value_or({corner.x + offset.x, corner.y + offset.y}, missing_height);
        if (!is_missing(height)) {
            sum += height;
            ++count;
        }
    }
    return count > 0 ? sum / count : missing_height;
}

Result<Layer<Texel>> colours_of_walk(Playground& playground) {
    const LiveMap& live = playground.live();
    const Tile unit = playground.unit_tile();
    Layer<std::uint32_t> costs;
    ELEVATION_TRY(assign(costs, Layer<std::uint32_t>::create(live.size())));
    ELEVATION_TRY(walk_distance(live.tiers(), {&unit, 1}, costs, playground.workspace(), {.exits = live.exits(0)}));
    // In steps, so that the bands show how the walk bends round cliffs.
    constexpr std::uint32_t band = 5 * straight_cost;
    const double farthest = 0.7 * straight_cost * std::max(live.size().width, live.size().height);
    return layer_of<Texel>(live.size(), [&](Tile tile) {
        const std::uint32_t cost = costs[tile];
        return cost == unreachable<std::uint32_t> ? out_of_reach : blend(near_to_far, (cost - cost % band) / farthest);
    });
}

} // namespace

Result<Survey> survey_of(Playground& playground) {
    const Surface surface = playground.live().surface();
    const Size size = surface.size();
    Layer<WaterKind> dry;
    Survey survey;
    Layer<float>& middles = survey.middles;
    ELEVATION_TRY(assign(middles, layer_of<float>(size, [&](Tile at) { return height_at(surface, centre_of(at)).z; })));
    ELEVATION_TRY(assign(survey.heights,
                         layer_of<float, Corner>(size.corners(), [&](Corner at) { return mean_about(middles, at); })));
    ELEVATION_TRY(assign(dry, Layer<WaterKind>::create(size)));
    ELEVATION_TRY(assign(survey.slope, Layer<float>::create(size)));
    ELEVATION_TRY(assign(survey.buildability, Layer<float>::create(size)));
    ELEVATION_TRY(measure_slope(middles, 1, survey.slope, playground.workspace()));
    ELEVATION_TRY(rate_buildability(middles, middles, survey.slope, dry, survey.buildability));

    bool is_first = true;
    for (const float height : middles.cells()) {
        if (!is_missing(height)) {
            survey.low = is_first ? height : std::min(survey.low, height);
            survey.high = is_first ? height : std::max(survey.high, height);
            is_first = false;
        }
    }
    return survey;
}

Result<Layer<float>> depths_of(const WaterSimulation& water) {
    const Grid<const std::int32_t> units = water.depths().cells();
    return layer_of<float>(water.size(),
                           [&](Tile at) { return static_cast<float>(units[at]) / water_units_per_metre; });
}

Result<Layer<Texel>> marks_of(const Playground& playground) {
    const LiveMap& live = playground.live();
    const Tiers tiers = live.tiers();
    const auto mark = [](bool is_set) { return static_cast<std::uint8_t>(is_set ? 255 : 0); };
    Result<Layer<Texel>> marks = layer_of<Texel>(live.size(), [&](Tile tile) {
        const bool is_seen = live.fog().visibility(0, tile) == Visibility::visible;
        return Texel{mark(is_seen), mark(tiers.is_ramp(tile)), 0, mark(!tiers.is_open(tile))};
    });
    ELEVATION_TRY(marks);
    for (const Place place : playground.route().subspan(1)) {
        (*marks)[place.tile][2] = mark(true);
    }
    return marks;
}

Result<Layer<Texel>> colours_of(Playground& playground, const Survey& survey, Overlay overlay) {
    const Map& map = playground.live().terrain();
    switch (overlay) {
    case Overlay::levels: {
        const double highest = *std::max_element(map.level.cells().begin(), map.level.cells().end());
        return layer_of<Texel>(map.size, [&](Tile tile) { return blend(low_to_high, map.level[tile] / highest); });
    }
    case Overlay::walk: return colours_of_walk(playground);
    case Overlay::slope:
        return layer_of<Texel>(map.size, [&](Tile tile) { return colour_of(slope_class(survey.slope[tile])); });
    case Overlay::buildability:
        return layer_of<Texel>(map.size, [&](Tile tile) { return blend(bad_to_good, survey.buildability[tile]); });
    default: return Layer<Texel>::create(map.size);
    }
}

} // namespace web
