#include "playground.hpp"

#include <elevation/surface/height.hpp>
#include <elevation/tiers/crossing.hpp>

#include <algorithm>
#include <cmath>

namespace web {
namespace {

constexpr double tiles_a_second = 9;
constexpr double water_steps_a_second = 90;
constexpr std::int32_t sight_radius = 11;

/// Where the unit begins, and where it is invited to go.
struct Opening {
    Tile tile{};
    std::optional<Tile> lookout{};
};

Tile along(Tile from, Tile way, std::int32_t steps) { return {from.x + way.x * steps, from.y + way.y * steps}; }

/// Whether a straight walk through `foot` climbs one ramp there, and is level for `reach` steps on either side.
bool climbs_at(const Tiers& tiers, Tile foot, Tile way, std::int32_t reach) {
    for (std::int32_t step = -reach; step < reach; ++step) {
        const Tile here = along(foot, way, step);
        const Tile next = along(here, way, 1);
        if (!can_step(tiers, here, next) || tiers.level_at(next) - tiers.level_at(here) != (step == 0 ? 1 : 0)) {
            return false;
        }
    }
    return true;
}

/// Below the ramp nearest to the middle of the map, or with no ramp on the open tile nearest to it.
Opening find_opening(const Tiers& tiers) {
    constexpr std::int32_t reach = 5;
    Opening best{{tiers.size.width / 2, tiers.size.height / 2}};
    const Tile middle = best.tile;
    double least = INFINITY;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            const double away = std::hypot(x - middle.x, y - middle.y);
            if (const double rank = away + 2 * largest_side; rank < least && tiers.is_open({x, y})) {
                least = rank;
                best = {{x, y}};
            }
            // The camera is in the south, so it does not see a ramp that climbs toward it.
            for (const Tile way : {Tile{0, 1}, Tile{1, 0}, Tile{-1, 0}}) {
                if (away < least && climbs_at(tiers, {x, y}, way, reach)) {
                    least = away;
                    best = {along({x, y}, way, -reach), along({x, y}, way, reach)};
                }
            }
        }
    }
    return best;
}

double length_of_step(Tile from, Tile to) { return std::hypot(to.x - from.x, to.y - from.y); }

Result<WaterSimulation> dry_ground(const Surface& surface) {
    return WaterSimulation::create(surface, {.cell_size = metres_a_tile, .placement = Placement::tile_centres});
}

} // namespace

Status Playground::open(Map map) {
    if (map.size.width > largest_side || map.size.height > largest_side) {
        return Error{ErrorCode::too_large, "it is ", map.size, " tiles, and this page takes up to ",
                     largest_side,         " a side"};
    }
    const MoverKind walker[]{{}};
    const LiveOptions options{
        .movers = walker,
        .layers = {.smooth = true},
        .pick_index = true,
        .fog = FogOptions{.mode = SightMode::never_upward, .sight = {.bias_down_256ths = 5 * sight_unit}},
        .history_bytes = std::size_t{16} << 20U};
    Playground next;
    ELEVATION_TRY(assign(next.live_, LiveMap::create(std::move(map), options, workspace_)));
    ELEVATION_TRY(assign(next.water_, dry_ground(next.live_.surface())));
    ELEVATION_TRY(assign(next.search_, PathSearch::create(next.live_.mover(0))));

    const Opening opening = find_opening(next.live_.tiers());
    next.lookout_ = opening.lookout;
    ELEVATION_TRY(assign(next.viewer_, next.live_.fog().add(0, {opening.tile, sight_radius * sight_unit}, workspace_)));
    ELEVATION_TRY(next.stand_at(opening.tile));
    next.revisions_ = {revisions_.ground + 1, revisions_.water + 1, revisions_.unit + 1};
    *this = std::move(next);
    return {};
}

Status Playground::stand_at(Tile tile) {
    step_ = 0;
    stride_ = 0;
    ++revisions_.unit;
    route_.clear();
    return route_.push_back(tile);
}

Result<PathResult> Playground::order(Tile tile) {
    Buffer<Place> found;
    PathResult result;
    ELEVATION_TRY(assign(result, find_path(live_.mover(0), unit_tile(), tile, found, search_, live_.path_options(0))));
    if (!result.has_route()) {
        ELEVATION_TRY(stand_at(unit_tile()));
        return result;
    }
    const bool keeps_its_way = found.size() > 1 && route().size() > 1 && found[1] == route()[1];
    stride_ = keeps_its_way ? stride_ : 0;
    step_ = 0;
    route_ = std::move(found);
    ++revisions_.unit;
    return result;
}

Point2 Playground::unit_position() const {
    const Point2 from = centre_of(unit_tile());
    if (route().size() < 2) {
        return from;
    }
    const Point2 to = centre_of(route()[1].tile);
    const double share = stride_ / length_of_step(unit_tile(), route()[1].tile);
    return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

Status Playground::follow(const Result<Rect>& edit) {
    ELEVATION_TRY(edit);
    if (edit->empty()) {
        return {};
    }
    ++revisions_.ground;
    ELEVATION_TRY(water_.update(live_.surface(), *edit));
    is_flowing_ = water_.volume() > 0;
    ELEVATION_TRY(order(route_.back().tile));
    return {};
}

Status Playground::paint_cliffs(Tile centre, std::int32_t radius, CliffTool tool, std::int32_t level) {
    const CliffBrush brush{
        .tool = tool, .area = Rect::at(centre).grown(radius), .round = true, .level = std::clamp(level, 0, 255)};
    return follow(live_.sculpt_cliffs(brush, workspace_));
}

Status Playground::carve_ramp(Tile centre) { return follow(live_.carve_ramp(Rect::at(centre).grown(2), workspace_)); }

Status Playground::sculpt(const Brush& brush) { return follow(live_.sculpt(brush, workspace_)); }

Status Playground::pour(Point2 centre) {
    constexpr double pool_metres = 2.5;
    const Height ground = height_at(live_.surface(), centre);
    if (!ground) {
        return {};
    }
    is_flowing_ = true;
    ++revisions_.water;
    const auto level_mm = static_cast<std::int32_t>(1000 * (ground.z * metres_a_tile + pool_metres));
    return water_.fill_to(level_mm, Rect::at(tile_at(centre)).grown(1));
}

Status Playground::drain() {
    is_flowing_ = false;
    ++revisions_.water;
    return assign(water_, dry_ground(live_.surface()));
}

Status Playground::walk(double seconds) {
    stride_ += seconds * tiles_a_second;
    while (route().size() > 1 && stride_ >= length_of_step(unit_tile(), route()[1].tile)) {
        stride_ -= length_of_step(unit_tile(), route()[1].tile);
        ++step_;
        ++revisions_.unit;
        ELEVATION_TRY(live_.fog().move(viewer_, unit_tile(), workspace_));
    }
    stride_ = route().size() > 1 ? stride_ : 0;
    return {};
}

Status Playground::advance(double seconds) {
    ELEVATION_TRY(walk(seconds));
    if (is_flowing_) {
        const Result<Rect> moved = water_.step(workspace_, std::max(std::lround(seconds * water_steps_a_second), 1L));
        ELEVATION_TRY(moved);
        is_flowing_ = !moved->empty();
        ++revisions_.water;
    }
    return {};
}

} // namespace web
