#include <elevation/detail/edit/dab.hpp>
#include <elevation/detail/edit/falloff.hpp>
#include <elevation/gpu/sculpt.hpp>

#include "batch.hpp"
#include "shaders.hpp"

namespace elevation::gpu {
namespace {

/// As in brush.wgsl.
struct Dab {
    Tile first;
    Size size;
    Tile nearest;
    std::uint64_t seed;
    Tile lattice_line;
    std::array<float, 2> lattice_share;
    float lattice_step;
    std::uint32_t tool;
    float amount;
    float height;
    std::uint32_t has_height;
    float steepness;
    float dither;
    std::int32_t stride;
};

Dab dab_of(const Brush& brush, Placement placement, Rect box) {
    const Point2 middle = detail::dab::middle_of(brush, placement);
    const double inset = detail::dab::inset_of(placement);
    const Point2 along{detail::dab::on_lattice(box.x0 + inset, brush.feature_size),
                       detail::dab::on_lattice(box.y0 + inset, brush.feature_size)};
    const Tile line = tile_at(along);
    const bool eases = brush.tool == BrushTool::level || brush.tool == BrushTool::smooth;
    return {{box.x0, box.y0},
            box.size(),
            tile_at({middle.x + 0.5, middle.y + 0.5}),
            brush.seed,
            line,
            {static_cast<float>(along.x - line.x), static_cast<float>(along.y - line.y)},
            static_cast<float>(1 / brush.feature_size),
            static_cast<std::uint32_t>(brush.tool),
            static_cast<float>(eases ? std::min(brush.rate * brush.seconds, 1.0) : brush.speed * brush.seconds),
            brush.height.value_or(0),
            brush.height ? 1U : 0U,
            detail::dab::steepness_of(brush.softness),
            detail::dab::dither_of(brush, detail::dab::golden_dither_step),
            host::padded_width(box.size().width)};
}

/// The CPU's own, so that both agree on which samples a sharp brush reaches.
std::vector<float> squares_of(const Brush& brush, Placement placement, Rect box) {
    const Point2 middle = detail::dab::middle_of(brush, placement);
    const Size size = box.size();
    std::vector<float> squares(static_cast<std::size_t>(size.width + size.height + detail::brush_overhang));
    detail::dab::square_offsets(squares.data(), size.width, box.x0, middle.x, brush.radius);
    detail::dab::square_offsets(squares.data() + size.width, size.height, box.y0, middle.y, brush.radius);
    return squares;
}

std::vector<std::uint8_t> guards_of(const EditableGround& ground, const Brush& brush, Rect box) {
    std::vector<std::uint8_t> bytes((box.size().area() + 3) / 4 * 4);
    const Grid<std::uint8_t> guards{bytes.data(), box.size()};
    detail::Fence{brush.within, ground.heights.placement()}.for_each_run(
        box, false, [&](std::int32_t y, std::int32_t x0, std::int32_t x1) {
            std::fill_n(guards.row(y - box.y0) + (x0 - box.x0), x1 - x0, std::uint8_t{1});
        });
    const std::int32_t rim = ground.heights.placement() == Placement::corners ? 1 : 0;
    for (std::int32_t y = box.y0; y < box.y1 && !ground.locked.empty(); ++y) {
        for (std::int32_t x = box.x0; x < box.x1; ++x) {
            if (detail::is_locked(ground, {x, y}) || detail::is_locked(ground, {x - rim, y}) ||
                detail::is_locked(ground, {x, y - rim}) || detail::is_locked(ground, {x - rim, y - rim})) {
                guards[{x - box.x0, y - box.y0}] |= 2U;
            }
        }
    }
    return bytes;
}

} // namespace

Result<Rect> sculpt(const Texture<float>& heights, const EditableGround& ground, const Brush& brush, History* history) {
    ELEVATION_TRY(validate(brush));
    if (detail::edits_holes(brush) || !ground.centres.empty()) {
        return Error{ErrorCode::unsupported, "the GPU does not sculpt ",
                     detail::edits_holes(brush) ? "holes" : "centre heights", ": use the CPU's sculpt"};
    }
    ELEVATION_TRY(validate(ground));
    const Device& device = heights.internal().device;
    ELEVATION_TRY(
        host::require_texture("heights", heights.internal(), {.device = device, .size = ground.heights.size()}));
    const Placement placement = ground.heights.placement();
    const Rect tiles = detail::dab_tiles(brush, placement).clipped(Rect::of(ground.tiles()));
    const Rect box = detail::dab::reach_of(brush, placement).clipped(Rect::of(heights.size()));
    host::Batch batch{device};
    ELEVATION_TRY(batch.status()); // Before the history forgets a stroke to make room.
    if (history != nullptr) {
        ELEVATION_TRY(history->remember(ground, tiles, {.smooth = true}));
    }
    if (box.empty()) {
        return tiles;
    }

    const Size padded{host::padded_width(box.size().width), box.size().height};
    const host::GpuBuffer dab = batch.uniform(dab_of(brush, placement, box));
    const host::GpuBuffer squares = batch.copy_of("the brush", squares_of(brush, placement, box));
    const host::GpuBuffer guards = batch.copy_of("the brush", guards_of(ground, brush, box));
    const host::GpuBuffer goal = batch.buffer("the brush", 8);
    const host::GpuBuffer moved = batch.grid(padded);
    batch.run(shaders::brush, "aim", host::one_workgroup,
              {{0, dab}, {1, heights}, {2, squares}, {3, guards}, {4, goal}});
    batch.run(shaders::brush, "press", box.size(),
              {{0, dab}, {1, heights}, {2, squares}, {3, guards}, {4, goal}, {5, moved}});
    batch.copy(moved, heights.internal(), box);
    std::vector<float> rows(padded.area());
    ELEVATION_TRY(batch.read(moved, rows));
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        std::copy_n(Grid<float>{rows.data(), padded}.row(y - box.y0), box.size().width,
                    ground.heights.cells().row(y) + box.x0);
    }
    return tiles;
}

} // namespace elevation::gpu
