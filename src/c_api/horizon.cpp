#include <elevation/world/hills.hpp>
#include <elevation/world/horizon.hpp>

#include "arrays.hpp"
#include "lod.hpp"
#include "page_stores.hpp"
#include "world.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvHorizon : Handle<Horizon> {
    Buffer<ElvHorizonSource> source{}; ///< One or none, where `value` can point to it before this handle exists.
    std::span<const ElvHorizonChange> changes{};
};

static_assert(Horizon::texture_size == Size{ELV_HORIZON_TEXTURE_SIDE, ELV_HORIZON_TEXTURE_SIDE});
static_assert(offsetof(ElvHorizonChange, texels) == offsetof(HorizonChange, texels));
static_assert(offsetof(ElvHorizonPatch, step) == offsetof(HorizonPatch, step) &&
              offsetof(ElvHorizonPatch, morph_start) == offsetof(HorizonPatch, morph_start) &&
              offsetof(ElvHorizonPatch, morph_end) == offsetof(HorizonPatch, morph_end) &&
              offsetof(ElvHorizonPatch, texture) == offsetof(HorizonPatch, texture) &&
              offsetof(ElvHorizonPatch, texel) == offsetof(HorizonPatch, texel));

namespace {

Status fill_from(void* given, Corner origin, std::int32_t step, CornerGrid<float> out, Workspace& /*workspace*/) {
    const ElvHorizonSource& source = *static_cast<const ElvHorizonSource*>(given);
    const ElvCorner first{origin.x, origin.y};
    const ElvGrid heights = view_of(out);
    return status_of_callback(source.fill(source.user, &first, step, &heights), "the source's fill");
}

} // namespace

void elv_hills_defaults(ElvHills* hills, uint32_t size) {
    const Hills usual;
    write_sized({size, 0, usual.seed, usual.amplitude, usual.feature_size}, hills, size);
}

ElvStatus elv_generate_hills(ElvContext* context, const ElvHills* hills, const ElvCorner* origin, int32_t step,
                             const ElvGrid* out) {
    return attempt_on(context, read_sized("hills", hills, elv_hills_defaults),
                      {{"origin", origin}, {"out", out, ELV_TYPE_FLOAT}}, [&](const ElvHills& given) {
                          return generate_hills({given.seed, given.amplitude, given.feature_size},
                                                {origin->x, origin->y}, step, grid_of<float, Corner>(*out),
                                                context->workspace);
                      });
}

void elv_horizon_defaults(ElvHorizonOptions* options, uint32_t size) {
    const HorizonOptions usual;
    write_sized({size, usual.patch_quads, usual.distance, usual.detail_distance, usual.morph_share}, options, size);
}

ElvStatus elv_horizon_create(ElvContext* context, const ElvHorizonOptions* options, const ElvHorizonSource* source,
                             ElvHorizon** out) {
    return attempt_on(context, read_sized("options", options, elv_horizon_defaults), {{"out", out}},
                      [&](const ElvHorizonOptions& given) -> Status {
                          HorizonOptions wanted{.distance = given.distance,
                                                .patch_quads = given.patch_quads,
                                                .detail_distance = given.detail_distance,
                                                .morph_share = given.morph_share,
                                                .limits = context->limits};
                          Buffer<ElvHorizonSource> kept{context->allocator};
                          if (source != nullptr) {
                              ELEVATION_TRY(require_all({{"fill", source->fill}}));
                              ELEVATION_TRY(kept.push_back(*source));
                              wanted.source = {kept.data(), fill_from};
                          }
                          ELEVATION_TRY(hand_over(*context, Horizon::create(wanted, context->allocator), out));
                          (*out)->source = std::move(kept);
                          return {};
                      });
}

void elv_horizon_destroy(ElvHorizon* horizon) { destroy(horizon); }

ElvStatus elv_horizon_stream(ElvContext* context, ElvHorizon* horizon, ElvWorld* world, const ElvPoint2* eye,
                             size_t budget, ElvStreamReport* report, uint32_t size) {
    return attempt(context, {{"horizon", horizon}, {"world", world}, {"eye", eye}}, [&]() -> Status {
        ELEVATION_TRY(require_report(report, size));
        const Result<HorizonReport> done =
            horizon->value.stream(world->value, {eye->x, eye->y}, context->workspace, budget);
        ELEVATION_TRY(done);
        horizon->changes = as_span_of<const ElvHorizonChange>(done->changes.data(), done->changes.size());
        report_stream(*context, *done, report, size);
        return {};
    });
}

const ElvHorizonChange* elv_horizon_changes(const ElvHorizon* horizon, size_t* count) {
    return expose<ElvHorizonChange>(horizon == nullptr ? std::span<const ElvHorizonChange>{} : horizon->changes, count);
}

void elv_horizon_clear(ElvHorizon* horizon) {
    if (horizon != nullptr) {
        horizon->value.clear();
        horizon->changes = {};
    }
}

ElvStatus elv_horizon_select(ElvContext* context, const ElvHorizon* horizon, const ElvFrustum* frustum,
                             ElvHorizonPatch* out, size_t capacity, size_t* written) {
    return attempt(context, {{"horizon", horizon}, array("out", out, capacity), {"written", written}}, [&] {
        return assign(*written, horizon->value.select(frustum_of(frustum), as_span_of<HorizonPatch>(out, capacity)));
    });
}

size_t elv_horizon_max_patches(const ElvHorizon* horizon) {
    return horizon == nullptr ? 0 : horizon->value.max_patches();
}

int32_t elv_horizon_patch_quads(const ElvHorizon* horizon) {
    return horizon == nullptr ? 0 : horizon->value.patch_quads();
}

ElvStatus elv_horizon_vertices(ElvContext* context, const ElvHorizon* horizon, const ElvHorizonPatch* patch,
                               ElvPoint3* out, size_t count) {
    return attempt(context, {{"horizon", horizon}, {"patch", patch}, {"out", out}}, [&]() -> Status {
        const std::int32_t across = horizon->value.patch_quads() + 1;
        const std::int32_t vertices = across * across;
        if (count != static_cast<std::size_t>(vertices)) {
            return Error{ErrorCode::size_mismatch, "count is ", count, ", and must be ", vertices};
        }
        const HorizonPatch drawn = detail::same_bits<HorizonPatch>(*patch);
        for (std::int32_t i = 0; i < vertices; ++i) {
            out[i] = detail::same_bits<ElvPoint3>(horizon->value.vertex(drawn, i % across, i / across));
        }
        return {};
    });
}

ElvStatus elv_horizon_pick(ElvContext* context, const ElvHorizon* horizon, const ElvRay* rays, size_t count,
                           ElvHit* out, const ElvPickOptions* options) {
    return attempt(context, {{"horizon", horizon}, array("rays", rays, count), array("out", out, count)}, [&] {
        return pick_each({rays, count}, out, options, [&](const Ray& ray, const PickOptions& wanted, std::size_t) {
            return horizon->value.pick(ray, wanted);
        });
    });
}

ElvStatus elv_horizon_texture(ElvContext* context, const ElvHorizon* horizon, uint32_t index, ElvGrid* out) {
    return attempt(context, {{"horizon", horizon}, {"out", out}}, [&]() -> Status {
        ELEVATION_TRY(detail::require_in_range("index", index, 0, std::int64_t{horizon->value.texture_count()} - 1));
        *out = view_of(horizon->value.texture(index));
        return {};
    });
}

uint32_t elv_horizon_texture_count(const ElvHorizon* horizon) {
    return horizon == nullptr ? 0 : horizon->value.texture_count();
}

double elv_horizon_exact_distance(const ElvHorizon* horizon) {
    return horizon == nullptr ? 0 : horizon->value.exact_distance();
}
