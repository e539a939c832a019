#pragma once

// Meshes for other programs. Both formats keep the ground and the walls apart, so that each can have its own material.
// A mesh may lack normals and texture coordinates. One with no triangles, an index out of range or a value that is not
// finite is an error.
// Both formats wind a triangle anticlockwise round its normal. A mesh that is wound the other way for an engine is
// turned back as it is written, if it has normals to tell by.

#include <elevation/surface/mesh.hpp>

namespace elevation {

/// Writes Wavefront OBJ, with the groups `ground` and `walls`. Every float reads back exactly.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> encode_obj(const Mesh& mesh, Allocator allocator = {});

/// Writes binary glTF 2.0, of up to 4 GiB. The mesh is right-handed, as the default `Frame`, `Frame::godot` and
/// `Frame::ogre` make it. Its vertices are stored as they are, and its node turns `up` to glTF's y.
/// glTF counts `v` down from the top of a picture, so it is written as 1 − `v`.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> encode_glb(const Mesh& mesh, UpAxis up = UpAxis::z,
                                                                 Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/mesh_files.ipp>
#endif
