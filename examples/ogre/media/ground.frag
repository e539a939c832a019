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
    uvec2 whole = uvec2(ivec2(cell));
    uint bits = whole.x * 0x9E3779B1u + whole.y * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
    return float(bits >> 8) / 16777216;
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

    // The blended heights round off each cliff, so the real ground is above them at a lip and below them at a foot.
    float proud = place.y - tile.r;
    vec2 skin = wall ? vec2(on_map.x + on_map.y, place.y) : on_map;
    float broad = noise(on_map * 0.17);
    float patchy = noise(skin * 1.3);
    float fine = noise(skin * 5.1);

    // Rock is beds of warped blocks, each with its own shade and tilt, and dark joints between them.
    vec2 bed = vec2(skin.x * 1.7 + fine * 0.35, skin.y * 2.6 + patchy * 1.5);
    bed.x += 3 * hash(vec2(0, floor(bed.y)));
    float block = hash(floor(bed));
    vec2 inside = fract(bed) - 0.5;
    float joint = smoothstep(0.36, 0.5, max(abs(inside.x), abs(inside.y)));
    vec3 rock = mix(vec3(0.2, 0.18, 0.165), vec3(0.46, 0.41, 0.34), 0.5 * block + 0.5 * fine);

    float upland = 0.5 - 0.5 * cos(place.y * 0.55);
    vec3 colour = mix(vec3(0.07, 0.2, 0.06), vec3(0.25, 0.33, 0.085), 0.7 * upland + 0.3 * broad);
    colour *= 0.88 + 0.13 * patchy + 0.11 * fine;
    vec3 earth = vec3(0.4, 0.29, 0.15) * (0.85 + 0.2 * fine + 0.07 * sin(place.y * 25 + patchy * 3));
    colour = mix(colour, earth, smoothstep(0.35, 0.75, tile.g + 0.4 * (patchy - 0.5) + 0.15 * (fine - 0.5)));
    colour = mix(colour, vec3(0.025, 0.09, 0.04) * (0.5 + fine), smoothstep(0.35, 0.65, tile.b + 0.4 * (patchy - 0.5)));
    colour = mix(colour, vec3(0.04, 0.17, 0.32), smoothstep(0.35, 0.65, tile.a));

    float sun = blurred(sunlight, uv, 0.5 / textureSize(sunlight, 0));
    if (wall) {
        colour = rock * (0.9 + 0.7 * clamp(proud, -0.5, 0.5)) * (1 - 0.5 * joint * patchy);
        normal = normalize(normal + vec3(block - 0.5, 0.25 + inside.y, 0.5 - fine) * 0.6);
        sun = 1;
    } else {
        float bare = max(smoothstep(0.2, 0.36, proud + 0.3 * (patchy - 0.5) + 0.15 * (fine - 0.5)),
                         1 - smoothstep(0.55, 0.7, normal.y));
        colour = mix(colour, mix(rock, vec3(0.44, 0.4, 0.33), 0.5), bare * (1 - tile.g));
        colour *= 1 + clamp(proud, -0.5, 0);
        // Gentle hills show better with their slopes exaggerated.
        normal = normalize(normal * vec3(1, mix(0.38, 1.0, smoothstep(0.0, 0.12, 1 - normal.y)), 1));
    }
    colour *= vec3(0.3, 0.36, 0.48) + vec3(1.35, 1.2, 0.95) * sun * max(dot(normal, towards_sun), 0);

    float seen = (blurred(fog, uv, 0.5 * texel) + blurred(fog, uv, 1.4 * texel)) / 2;
    vec3 grey = vec3(dot(colour, vec3(0.3, 0.6, 0.1)));
    vec3 dusk = mix(colour, grey, 0.6) * vec3(0.2, 0.26, 0.38) + vec3(0.004, 0.006, 0.012);
    pixel = vec4(sqrt(mix(dusk, colour, seen * (0.4 + 0.6 * seen))), 1);
}
