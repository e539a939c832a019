#include <elevation/render/hole_mask.hpp>
#include <elevation/render/normal_map.hpp>
#include <elevation/render/patch_mesh.hpp>

#include "arrays.hpp"
#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvPatchMesh : Handle<PatchMesh> {};
struct ElvHoleMask : Handle<HoleMask> {};

static_assert(offsetof(ElvPatchVertex, row) == offsetof(PatchVertex, row));
static_assert(ELV_HOLE_COVER_SOME == static_cast<int>(HoleCover::some) &&
              ELV_HOLE_COVER_ALL == static_cast<int>(HoleCover::all));

namespace {

/// Its size says where its values lie.
Samples<std::uint32_t> normals_in(const ElvGrid& grid, const Surface& surface) {
    const Grid<std::uint32_t> texels = grid_of<std::uint32_t>(grid);
    return {texels, texels.width() > surface.size().width ? Placement::corners : Placement::tile_centres};
}

Status require_mipmap(const HoleMask& mask, std::int32_t level) {
    return detail::require_in_range("level", level, 0, mask.levels() - 1);
}

} // namespace

ElvStatus elv_patch_mesh_create(ElvContext* context, int32_t patch_quads, const ElvFrame* frame, ElvPatchMesh** out) {
    return attempt_on(context, frame_of(frame), {{"out", out}}, [&](const Frame& engine) {
        return hand_over(*context, PatchMesh::create(patch_quads, engine, context->allocator), out);
    });
}

void elv_patch_mesh_destroy(ElvPatchMesh* mesh) { destroy(mesh); }

const ElvPatchVertex* elv_patch_mesh_vertices(const ElvPatchMesh* mesh, size_t* count) {
    return expose<ElvPatchVertex>(mesh == nullptr ? nullptr : &mesh->value.vertices, count);
}

const uint32_t* elv_patch_mesh_indices(const ElvPatchMesh* mesh, size_t* count) {
    return expose<std::uint32_t>(mesh == nullptr ? nullptr : &mesh->value.indices, count);
}

ElvStatus elv_place_patch(ElvContext* context, const ElvTerrain* terrain, const ElvPatchMesh* mesh,
                          const ElvLodPatch* patch, const ElvPoint3* eye, ElvFloat3* out, size_t count) {
    return attempt_on(context, surface_of(terrain),
                      {{"mesh", mesh}, {"patch", patch}, {"eye", eye}, array("out", out, count)},
                      [&](const Surface& surface) {
                          return place_patch(surface, mesh->value, detail::same_bits<LodPatch>(*patch),
                                             detail::same_bits<Point3>(*eye), as_span_of<Float3>(out, count));
                      });
}

ElvStatus elv_bake_normals(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out, const ElvRect* area) {
    return attempt_on(context, surface_of(terrain), {{"out", out, ELV_TYPE_UINT32}}, [&](const Surface& surface) {
        return bake_normals(surface, normals_in(*out, surface), context->workspace, rect_of(area));
    });
}

ElvStatus elv_update_normals(ElvContext* context, const ElvTerrain* terrain, const ElvRect* dirty, const ElvGrid* out,
                             ElvRect* written) {
    return attempt_on(context, surface_of(terrain), {{"out", out, ELV_TYPE_UINT32}}, [&](const Surface& surface) {
        return report(update_normals(surface, rect_of(dirty), normals_in(*out, surface), context->workspace), written);
    });
}

size_t elv_bake_normals_scratch_bytes(int32_t width, int32_t height) {
    return bake_normals_scratch_bytes({width, height});
}

ElvStatus elv_hole_mask_create(ElvContext* context, const ElvTerrain* terrain, int32_t levels, ElvHoleMask** out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) {
        return hand_over(*context, HoleMask::create(surface, context->workspace, levels, context->allocator), out);
    });
}

ElvStatus elv_hole_mask_update(ElvContext* context, ElvHoleMask* mask, const ElvTerrain* terrain, const ElvRect* dirty,
                               ElvRect* written) {
    return attempt_on(context, surface_of(terrain), {{"mask", mask}}, [&](const Surface& surface) {
        return report(mask->value.update(surface, rect_of(dirty), context->workspace), written);
    });
}

void elv_hole_mask_destroy(ElvHoleMask* mask) { destroy(mask); }

int32_t elv_hole_mask_levels(const ElvHoleMask* mask) { return mask == nullptr ? 0 : mask->value.levels(); }

ElvStatus elv_hole_mask_texels(ElvContext* context, const ElvHoleMask* mask, int32_t level, ElvGrid* out) {
    return attempt(context, {{"mask", mask}, {"out", out}}, [&]() -> Status {
        ELEVATION_TRY(require_mipmap(mask->value, level));
        *out = view_of(mask->value.texels(level));
        return {};
    });
}

ElvStatus elv_hole_mask_texels_over(ElvContext* context, const ElvHoleMask* mask, const ElvRect* tiles, int32_t level,
                                    ElvRect* out) {
    return attempt(context, {{"mask", mask}, {"tiles", tiles}, {"out", out}}, [&]() -> Status {
        ELEVATION_TRY(require_mipmap(mask->value, level));
        return report(mask->value.texels_over(rect_of(tiles), level), out);
    });
}

ElvStatus elv_hole_mask_cover(ElvContext* context, const ElvHoleMask* mask, const ElvRect* areas, size_t count,
                              uint8_t* out) {
    return attempt(context, {{"mask", mask}, array("areas", areas, count), array("out", out, count)}, [&] {
        for (const ElvRect& area : std::span{areas, count}) {
            *out++ = static_cast<std::uint8_t>(mask->value.cover(rect_of(&area)));
        }
        return Status{};
    });
}
