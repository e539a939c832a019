#version 330 core

uniform mat4 view_projection;

in vec4 vertex;
in vec2 uv0;

out vec2 from_centre;

void main() {
    from_centre = 2 * uv0 - 1;
    gl_Position = view_projection * vertex;
}
