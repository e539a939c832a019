#version 330 core

uniform mat4 world;
uniform mat4 view_projection;

in vec4 vertex;
in vec3 normal;
in vec4 colour;

out vec3 place;
out vec3 facing;
out vec3 paint;

void main() {
    place = (world * vertex).xyz;
    facing = mat3(world) * normal;
    paint = colour.rgb;
    gl_Position = view_projection * vec4(place, 1);
}
