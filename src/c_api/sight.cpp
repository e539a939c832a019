#include "sight.hpp"
#include "arrays.hpp"

#include <elevation/detail/shape/arguments.hpp>
#include <elevation/tiers/bit_grid.hpp>
#include <elevation/tiers/fog_options.hpp>
#include <elevation/tiers/line_of_sight.hpp>
#include <elevation/tiers/sight.hpp>

using namespace elevation;
using namespace elevation::c;

namespace {

template <class Work>
ElvStatus for_each_viewer(ElvContext* context, std::initializer_list<Named> required, std::size_t count, Work work) {
    return attempt(context, required, [&]() -> Status {
        for (std::size_t i = 0; i < count; ++i) {
            if (const Status status = work(i); !status) {
                return status.error().within("at index ", i);
            }
        }
        return {};
    });
}

/// Into the context's own array.
Status convert_army(ElvContext& context, const ElvViewer* viewers, std::size_t count) {
    ELEVATION_TRY(context.viewers.resize(count));
    for (std::size_t i = 0; i < count; ++i) {
        if (const Status status = assign(context.viewers[i], viewer_of(viewers[i])); !status) {
            return status.error().within("at index ", i);
        }
    }
    return {};
}

template <class Visible>
Status reveal_army(ElvContext& context, const Tiers& tiers, const ElvViewer* viewers, std::size_t count,
                   Visible visible, const ElvSightOptions* options, const ElvRect* area) {
    const Result<SightOptions> sight = sight_options_of(options);
    ELEVATION_TRY(sight);
    ELEVATION_TRY(convert_army(context, viewers, count));
    return reveal(tiers, context.viewers, visible, context.workspace, *sight, rect_of(area));
}

ElvSightOptions sight_for_c(const SightOptions& sight) {
    return {sizeof(ElvSightOptions), sight.bias_down_256ths, sight.bias_up_256ths, sight.max_gain_256ths,
            sight.max_loss_256ths};
}

ElvFogOptions fog_for_c(const FogOptions& fog) {
    return {sizeof(ElvFogOptions), fog.teams, static_cast<std::int32_t>(fog.mode), fog.heights.eye_256ths,
            fog.heights.target_256ths};
}

} // namespace

Result<Viewer> elevation::c::viewer_of(const ElvViewer& viewer) {
    if (viewer.reserved != 0 || viewer.flags > ELV_VIEWER_FLYING) {
        return too_new("the viewer", viewer.reserved != 0 ? "`reserved`" : "an unknown bit of `flags`");
    }
    return Viewer{tile_of(viewer.tile), viewer.radius_256ths, viewer.flags == ELV_VIEWER_FLYING};
}

Result<SightOptions> elevation::c::sight_options_of(const ElvSightOptions* options) {
    const Result<ElvSightOptions> given = read_sized("the sight options", options, elv_sight_defaults);
    ELEVATION_TRY(given);
    return SightOptions{given->bias_down_256ths, given->bias_up_256ths, given->max_gain_256ths, given->max_loss_256ths};
}

Result<FogOptions> elevation::c::fog_options_of(const ElvFogOptions* options, const ElvSightOptions* sight) {
    const Result<ElvFogOptions> given = read_sized("options", options, elv_fog_defaults);
    ELEVATION_TRY(given);
    FogOptions wanted{.teams = given->teams, .heights = {given->eye_256ths, given->target_256ths}};
    ELEVATION_TRY(assign(wanted.mode, enumerator("mode", given->mode, SightMode::occluded)));
    ELEVATION_TRY(assign(wanted.sight, sight_options_of(sight)));
    return wanted;
}

void elv_sight_defaults(ElvSightOptions* options, uint32_t size) { write_sized(sight_for_c({}), options, size); }

ElvStatus elv_reveal(ElvContext* context, const ElvTerrain* terrain, const ElvViewer* viewers, size_t count,
                     const ElvGrid* visible, const ElvSightOptions* options, const ElvRect* area) {
    return attempt_on(
        context, tiers_of(terrain), {array("viewers", viewers, count), {"visible", visible, ELV_TYPE_UINT8}},
        [&](const Tiers& tiers) {
            return reveal_army(*context, tiers, viewers, count, grid_of<std::uint8_t>(*visible), options, area);
        });
}

ElvStatus elv_reveal_bits(ElvContext* context, const ElvTerrain* terrain, const ElvViewer* viewers, size_t count,
                          uint64_t* words, size_t word_count, const ElvSightOptions* options, const ElvRect* area) {
    return attempt_on(context, tiers_of(terrain), {array("viewers", viewers, count), array("words", words, word_count)},
                      [&](const Tiers& tiers) -> Status {
                          const Size size = bit_words(tiers.size);
                          ELEVATION_TRY(detail::require_room_for("words", word_count, size.area()));
                          return reveal_army(*context, tiers, viewers, count, BitGrid{{words, size}}, options, area);
                      });
}

ElvStatus elv_sight_range(ElvContext* context, const ElvViewer* viewers, size_t count, int32_t drop, int64_t* out,
                          const ElvSightOptions* options) {
    return attempt_on(context, sight_options_of(options), {array("viewers", viewers, count), array("out", out, count)},
                      [&](const SightOptions& sight) -> Status {
                          ELEVATION_TRY(validate(sight));
                          ELEVATION_TRY(convert_army(*context, viewers, count));
                          for (const Viewer& viewer : context->viewers) {
                              *out++ = sight_range(viewer, drop, sight);
                          }
                          return {};
                      });
}

ElvStatus elv_sees(ElvContext* context, const ElvTerrain* terrain, const ElvViewer* viewers, const ElvTile* tiles,
                   size_t count, uint8_t* out, const ElvSightOptions* options) {
    return attempt_on(context, tiers_of(terrain),
                      {array("viewers", viewers, count), array("tiles", tiles, count), array("out", out, count)},
                      [&](const Tiers& tiers) -> Status {
                          const Result<SightOptions> sight = sight_options_of(options);
                          ELEVATION_TRY(sight);
                          ELEVATION_TRY(validate(*sight));
                          ELEVATION_TRY(convert_army(*context, viewers, count));
                          for (std::size_t i = 0; i < count; ++i) {
                              out[i] = sees(tiers, context->viewers[i], tile_of(tiles[i]), *sight) ? 1 : 0;
                          }
                          return {};
                      });
}

ElvStatus elv_line_of_sight(ElvContext* context, const ElvTerrain* terrain, const ElvTile* from, const ElvTile* to,
                            size_t count, uint16_t eye_256ths, uint16_t target_256ths, uint8_t* out) {
    return answer_pairs(context, terrain, from, to, count, out, [&](const Tiers& tiers, Tile a, Tile b) {
        return line_of_sight(tiers, a, b, {eye_256ths, target_256ths});
    });
}

void elv_fog_defaults(ElvFogOptions* options, uint32_t size) { write_sized(fog_for_c({}), options, size); }

ElvStatus elv_fog_create(ElvContext* context, const ElvTerrain* terrain, const ElvFogOptions* options,
                         const ElvSightOptions* sight, ElvFog** out) {
    return attempt_on(context, tiers_of(terrain), {{"out", out}}, [&](const Tiers& tiers) -> Status {
        const Result<FogOptions> wanted = fog_options_of(options, sight);
        ELEVATION_TRY(wanted);
        return hand_over(*context, Fog::create(tiers, *wanted, context->allocator), out);
    });
}

void elv_fog_destroy(ElvFog* fog) { destroy(fog); }

ElvStatus elv_fog_reserve(ElvContext* context, ElvFog* fog, size_t viewers) {
    return attempt(context, {{"fog", fog}}, [&] { return fog->value.reserve(viewers); });
}

ElvStatus elv_fog_options(ElvContext* context, const ElvFog* fog, ElvFogOptions* out, uint32_t size) {
    return attempt(context, {{"fog", fog}, {"out", out}},
                   [&] { return report_sized(fog_for_c(fog->value.options()), out, size); });
}

ElvStatus elv_fog_sight_options(ElvContext* context, const ElvFog* fog, ElvSightOptions* out, uint32_t size) {
    return attempt(context, {{"fog", fog}, {"out", out}},
                   [&] { return report_sized(sight_for_c(fog->value.options().sight), out, size); });
}

ElvStatus elv_fog_add(ElvContext* context, ElvFog* fog, int32_t team, const ElvViewer* viewers, size_t count,
                      uint64_t* ids) {
    return for_each_viewer(context, {{"fog", fog}, array("viewers", viewers, count), array("ids", ids, count)}, count,
                           [&](std::size_t i) -> Status {
                               const Result<Viewer> viewer = viewer_of(viewers[i]);
                               ELEVATION_TRY(viewer);
                               const Result<ViewerId> id = fog->value.add(team, *viewer, context->workspace);
                               ELEVATION_TRY(id);
                               ids[i] = static_cast<std::uint64_t>(*id);
                               return {};
                           });
}

ElvStatus elv_fog_move(ElvContext* context, ElvFog* fog, const uint64_t* ids, const ElvTile* to, size_t count) {
    return for_each_viewer(
        context, {{"fog", fog}, array("ids", ids, count), array("to", to, count)}, count,
        [&](std::size_t i) { return fog->value.move(ViewerId{ids[i]}, tile_of(to[i]), context->workspace); });
}

ElvStatus elv_fog_change(ElvContext* context, ElvFog* fog, const uint64_t* ids, const ElvViewer* viewers,
                         size_t count) {
    return for_each_viewer(context, {{"fog", fog}, array("ids", ids, count), array("viewers", viewers, count)}, count,
                           [&](std::size_t i) -> Status {
                               const Result<Viewer> viewer = viewer_of(viewers[i]);
                               ELEVATION_TRY(viewer);
                               return fog->value.change(ViewerId{ids[i]}, *viewer, context->workspace);
                           });
}

ElvStatus elv_fog_remove(ElvContext* context, ElvFog* fog, const uint64_t* ids, size_t count) {
    return for_each_viewer(context, {{"fog", fog}, array("ids", ids, count)}, count,
                           [&](std::size_t i) { return fog->value.remove(ViewerId{ids[i]}, context->workspace); });
}

ElvStatus elv_fog_viewer(ElvContext* context, const ElvFog* fog, const uint64_t* ids, size_t count, ElvViewer* out) {
    return for_each_viewer(context, {{"fog", fog}, array("ids", ids, count), array("out", out, count)}, count,
                           [&](std::size_t i) -> Status {
                               const std::optional<Viewer> viewer = fog->value.viewer(ViewerId{ids[i]});
                               if (!viewer) {
                                   return Error{ErrorCode::not_found, "no viewer has the id ", ids[i]};
                               }
                               const std::uint32_t flags = viewer->flying ? ELV_VIEWER_FLYING : 0;
                               out[i] = {detail::same_bits<ElvTile>(viewer->tile), viewer->radius_256ths, flags, 0};
                               return {};
                           });
}

ElvStatus elv_fog_explore(ElvContext* context, ElvFog* fog, int32_t team, const ElvRect* area) {
    return attempt(context, {{"fog", fog}}, [&] { return fog->value.explore(team, rect_of(area)); });
}

ElvStatus elv_fog_update(ElvContext* context, ElvFog* fog, const ElvTerrain* terrain, const ElvRect* dirty) {
    return attempt_on(context, tiers_of(terrain), {{"fog", fog}},
                      [&](const Tiers& tiers) { return fog->value.update(tiers, rect_of(dirty), context->workspace); });
}

ElvStatus elv_fog_share_sight(ElvContext* context, ElvFog* fog, int32_t from_team, int32_t to_team, int32_t shared) {
    return attempt(context, {{"fog", fog}}, [&] { return fog->value.share_sight(from_team, to_team, shared != 0); });
}

ElvStatus elv_fog_visibility(ElvContext* context, const ElvFog* fog, int32_t team, const ElvTile* tiles, size_t count,
                             uint8_t* out) {
    return attempt(context, {{"fog", fog}, array("tiles", tiles, count), array("out", out, count)}, [&] {
        for (std::size_t i = 0; i < count; ++i) {
            out[i] = static_cast<std::uint8_t>(fog->value.visibility(team, tile_of(tiles[i])));
        }
        return Status{};
    });
}

void elv_fog_shades_defaults(ElvFogShades* shades, uint32_t size) {
    const FogShades usual;
    write_sized({size, usual.hidden, usual.explored, usual.visible, 0}, shades, size);
}

ElvStatus elv_fog_write(ElvContext* context, const ElvFog* fog, int32_t team, const ElvGrid* out,
                        const ElvFogShades* shades, const ElvRect* area) {
    return attempt_on(context, read_sized("shades", shades, elv_fog_shades_defaults),
                      {{"fog", fog}, {"out", out, ELV_TYPE_UINT8}}, [&](const ElvFogShades& given) {
                          return fog->value.write(team, grid_of<std::uint8_t>(*out), context->workspace,
                                                  {given.hidden, given.explored, given.visible}, rect_of(area));
                      });
}

ElvStatus elv_fog_save(ElvContext* context, const ElvFog* fog, ElvBytes** out) {
    return attempt(context, {{"fog", fog}, {"out", out}},
                   [&] { return hand_over(*context, fog->value.save(context->allocator), out); });
}

ElvStatus elv_fog_restore(ElvContext* context, const void* bytes, size_t count, const ElvTerrain* terrain,
                          ElvFog** out) {
    return attempt_on(
        context, tiers_of(terrain), {array("bytes", bytes, count), {"out", out}}, [&](const Tiers& tiers) {
            return hand_over(*context,
                             Fog::restore(bytes_of(bytes, count), tiers, context->workspace, context->allocator), out);
        });
}

size_t elv_fog_snapshot_bytes(const ElvFog* fog) { return fog == nullptr ? 0 : fog->value.snapshot_bytes(); }

ElvStatus elv_fog_snapshot(ElvContext* context, const ElvFog* fog, void* out, size_t capacity) {
    return attempt(context, {{"fog", fog}, array("out", out, capacity)}, [&] {
        return fog->value.snapshot({static_cast<std::byte*>(out), capacity});
    });
}

ElvStatus elv_fog_restore_snapshot(ElvContext* context, ElvFog* fog, const void* snapshot, size_t count) {
    return attempt(context, {{"fog", fog}, array("snapshot", snapshot, count)},
                   [&] { return fog->value.restore(bytes_of(snapshot, count)); });
}
