#include "cli/commands/world_overview.hpp"

#include <elevation/world/world.hpp>

#include "common/must.hpp"

#include <algorithm>

namespace elevation::cli {
namespace {

using program::must;

constexpr std::int32_t longest_side = 2048;

/// Copies every `step`th cell of a page into an overview of `area`. The grids are of tiles or of corners.
template <class T, class At>
void take_samples(Grid<const T, At> page, Rect page_tiles, Rect area, std::int32_t step, Grid<T, At> out) {
    const auto first = [step](std::int32_t offset) { return (std::max(offset, 0) + step - 1) / step; };
    const Tile offset{page_tiles.x0 - area.x0, page_tiles.y0 - area.y0};
    for (std::int32_t y = first(offset.y); y < std::min(first(offset.y + page.height()), out.height()); ++y) {
        for (std::int32_t x = first(offset.x); x < std::min(first(offset.x + page.width()), out.width()); ++x) {
            out[{x, y}] = page[{x * step - offset.x, y * step - offset.y}];
        }
    }
}

Map blank_map(Size size, const WorldScale& scale, std::int32_t step) {
    Map map;
    map.size = size;
    map.smooth = must(CornerLayer<float>::create(size.corners()));
    map.centres = step == 1 ? must(Layer<float>::create(size)) : Layer<float>{};
    map.holes = must(Layer<std::uint8_t>::create(size, 1));
    for (Layer<std::uint8_t>* const layer : {&map.level, &map.ramp, &map.blocked}) {
        *layer = must(Layer<std::uint8_t>::create(size));
    }
    map.tier_height = scale.tier_height / static_cast<float>(step);
    map.smooth_scale = scale.smooth_scale / static_cast<float>(step);
    return map;
}

} // namespace

WorldOverview overview_of(const PageStorage& storage, std::span<const PageKey> pages, Rect area, Progress& progress) {
    const Size full = area.size();
    const std::int32_t step = (std::max(full.width, full.height) + longest_side - 1) / longest_side;
    const Size size{std::max(full.width / step, 1), std::max(full.height / step, 1)};
    WorldOverview overview{blank_map(size, storage.scale, step), must(Layer<std::uint8_t>::create(size))};
    overview.shrink = step;
    Map& map = overview.map;
    const Layer<std::uint8_t> ones = must(Layer<std::uint8_t>::create({page_side, page_side}, 1));
    const Layer<std::uint8_t> zeros = must(Layer<std::uint8_t>::create({page_side, page_side}));
    World world = must(World::create(storage, {.map = pages.front().map(), .load_distance = 0, .history_bytes = 0}));
    for (std::size_t i = 0; i < pages.size(); ++i) {
        progress.set(static_cast<double>(i) / static_cast<double>(pages.size()));
        const Rect tiles = pages[i].tiles();
        if (tiles.clipped(area).empty()) {
            continue;
        }
        const auto take = [&](auto from, auto& to) { take_samples(from, tiles, area, step, to.grid()); };
        const Point2 centre = centre_of({tiles.x0, tiles.y0});
        must(world.stream({&centre, 1}));
        if (const std::optional<Page> page = world.page(pages[i])) {
            take(page->surface.smooth.window(Page::area), map.smooth);
            take(page->surface.centres.window(Page::area), map.centres);
            take(page->surface.holes.window(Page::area), map.holes);
            take(page->surface.tiers.level.window(Page::area), map.level);
            take(page->surface.tiers.ramp.window(Page::area), map.ramp);
            take(page->surface.tiers.blocked.window(Page::area), map.blocked);
        } else {
            take(zeros.grid(), map.holes);
            take(ones.grid(), overview.damaged);
            overview.has_damage = true;
        }
    }
    for (Layer<std::uint8_t>* const layer : {&map.level, &map.ramp, &map.blocked}) {
        if (std::all_of(layer->cells().begin(), layer->cells().end(), [](std::uint8_t cell) { return cell == 0; })) {
            *layer = {};
        }
    }
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            if (map.holes[{x, y}] == 0) {
                overview.ground = overview.ground.joined(Rect::at({x, y}));
            }
        }
    }
    return overview;
}

} // namespace elevation::cli
