#pragma once

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/random.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/brush_job.hpp>
#include <elevation/detail/edit/dab.hpp>
#include <elevation/detail/edit/falloff.hpp>
#include <elevation/detail/edit/fence.hpp>
#include <elevation/detail/edit/layer_view.hpp>
#include <elevation/edit/holes.hpp>
#include <elevation/edit/sculpt.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/edit/brush_kernel.hpp>
#endif

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {
namespace dab {

/// A place along one axis of the noise: the lattice line before it, and the eased share of the way to the next.
struct LatticePlace {
    std::int32_t line;
    float blend;
};

inline LatticePlace lattice_place(double position, double feature_size) {
    const double along = on_lattice(position, feature_size);
    const std::int32_t line = whole(along);
    const double share = along - line;
    return {line, static_cast<float>(share * share * (3 - 2 * share))};
}

/// From −1 to 1.
inline float lattice_value(std::uint64_t row_seed, std::int32_t column) {
    return static_cast<float>(static_cast<std::int32_t>(mix(row_seed + static_cast<std::uint64_t>(column)) >> 40U)) *
               0x1p-23F -
           1;
}

/// One dab of a tool that moves heights.
class HeightDab {
public:
    HeightDab(const EditableGround& ground, Tile origin, const Brush& brush, Workspace& workspace)
        : ground_(ground), brush_(brush), heights_(ground.heights.cells()), origin_(origin),
          middle_(middle_of(brush, ground.heights.placement())),
          reach_(shifted(reach_of(brush, ground.heights.placement()), -origin.x, -origin.y)),
          backend_(workspace.backend()), scratch_(workspace) {
        box_ = reach_.clipped(Rect::of(heights_.size()));
        tiles_ = ground.heights.tiles_touching(box_);
    }

    Status apply() {
        if (box_.empty()) {
            return {};
        }
        ELEVATION_TRY(take_scratch());
        stage_heights();
        DabJob job{before_, heights_.window(box_), falloff(box_, middle_, ground_.heights.placement())};
        if (!aim(job)) {
            return {};
        }
        dispatch(backend_, job);
        restore_locked_heights();
        if (!ground_.centres.empty()) {
            follow_corners(job.mode == DabMode::level || job.mode == DabMode::smooth ? job.amount : 0);
        }
        return {};
    }

private:
    Status take_scratch() {
        const Size staged{box_.size().width + 2 + brush_overhang, box_.size().height + 2};
        staged_ = scratch_.take_grid<float>(staged);
        lines_ = scratch_.take_grid<float>({larger(staged.width, staged.height + brush_overhang), 4});
        if (brush_.tool == BrushTool::noise) {
            lattice_ = scratch_.take_grid<float>(staged);
            lattice_lines_ = scratch_.take<std::int32_t>(static_cast<std::size_t>(lines_.width()));
        }
        if (!ground_.centres.empty() && !ground_.locked.empty()) {
            old_centres_ = scratch_.take_grid<float>(tiles_.size());
        }
        if (!brush_.within.outline.empty()) {
            fenced_columns_ = scratch_.take_grid<float>(staged);
        }
        return scratch_.status();
    }

    void stage_heights() {
        const Rect present = box_.grown(1).clipped(Rect::of(heights_.size()));
        dispatch(
            backend_,
            StageHeightsJob{heights_.window(present), staged_, {present.x0 - box_.x0 + 1, present.y0 - box_.y0 + 1}});
        before_ = {staged_.row(1) + 1, box_.size(), staged_.stride()};
    }

    [[nodiscard]] Falloff falloff(Rect box, Point2 middle, Placement placement) const {
        square_offsets(lines_.row(0), box.size().width, box.x0 + origin_.x, middle.x, brush_.radius);
        square_offsets(lines_.row(1), box.size().height, box.y0 + origin_.y, middle.y, brush_.radius);
        const float steepness = steepness_of(brush_.softness);
        if (fenced_columns_.empty()) {
            return {lines_.row(0), lines_.row(1), steepness};
        }
        const Rect on_map = shifted(box, origin_.x, origin_.y);
        for (std::int32_t y = 0; y < box.size().height; ++y) {
            std::copy_n(lines_.row(0), box.size().width + brush_overhang, fenced_columns_.row(y));
        }
        shut_out(Fence{brush_.within, placement}, on_map, fenced_columns_);
        return {fenced_columns_.row(0), lines_.row(1), steepness, fenced_columns_.stride()};
    }

    [[nodiscard]] Tile nearest_sample() const {
        return {whole(middle_.x + 0.5) - origin_.x, whole(middle_.y + 0.5) - origin_.y};
    }

    /// Fills in what the tool does. False if that is nothing.
    bool aim(DabJob& job) const {
        const auto pressure = static_cast<float>(brush_.speed * brush_.seconds);
        const float share = smaller(static_cast<float>(brush_.rate * brush_.seconds), 1.0F);
        job.amount = pressure;
        job.dither = dither_of(brush_, golden_dither_step);
        switch (brush_.tool) {
        case BrushTool::push: job.amount = -pressure; return true;
        case BrushTool::pinch: return aim_pinch(job);
        case BrushTool::level:
            job.mode = DabMode::level;
            job.amount = share;
            job.goal = brush_.height ? *brush_.height : average(job.falloff);
            return !is_missing(job.goal);
        case BrushTool::smooth:
            job.mode = DabMode::smooth;
            job.amount = share;
            return true;
        case BrushTool::noise:
            job.mode = DabMode::roughen;
            job.noise = noise_rows();
            return true;
        default: return true;
        }
    }

    /// A sample that cannot move is not pinched, or each dab of a drag would lift its neighbours further.
    bool aim_pinch(DabJob& job) const {
        const Tile held = nearest_sample();
        const float height = heights_.value_or(held, missing_height);
        const Rect around = ground_.heights.tiles_touching(Rect::at(held));
        const Fence fence{brush_.within, ground_.heights.placement()};
        if (is_missing(height) || !fence.is_open({held.x + origin_.x, held.y + origin_.y}) ||
            is_locked(ground_, {around.x0, around.y0}) || is_locked(ground_, {around.x1 - 1, around.y0}) ||
            is_locked(ground_, {around.x0, around.y1 - 1}) || is_locked(ground_, {around.x1 - 1, around.y1 - 1})) {
            return false;
        }
        job.amount = *brush_.height - height;
        return !is_missing(job.amount);
    }

    /// Heights are summed from one near at hand, so that level ground is its own average to the last bit.
    [[nodiscard]] float average(const Falloff& weights) const {
        const Tile at = nearest_sample();
        const float nearest = heights_.value_or(
            {clamped(at.x, reach_.x0, reach_.x1 - 1), clamped(at.y, reach_.y0, reach_.y1 - 1)}, missing_height);
        const DabAverageJob job{before_, weights, is_missing(nearest) ? 0 : nearest, lines_.row(2), lines_.row(3)};
        dispatch(backend_, job);
        double weight = 0;
        double moment = 0;
        for (std::int32_t x = 0; x < before_.width(); ++x) {
            weight += job.weights[x];
            moment += job.moments[x];
        }
        return weight > 0 ? static_cast<float>(job.reference + moment / weight) : missing_height;
    }

    [[nodiscard]] NoiseRows noise_rows() const {
        const double inset = inset_of(ground_.heights.placement());
        const auto place_all = [&](std::int32_t first, std::int32_t count, float* blends) {
            for (std::int32_t i = 0; i < count; ++i) {
                const LatticePlace place = lattice_place(first + i + inset, brush_.feature_size);
                lattice_lines_[i] = place.line;
                blends[i] = place.blend;
            }
        };
        const Size size = box_.size();
        const std::int32_t south = box_.y0 + origin_.y;
        const std::int32_t first = lattice_place(south + inset, brush_.feature_size).line;
        const std::int32_t last = lattice_place(south + size.height - 1 + inset, brush_.feature_size).line + 1;
        place_all(box_.x0 + origin_.x, size.width, lines_.row(2));
        for (std::int32_t line = first; line <= last; ++line) {
            blend_lattice_row(mix(mix(brush_.seed) + static_cast<std::uint64_t>(line)), lattice_.row(line - first));
        }
        place_all(south, size.height, lines_.row(3));
        for (std::int32_t y = 0; y < size.height; ++y) {
            lattice_lines_[y] -= first;
        }
        return {lattice_, lattice_lines_, lines_.row(3)};
    }

    void blend_lattice_row(std::uint64_t row_seed, float* out) const {
        const std::int32_t width = box_.size().width;
        const float* const blends = lines_.row(2);
        std::int32_t line = lattice_lines_[0];
        float east = lattice_value(row_seed, line);
        for (std::int32_t x = 0; x < width; ++line) {
            const float west = std::exchange(east, lattice_value(row_seed, line + 1));
            for (; x < width && lattice_lines_[x] == line; ++x) {
                out[x] = west + (east - west) * blends[x];
            }
        }
        std::fill_n(out + width, brush_overhang, 0.0F);
    }

    template <class Visit>
    void for_each_locked(Visit visit) const {
        const Grid<const std::uint8_t> locked = ground_.locked.window(tiles_);
        for (std::int32_t y = 0; y < locked.height(); ++y) {
            const std::uint8_t* const row = locked.row(y);
            std::uint8_t reasons = 0;
            for (std::int32_t x = 0; x < locked.width(); ++x) {
                reasons |= row[x];
            }
            for (std::int32_t x = 0; (reasons & ground_.locked_by) != 0 && x < locked.width(); ++x) {
                if ((row[x] & ground_.locked_by) != 0) {
                    visit(Tile{tiles_.x0 + x, tiles_.y0 + y});
                }
            }
        }
    }

    /// Locks are rare, so the kernels ignore them and what they moved is put back.
    void restore_locked_heights() const {
        const std::int32_t side = ground_.heights.placement() == Placement::corners ? 2 : 1;
        for_each_locked([&](Tile tile) {
            const Rect samples = Rect::at(tile, {side, side}).clipped(box_);
            for (std::int32_t y = samples.y0; y < samples.y1; ++y) {
                for (std::int32_t x = samples.x0; x < samples.x1; ++x) {
                    heights_[{x, y}] = before_[{x - box_.x0, y - box_.y0}];
                }
            }
        });
    }

    void follow_corners(float wear) const {
        const auto old_centre = [&](Tile tile) -> float& {
            return old_centres_[{tile.x - tiles_.x0, tile.y - tiles_.y0}];
        };
        const Size corners = tiles_.size().corners();
        const float* const before = before_.row(tiles_.y0 - box_.y0) + (tiles_.x0 - box_.x0);
        for_each_locked([&](Tile tile) { old_centre(tile) = ground_.centres[tile]; });
        dispatch(backend_,
                 FollowCornersJob{{before, corners, before_.stride()},
                                  {heights_.row(tiles_.y0) + tiles_.x0, corners, heights_.stride()},
                                  ground_.centres.window(tiles_),
                                  falloff(tiles_, {middle_.x - 0.5, middle_.y - 0.5}, Placement::tile_centres),
                                  wear,
                                  dither_of(brush_, root_two_dither_step)});
        for_each_locked([&](Tile tile) { ground_.centres[tile] = old_centre(tile); });
    }

    const EditableGround& ground_;
    const Brush& brush_;
    Grid<float> heights_;
    Tile origin_;
    Point2 middle_; ///< On the brush's map.
    Rect reach_;    ///< The samples that might move if `heights_` had no edge.
    Backend backend_;
    Scratch scratch_;
    Rect box_{};   ///< The samples of `heights_` that may move.
    Rect tiles_{}; ///< The tiles that touch them.
    Grid<float> staged_{};
    Grid<const float> before_{}; ///< The part of `staged_` that is the box.
    Grid<float> lines_{};        ///< Four arrays, each long enough for a row or a column.
    Grid<float> lattice_{};
    std::int32_t* lattice_lines_ = nullptr;
    Grid<float> old_centres_{};
    Grid<float> fenced_columns_{};
};

} // namespace dab
} // namespace ELEVATION_ISA

ELEVATION_API Rect dab_tiles(const Brush& brush, Placement placement) {
    const Placement moved = edits_holes(brush) ? Placement::tile_centres : placement;
    const Rect box = dab::reach_of(brush, moved);
    return box.empty() || moved == Placement::tile_centres ? box : Rect{box.x0 - 1, box.y0 - 1, box.x1, box.y1};
}

ELEVATION_API Status apply_height_dab(const EditableGround& ground, Tile origin, const Brush& brush,
                                      Workspace& workspace) {
    return dab::HeightDab{ground, origin, brush, workspace}.apply();
}

ELEVATION_API void apply_hole_dab(const EditableGround& ground, Tile origin, const Brush& brush) {
    const Rect tiles = shifted(dab_tiles(brush, ground.heights.placement()), -origin.x, -origin.y)
                           .clipped(Rect::of(ground.holes.size()));
    const Fence fence{brush.within, Placement::tile_centres};
    fence.for_each_run(shifted(tiles, origin.x, origin.y), true, [&](std::int32_t y, std::int32_t x0, std::int32_t x1) {
        for (std::int32_t x = x0; x < x1; ++x) {
            const Point2 middle = centre_of({x, y});
            const Vector3 offset{middle.x - brush.centre.x, middle.y - brush.centre.y, 0};
            if (dot(offset, offset) < brush.radius * brush.radius) {
                set_hole(ground, {x - origin.x, y - origin.y}, brush.tool == BrushTool::punch);
            }
        }
    });
}

} // namespace detail

ELEVATION_API Result<Rect> sculpt(const EditableGround& ground, const Brush& brush, Workspace& workspace,
                                  History* history) {
    ELEVATION_TRY(detail::edits_holes(brush) ? detail::require_grids(ground) : validate(ground));
    ELEVATION_TRY(validate(brush));
    if (detail::edits_holes(brush)) {
        ELEVATION_TRY(detail::require_holes(ground));
    }
    const Rect tiles = detail::dab_tiles(brush, ground.heights.placement()).clipped(Rect::of(ground.tiles()));
    if (history != nullptr) {
        const bool holes = detail::edits_holes(brush);
        ELEVATION_TRY(history->remember(ground, tiles, {.smooth = !holes, .blocked = holes, .holes = holes}));
    }
    if (detail::edits_holes(brush)) {
        detail::apply_hole_dab(ground, {}, brush);
    } else {
        ELEVATION_TRY(detail::apply_height_dab(ground, {}, brush, workspace));
    }
    return tiles;
}

ELEVATION_API std::size_t sculpt_scratch_bytes(double radius) {
    const auto rows = static_cast<std::size_t>(detail::dab_side(radius));
    const std::size_t columns = rows + std::size_t{detail::brush_overhang};
    return 4 * detail::Scratch::bytes_for<float>(rows * columns) + detail::Scratch::bytes_for<float>(4 * columns) +
           detail::Scratch::bytes_for<std::int32_t>(columns);
}

} // namespace elevation
