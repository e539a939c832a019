#include "picture/landscape.hpp"

#include <elevation/surface/height.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/tiers/crossing.hpp>

#include <cmath>

namespace elevation::picture {
namespace {

constexpr std::array<Colour, 6> by_height{rgb(0x4C7F49), rgb(0x6C9A50), rgb(0x93B05C),
                                          rgb(0xB9C076), rgb(0xD3CB9A), rgb(0xEDE8D6)};
constexpr Colour trodden = rgb(0xC79A5B);
constexpr Colour forest = rgb(0x27492F);
constexpr Colour water = rgb(0x3E7CB1);

struct Tap {
    Tile cell;
    float weight;
};

/// The four cells whose middles surround a point, with bilinear weights.
std::array<Tap, 4> taps_around(Point2 point, Rect bounds) {
    const Tile first = tile_at({point.x - 0.5, point.y - 0.5});
    const auto east = static_cast<float>(point.x - 0.5 - first.x);
    const auto north = static_cast<float>(point.y - 0.5 - first.y);
    const auto cell = [&](std::int32_t dx, std::int32_t dy) {
        return Tile{std::clamp(first.x + dx, bounds.x0, bounds.x1 - 1),
                    std::clamp(first.y + dy, bounds.y0, bounds.y1 - 1)};
    };
    return {{{cell(0, 0), (1 - east) * (1 - north)},
             {cell(1, 0), east * (1 - north)},
             {cell(0, 1), (1 - east) * north},
             {cell(1, 1), east * north}}};
}

/// Turns a blend of tiles into a patch with a soft, rounded edge.
float patch_edge(float share) { return std::clamp((share - 0.3F) * 2.5F, 0.F, 1.F); }

float grain(std::int64_t a, std::int64_t b) {
    const std::uint64_t bits =
        (static_cast<std::uint64_t>(a) * 0x9E3779B97F4A7C15U) ^ (static_cast<std::uint64_t>(b) * 0xC2B2AE3D27D4EB4FU);
    return static_cast<float>(((bits ^ (bits >> 29U)) * 0xBF58476D1CE4E5B9U) >> 56U) / 255;
}

} // namespace

HeightSpan height_span(const Surface& surface, Rect area) {
    const std::int32_t step = 1 + std::max(area.size().width, area.size().height) / 1024;
    HeightSpan span{HUGE_VAL, -HUGE_VAL};
    for (std::int32_t y = area.y0; y < area.y1; y += step) {
        for (std::int32_t x = area.x0; x < area.x1; x += step) {
            if (const Height height = height_at(surface, centre_of({x, y}))) {
                span = {std::min<double>(span.low, height.z), std::max<double>(span.high, height.z)};
            }
        }
    }
    return span.low <= span.high ? span : HeightSpan{};
}

Result<Landscape> Landscape::create(const Surface& surface, Rect area, std::int32_t pixels_per_tile, Tint tint,
                                    Workspace& workspace) {
    Landscape landscape;
    landscape.surface_ = surface;
    landscape.area_ = area;
    landscape.heights_ = height_span(surface, area);
    landscape.tint_ = std::move(tint);

    const Size size = surface.size();
    const std::int32_t finest = std::clamp(8192 / std::max(size.width, size.height), 1, 8);
    const std::int32_t shades = landscape.shades_per_tile_ = std::clamp(pixels_per_tile, 1, finest);
    Result<Layer<std::uint8_t>> shade = Layer<std::uint8_t>::create({size.width * shades, size.height * shades});
    ELEVATION_TRY(shade);
    landscape.shade_ = *std::move(shade);
    ELEVATION_TRY(hillshade(surface, landscape.shade_, workspace, {.pixels_per_tile = shades, .area = area}));
    return landscape;
}

double Landscape::floor() const { return heights_.low - 1 - std::max(area_.size().width, area_.size().height) / 100.0; }

float Landscape::light_at(Point2 point) const {
    const std::int32_t scale = shades_per_tile_;
    const Rect bounds{area_.x0 * scale, area_.y0 * scale, area_.x1 * scale, area_.y1 * scale};
    float light = 0;
    float weight = 1e-6F;
    for (const Tap& tap : taps_around({point.x * scale, point.y * scale}, bounds)) {
        if (const std::uint8_t shade = shade_[tap.cell]; shade != 0) { // Holes are black.
            light += tap.weight * static_cast<float>(shade);
            weight += tap.weight;
        }
    }
    return light / weight / 255;
}

Colour Landscape::colour_of_height(double z) const {
    // A few low terraces stay green: only real relief reaches the pale end of the scale.
    const double least = surface_.tiers.level.empty() ? 1e-6 : 8.0 * surface_.tier_height;
    return along(by_height, (z - heights_.low) / std::max(heights_.high - heights_.low, least));
}

bool Landscape::shows_through() const {
    constexpr std::int32_t probes = 32;
    const Size size = area_.size();
    std::int32_t clear = 0;
    for (std::int32_t y = 0; y < probes; ++y) {
        for (std::int32_t x = 0; x < probes; ++x) {
            const Tile tile{area_.x0 + size.width * x / probes, area_.y0 + size.height * y / probes};
            clear += !tint_ || (tint_(tile).alpha < 0.25F && height_at(surface_, centre_of(tile))) ? 1 : 0;
        }
    }
    return clear >= probes * probes / 10;
}

std::vector<LegendEntry> Landscape::legend() const {
    const Tiers& tiers = surface_.tiers;
    unsigned reasons = 0;
    bool has_ramps = false;
    for (std::int32_t y = area_.y0; y < area_.y1 && !(tiers.blocked.empty() && tiers.ramp.empty()); ++y) {
        for (std::int32_t x = area_.x0; x < area_.x1; ++x) {
            const unsigned blocked = tiers.blocked.value_or({x, y}, 0);
            reasons |= (blocked & ~reasons) != 0 && (!tint_ || tint_({x, y}).alpha < 0.75F) ? blocked : 0;
            has_ramps |= tiers.is_ramp({x, y});
        }
    }
    std::vector<LegendEntry> entries;
    const auto add = [&](bool is_there, Colour colour, const char* label) {
        if (is_there) {
            entries.push_back({colour, label});
        }
    };
    add(has_ramps, trodden, "ramp");
    add(has_ramps || (reasons & blocked_by::cliff_face) != 0, lit(rock, 0.8F), "cliff");
    add((reasons & (blocked_by::obstacle | blocked_by::user)) != 0, forest, "obstacle");
    add((reasons & blocked_by::water) != 0, water, "water");
    return entries;
}

Colour Landscape::ground(Point3 point, float sunlight) const {
    const Tiers& tiers = surface_.tiers;
    const std::array<Tap, 4> taps = taps_around({point.x, point.y}, area_);
    const auto share = [&](const auto& holds) {
        float sum = 0;
        for (const Tap& tap : taps) {
            sum += holds(tap.cell) ? tap.weight : 0;
        }
        return patch_edge(sum);
    };
    const auto blocked = [&](std::uint8_t reasons) {
        return share([&](Tile tile) { return (tiers.blocked.value_or(tile, 0) & reasons) != 0; });
    };

    Colour colour = colour_of_height(point.z);
    colour = over(colour, faded(trodden, 0.85F * share([&](Tile tile) { return tiers.is_ramp(tile); })));
    if (!tiers.blocked.empty()) {
        colour = over(colour, faded(forest, 0.8F * blocked(blocked_by::obstacle | blocked_by::user)));
        colour = over(colour, faded(water, 0.9F * blocked(blocked_by::water)));
        colour = over(colour, faded(rock, 0.9F * blocked(blocked_by::cliff_face)));
    }
    if (!tiers.level.empty()) {
        // Bare rock along the top of each cliff shows where it is, even from the side that hides its wall.
        const Tile here =
            taps[(point.x - taps[0].cell.x >= 1 ? 1U : 0U) + (point.y - taps[0].cell.y >= 1 ? 2U : 0U)].cell;
        float drop = 0;
        for (const Tap& tap : taps) {
            drop +=
                tiers.level_at(tap.cell) < tiers.level_at(here) && !connects(tiers, here, tap.cell) ? tap.weight : 0;
        }
        colour = over(colour, faded(lit(rock, 1.25F), std::min(4 * drop, 0.9F)));
    }
    if (tint_) {
        Colour blend{0, 0, 0, 0};
        for (const Tap& tap : taps) {
            const Colour paint = over(colour, tint_(tap.cell));
            blend = {blend.red + paint.red * tap.weight, blend.green + paint.green * tap.weight,
                     blend.blue + paint.blue * tap.weight, 1};
        }
        colour = blend;
    }
    // Level ground shows its own colour, and slopes are lit harder than life so that gentle hills show.
    constexpr float level_light = 0.78F;
    const float light = std::clamp(1 + 1.5F * (light_at({point.x, point.y}) - level_light), 0.35F, 1.25F);
    return lit(colour, std::lerp(std::min(light, 0.62F), light, sunlight));
}

Colour Landscape::wall(Point3 point, Tile top, Float3 normal, float sunlight) const {
    const double along_wall = point.x + point.y;
    const float strata =
        grain(std::llround(point.z * 5 + 0.6 * std::sin(along_wall * 1.3)), std::llround(along_wall * 0.7));
    const Colour colour = tint_ ? over(rock, faded(tint_(top), 0.6F)) : rock;
    // Mostly one tone: walls that differed by the way they face would show every tile of a slanting cliff.
    return lit(colour, (0.9F + 0.2F * strata) * (0.72F + 0.25F * brightness(normal) * sunlight));
}

} // namespace elevation::picture
