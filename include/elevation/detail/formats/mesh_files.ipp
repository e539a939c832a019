#pragma once

#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/formats/mesh_files.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace mesh_files {

/// The ground or the walls.
struct Part {
    std::string_view name;
    std::string_view colour; ///< Linear RGBA.
    std::span<const std::uint32_t> indices;
};

inline std::array<Part, 2> parts_of(const Mesh& mesh) {
    const std::span<const std::uint32_t> indices = mesh.indices;
    return {{{"ground", "0.2,0.33,0.1,1", indices.first(3 * mesh.ground_triangles)},
             {"walls", "0.24,0.19,0.15,1", indices.subspan(3 * mesh.ground_triangles)}}};
}

inline Status require_finite_vectors(const char* name, const Buffer<Float3>& vectors) {
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (!all_finite(vectors[i].x, vectors[i].y, vectors[i].z)) {
            return Error{ErrorCode::invalid_argument, "the ", name, " of vertex ", i, " is not finite"};
        }
    }
    return {};
}

inline Status require_sound(const Mesh& mesh) {
    const std::size_t vertices = mesh.positions.size();
    if (mesh.indices.empty()) {
        return Error{ErrorCode::invalid_argument, "the mesh has no triangles"};
    }
    if (mesh.indices.size() % 3 != 0 || mesh.ground_triangles > mesh.triangles()) {
        return Error{ErrorCode::size_mismatch, "the mesh's ",
                     mesh.indices.size(),      " indices are not whole triangles, ",
                     mesh.ground_triangles,    " of them ground"};
    }
    if (!mesh.normals.empty() && mesh.normals.size() != vertices) {
        return Error{ErrorCode::size_mismatch, "the mesh has ", mesh.normals.size(),
                     " normals for ",          vertices,        " vertices"};
    }
    if (!mesh.uvs.empty() && mesh.uvs.size() != vertices) {
        return Error{ErrorCode::size_mismatch, "the mesh has ", mesh.uvs.size(), " uvs for ", vertices, " vertices"};
    }
    for (std::size_t i = 0; i < mesh.uvs.size(); ++i) {
        if (!all_finite(mesh.uvs[i].u, mesh.uvs[i].v)) {
            return Error{ErrorCode::invalid_argument, "the uv of vertex ", i, " is not finite"};
        }
    }
    if (const std::uint32_t last = *std::max_element(mesh.indices.begin(), mesh.indices.end()); last >= vertices) {
        return Error{ErrorCode::invalid_argument, "the mesh uses vertex ", last, ", and has ", vertices};
    }
    ELEVATION_TRY(require_finite_vectors("position", mesh.positions));
    return require_finite_vectors("normal", mesh.normals);
}

/// Whether the triangles run clockwise round their normals, as they do for some engines and in neither format.
inline bool runs_clockwise(const Mesh& mesh) {
    const auto point = [&mesh](std::size_t i) {
        const Float3 at = mesh.positions[mesh.indices[i]];
        return Point3{at.x, at.y, at.z};
    };
    double agreement = 0;
    for (std::size_t i = 0; !mesh.normals.empty() && i < mesh.indices.size(); i += 3) {
        const Float3 normal = mesh.normals[mesh.indices[i]];
        agreement += dot(cross(point(i + 1) - point(i), point(i + 2) - point(i)), {normal.x, normal.y, normal.z});
    }
    return agreement < 0;
}

/// Index `i` of triangles that are `reversed` or not.
inline std::uint32_t index_at(std::span<const std::uint32_t> indices, std::size_t i, bool reversed) {
    return indices[reversed ? i - i % 3 + (3 - i % 3) % 3 : i];
}

/// Positions and normals, which come before any texture coordinates.
inline std::size_t vector_attributes(const Mesh& mesh) { return mesh.normals.empty() ? 1 : 2; }
inline std::size_t all_attributes(const Mesh& mesh) { return vector_attributes(mesh) + (mesh.uvs.empty() ? 0 : 1); }

inline void describe_primitives(ByteWriter& json, const Mesh& mesh, std::span<const Part> parts) {
    json.text(R"("meshes":[{"name":"terrain","primitives":[)");
    for (std::size_t i = 0; i < parts.size(); ++i) {
        json.text(i == 0 ? "" : ",", R"({"attributes":{"POSITION":0)", mesh.normals.empty() ? "" : R"(,"NORMAL":1)");
        if (!mesh.uvs.empty()) {
            json.text(R"(,"TEXCOORD_0":)", vector_attributes(mesh));
        }
        json.text(R"(},"indices":)", all_attributes(mesh) + i, R"(,"material":)", i, "}");
    }
    json.text(R"(]}],"materials":[)");
    for (std::size_t i = 0; i < parts.size(); ++i) {
        json.text(i == 0 ? "" : ",", R"({"name":")", parts[i].name,
                  R"(","pbrMetallicRoughness":{"metallicFactor":0,"baseColorFactor":[)", parts[i].colour, "]}}");
    }
    json.text("],");
}

/// The binary chunk holds the positions, the normals, the uvs and the indices, each under a view of its own.
inline void describe_buffers(ByteWriter& json, const Mesh& mesh, std::span<const Part> parts, std::uint64_t length) {
    Float3 low = mesh.positions[0];
    Float3 high = low;
    for (const Float3 at : mesh.positions) {
        low = {smaller(low.x, at.x), smaller(low.y, at.y), smaller(low.z, at.z)};
        high = {larger(high.x, at.x), larger(high.y, at.y), larger(high.z, at.z)};
    }
    const std::size_t vertices = mesh.positions.size();
    const std::size_t vectors = vector_attributes(mesh);
    json.text(R"("accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":)", vertices, R"(,"min":[)",
              double{low.x}, ",", double{low.y}, ",", double{low.z}, R"(],"max":[)", double{high.x}, ",",
              double{high.y}, ",", double{high.z}, "]}");
    if (!mesh.normals.empty()) {
        json.text(R"(,{"bufferView":1,"componentType":5126,"type":"VEC3","count":)", vertices, "}");
    }
    if (!mesh.uvs.empty()) {
        json.text(R"(,{"bufferView":)", vectors, R"(,"componentType":5126,"type":"VEC2","count":)", vertices, "}");
    }
    for (const Part& part : parts) {
        json.text(R"(,{"bufferView":)", all_attributes(mesh), R"(,"byteOffset":)",
                  (part.indices.data() - mesh.indices.data()) * 4, R"(,"componentType":5125,"type":"SCALAR","count":)",
                  part.indices.size(), "}");
    }
    json.text(R"(],"bufferViews":[)");
    std::size_t offset = 0;
    for (std::size_t i = 0; i < all_attributes(mesh); ++i) {
        const std::size_t stride = i < vectors ? sizeof(Float3) : sizeof(Uv);
        json.text(R"({"buffer":0,"target":34962,"byteStride":)", stride, R"(,"byteOffset":)", offset,
                  R"(,"byteLength":)", vertices * stride, "},");
        offset += vertices * stride;
    }
    json.text(R"({"buffer":0,"target":34963,"byteOffset":)", offset, R"(,"byteLength":)", mesh.indices.size() * 4,
              R"(}],"buffers":[{"byteLength":)", length, "}]");
}

inline Result<Buffer<std::byte>> describe(const Mesh& mesh, UpAxis up, std::uint64_t length, Allocator allocator) {
    const std::array<Part, 2> both = parts_of(mesh);
    std::span<const Part> parts = both;
    if (both[0].indices.empty() || both[1].indices.empty()) {
        parts = parts.subspan(both[0].indices.empty() ? 1 : 0, 1);
    }
    ByteWriter json{allocator};
    json.text(R"({"asset":{"version":"2.0","generator":"elevation"},"scene":0,"scenes":[{"nodes":[0]}],)",
              R"("nodes":[{"name":"terrain","mesh":0)",
              up == UpAxis::z ? R"(,"rotation":[-0.7071067811865476,0,0,0.7071067811865476])" : "", "}],");
    describe_primitives(json, mesh, parts);
    describe_buffers(json, mesh, parts, length);
    json.text("}");
    json.text(std::string_view{"   "}.substr(0, (4 - json.size() % 4) % 4));
    return json.finish();
}

} // namespace mesh_files
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Buffer<std::byte>> encode_obj(const Mesh& mesh, Allocator allocator) {
    ELEVATION_TRY(detail::mesh_files::require_sound(mesh));
    detail::ByteWriter out{allocator};
    for (const Float3 position : mesh.positions) {
        out.text("v ", position.x, " ", position.y, " ", position.z, "\n");
    }
    for (const Uv uv : mesh.uvs) {
        out.text("vt ", uv.u, " ", uv.v, "\n");
    }
    for (const Float3 normal : mesh.normals) {
        out.text("vn ", normal.x, " ", normal.y, " ", normal.z, "\n");
    }
    const bool reversed = detail::mesh_files::runs_clockwise(mesh);
    for (const detail::mesh_files::Part& part : detail::mesh_files::parts_of(mesh)) {
        if (!part.indices.empty()) {
            out.text("g ", part.name, "\n");
        }
        for (std::size_t i = 0; i < part.indices.size(); ++i) {
            const std::uint64_t vertex = std::uint64_t{detail::mesh_files::index_at(part.indices, i, reversed)} + 1;
            out.text(i % 3 == 0 ? "f " : "", vertex);
            if (!mesh.uvs.empty()) {
                out.text("/", vertex);
            }
            if (!mesh.normals.empty()) {
                out.text(mesh.uvs.empty() ? "//" : "/", vertex);
            }
            out.text(i % 3 == 2 ? "\n" : " ");
        }
    }
    return out.finish();
}

ELEVATION_API Result<Buffer<std::byte>> encode_glb(const Mesh& mesh, UpAxis up, Allocator allocator) {
    ELEVATION_TRY(detail::mesh_files::require_sound(mesh));
    const std::uint64_t binary_bytes = std::uint64_t{mesh.positions.size() + mesh.normals.size()} * sizeof(Float3) +
                                       std::uint64_t{mesh.uvs.size()} * sizeof(Uv) +
                                       std::uint64_t{mesh.indices.size()} * 4;
    Buffer<std::byte> json;
    ELEVATION_TRY(assign(json, detail::mesh_files::describe(mesh, up, binary_bytes, allocator)));
    constexpr std::uint64_t header_bytes = 12 + 8 + 8;
    const std::uint64_t length = header_bytes + json.size() + binary_bytes;
    if (length > UINT32_MAX) {
        return Error{ErrorCode::too_large, "the mesh takes ", length, " bytes, and binary glTF holds 4 GiB"};
    }
    detail::ByteWriter out{allocator};
    out.reserve(length);
    out.text("glTF");
    out.binary(std::uint32_t{2});
    out.binary(static_cast<std::uint32_t>(length));
    out.binary(static_cast<std::uint32_t>(json.size()));
    out.text("JSON");
    out.bytes(json);
    out.binary(static_cast<std::uint32_t>(binary_bytes));
    out.text(std::string_view{"BIN\0", 4});
    for (const Buffer<Float3>* const vectors : {&mesh.positions, &mesh.normals}) {
        for (const Float3 vector : *vectors) {
            const std::array<float, 3> axes{vector.x, vector.y, vector.z};
            out.binary(std::span<const float>{axes});
        }
    }
    for (const Uv uv : mesh.uvs) {
        out.binary(uv.u);
        out.binary(1 - uv.v);
    }
    const bool reversed = detail::mesh_files::runs_clockwise(mesh);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        out.binary(detail::mesh_files::index_at(mesh.indices, i, reversed));
    }
    return out.finish();
}

} // namespace elevation
