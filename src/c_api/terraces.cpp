#include <elevation/generate/fairness.hpp>
#include <elevation/generate/ramps.hpp>
#include <elevation/generate/smooth.hpp>
#include <elevation/generate/symmetry.hpp>
#include <elevation/generate/terraces.hpp>
#include <elevation/generate/terracing.hpp>
#include <elevation/generate/traced_levels.hpp>
#include <elevation/generate/tracing.hpp>

#include "arrays.hpp"
#include "maps.hpp"
#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvFairness : Handle<FairnessReport> {};

static_assert(ELV_TRACE_RAYS_CENTRE == static_cast<int>(TraceRays::centre));
static_assert(offsetof(ElvTracedTile, missed) == offsetof(TracedTile, missed));
static_assert(offsetof(ElvStartReport, own_tiles) == offsetof(StartReport, own_tiles) &&
              offsetof(ElvStartReport, nearest_rival) == offsetof(StartReport, nearest_rival) &&
              offsetof(ElvStartReport, nearest_expansion) == offsetof(StartReport, nearest_expansion));

namespace {

Result<Symmetry> symmetry_of(std::int32_t number) { return enumerator("symmetry", number, Symmetry::dihedral); }

template <class T>
Result<Grid<T>> rows_of(std::span<T> tiles, std::int32_t width) {
    ELEVATION_TRY(detail::require_in_range("width", width, 1, max_side));
    const std::size_t rows = tiles.size() / static_cast<std::size_t>(width);
    if (rows == 0 || rows > std::size_t{max_side} || rows * static_cast<std::size_t>(width) != tiles.size()) {
        return Error{
            ErrorCode::size_mismatch, "count is ", tiles.size(), ", and must be 1 to ", max_side, " rows of ", width};
    }
    return Grid<T>{tiles.data(), {width, static_cast<std::int32_t>(rows)}};
}

} // namespace

const char* elv_symmetry_name(int32_t symmetry) {
    const Result<Symmetry> known = symmetry_of(symmetry);
    return known ? name_of(*known) : "";
}

ElvStatus elv_symmetry_named(ElvContext* context, const char* name, int32_t* out) {
    return attempt(context, {{"name", name}, {"out", out}}, [&]() -> Status {
        const Result<Symmetry> symmetry = symmetry_named(name);
        ELEVATION_TRY(symmetry);
        *out = static_cast<std::int32_t>(*symmetry);
        return {};
    });
}

int32_t elv_allows_symmetry(int32_t symmetry, int32_t width, int32_t height) {
    const Result<Symmetry> known = symmetry_of(symmetry);
    return known && allows_symmetry(*known, {width, height}) ? 1 : 0;
}

ElvStatus elv_orbit_of(ElvContext* context, const ElvTile* tile, int32_t symmetry, int32_t width, int32_t height,
                       ElvTile* out, size_t capacity, size_t* found) {
    return attempt_on(context, symmetry_of(symmetry), {{"tile", tile}}, [&](Symmetry known) {
        const Orbit orbit = orbit_of(tile_of(*tile), known, {width, height});
        return copy_found<Tile>({orbit.tiles.data(), orbit.count}, out, capacity, found);
    });
}

ElvStatus elv_erode_terraces(ElvContext* context, const ElvGrid* level) {
    return attempt(context, {{"level", level, ELV_TYPE_UINT8}},
                   [&] { return erode_terraces(grid_of<std::uint8_t>(*level), context->workspace); });
}

void elv_ramp_defaults(ElvRampOptions* options, uint32_t size) {
    const RampOptions usual;
    write_sized({size, static_cast<std::int32_t>(usual.symmetry), usual.seed, usual.share, usual.width}, options, size);
}

ElvStatus elv_generate_ramps(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                             const ElvRampOptions* options, ElvRampReport* report, uint32_t size) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) -> Status {
        const Result<ElvRampOptions> given = read_sized("options", options, elv_ramp_defaults);
        ELEVATION_TRY(given);
        ELEVATION_TRY(report == nullptr ? Status{} : require_sizeof<ElvRampReport>("report", "'s size", size));
        RampOptions wanted{.seed = given->seed, .share = given->share, .width = given->width};
        ELEVATION_TRY(assign(wanted.symmetry, symmetry_of(given->symmetry)));
        const Result<RampReport> made = generate_ramps(tiers, grid_of<std::uint8_t>(*out), context->workspace, wanted);
        ELEVATION_TRY(made);
        write_sized({size, made->edge_tiles, made->ramp_tiles, made->regions}, report, size);
        return {};
    });
}

void elv_smooth_recipe_defaults(ElvSmoothRecipe* recipe, uint32_t size) {
    const SmoothRecipe usual;
    write_sized({size, usual.version, usual.seed, usual.amplitude_256ths, usual.feature_size}, recipe, size);
}

ElvStatus elv_generate_smooth(ElvContext* context, const ElvSmoothRecipe* recipe, const ElvGrid* out) {
    return attempt_on(context, read_sized("recipe", recipe, elv_smooth_recipe_defaults), {{"out", out, ELV_TYPE_FLOAT}},
                      [&](const ElvSmoothRecipe& given) {
                          return generate_smooth(
                              {given.seed, given.amplitude_256ths, given.feature_size, given.version},
                              grid_of<float, Corner>(*out), context->workspace);
                      });
}

ElvStatus elv_assess_fairness(ElvContext* context, const ElvTerrain* terrain, const ElvSite* starts, size_t start_count,
                              const ElvSite* expansions, size_t expansion_count, ElvFairness** out) {
    return attempt_on(
        context, tiers_of(terrain),
        {array("starts", starts, start_count), array("expansions", expansions, expansion_count), {"out", out}},
        [&](const Tiers& tiers) {
            return hand_over(*context,
                             assess_fairness(tiers, as_span_of<const Site>(starts, start_count),
                                             as_span_of<const Site>(expansions, expansion_count), context->workspace),
                             out);
        });
}

ElvStatus elv_fairness_report(ElvContext* context, const ElvFairness* fairness, ElvFairnessReport* out, uint32_t size) {
    return attempt(context, {{"fairness", fairness}, {"out", out}}, [&] {
        const FairnessReport& found = fairness->value;
        return report_sized({size, static_cast<std::int32_t>(found.symmetry), found.sites_symmetric ? 1 : 0,
                             found.starts_connected ? 1 : 0, found.open_tiles},
                            out, size);
    });
}

const ElvStartReport* elv_fairness_starts(const ElvFairness* fairness, size_t* count) {
    return expose<ElvStartReport>(fairness == nullptr ? nullptr : &fairness->value.starts, count);
}

const uint32_t* elv_fairness_distances(const ElvFairness* fairness, size_t* count) {
    return expose<std::uint32_t>(fairness == nullptr ? nullptr : &fairness->value.distances, count);
}

void elv_fairness_destroy(ElvFairness* fairness) { destroy(fairness); }

void elv_terracing_defaults(ElvTerracingOptions* options, uint32_t size) {
    const TerracingOptions usual;
    write_sized({size, usual.levels, missing_height, usual.ramp_share, usual.ramp_width}, options, size);
}

ElvStatus elv_terrace(ElvContext* context, const ElvTerrain* relief, const ElvTerracingOptions* options, ElvMap** out) {
    return attempt_on(context, surface_of(relief), {{"out", out}}, [&](const Surface& surface) -> Status {
        const Result<ElvTerracingOptions> given = read_sized("options", options, elv_terracing_defaults);
        ELEVATION_TRY(given);
        const TerracingOptions wanted{given->levels, unless_missing(given->tier_height), given->ramp_share,
                                      given->ramp_width};
        return hand_over(*context, terrace(surface, context->workspace, wanted), out);
    });
}

void elv_trace_defaults(ElvTraceOptions* options, uint32_t size) {
    const TraceOptions usual;
    write_sized({size, static_cast<std::int32_t>(usual.rays), usual.height, usual.shrink,
                 detail::same_bits<ElvRect>(usual.area)},
                options, size);
}

ElvStatus elv_trace(ElvContext* context, const ElvRayCaster* caster, const ElvFrame* frame, ElvTracedTile* out,
                    size_t count, int32_t width, const ElvTraceOptions* options, uint64_t* missed) {
    const auto cast = [caster](Point3 from, Point3 to) -> std::optional<Point3> {
        const ElvPoint3 start{from.x, from.y, from.z};
        const ElvPoint3 end{to.x, to.y, to.z};
        ElvPoint3 hit{};
        return caster->cast(caster->user, &start, &end, &hit) != 0 ? std::optional{detail::same_bits<Point3>(hit)}
                                                                   : std::nullopt;
    };
    return attempt_on(
        context, frame_of(frame), {{"caster", caster}, array("out", out, count)}, [&](const Frame& engine) -> Status {
            ELEVATION_TRY(require_all({{"cast", caster->cast}}));
            const Result<ElvTraceOptions> given = read_sized("options", options, elv_trace_defaults);
            ELEVATION_TRY(given);
            TraceOptions wanted{
                .frame = engine, .height = given->height, .shrink = given->shrink, .area = rect_of(&given->area)};
            ELEVATION_TRY(assign(wanted.rays, enumerator("rays", given->rays, TraceRays::centre)));
            const Result<Grid<TracedTile>> tiles = rows_of(as_span_of<TracedTile>(out, count), width);
            ELEVATION_TRY(tiles);
            const Result<std::uint64_t> misses = trace(cast, *tiles, wanted);
            ELEVATION_TRY(misses);
            clear_reserved(out, count);
            if (missed != nullptr) {
                *missed = *misses;
            }
            return {};
        });
}

void elv_traced_level_defaults(ElvTracedLevelOptions* options, uint32_t size) {
    write_sized({size, TracedLevelOptions{}.levels, missing_height}, options, size);
}

ElvStatus elv_levels_from_trace(ElvContext* context, const ElvTracedTile* traced, size_t count, int32_t width,
                                const ElvTracedLevelOptions* options, ElvMap** out) {
    return attempt_on(
        context, read_sized("options", options, elv_traced_level_defaults),
        {array("traced", traced, count), {"out", out}}, [&](const ElvTracedLevelOptions& given) -> Status {
            const Result<Grid<const TracedTile>> tiles = rows_of(as_span_of<const TracedTile>(traced, count), width);
            ELEVATION_TRY(tiles);
            const TracedLevelOptions wanted{given.levels, unless_missing(given.tier_height)};
            return hand_over(*context, levels_from_trace(*tiles, wanted, context->allocator), out);
        });
}
