#version 330 core

uniform vec4 tint;
uniform vec4 band; // The inner and outer radius, their softness, and an exponent: 2 is round, more is squarer.

in vec2 from_centre;

out vec4 pixel;

void main() {
    vec2 powers = pow(abs(from_centre), band.ww);
    float radius = pow(powers.x + powers.y, 1 / band.w);
    vec2 past = smoothstep(band.xy - band.z, band.xy + band.z, vec2(radius));
    pixel = vec4(tint.rgb, tint.a * (past.x - past.y));
}
