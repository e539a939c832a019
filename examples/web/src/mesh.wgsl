// Follows ground.wgsl, whose own vertex stage draws a heightmap. Cliffs need the library's mesh.

@vertex
fn place_mesh_vertex(@location(0) position: vec3f) -> Vertex {
    var vertex: Vertex;
    vertex.clip = look.to_clip * vec4f(from_eye(position.xy, position.z), 1.0);
    vertex.at = position.xy;
    return vertex;
}
