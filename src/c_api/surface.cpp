#include "surface.hpp"
#include "arrays.hpp"

#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>
#include <elevation/surface/sides.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvHeight, footing) == offsetof(Height, footing));
static_assert(offsetof(ElvUv, v) == offsetof(Uv, v));
static_assert(offsetof(ElvHit, distance) == offsetof(Hit, distance) && offsetof(ElvHit, tile) == offsetof(Hit, tile) &&
              offsetof(ElvHit, normal) == offsetof(Hit, normal) && offsetof(ElvHit, kind) == offsetof(Hit, kind) &&
              offsetof(ElvHit, from_behind) == offsetof(Hit, from_behind));

namespace {

template <class Value, class Given, class Convert>
ElvStatus convert_each(ElvContext* context, const ElvFrame* frame, Given* values, std::size_t count, Convert convert) {
    return attempt_on(context, frame_of(frame), {array("the array", values, count)}, [&](const Frame& engine) {
        for (Given& value : std::span{values, count}) {
            value = detail::same_bits<Given>(convert(engine, detail::same_bits<Value>(value)));
        }
        return Status{};
    });
}

} // namespace

Status elevation::c::report(const Result<MeshSize>& size, ElvMeshSize* out) {
    ELEVATION_TRY(size);
    if (out != nullptr) {
        *out = {size->vertices, size->ground_triangles, size->wall_triangles};
    }
    return {};
}

Result<Frame> elevation::c::frame_of(const ElvFrame* frame) {
    const Result<ElvFrame> given = read_sized("frame", frame, elv_frame_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(detail::require_in_range("axes", given->axes, ELV_AXES_MAP, ELV_AXES_OGRE));
    constexpr std::array<Frame, 5> engines{Frame{}, Frame::unreal(), Frame::unity(), Frame::godot(), Frame::ogre()};
    Frame chosen = engines[static_cast<std::size_t>(given->axes)];
    if (is_missing(given->tile_size) || given->tile_size != 0) {
        ELEVATION_TRY(detail::require_positive("tile_size", given->tile_size));
        chosen.tile_size = given->tile_size;
    }
    chosen.origin = detail::same_bits<Point3>(given->origin);
    return chosen;
}

Result<PickOptions> elevation::c::pick_options_of(const ElvPickOptions* options) {
    const Result<ElvPickOptions> given = read_sized("options", options, elv_pick_defaults);
    ELEVATION_TRY(given);

    return PickOptions{given->max_distance, rect_of(&given->area), given->coherent != 0};
}

Result<MeshOptions> elevation::c::mesh_options_of(const ElvMeshOptions* options) {
    const Result<ElvMeshOptions> given = read_sized("options", options, elv_mesh_defaults);
    ELEVATION_TRY(given);
    MeshOptions wanted{.area = rect_of(&given->area), .cell_aspect = given->cell_aspect, .uvs = given->uvs != 0};
    ELEVATION_TRY(assign(wanted.frame, frame_of(given->frame)));
    return wanted;
}

ElvStatus elv_heights_at(ElvContext* context, const ElvTerrain* terrain, const ElvPoint2* points, size_t count,
                         ElvHeight* out) {
    return attempt_on(context, surface_of(terrain), {array("points", points, count), array("out", out, count)},
                      [&](const Surface& surface) -> Status {
                          ELEVATION_TRY(heights_at(surface, as_span_of<const Point2>(points, count),
                                                   as_span_of<Height>(out, count), context->workspace));
                          clear_reserved(out, count);
                          return {};
                      });
}

ElvStatus elv_normals_at(ElvContext* context, const ElvTerrain* terrain, const ElvPoint2* points, size_t count,
                         ElvFloat3* out) {
    return attempt_on(context, surface_of(terrain), {array("points", points, count), array("out", out, count)},
                      [&](const Surface& surface) {
                          return normals_at(surface, as_span_of<const Point2>(points, count),
                                            as_span_of<Float3>(out, count), context->workspace);
                      });
}

ElvStatus elv_pick_index_create(ElvContext* context, const ElvTerrain* terrain, ElvPickIndex** out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) {
        return hand_over(*context, PickIndex::create(surface, context->workspace, context->allocator), out);
    });
}

ElvStatus elv_pick_index_update(ElvContext* context, ElvPickIndex* index, const ElvTerrain* terrain,
                                const ElvRect* dirty) {
    return attempt_on(context, surface_of(terrain), {{"index", index}}, [&](const Surface& surface) {
        return index->value.update(surface, rect_of(dirty), context->workspace);
    });
}

void elv_pick_index_destroy(ElvPickIndex* index) { destroy(index); }

size_t elv_pick_index_memory_bytes(const ElvPickIndex* index) {
    return index == nullptr ? 0 : index->value.memory_bytes();
}

void elv_pick_defaults(ElvPickOptions* options, uint32_t size) {
    const PickOptions usual;
    write_sized({size, 0, usual.max_distance, detail::same_bits<ElvRect>(usual.area), usual.coherent, 0}, options,
                size);
}

ElvStatus elv_pick(ElvContext* context, const ElvTerrain* terrain, const ElvPickIndex* index, const ElvRay* rays,
                   size_t count, ElvHit* out, const ElvPickOptions* options) {
    return attempt_on(context, surface_of(terrain),
                      {{"index", index}, array("rays", rays, count), array("out", out, count)},
                      [&](const Surface& surface) -> Status {
                          const Result<PickOptions> wanted = pick_options_of(options);
                          ELEVATION_TRY(wanted);
                          ELEVATION_TRY(pick(surface, index->value, as_span_of<const Ray>(rays, count),
                                             as_span_of<Hit>(out, count), context->workspace, *wanted));
                          clear_reserved(out, count);
                          return {};
                      });
}

void elv_frame_defaults(ElvFrame* frame, uint32_t size) { write_sized({size, ELV_AXES_MAP, 0, {}}, frame, size); }

ElvStatus elv_rays_to_map(ElvContext* context, const ElvFrame* frame, ElvRay* rays, size_t count) {
    return convert_each<Ray>(context, frame, rays, count,
                             [](const Frame& engine, const Ray& ray) { return engine.to_map(ray); });
}

ElvStatus elv_rays_to_engine(ElvContext* context, const ElvFrame* frame, ElvRay* rays, size_t count) {
    return convert_each<Ray>(context, frame, rays, count,
                             [](const Frame& engine, const Ray& ray) { return engine.to_engine(ray); });
}

ElvStatus elv_points_to_map(ElvContext* context, const ElvFrame* frame, ElvPoint3* points, size_t count) {
    return convert_each<Point3>(context, frame, points, count,
                                [](const Frame& engine, Point3 point) { return engine.to_map(point); });
}

ElvStatus elv_points_to_engine(ElvContext* context, const ElvFrame* frame, ElvPoint3* points, size_t count) {
    return convert_each<Point3>(context, frame, points, count,
                                [](const Frame& engine, Point3 point) { return engine.to_engine(point); });
}

ElvStatus elv_normals_to_engine(ElvContext* context, const ElvFrame* frame, ElvFloat3* normals, size_t count) {
    return convert_each<Float3>(context, frame, normals, count,
                                [](const Frame& engine, Float3 normal) { return engine.normal_to_engine(normal); });
}

ElvStatus elv_normals_to_map(ElvContext* context, const ElvFrame* frame, ElvFloat3* normals, size_t count) {
    return convert_each<Float3>(context, frame, normals, count,
                                [](const Frame& engine, Float3 normal) { return engine.normal_to_map(normal); });
}

void elv_mesh_defaults(ElvMeshOptions* options, uint32_t size) {
    write_sized({size, 0, detail::same_bits<ElvRect>(everywhere), nullptr, 1, 0}, options, size);
}

ElvStatus elv_mesh_size(ElvContext* context, const ElvTerrain* terrain, const ElvMeshOptions* options,
                        ElvMeshSize* out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) -> Status {
        const Result<MeshOptions> wanted = mesh_options_of(options);
        ELEVATION_TRY(wanted);
        return report(mesh_size(surface, context->workspace, *wanted), out);
    });
}

ElvStatus elv_write_mesh(ElvContext* context, const ElvTerrain* terrain, ElvFloat3* positions, ElvFloat3* normals,
                         size_t vertex_count, uint32_t* indices, size_t index_count, const ElvMeshOptions* options,
                         ElvMeshSize* written) {
    return elv_write_mesh_with_uvs(context, terrain, positions, normals, nullptr, vertex_count, indices, index_count,
                                   options, written);
}

ElvStatus elv_write_mesh_with_uvs(ElvContext* context, const ElvTerrain* terrain, ElvFloat3* positions,
                                  ElvFloat3* normals, ElvUv* uvs, size_t vertex_count, uint32_t* indices,
                                  size_t index_count, const ElvMeshOptions* options, ElvMeshSize* written) {
    return attempt_on(context, surface_of(terrain),
                      {array("positions", positions, vertex_count), array("indices", indices, index_count)},
                      [&](const Surface& surface) -> Status {
                          const Result<MeshOptions> wanted = mesh_options_of(options);
                          ELEVATION_TRY(wanted);
                          MeshBuffers buffers = mesh_buffers_of(positions, normals, vertex_count, indices, index_count);
                          buffers.uvs = as_span_of<Uv>(uvs, uvs == nullptr ? 0 : vertex_count);
                          return report(write_mesh(surface, buffers, context->workspace, *wanted), written);
                      });
}

ElvStatus elv_mesh_area_of(ElvContext* context, const ElvRect* dirty, ElvRect* out) {
    return attempt(context, {{"out", out}}, [&] { return c::report(mesh_area_of(rect_of(dirty)), out); });
}

ElvStatus elv_mesh_create(ElvContext* context, const ElvTerrain* terrain, const ElvMeshOptions* options,
                          ElvMesh** out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) -> Status {
        Result<MeshOptions> wanted = mesh_options_of(options);
        ELEVATION_TRY(wanted);
        wanted->limits = context->limits;
        return hand_over(*context, Mesh::create(surface, context->workspace, *wanted, context->allocator), out);
    });
}

void elv_mesh_destroy(ElvMesh* mesh) { destroy(mesh); }

const ElvFloat3* elv_mesh_positions(const ElvMesh* mesh, size_t* count) {
    return expose<ElvFloat3>(mesh == nullptr ? nullptr : &mesh->value.positions, count);
}

const ElvFloat3* elv_mesh_normals(const ElvMesh* mesh, size_t* count) {
    return expose<ElvFloat3>(mesh == nullptr ? nullptr : &mesh->value.normals, count);
}

const ElvUv* elv_mesh_uvs(const ElvMesh* mesh, size_t* count) {
    return expose<ElvUv>(mesh == nullptr ? nullptr : &mesh->value.uvs, count);
}

const uint32_t* elv_mesh_indices(const ElvMesh* mesh, size_t* count) {
    return expose<std::uint32_t>(mesh == nullptr ? nullptr : &mesh->value.indices, count);
}

size_t elv_mesh_ground_triangles(const ElvMesh* mesh) { return mesh == nullptr ? 0 : mesh->value.ground_triangles; }

ElvStatus elv_close_sides(ElvContext* context, const ElvFloat3* positions, size_t vertex_count, const uint32_t* indices,
                          size_t index_count, double floor_height, const ElvFrame* frame, ElvMesh** out) {
    return attempt_on(
        context, frame_of(frame),
        {array("positions", positions, vertex_count), array("indices", indices, index_count), {"out", out}},
        [&](const Frame& engine) {
            const std::span<const Float3> vertices = as_span_of<const Float3>(positions, vertex_count);
            return hand_over(
                *context, close_sides(vertices, {indices, index_count}, floor_height, context->workspace, engine), out);
        });
}
