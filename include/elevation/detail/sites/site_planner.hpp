#pragma once

// Plans one building at one place after another. The tests run from the cheapest to the dearest, since a search fails
// at nearly every place that it tries. A pad is planned twice: on the map's samples to be built, and on the probes to
// be priced.

#include <elevation/detail/sites/footprint.hpp>
#include <elevation/detail/sites/foundations.hpp>

namespace elevation::detail::inline ELEVATION_ISA::sites {

/// A site's error that a search goes on from.
template <class... Parts>
[[nodiscard]] Error unfit(const Parts&... parts) {
    return Error{ErrorCode::impossible, "the building cannot stand here: ", parts...};
}

class SitePlanner {
public:
    /// The arguments are checked, and outlive it.
    SitePlanner(const SiteInputs& inputs, const BuildingDesign& building, const Footprint& footprint,
                const SiteOptions& options, Workspace& workspace)
        : in_(inputs), building_(building), footprint_(footprint), options_(options), workspace_(workspace),
          tiles_(inputs.heights.tiles()), probes_(footprint, (options.verge + options.max_reach) / inputs.cell_size),
          grading_{.cut_slope = options.cut_slope,
                   .fill_slope = options.fill_slope,
                   .verge = options.verge,
                   .max_reach = options.max_reach} {
        for_samples(probes_.core(), [&](Tile probe) {
            const double area = footprint.area_within(probes_.offset_of({1.0 * probe.x, 1.0 * probe.y}),
                                                      probes_.offset_of({probe.x + 1.0, probe.y + 1.0}));
            if (area > 1e-9 * footprint.area()) {
                patches_[patch_count_++] = {probe, area, 0};
            }
        });
    }

    /// Whether the footprint is on the map, and on no tile that it cannot take. It spells out no error.
    [[nodiscard]] bool has_room(Point2 at) { return footprint_.is_on_map(at, tiles_) && !first_unfit_tile(at); }

    [[nodiscard]] Result<SitePlan> plan(Point2 at) {
        if (!footprint_.is_on_map(at, tiles_)) {
            return unfit("at (", at.x, ", ", at.y, ") it reaches off the map of ", tiles_, " tiles");
        }
        if (const std::optional<Tile> tile = first_unfit_tile(at)) {
            return unfit("tile ", *tile, " ", last_fault_);
        }
        const Allocator allocator = workspace_.allocator();
        SitePlan plan{.at = at,
                      .outline = Buffer<Point2>{allocator},
                      .tiles = Buffer<Tile>{allocator},
                      .blocks = building_.blocks};
        ELEVATION_TRY(set_floor(plan));
        ELEVATION_TRY(grade(plan));
        Estimator estimator{building_, options_, plan.floor};
        estimate_foundation(at, estimator);
        ELEVATION_TRY(dig(plan, estimator.deepest()));
        ELEVATION_TRY(estimate_pad(plan, estimator));
        plan.bill = estimator.bill();

        Status status;
        for_samples(footprint_.bounds(at, tiles_), [&](Tile tile) {
            status = status && footprint_.covers(at, tile) ? plan.tiles.push_back(tile) : status;
        });
        ELEVATION_TRY(status);
        return plan;
    }

private:
    /// A probe's part of the footprint.
    struct Patch {
        Tile probe;
        double area; ///< In tiles.
        float ground;
    };

    [[nodiscard]] std::span<Patch> patches() { return {patches_.data(), patch_count_}; }
    [[nodiscard]] bool is_road(Tile tile) const { return in_.roads.value_or(tile, 0) != 0; }

    [[nodiscard]] bool is_locked(Tile tile) const {
        return (in_.locked.value_or(tile, 0) & in_.locked_by) != 0 || is_road(tile);
    }

    /// Why nothing can be built on a tile, or null.
    [[nodiscard]] const char* fault_of(Tile tile) const {
        const Tiers& tiers = in_.tiers;
        if (in_.holes.value_or(tile, 0) != 0) {
            return "is a hole";
        }
        if ((tiers.blocked.value_or(tile, 0) & tiers.stops) != 0) {
            return "is blocked";
        }
        if (is_locked(tile)) {
            return is_road(tile) ? "carries a road" : "is locked";
        }
        if (tiers.is_ramp(tile) || tiers.unbuildable.value_or(tile, 0) != 0) {
            return tiers.is_ramp(tile) ? "is a ramp" : "is marked unbuildable";
        }
        const char* fault = nullptr;
        const std::int32_t side = in_.heights.placement() == Placement::corners ? 2 : 1;
        for_samples(Rect::at(tile, {side, side}), [&](Tile sample) {
            const float rating = in_.buildability.cells().value_or(sample, 1);
            if (is_missing(in_.heights.cells()[sample])) {
                fault = "has no ground";
            } else if (is_missing(rating) || rating <= 0 || rating < static_cast<float>(options_.least_buildability)) {
                fault = fault != nullptr ? fault : "has too low a buildability";
            }
        });
        return fault;
    }

    /// The tile that spoiled the last place is tried first, as it mostly spoils the next too.
    [[nodiscard]] std::optional<Tile> first_unfit_tile(Point2 at) {
        if (spoiler_ && footprint_.covers(at, *spoiler_)) {
            last_fault_ = fault_of(*spoiler_);
            return spoiler_;
        }
        const Rect bounds = footprint_.bounds(at, tiles_);
        std::optional<std::uint8_t> level;
        for (Tile tile{0, bounds.y0}; tile.y < bounds.y1; ++tile.y) {
            for (tile.x = bounds.x0; tile.x < bounds.x1; ++tile.x) {
                const char* const fault = fault_of(tile);
                if ((fault == nullptr && level == in_.tiers.level_at(tile)) || !footprint_.covers(at, tile)) {
                    continue;
                }
                if (fault != nullptr || level) {
                    spoiler_ = fault != nullptr ? tile : spoiler_;
                    last_fault_ = fault != nullptr ? fault : "is on another level";
                    return tile;
                }
                level = in_.tiers.level_at(tile);
            }
        }
        return {};
    }

    [[nodiscard]] float ground_at(Tile probe, Point2 at) const {
        const std::optional<double> ground = survey::ground_at(in_.heights, probes_.point_of(probe, at));
        return ground ? static_cast<float>(*ground) : missing_height;
    }

    /// A probe on the footprint's rim may lie just off the ground, and is then left out.
    Status set_floor(SitePlan& plan) {
        double sum = 0;
        double highest = -survey::largest_measure;
        plan.lowest = survey::largest_measure;
        probed_area_ = 0;
        const auto note = [&](double ground) {
            plan.lowest = smaller(plan.lowest, ground);
            highest = larger(highest, ground);
        };
        for (Patch& patch : patches()) {
            patch.ground = ground_at(patch.probe, plan.at);
            if (!is_missing(patch.ground)) {
                sum += patch.ground * patch.area;
                probed_area_ += patch.area;
                note(patch.ground);
            }
        }
        if (probed_area_ == 0) {
            return unfit("tile ", tile_at(plan.at), " has no ground");
        }
        for (const Point2 corner : footprint_.corners()) {
            const Point2 point{clamped<double>(plan.at.x + corner.x, 0, tiles_.width),
                               clamped<double>(plan.at.y + corner.y, 0, tiles_.height)};
            note(survey::ground_at(in_.heights, point).value_or(highest));
            ELEVATION_TRY(plan.outline.push_back(point));
        }
        plan.floor = static_cast<float>(sum / probed_area_); // A height that the samples can hold.
        if (const double step = larger(highest - plan.floor, plan.floor - plan.lowest); step > options_.max_step) {
            return unfit("its floor would be ", step, " m from the ground, and max_step is ", options_.max_step);
        }
        return {};
    }

    Status grade(SitePlan& plan) const {
        ELEVATION_TRY(
            assign(plan.grading, plan_pad(in_.heights, in_.cell_size, plan.outline, plan.floor, workspace_, grading_)));
        std::optional<Tile> moved;
        for (const GradedSample& sample : plan.grading.samples) {
            for_samples(in_.heights.tiles_touching(Rect::at({sample.column, sample.row})),
                        [&](Tile tile) { moved = sample.after != sample.before && is_locked(tile) ? tile : moved; });
        }
        return moved ? Status{unfit("its grading would move tile ", *moved,
                                    is_road(*moved) ? ", which carries a road" : ", which is locked")}
                     : Status{};
    }

    void estimate_foundation(Point2 at, Estimator& estimator) {
        for (const Patch& patch : patches()) {
            if (!is_missing(patch.ground)) {
                const double share = patch.area / probed_area_;
                estimator.found({in_, probes_.point_of(patch.probe, at), patch.ground},
                                share * footprint_.area() * in_.cell_size * in_.cell_size,
                                share * footprint_.perimeter() * in_.cell_size);
            }
        }
    }

    /// A line can run between probes, so a pit that is only planned finds what the footings and piles would meet.
    Status dig(SitePlan& plan, double deepest) const {
        if (in_.underground == nullptr) {
            return {};
        }
        const auto try_pit = [&](std::span<const GradedSample> grading, std::span<const DigPit> pits) -> Status {
            const DigOptions options{
                .prices = options_.prices.earth, .water_table = in_.water_table, .clearance = options_.clearance};
            ELEVATION_TRY(
                assign(plan.dig.emplace(), plan_dig(*in_.underground, in_.heights, {.grading = grading, .pits = pits},
                                                    options, workspace_.allocator())));
            if (plan.dig->conflicts.empty()) {
                return {};
            }
            const DigConflict& conflict = plan.dig->conflicts[0];
            return unfit(name_of(conflict.conduit.kind), " ", conflict.conduit.id, " is in the way at tile ",
                         tile_at({conflict.at.x, conflict.at.y}));
        };
        const DigPit foundation{plan.outline, deepest};
        const DigPit basement{plan.outline, plan.floor - building_.basement};
        ELEVATION_TRY(in_.underground->hash() != 0 ? try_pit({}, {&foundation, 1}) : Status{});
        return try_pit(plan.grading.samples, {&basement, building_.basement > 0 ? 1U : 0U});
    }

    Status estimate_pad(const SitePlan& plan, Estimator& estimator) const {
        Scratch scratch{workspace_};
        const Grid<float> ground = scratch.take_grid<float>(probes_.size());
        const std::span<const Point2> corners = footprint_.corners();
        Point2* const outline = scratch.take<Point2>(corners.size());
        ELEVATION_TRY(scratch.status());
        for_samples(Rect::of(ground.size()), [&](Tile probe) { ground[probe] = ground_at(probe, plan.at); });
        for (std::size_t i = 0; i < corners.size(); ++i) {
            outline[i] = probes_.place_of(corners[i]);
        }
        const double spacing = probes_.spacing() * in_.cell_size;
        const Result<Earthworks> pad =
            plan_pad(ground, spacing, {outline, corners.size()}, plan.floor, workspace_, grading_);
        ELEVATION_TRY(pad);
        if (pad->bill.needs_retaining_wall) {
            return unfit("a side slope would not meet the ground within max_reach, ", options_.max_reach, " m");
        }
        for (const GradedSample& sample : pad->samples) {
            estimator.grade({in_, probes_.point_of({sample.column, sample.row}, plan.at), sample.before}, sample.after,
                            spacing * spacing);
        }
        return {};
    }

    const SiteInputs& in_;
    const BuildingDesign& building_;
    const Footprint& footprint_;
    const SiteOptions& options_;
    Workspace& workspace_;
    Size tiles_;
    Probes probes_;
    GradingOptions grading_;
    std::array<Patch, std::size_t{16} * 16> patches_{};
    std::size_t patch_count_ = 0;
    double probed_area_ = 0;
    std::optional<Tile> spoiler_{};
    const char* last_fault_ = "";
};

} // namespace elevation::detail::inline ELEVATION_ISA::sites
