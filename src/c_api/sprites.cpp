#include <elevation/surface/autotile.hpp>
#include <elevation/surface/depth_key.hpp>
#include <elevation/surface/fine_point.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/surface/lips.hpp>

#include "arrays.hpp"
#include "movement.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_AUTOTILE_COUNT == autotile_count);
static_assert(ELV_DEPTH_LAYER_GROUND == depth_layer::ground && ELV_DEPTH_LAYER_DECAL == depth_layer::decal &&
              ELV_DEPTH_LAYER_STANDING == depth_layer::standing);

namespace {

ElvLip lip_for_c(const std::optional<Lip>& lip) {
    if (!lip) {
        return {};
    }
    return {detail::same_bits<ElvPoint2>(lip->from),
            detail::same_bits<ElvPoint2>(lip->to),
            {lip->top[0], lip->top[1], lip->top[2]},
            {lip->foot[0], lip->foot[1], lip->foot[2]},
            detail::same_bits<ElvFloat3>(lip->normal),
            1,
            {}};
}

Result<TileKinds> kinds_of(const ElvGrid* kinds, std::uint8_t bits) {
    TileKinds wanted{.bits = bits};
    ELEVATION_TRY(assign(wanted.grid, byte_grid_of("kinds", kinds)));
    return wanted;
}

// In these three, `Source` is tiers or kinds.

template <class Source>
ElvStatus find_codes(ElvContext* context, const Result<Source>& given, const ElvTile* tiles, std::size_t count,
                     std::uint8_t* out) {
    return attempt_on(
        context, given, {array("tiles", tiles, count), array("out", out, count)}, [&](const Source& source) {
            return answer_each<Tile>(tiles, count, out, [&](Tile tile) { return autotile_at(source, tile); });
        });
}

template <class Source>
ElvStatus bake_codes(ElvContext* context, const Result<Source>& given, const ElvGrid* out, const ElvRect* area) {
    return attempt_on(context, given, {{"out", out, ELV_TYPE_UINT8}}, [&](const Source& source) {
        return bake_autotiles(source, grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
    });
}

template <class Source>
ElvStatus update_codes(ElvContext* context, const Result<Source>& given, const ElvRect* dirty, const ElvGrid* out,
                       ElvRect* written) {
    return attempt_on(context, given, {{"out", out, ELV_TYPE_UINT8}}, [&](const Source& source) {
        const Grid<std::uint8_t> codes = grid_of<std::uint8_t>(*out);
        return report(update_autotiles(source, rect_of(dirty), codes, context->workspace), written);
    });
}

Result<HillshadeOptions> shading_of(const ElvHillshadeOptions* options) {
    const Result<ElvHillshadeOptions> given = read_sized("options", options, elv_hillshade_defaults);
    ELEVATION_TRY(given);
    return HillshadeOptions{.light = {detail::same_bits<Vector3>(given->towards_sun), given->ambient},
                            .pixels_per_tile = given->pixels_per_tile,
                            .area = rect_of(&given->area)};
}

} // namespace

ElvStatus elv_bake_lips(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out, const ElvRect* area) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return bake_lips(tiers, grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
    });
}

ElvStatus elv_update_lips(ElvContext* context, const ElvTerrain* terrain, const ElvRect* dirty, const ElvGrid* out,
                          ElvRect* written) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return report(update_lips(tiers, rect_of(dirty), grid_of<std::uint8_t>(*out), context->workspace), written);
    });
}

ElvStatus elv_lip_at(ElvContext* context, const ElvTerrain* terrain, const ElvTile* tiles, size_t count, int32_t side,
                     ElvLip* out) {
    return attempt_on(context, surface_of(terrain), {array("tiles", tiles, count), array("out", out, count)},
                      [&](const Surface& surface) -> Status {
                          const Result<Direction> facing = enumerator("side", side, Direction::south_east);
                          ELEVATION_TRY(facing);
                          return answer_each<Tile>(
                              tiles, count, out, [&](Tile tile) { return lip_for_c(lip_at(surface, tile, *facing)); });
                      });
}

const uint8_t* elv_autotile_neighbours(size_t* count) {
    return expose<std::uint8_t>(std::span<const std::uint8_t>{autotile_neighbours}, count);
}
const uint8_t* elv_autotile_codes(size_t* count) {
    return expose<std::uint8_t>(std::span<const std::uint8_t>{autotile_codes}, count);
}

ElvStatus elv_autotile_at(ElvContext* context, const ElvTerrain* terrain, const ElvTile* tiles, size_t count,
                          uint8_t* out) {
    return find_codes(context, tiers_of(terrain), tiles, count, out);
}

ElvStatus elv_bake_autotiles(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out, const ElvRect* area) {
    return bake_codes(context, tiers_of(terrain), out, area);
}

ElvStatus elv_update_autotiles(ElvContext* context, const ElvTerrain* terrain, const ElvRect* dirty, const ElvGrid* out,
                               ElvRect* written) {
    return update_codes(context, tiers_of(terrain), dirty, out, written);
}

ElvStatus elv_autotile_at_from_kinds(ElvContext* context, const ElvGrid* kinds, uint8_t bits, const ElvTile* tiles,
                                     size_t count, uint8_t* out) {
    return find_codes(context, kinds_of(kinds, bits), tiles, count, out);
}

ElvStatus elv_bake_autotiles_from_kinds(ElvContext* context, const ElvGrid* kinds, uint8_t bits, const ElvGrid* out,
                                        const ElvRect* area) {
    return bake_codes(context, kinds_of(kinds, bits), out, area);
}

ElvStatus elv_update_autotiles_from_kinds(ElvContext* context, const ElvGrid* kinds, uint8_t bits, const ElvRect* dirty,
                                          const ElvGrid* out, ElvRect* written) {
    return update_codes(context, kinds_of(kinds, bits), dirty, out, written);
}

ElvStatus elv_depth_key(ElvContext* context, const ElvFinePoint* bases, size_t count, int32_t layer, int32_t camera,
                        uint64_t* out) {
    return attempt_on(context, enumerator("camera", camera, Direction::south_east),
                      {array("bases", bases, count), array("out", out, count)}, [&](Direction side) -> Status {
                          ELEVATION_TRY(detail::require_in_range("layer", layer, 0, 255));
                          return answer_each<FinePoint>(bases, count, out, [&](FinePoint base) {
                              return depth_key(base, static_cast<std::uint8_t>(layer), side);
                          });
                      });
}

void elv_hillshade_defaults(ElvHillshadeOptions* options, uint32_t size) {
    const HillshadeOptions usual;
    write_sized({size, usual.light.ambient, detail::same_bits<ElvPoint3>(usual.light.towards_sun),
                 detail::same_bits<ElvRect>(usual.area), usual.pixels_per_tile, 0},
                options, size);
}

ElvStatus elv_hillshade(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                        const ElvHillshadeOptions* options) {
    return attempt_on(context, surface_of(terrain), {{"out", out, ELV_TYPE_UINT8}},
                      [&](const Surface& surface) -> Status {
                          const Result<HillshadeOptions> wanted = shading_of(options);
                          ELEVATION_TRY(wanted);
                          return hillshade(surface, grid_of<std::uint8_t>(*out), context->workspace, *wanted);
                      });
}

ElvStatus elv_update_hillshade(ElvContext* context, const ElvTerrain* terrain, const ElvRect* dirty, const ElvGrid* out,
                               const ElvHillshadeOptions* options, ElvRect* written) {
    return attempt_on(
        context, surface_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Surface& surface) -> Status {
            const Result<HillshadeOptions> wanted = shading_of(options);
            ELEVATION_TRY(wanted);
            const Grid<std::uint8_t> shades = grid_of<std::uint8_t>(*out);
            return report(update_hillshade(surface, rect_of(dirty), shades, context->workspace, *wanted), written);
        });
}

ElvStatus elv_brightness(ElvContext* context, const ElvFloat3* normals, size_t count, float* out,
                         const ElvHillshadeOptions* options) {
    return attempt_on(context, shading_of(options), {array("normals", normals, count), array("out", out, count)},
                      [&](const HillshadeOptions& wanted) {
                          return answer_each<Float3>(normals, count, out,
                                                     [&](Float3 normal) { return brightness(normal, wanted.light); });
                      });
}
