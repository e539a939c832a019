#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/surface/lod.hpp>

namespace elevation {

/// A vertex of the patch, as a GPU takes it: `uint16x2`. Both run from 0 to the patch's quads.
struct PatchVertex {
    std::uint16_t column = 0;
    std::uint16_t row = 0;

    friend constexpr bool operator==(PatchVertex, PatchVertex) = default;
};

/// The one grid that every `LodPatch` is drawn with, as an instance. Upload it once.
struct PatchMesh {
    std::int32_t quads = 0; ///< Along a side.

    /// Row by row from the south, so a shader may do without them: vertex i is in column i % (`quads` + 1).
    Buffer<PatchVertex> vertices{};

    /// Three a triangle, with each quad split from south-west to north-east as a tile is. They run in narrow bands, for
    /// the GPU's cache of vertices. Up to 128 quads, each fits in 16 bits.
    Buffer<std::uint32_t> indices{};

    /// `patch_quads` is that of `LodOptions`. Triangles face up once their vertices are in `frame`.
    [[nodiscard]] ELEVATION_API static Result<PatchMesh> create(std::int32_t patch_quads, const Frame& frame = {},
                                                                Allocator allocator = {});

    [[nodiscard]] std::size_t triangles() const { return indices.size() / 3; }
};

/// A vertex this far through its morph is taken to have arrived, so that a float's rounding opens no crack.
inline constexpr float morph_arrival = 1023.0F / 1024;

/// The vertex shader, step for step and in floats: writes where each of `mesh.vertices` is drawn for one patch, in the
/// map's space. Patches that meet get the same bits along their seam. It is `lod_vertex` but for rounding and
/// `morph_arrival`, and needs no filtering of the texture. z is missing beside a missing height. Allocates nothing.
[[nodiscard]] ELEVATION_API Status place_patch(const Surface& surface, const PatchMesh& mesh, const LodPatch& patch,
                                               Point3 eye, std::span<Float3> out);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/render/patch_mesh.ipp>
#endif
