#include "decks.hpp"
#include "arrays.hpp"

#include <elevation/detail/base/scratch.hpp>

#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

namespace {

/// `attempt`, for work on a list of floors, which is converted in scratch memory.
template <class Work>
ElvStatus attempt_on_floors(ElvContext* context, const ElvFloorSurface* floors, std::size_t count,
                            std::initializer_list<Named> required, Work work) {
    return attempt(context, required, [&]() -> Status {
        ELEVATION_TRY(require_all({array("floors", floors, count)}));
        detail::Scratch scratch{context->workspace};
        FloorSurface* const converted = scratch.take<FloorSurface>(count);
        ELEVATION_TRY(scratch.status());
        for (std::size_t i = 0; i < count; ++i) {
            const Result<Surface> surface = surface_of(floors[i].terrain);
            if (!surface) {
                return surface.error().within("floor ", i);
            }
            const PickIndex* const index = held_by(floors[i].index);
            converted[i] = {*surface, index, tile_of(floors[i].origin)};
        }
        return work(std::span<const FloorSurface>{converted, count});
    });
}

} // namespace

Status elevation::c::hand_over_deck(const ElvContext& context, Result<Deck> made, ElvMap** deck, ElvTile* origin) {
    ELEVATION_TRY(made);
    ELEVATION_TRY(hand_over(context, Result<Map>{std::move(made->map)}, deck));
    *origin = detail::same_bits<ElvTile>(made->origin);
    return {};
}

void elv_bridge_defaults(ElvBridgeOptions* options, uint32_t size) {
    const BridgeOptions usual;
    write_sized({size, usual.width, usual.apron}, options, size);
}

ElvStatus elv_make_bridge(ElvContext* context, const ElvTerrain* ground, const ElvTile* bank, const ElvTile* other_bank,
                          const ElvBridgeOptions* options, ElvMap** deck, ElvTile* origin) {
    return attempt_on(context, surface_of(ground),
                      {{"bank", bank}, {"other_bank", other_bank}, {"deck", deck}, {"origin", origin}},
                      [&](const Surface& surface) -> Status {
                          const Result<ElvBridgeOptions> given = read_sized("options", options, elv_bridge_defaults);
                          ELEVATION_TRY(given);
                          return hand_over_deck(*context,
                                                make_bridge(surface, tile_of(*bank), tile_of(*other_bank),
                                                            {given->width, given->apron}, context->allocator),
                                                deck, origin);
                      });
}

ElvStatus elv_floor_heights_at(ElvContext* context, const ElvFloorSurface* floors, size_t floor_count,
                               const ElvPoint2* points, const int32_t* decks, size_t count, ElvHeight* out) {
    return attempt_on_floors(context, floors, floor_count,
                             {array("points", points, count), array("decks", decks, count), array("out", out, count)},
                             [&](std::span<const FloorSurface> listed) {
                                 const FloorSurface nowhere;
                                 for (std::size_t i = 0; i < count; ++i) {
                                     const auto deck = static_cast<std::size_t>(decks[i]);
                                     const FloorSurface& on = deck < listed.size() ? listed[deck] : nowhere;
                                     write_cleared(on.height_at(detail::same_bits<Point2>(points[i])), out[i]);
                                 }
                                 return Status{};
                             });
}

ElvStatus elv_pick_floors(ElvContext* context, const ElvFloorSurface* floors, size_t floor_count, const ElvRay* rays,
                          size_t count, ElvHit* out, int32_t* decks, const ElvPickOptions* options) {
    return attempt_on_floors(context, floors, floor_count,
                             {array("rays", rays, count), array("out", out, count), array("decks", decks, count)},
                             [&](std::span<const FloorSurface> listed) -> Status {
                                 const Result<PickOptions> wanted = pick_options_of(options);
                                 ELEVATION_TRY(wanted);
                                 for (std::size_t i = 0; i < count; ++i) {
                                     const PickedFloor first =
                                         pick_floors(listed, detail::same_bits<Ray>(rays[i]), *wanted);
                                     if (!first.status) {
                                         return first.status.error().within("at index ", i);
                                     }
                                     write_cleared(first.hit, out[i]);
                                     decks[i] = first.deck;
                                 }
                                 return {};
                             });
}
