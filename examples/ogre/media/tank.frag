#version 330 core

uniform vec3 towards_sun;

in vec3 facing;
in vec3 paint;

out vec4 pixel;

void main() {
    vec3 normal = normalize(facing);
    pixel = vec4(sqrt(paint * (0.3 + 0.1 * normal.y + max(dot(normal, towards_sun), 0))), 1);
}
