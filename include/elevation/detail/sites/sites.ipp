#pragma once

// A search goes out from the point in square rings of nodes, until a ring is farther off than the best site so far.

#include <elevation/city/sites.hpp>

#include <elevation/core/validate.hpp>
#include <elevation/detail/sites/site_planner.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::sites {

[[nodiscard]] inline Status require_inputs(const SiteInputs& in) {
    ELEVATION_TRY(survey::require_ground(in.heights, in.cell_size));
    ELEVATION_TRY(allow_grid("buildability", in.buildability.cells(), in.heights.size()));
    ELEVATION_TRY(allow_grid("water_table", in.water_table.cells(), in.heights.size()));
    const Size tiles = in.heights.tiles();
    ELEVATION_TRY(allow_grid("level", in.tiers.level, tiles));
    ELEVATION_TRY(allow_grid("ramp", in.tiers.ramp, tiles));
    ELEVATION_TRY(allow_grid("blocked", in.tiers.blocked, tiles));
    ELEVATION_TRY(allow_grid("unbuildable", in.tiers.unbuildable, tiles));
    ELEVATION_TRY(allow_grid("holes", in.holes, tiles));
    ELEVATION_TRY(allow_grid("locked", in.locked, tiles));
    ELEVATION_TRY(allow_grid("roads", in.roads, tiles));
    if (!is_earth(in.soil)) {
        return Error{ErrorCode::invalid_argument, "soil is ", name_of(in.soil), ", and must be soil, rock or fill"};
    }
    if (in.underground != nullptr && in.underground->size() != in.heights.size()) {
        return Error{ErrorCode::size_mismatch, "heights is ", in.heights.size(), ", and the underground is for ",
                     in.underground->size()};
    }
    return {};
}

[[nodiscard]] inline Status require_design(const BuildingDesign& building, const SiteOptions& options) {
    using survey::require_amount;
    ELEVATION_TRY(require_positive("load", building.load));
    ELEVATION_TRY(require_amount("load", building.load));
    ELEVATION_TRY(require_between("basement", building.basement, 0, 1000));
    ELEVATION_TRY(require_between("least_buildability", options.least_buildability, 0, 1));
    ELEVATION_TRY(require_amount("max_step", options.max_step));
    ELEVATION_TRY(require_between("cut_slope", options.cut_slope, 1e-3, survey::largest_measure));
    ELEVATION_TRY(require_between("fill_slope", options.fill_slope, 1e-3, survey::largest_measure));
    ELEVATION_TRY(require_between("verge", options.verge, 0, 1000));
    ELEVATION_TRY(require_between("max_reach", options.max_reach, 0, 1000));
    ELEVATION_TRY(require_between("footing_depth", options.footing_depth, 0, 1000));
    ELEVATION_TRY(require_between("clearance", options.clearance, 0, 1000));
    const SitePrices& prices = options.prices;
    for (std::size_t i = 0; i < material_count; ++i) {
        ELEVATION_TRY(require_amount("a strength", options.strength.values[i]));
        ELEVATION_TRY(require_amount("a price in prices.earth.dig", prices.earth.dig.values[i]));
        ELEVATION_TRY(require_amount("a price in prices.earth.place", prices.earth.place.values[i]));
    }
    ELEVATION_TRY(require_amount("prices.earth.wet_cut", prices.earth.wet_cut));
    ELEVATION_TRY(require_amount("prices.earth.haul", prices.earth.haul));
    ELEVATION_TRY(require_amount("prices.footing", prices.footing));
    ELEVATION_TRY(require_amount("prices.pile", prices.pile));
    return require_amount("prices.waterproofing", prices.waterproofing);
}

/// The nodes along one axis that are within the tolerance and keep the footprint on the map, with one to spare at each
/// end for rounding. They are numbered from 0.
class NodeLine {
public:
    NodeLine(double origin, double spacing, double low, double high, double point)
        : origin_(origin), spacing_(spacing), point_(point), first_(std::floor((low - origin) / spacing)),
          count_(larger(std::ceil((high - origin) / spacing) - first_ + 1, 0.0)) {}

    [[nodiscard]] double count() const { return count_; }
    [[nodiscard]] bool holds(std::int32_t node) const { return node >= 0 && node < count_; }
    [[nodiscard]] double position(std::int32_t node) const { return origin_ + (first_ + node) * spacing_; }
    [[nodiscard]] double gap(std::int32_t node) const { return position(node) - point_; }

    [[nodiscard]] std::int32_t nearest() const {
        return survey::floor_of(clamped((point_ - origin_) / spacing_ - first_ + 0.5, 0.0, count_ - 1));
    }

private:
    double origin_;
    double spacing_;
    double point_;
    double first_;
    double count_;
};

class NearestSite {
public:
    /// `tolerance` is in tiles.
    NearestSite(SitePlanner& planner, const NodeLine& east, const NodeLine& north, double tolerance)
        : planner_(planner), east_(east), north_(north), limit_(tolerance * tolerance) {}

    Result<std::optional<SitePlan>> run() {
        const Tile middle{east_.nearest(), north_.nearest()};
        ELEVATION_TRY(consider(middle));
        bool is_in_reach = true;
        for (std::int32_t ring = 1; is_in_reach; ++ring) {
            is_in_reach = false;
            for (const Tile outward : {Tile{0, -1}, Tile{-1, 0}, Tile{1, 0}, Tile{0, 1}}) {
                // Each side is walked from its middle, its nearest node, to each end. The rows take the corners.
                const Tile start{middle.x + outward.x * ring, middle.y + outward.y * ring};
                is_in_reach |= is_candidate(start);
                ELEVATION_TRY(consider(start));
                for (const std::int32_t way : {-1, 1}) {
                    const Tile step = outward.x == 0 ? Tile{way, 0} : Tile{0, way};
                    ELEVATION_TRY(walk(start, step, outward.x == 0 ? ring : ring - 1));
                }
            }
        }
        return std::move(best_);
    }

private:
    [[nodiscard]] double squared_gap(Tile node) const {
        return east_.gap(node.x) * east_.gap(node.x) + north_.gap(node.y) * north_.gap(node.y);
    }

    [[nodiscard]] bool holds(Tile node) const { return east_.holds(node.x) && north_.holds(node.y); }

    /// Rounding may make a node a hair farther than the next one out, so a walk ends only well past the limit.
    [[nodiscard]] bool is_candidate(Tile node) const { return holds(node) && squared_gap(node) <= limit_ * (1 + 1e-6); }

    Status walk(Tile node, Tile step, std::int32_t count) {
        for (std::int32_t i = 0; i < count && is_candidate(node); ++i) {
            node = {node.x + step.x, node.y + step.y};
            ELEVATION_TRY(consider(node));
        }
        return {};
    }

    Status consider(Tile node) {
        const Point2 at{east_.position(node.x), north_.position(node.y)};
        const double gap = squared_gap(node);
        const bool wins_tie = !best_ || at.y < best_->at.y || (at.y == best_->at.y && at.x < best_->at.x);
        if (!holds(node) || gap > limit_ || (gap == limit_ && !wins_tie) || !planner_.has_room(at)) {
            return {};
        }
        Result<SitePlan> plan = planner_.plan(at);
        if (!plan) {
            return plan.error().code() == ErrorCode::impossible ? Status{} : Status{plan.error()};
        }
        best_ = *std::move(plan);
        limit_ = gap;
        return {};
    }

    SitePlanner& planner_;
    const NodeLine& east_;
    const NodeLine& north_;
    double limit_; ///< The square of the distance to beat.
    std::optional<SitePlan> best_{};
};

/// Returns the tiles around those of the building.
[[nodiscard]] inline Result<Rect> require_free(const SitePlan& plan, const EditableGround& ground) {
    ELEVATION_TRY(validate(plan.grading, ground));
    if (plan.blocks != 0 && ground.blocked.empty()) {
        return Error{ErrorCode::size_mismatch, "blocked is absent, and the building is to block its tiles: add the "
                                               "layer with add_layers, or set the building's `blocks` to 0"};
    }
    Rect area{};
    for (const Tile tile : plan.tiles) {
        if (!ground.tiles().contains(tile)) {
            return Error{ErrorCode::invalid_argument, "tile ", tile, " of the plan is off the map"};
        }
        if (is_locked(ground, tile) || (ground.blocked.value_or(tile, 0) & plan.blocks) != 0) {
            return unfit("tile ", tile, is_locked(ground, tile) ? " is locked" : " has been taken");
        }
        area = area.joined(Rect::at(tile));
    }
    return area;
}

inline void take_tiles(const SitePlan& plan, const EditableGround& ground) {
    for (const Tile tile : plan.blocks != 0 ? std::span<const Tile>{plan.tiles} : std::span<const Tile>{}) {
        ground.blocked[tile] |= plan.blocks;
    }
}

} // namespace detail::inline ELEVATION_ISA::sites

ELEVATION_API Result<SitePlan> plan_site(const SiteInputs& inputs, const BuildingDesign& building, Point2 at,
                                         Workspace& workspace, const SiteOptions& options) {
    namespace sites = detail::sites;
    ELEVATION_TRY(sites::require_inputs(inputs));
    ELEVATION_TRY(sites::require_design(building, options));
    ELEVATION_TRY(detail::survey::require_finite_point("at", at));
    sites::Footprint footprint{workspace.allocator()};
    ELEVATION_TRY(footprint.set(building, inputs.cell_size));
    return sites::SitePlanner{inputs, building, footprint, options, workspace}.plan(at);
}

ELEVATION_API Result<std::optional<SitePlan>> find_site(const SiteInputs& inputs, const BuildingDesign& building,
                                                        Point2 point, Workspace& workspace,
                                                        const SiteSearchOptions& search) {
    namespace sites = detail::sites;
    ELEVATION_TRY(sites::require_inputs(inputs));
    ELEVATION_TRY(sites::require_design(building, search.site));
    ELEVATION_TRY(detail::survey::require_finite_point("point", point));
    ELEVATION_TRY(detail::survey::require_finite_point("grid_origin", search.grid_origin));
    ELEVATION_TRY(detail::survey::require_amount("tolerance", search.tolerance));
    const double metres = search.grid_spacing.value_or(inputs.cell_size);
    ELEVATION_TRY(detail::require_between("grid_spacing", metres, 1e-6, detail::survey::largest_measure));
    sites::Footprint footprint{workspace.allocator()};
    ELEVATION_TRY(footprint.set(building, inputs.cell_size));

    const double tolerance = search.tolerance / inputs.cell_size;
    const auto nodes = [&](double Point2::*axis, std::int32_t side) {
        return sites::NodeLine{search.grid_origin.*axis, metres / inputs.cell_size,
                               detail::larger(point.*axis - tolerance, -(footprint.low().*axis)),
                               detail::smaller(point.*axis + tolerance, side - footprint.high().*axis), point.*axis};
    };
    const sites::NodeLine east = nodes(&Point2::x, inputs.heights.tiles().width);
    const sites::NodeLine north = nodes(&Point2::y, inputs.heights.tiles().height);
    if (east.count() == 0 || north.count() == 0) {
        return std::optional<SitePlan>{};
    }
    if (const double across = detail::larger(east.count(), north.count()); across > max_site_search_nodes) {
        return Error{ErrorCode::too_large,
                     "the search is ",
                     across,
                     " nodes across, over the limit of ",
                     max_site_search_nodes,
                     ": widen grid_spacing or lessen tolerance"};
    }
    sites::SitePlanner planner{inputs, building, footprint, search.site, workspace};
    return sites::NearestSite{planner, east, north, tolerance}.run();
}

ELEVATION_API Result<Rect> build_site(const SitePlan& plan, const EditableGround& ground, History* history) {
    if (plan.dig) {
        return Error{ErrorCode::invalid_argument, "the plan was made with an underground, and needs it to be built"};
    }
    const Result<Rect> tiles = detail::sites::require_free(plan, ground);
    ELEVATION_TRY(tiles);
    const Rect area = tiles->joined(plan.grading.area);
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground) : Status{});
    ELEVATION_TRY(history != nullptr ? history->remember(ground, area, {.smooth = true, .blocked = true}) : Status{});
    ELEVATION_TRY(apply_earthworks(plan.grading, ground));
    detail::sites::take_tiles(plan, ground);
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground) : Status{});
    return area;
}

ELEVATION_API Result<Rect> build_site(const SitePlan& plan, Underground& underground, const EditableGround& ground,
                                      DigHistory* history) {
    if (!plan.dig) {
        return Error{ErrorCode::invalid_argument, "the plan was made without an underground"};
    }
    const Result<Rect> tiles = detail::sites::require_free(plan, ground);
    ELEVATION_TRY(tiles);
    ELEVATION_TRY(validate(*plan.dig, underground, ground));
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground) : Status{});
    ELEVATION_TRY(history != nullptr ? history->surface().remember(ground, *tiles, {.smooth = true, .blocked = true})
                                     : Status{});
    const Result<Rect> dug = apply_dig(*plan.dig, underground, ground, history);
    ELEVATION_TRY(dug);
    detail::sites::take_tiles(plan, ground);
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground) : Status{});
    return tiles->joined(*dug);
}

} // namespace elevation
