#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/foundation.hpp>

#include "arrays.hpp"
#include "movement.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_FOUNDATION_OFF_MAP == static_cast<int>(Foundation::off_map) &&
              ELV_FOUNDATION_BLOCKED == static_cast<int>(Foundation::blocked) &&
              ELV_FOUNDATION_UNEVEN == static_cast<int>(Foundation::uneven) &&
              ELV_FOUNDATION_BY_RAMP == static_cast<int>(Foundation::by_ramp) &&
              ELV_FOUNDATION_UNBUILDABLE == static_cast<int>(Foundation::unbuildable));

namespace {

template <class Answer>
ElvStatus answer_footprints(ElvContext* context, const ElvTerrain* terrain, const ElvRect* footprints,
                            std::size_t count, std::uint8_t* out, Answer answer) {
    return attempt_on(context, tiers_of(terrain), {array("footprints", footprints, count), array("out", out, count)},
                      [&](const Tiers& tiers) {
                          return answer_each<Rect>(footprints, count, out, [&](Rect footprint) {
                              return static_cast<std::uint8_t>(answer(tiers, footprint));
                          });
                      });
}

Status report_seal(const Result<bool>& seals, std::uint8_t* out) {
    ELEVATION_TRY(seals);
    *out = *seals ? 1 : 0;
    return {};
}

} // namespace

ElvStatus elv_fits(ElvContext* context, const ElvTerrain* terrain, const ElvRect* footprints, size_t count,
                   uint8_t* out) {
    return answer_footprints(context, terrain, footprints, count, out,
                             [](const Tiers& tiers, Rect footprint) { return fits(tiers, footprint); });
}

ElvStatus elv_foundation_of(ElvContext* context, const ElvTerrain* terrain, const ElvRect* footprints, size_t count,
                            uint8_t* out) {
    return answer_footprints(context, terrain, footprints, count, out,
                             [](const Tiers& tiers, Rect footprint) { return foundation_of(tiers, footprint); });
}

ElvStatus elv_regions_would_seal(ElvContext* context, const ElvRegions* regions, const ElvRect* footprints,
                                 size_t count, uint8_t* out) {
    return attempt(context, {{"regions", regions}, array("footprints", footprints, count), {"out", out}}, [&] {
        return report_seal(regions->value.would_seal(as_span_of<const Rect>(footprints, count), context->workspace),
                           out);
    });
}

ElvStatus elv_regions_would_seal_between(ElvContext* context, const ElvRegions* regions, const ElvRect* footprints,
                                         size_t count, const ElvTile* from, const ElvTile* to, uint8_t* out) {
    return attempt(
        context,
        {{"regions", regions}, array("footprints", footprints, count), {"from", from}, {"to", to}, {"out", out}}, [&] {
            const std::span<const Rect> wall = as_span_of<const Rect>(footprints, count);
            return report_seal(regions->value.would_seal(wall, tile_of(*from), tile_of(*to), context->workspace), out);
        });
}
