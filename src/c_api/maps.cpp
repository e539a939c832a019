#include "maps.hpp"
#include "arrays.hpp"

#include <elevation/formats/elev.hpp>
#include <elevation/formats/warcraft.hpp>
#include <elevation/generate/generate.hpp>
#include <elevation/tiers/state_hash.hpp>

using namespace elevation;
using namespace elevation::c;

namespace {

Result<Map> map_of(const Surface& surface, Allocator allocator) {
    Map map;
    map.size = surface.size();
    map.tier_height = surface.tier_height;
    map.smooth_scale = surface.smooth_scale;
    ELEVATION_TRY(detail::copy_into(map.level, surface.tiers.level, allocator));
    ELEVATION_TRY(detail::copy_into(map.ramp, surface.tiers.ramp, allocator));
    ELEVATION_TRY(detail::copy_into(map.blocked, surface.tiers.blocked, allocator));
    ELEVATION_TRY(detail::copy_into(map.sight_blockers, surface.tiers.sight_blockers, allocator));
    ELEVATION_TRY(detail::copy_into(map.unbuildable, surface.tiers.unbuildable, allocator));
    ELEVATION_TRY(detail::copy_into(map.smooth, surface.smooth, allocator));
    ELEVATION_TRY(detail::copy_into(map.centres, surface.centres, allocator));
    ELEVATION_TRY(detail::copy_into(map.holes, surface.holes, allocator));
    return map;
}

} // namespace

void elv_generate_defaults(ElvGenerateOptions* options, uint32_t size) {
    const GenerateOptions usual;
    write_sized({size, usual.version, usual.seed, usual.width, usual.height, static_cast<std::int32_t>(usual.symmetry),
                 usual.players, usual.expansions, usual.levels, usual.ramp_share, usual.ramp_width,
                 usual.smooth_amplitude_256ths, usual.smooth_feature_size, usual.unit_side, 0},
                options, size);
}

ElvStatus elv_generate(ElvContext* context, const ElvGenerateOptions* options, ElvMap** out) {
    return attempt_on(context, read_sized("options", options, elv_generate_defaults), {{"out", out}},
                      [&](const ElvGenerateOptions& given) -> Status {
                          const Result<Symmetry> symmetry = enumerator("symmetry", given.symmetry, Symmetry::dihedral);
                          ELEVATION_TRY(symmetry);
                          const GenerateOptions wanted{.seed = given.seed,
                                                       .width = given.width,
                                                       .height = given.height,
                                                       .symmetry = *symmetry,
                                                       .players = given.players,
                                                       .expansions = given.expansions,
                                                       .levels = given.levels,
                                                       .ramp_share = given.ramp_share,
                                                       .ramp_width = given.ramp_width,
                                                       .smooth_amplitude_256ths = given.smooth_amplitude_256ths,
                                                       .smooth_feature_size = given.smooth_feature_size,
                                                       .version = given.version,
                                                       .limits = context->limits,
                                                       .unit_side = given.unit_side};
                          return hand_over(*context, generate(wanted, context->workspace), out);
                      });
}

ElvStatus elv_set_limits(ElvContext* context, int32_t longest_side, uint64_t max_bytes) {
    return attempt(context, {}, [&]() -> Status {
        ELEVATION_TRY(detail::require_in_range("longest_side", longest_side, 1, max_side));
        context->limits = {longest_side, max_bytes};
        return {};
    });
}

ElvStatus elv_map_create(ElvContext* context, const ElvTerrain* terrain, ElvMap** out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) {
        return hand_over(*context, map_of(surface, context->allocator), out);
    });
}

ElvStatus elv_decode_elev(ElvContext* context, const void* bytes, size_t count, ElvMap** out) {
    return attempt(context, {array("bytes", bytes, count), {"out", out}}, [&] {
        return hand_over(*context, decode_elev(bytes_of(bytes, count), {.limits = context->limits}, context->allocator),
                         out);
    });
}

ElvStatus elv_encode_elev(ElvContext* context, const ElvMap* map, ElvBytes** out) {
    return attempt(context, {{"map", map}, {"out", out}},
                   [&] { return hand_over(*context, encode_elev(map->value, context->allocator), out); });
}

void elv_w3e_defaults(ElvW3eOptions* options, uint32_t size) {
    write_sized({size, ELV_RAMP_RULE_AUTOMATIC, 0}, options, size);
}

ElvStatus elv_decode_w3e(ElvContext* context, const void* w3e, size_t w3e_count, const void* wpm, size_t wpm_count,
                         const ElvW3eOptions* options, ElvMap** out) {
    return attempt(
        context, {array("w3e", w3e, w3e_count), array("wpm", wpm, wpm_count), {"out", out}}, [&]() -> Status {
            const Result<ElvW3eOptions> given = read_sized("options", options, elv_w3e_defaults);
            ELEVATION_TRY(given);
            ReadOptions wanted{.dense_levels = given->dense_levels != 0, .limits = context->limits};
            ELEVATION_TRY(assign(wanted.ramp_rule, enumerator("ramp_rule", given->ramp_rule, RampRule::pathing)));
            return hand_over(*context,
                             decode_w3e(bytes_of(w3e, w3e_count), bytes_of(wpm, wpm_count), wanted, context->allocator),
                             out);
        });
}

void elv_map_destroy(ElvMap* map) { destroy(map); }

ElvStatus elv_map_terrain(ElvContext* context, ElvMap* map, ElvTerrain* out, uint32_t size) {
    return attempt(context, {{"map", map}, {"out", out}},
                   [&] { return report_sized(terrain_of(map->value.surface()), out, size); });
}

const ElvSite* elv_map_starts(const ElvMap* map, size_t* count) {
    return expose<ElvSite>(map == nullptr ? nullptr : &map->value.starts, count);
}

const ElvSite* elv_map_expansions(const ElvMap* map, size_t* count) {
    return expose<ElvSite>(map == nullptr ? nullptr : &map->value.expansions, count);
}

double elv_map_cell_size(const ElvMap* map) { return map == nullptr ? 0 : map->value.cell_size; }

ElvStatus elv_state_hash(ElvContext* context, const ElvTerrain* terrain, uint64_t* out) {
    return attempt_on(context, tiers_of(terrain), {{"out", out}},
                      [&](const Tiers& tiers) { return assign(*out, state_hash(tiers)); });
}

ElvStatus elv_first_difference(ElvContext* context, const ElvTerrain* a, const ElvTerrain* b, ElvTile* out) {
    return attempt(context, {{"a", a}, {"b", b}, {"out", out}}, [&]() -> Status {
        const Result<Tiers> first = tiers_of(a);
        ELEVATION_TRY(first);
        const Result<Tiers> second = tiers_of(b);
        ELEVATION_TRY(second);
        const Result<std::optional<Tile>> found = first_difference(*first, *second);
        ELEVATION_TRY(found);
        *out = detail::same_bits<ElvTile>(found->value_or(Tile{-1, -1}));
        return {};
    });
}
