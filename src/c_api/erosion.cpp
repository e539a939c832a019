#include <elevation/water/erosion.hpp>

#include "ground.hpp"

using namespace elevation;
using namespace elevation::c;

namespace {

bool tell_progress(void* options, std::int32_t steps_done) {
    const ElvErosionOptions& given = *static_cast<const ElvErosionOptions*>(options);
    return given.progress(given.user, steps_done) != 0;
}

Result<ErosionBrush> erosion_brush_of(const ElvErosionBrush* brush) {
    const Result<ElvErosionBrush> given = read_sized("brush", brush, elv_erosion_brush_defaults);
    ELEVATION_TRY(given);
    ErosionBrush dab{{given->centre.x, given->centre.y}, given->radius, given->softness};
    ELEVATION_TRY(assign(dab.within, confines_of(given->within)));
    return dab;
}

/// Runs `wear(options)`, once all that it is given is known to be sound.
template <class Wear>
Status erode_and_report(const Ground& land, const ElvErosionOptions* options, ElvErosionReport* out, std::uint32_t size,
                        Wear wear) {
    Result<ElvErosionOptions> given = read_sized("options", options, elv_erosion_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"hardness", &given->hardness, ELV_TYPE_FLOAT}}));
    ELEVATION_TRY(out == nullptr ? Status{} : require_sizeof<ElvErosionReport>("out", "'s size", size));
    const Result<ErosionReport> done =
        wear(ErosionOptions{.cell_size = land.cell_size,
                            .steps = given->steps,
                            .incision = given->incision,
                            .deposition = given->deposition,
                            .talus_slope = given->talus_slope,
                            .slumping = given->slumping,
                            .creep = given->creep,
                            .uplift = given->uplift,
                            .wander = given->wander,
                            .seed = given->seed,
                            .sea_level = unless_missing(given->sea_level),
                            .hardness = {grid_of<const float>(given->hardness), land.heights.placement()},
                            .progress = {given->progress == nullptr ? nullptr : tell_progress, &*given}});
    ELEVATION_TRY(done);
    write_sized(
        {size, 0, detail::same_bits<ElvRect>(done->changed), done->uplifted, done->eroded, done->deposited, done->left},
        out, size);
    return {};
}

} // namespace

void elv_erosion_defaults(ElvErosionOptions* options, uint32_t size) {
    const ErosionOptions usual;
    write_sized({size, usual.steps, usual.incision, usual.deposition, usual.talus_slope, usual.slumping, usual.creep,
                 usual.uplift, usual.wander, usual.seed, missing_height, ElvGrid{}, nullptr, nullptr},
                options, size);
}

ElvStatus elv_erode(ElvContext* context, const ElvGround* ground, const ElvErosionOptions* options, ElvHistory* history,
                    ElvErosionReport* out, uint32_t size) {
    return attempt_on(context, ground_of(ground), {}, [&](const Ground& land) {
        return erode_and_report(land, options, out, size, [&](const ErosionOptions& wanted) {
            return erode(land, context->workspace, wanted, held_by(history));
        });
    });
}

void elv_erosion_brush_defaults(ElvErosionBrush* brush, uint32_t size) {
    const ErosionBrush usual;
    write_sized(
        {size, 0, {}, usual.radius, usual.softness, {detail::same_bits<ElvRect>(usual.within.area), nullptr, 0}}, brush,
        size);
}

ElvStatus elv_erode_dab(ElvContext* context, const ElvGround* ground, const ElvErosionBrush* brush,
                        const ElvErosionOptions* options, ElvHistory* history, ElvErosionReport* out, uint32_t size) {
    return attempt_on(context, ground_of(ground), {{"brush", brush}}, [&](const Ground& land) -> Status {
        const Result<ErosionBrush> dab = erosion_brush_of(brush);
        ELEVATION_TRY(dab);
        return erode_and_report(land, options, out, size, [&](const ErosionOptions& wanted) {
            return erode(land, *dab, context->workspace, wanted, held_by(history));
        });
    });
}

size_t elv_erode_scratch_bytes(int32_t columns, int32_t rows) { return erode_scratch_bytes(Size{columns, rows}); }

size_t elv_erode_dab_scratch_bytes(double radius) { return erode_scratch_bytes(radius); }
