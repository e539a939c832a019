#version 330 core

// Paints the ground from what the map knows of it, with no image files.

uniform sampler2D tiles; // The height of each tile's middle, and whether it is a ramp, an obstacle or water.
uniform sampler2D sunlight;
uniform sampler2D fog;
uniform vec3 towards_sun;

in vec3 place;
in vec3 facing;

out vec4 pixel;

float hash(vec2 cell) {
    vec2 folded = fract(cell * vec2(0.3719, 0.6173)) * 37 + 5;
    return fract(folded.x * folded.y * (folded.x + folded.y) * 0.137);
}

float noise(vec2 at) {
    vec2 cell = floor(at);
    vec2 share = smoothstep(0, 1, at - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1), share.x), share.y);
}

float blurred(sampler2D image, vec2 uv, vec2 reach) {
    vec2 turned = vec2(reach.x, -reach.y);
    return (texture(image, uv + reach).r + texture(image, uv - reach).r + texture(image, uv + turned).r +
            texture(image, uv - turned).r) / 4;
}

void main() {
    vec3 normal = normalize(facing);
    vec2 on_map = vec2(place.x, -place.z);
    vec2 texel = 1.0 / textureSize(tiles, 0);
    vec2 uv = on_map * texel;
    vec4 tile = texture(tiles, uv);
    bool wall = normal.y < 0.02;

    // Blending the tiles' heights rounds off each cliff, so the real ground is above that at a lip and below it at a foot.
    float proud = place.y - tile.r;
    vec2 skin = wall ? vec2(on_map.x + on_map.y, place.y) : on_map;
    float broad = noise(on_map * 0.17);
    float patchy = noise(skin * 1.3);
    float fine = noise(skin * 5.1);

    float strata = noise(vec2(skin.x * 0.9, place.y * 7 + patchy * 2.5));
    vec3 rock = mix(vec3(0.17, 0.145, 0.13), vec3(0.46, 0.4, 0.33), 0.65 * strata + 0.35 * fine);

    float upland = 0.5 - 0.5 * cos(place.y * 0.55);
    vec3 colour = mix(vec3(0.09, 0.24, 0.06), vec3(0.33, 0.39, 0.1), 0.7 * upland + 0.3 * broad);
    colour *= 0.88 + 0.13 * patchy + 0.11 * fine;
    vec3 earth = vec3(0.47, 0.34, 0.18) * (0.85 + 0.15 * fine + 0.12 * sin(place.y * 25 + patchy * 3));
    colour = mix(colour, earth, smoothstep(0.35, 0.75, tile.g + 0.4 * (patchy - 0.5) + 0.15 * (fine - 0.5)));
    colour = mix(colour, vec3(0.025, 0.09, 0.04) * (0.5 + fine), smoothstep(0.35, 0.65, tile.b + 0.4 * (patchy - 0.5)));
    colour = mix(colour, vec3(0.04, 0.17, 0.32), smoothstep(0.35, 0.65, tile.a));

    float sun = blurred(sunlight, uv, 0.5 / textureSize(sunlight, 0));
    if (wall) {
        colour = rock * (0.8 + 0.7 * clamp(proud, -0.5, 0.5));
        normal = normalize(normal + vec3(patchy - 0.5, 0.25 + strata - 0.5, 0.5 - fine) * 0.6);
        sun = 1;
    } else {
        float bare = max(smoothstep(0.2, 0.36, proud + 0.3 * (patchy - 0.5) + 0.15 * (fine - 0.5)),
                         1 - smoothstep(0.55, 0.7, normal.y));
        colour = mix(colour, mix(rock, vec3(0.44, 0.4, 0.33), 0.5), bare * (1 - tile.g));
        colour *= 1 + clamp(proud, -0.5, 0);
        // Gentle hills show better with their slopes exaggerated.
        normal = normalize(normal * vec3(1, mix(0.45, 1.0, smoothstep(0.0, 0.12, 1 - normal.y)), 1));
    }
    colour *= vec3(0.3, 0.36, 0.48) + vec3(1.35, 1.2, 0.95) * sun * max(dot(normal, towards_sun), 0);

    float seen = (blurred(fog, uv, 0.5 * texel) + blurred(fog, uv, 1.4 * texel)) / 2;
    vec3 dusk = mix(colour, vec3(dot(colour, vec3(0.3, 0.6, 0.1))), 0.6) * vec3(0.2, 0.26, 0.38) + vec3(0.004, 0.006, 0.012);
    pixel = vec4(sqrt(mix(dusk, colour, seen * (0.4 + 0.6 * seen))), 1);
}
