#include "lod.hpp"
#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvHalfSpace, offset) == offsetof(HalfSpace, offset));
static_assert(offsetof(ElvLodPatch, step) == offsetof(LodPatch, step) &&
              offsetof(ElvLodPatch, morph_start) == offsetof(LodPatch, morph_start) &&
              offsetof(ElvLodPatch, morph_end) == offsetof(LodPatch, morph_end));

Result<LodOptions> elevation::c::lod_options_of(const ElvLodOptions* options) {
    const Result<ElvLodOptions> given = read_sized("options", options, elv_lod_defaults);
    ELEVATION_TRY(given);
    return LodOptions{given->patch_quads, given->detail_distance, given->morph_share};
}

ElvStatus elv_frustum_of_matrix(ElvContext* context, const double* matrix, size_t count, const ElvFrame* frame,
                                ElvFrustum* out) {
    return attempt_on(context, frame_of(frame), {array("matrix", matrix, count), {"out", out}},
                      [&](const Frame& engine) -> Status {
                          std::array<double, 16> rows{};
                          if (count != rows.size()) {
                              return Error{ErrorCode::size_mismatch, "matrix has ", count, " values, and must have 16"};
                          }
                          std::memcpy(rows.data(), matrix, sizeof rows);
                          *out = detail::same_bits<ElvFrustum>(Frustum::of_matrix(rows, engine));
                          return {};
                      });
}

ElvStatus elv_frustum_may_see(ElvContext* context, const ElvFrustum* frustum, const ElvPoint3* low,
                              const ElvPoint3* high, size_t count, uint8_t* out) {
    return attempt(
        context, {{"frustum", frustum}, array("low", low, count), array("high", high, count), array("out", out, count)},
        [&] {
            const Frustum seen = frustum_of(frustum);
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = seen.may_see(detail::same_bits<Point3>(low[i]), detail::same_bits<Point3>(high[i])) ? 1 : 0;
            }
            return Status{};
        });
}

void elv_lod_defaults(ElvLodOptions* options, uint32_t size) {
    const LodOptions usual;
    write_sized({size, usual.patch_quads, usual.detail_distance, usual.morph_share}, options, size);
}

ElvStatus elv_lod_tree_create(ElvContext* context, const ElvTerrain* terrain, const ElvLodOptions* options,
                              ElvLodTree** out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) -> Status {
        const Result<LodOptions> wanted = lod_options_of(options);
        ELEVATION_TRY(wanted);
        return hand_over(*context, LodTree::create(surface, *wanted, context->allocator), out);
    });
}

ElvStatus elv_lod_tree_update(ElvContext* context, ElvLodTree* tree, const ElvTerrain* terrain, const ElvRect* dirty) {
    return attempt_on(context, surface_of(terrain), {{"tree", tree}},
                      [&](const Surface& surface) { return tree->value.update(surface, rect_of(dirty)); });
}

void elv_lod_tree_destroy(ElvLodTree* tree) { destroy(tree); }

size_t elv_lod_tree_max_patches(const ElvLodTree* tree) { return tree == nullptr ? 0 : tree->value.max_patches(); }
int32_t elv_lod_tree_patch_quads(const ElvLodTree* tree) { return tree == nullptr ? 0 : tree->value.patch_quads(); }

ElvStatus elv_lod_tree_select(ElvContext* context, const ElvLodTree* tree, const ElvPoint3* eye,
                              const ElvFrustum* frustum, ElvLodPatch* out, size_t capacity, size_t* written) {
    return attempt(context, {{"tree", tree}, {"eye", eye}, array("out", out, capacity), {"written", written}}, [&] {
        return assign(*written, tree->value.select(detail::same_bits<Point3>(*eye), frustum_of(frustum),
                                                   as_span_of<LodPatch>(out, capacity)));
    });
}

ElvStatus elv_lod_vertex(ElvContext* context, const ElvTerrain* terrain, const ElvLodPatch* patch,
                         const ElvCorner* vertices, size_t count, const ElvPoint3* eye, ElvPoint3* out) {
    return attempt_on(context, surface_of(terrain),
                      {{"patch", patch}, array("vertices", vertices, count), {"eye", eye}, array("out", out, count)},
                      [&](const Surface& surface) {
                          const auto instance = detail::same_bits<LodPatch>(*patch);
                          const auto from = detail::same_bits<Point3>(*eye);
                          return answer_each<Corner>(vertices, count, out, [&](Corner vertex) {
                              return detail::same_bits<ElvPoint3>(
                                  lod_vertex(surface, instance, vertex.x, vertex.y, from));
                          });
                      });
}
