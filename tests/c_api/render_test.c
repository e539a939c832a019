/* Paint, and what a GPU needs to draw the ground, out to the horizon. */
#include "expect.h"

static void paint_stops_at_cliffs_and_is_saved(void) {
    const ElvPaint bare = {{0}, {ELV_PAINT_TOTAL}};
    const ElvPoint2 centre = {1.5, 1.5};
    const ElvPoint2 points[2] = {{1.99, 1.5}, {3.5, 1.5}};
    ElvPaint mixes[2][4];
    ElvPaint loaded[2][4];
    ElvTerrain terrain = terrace();
    ElvGround ground;
    ElvPaintBrush brush;
    ElvHistory* history = NULL;
    ElvRect dirty;
    for (int i = 0; i < 8; ++i) {
        mixes[i / 4][i % 4] = bare;
    }
    memset(&terrain.ramp, 0, sizeof terrain.ramp);
    elv_ground_defaults(&ground, sizeof ground);
    elv_paint_brush_defaults(&brush, sizeof brush);
    ground.paint = grid_of(mixes, 4, 2, ELV_TYPE_PAINT);
    ground.level = terrain.level;
    brush.material = 9;
    brush.softness = 0;
    brush.goal = 204;
    brush.stop_at_cliffs = 1;
    brush.within.area.y0 = 1;
    OK(elv_history_create(context, 1 << 16, &history));
    OK(elv_reserve(context, elv_paint_material_scratch_bytes(brush.radius)));
    const long before = allocations;
    OK(elv_paint_material(context, &ground, &brush, &centre, 1, history, &dirty));
    EXPECT(mixes[1][0].materials[0] == 9 && mixes[1][0].weights[0] == 204 && dirty.y1 == 2);
    EXPECT(mixes[1][2].materials[0] == 0 && mixes[0][1].materials[0] == 0);

    float shares[2];
    uint32_t splat[2][4];
    const ElvGrid texture = grid_of(splat, 4, 2, ELV_TYPE_UINT32);
    OK(elv_paint_shares_at(context, &ground.paint, points, 2, 9, &terrain, shares));
    NEAR(shares[0], 0.8);
    OK(elv_paint_shares_at(context, &ground.paint, points, 2, 9, NULL, shares));
    NEAR(shares[0], 0.8 * 0.51);
    OK(elv_bake_splat_map(context, &ground.paint, 0x02010900, &texture, NULL));
    EXPECT(shares[1] == 0 && splat[1][0] == (204 << 8 | 51) && splat[0][0] == 255 && allocations == before);

    ElvMap* map = NULL;
    const ElvGrid out = grid_of(loaded, 4, 2, ELV_TYPE_PAINT);
    const ElvGrid narrow = grid_of(loaded, 3, 2, ELV_TYPE_PAINT);
    OK(elv_map_create(context, &terrain, &map));
    EXPECT(elv_load_paint(context, map, &out) == ELV_NOT_FOUND);
    OK(elv_store_paint(context, map, &ground.paint));
    OK(elv_load_paint(context, map, &out));
    EXPECT(memcmp(mixes, loaded, sizeof mixes) == 0);
    FAILS(elv_load_paint(context, map, &narrow), ELV_SIZE_MISMATCH, "out");
    FAILS(elv_store_paint(context, map, &texture), ELV_INVALID_ARGUMENT, "ELV_TYPE_PAINT");
    elv_map_destroy(map);

    OK(elv_history_end_stroke(context, history, &ground));
    OK(elv_history_undo(context, history, &ground, NULL));
    EXPECT(memcmp(&mixes[1][0], &bare, sizeof bare) == 0);
    elv_history_destroy(history);

    /* Thinning a material that lies alone uncovers another, by a fifth of the whole here. */
    brush.material = brush.goal = 0;
    brush.under = 5;
    brush.rate = 0.4;
    brush.seconds = 0.5;
    OK(elv_paint_material(context, &ground, &brush, &centre, 1, NULL, NULL));
    EXPECT(mixes[1][0].materials[1] == 5 && mixes[1][0].weights[1] == 51);
}

static float heights[9][9];
static uint8_t holes[8][8];

/* It climbs to the east at 45 degrees. */
static ElvTerrain hillside(void) {
    ElvTerrain terrain;
    for (int i = 0; i < 81; ++i) {
        heights[i / 9][i % 9] = (float)(i % 9);
    }
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = terrain.height = 8;
    terrain.smooth = grid_of(heights, 9, 9, ELV_TYPE_FLOAT);
    terrain.holes = grid_of(holes, 8, 8, ELV_TYPE_UINT8);
    return terrain;
}

static void a_patch_lies_on_the_ground(void) {
    const ElvTerrain terrain = hillside();
    const ElvLodPatch patch = {{0, 0}, 1, 100, 200};
    const ElvPoint3 eye = {0, 0, 5};
    ElvPatchMesh* mesh = NULL;
    ElvFloat3 placed[81];
    size_t count = 0;
    OK(elv_patch_mesh_create(context, 8, NULL, &mesh));
    EXPECT(elv_patch_mesh_indices(mesh, &count) != NULL && count == 8 * 8 * 6);
    const ElvPatchVertex* vertices = elv_patch_mesh_vertices(mesh, &count);
    EXPECT(count == 81 && vertices[12].column == 3 && vertices[12].row == 1);
    OK(elv_place_patch(context, &terrain, mesh, &patch, &eye, placed, 81));
    EXPECT(placed[12].x == 3 && placed[12].y == 1 && placed[12].z == 3);
    EXPECT(elv_place_patch(context, &terrain, mesh, &patch, &eye, placed, 80) == ELV_SIZE_MISMATCH);
    elv_patch_mesh_destroy(mesh);
}

static void normals_and_holes_follow_an_edit(void) {
    const ElvTerrain terrain = hillside();
    uint32_t texels[9][9];
    const ElvGrid at_corners = grid_of(texels, 9, 9, ELV_TYPE_UINT32);
    ElvGrid at_tiles = grid_of(texels, 8, 8, ELV_TYPE_UINT32);
    ElvGrid mipmap;
    ElvHoleMask* mask = NULL;
    at_tiles.stride = 9;
    OK(elv_reserve(context, elv_bake_normals_scratch_bytes(8, 8)));
    OK(elv_hole_mask_create(context, &terrain, 3, &mask));
    const long before = allocations;
    OK(elv_bake_normals(context, &terrain, &at_corners, NULL));
    EXPECT(texels[8][8] == (151U | 512U << 10 | 873U << 20 | 3U << 30));

    const ElvRect areas[3] = {{4, 2, 6, 4}, {0, 0, 8, 8}, {0, 0, 4, 8}};
    ElvRect written;
    ElvRect upload;
    uint8_t cover[3];
    holes[2][4] = holes[2][5] = holes[3][4] = holes[3][5] = 1;
    OK(elv_update_normals(context, &terrain, &areas[0], &at_tiles, &written));
    EXPECT(texels[2][4] >> 30 == 0 && written.x0 <= 4 && written.x1 >= 6);
    OK(elv_hole_mask_update(context, mask, &terrain, &areas[0], &written));
    OK(elv_hole_mask_texels(context, mask, 1, &mipmap));
    OK(elv_hole_mask_texels_over(context, mask, &areas[0], 1, &upload));
    OK(elv_hole_mask_cover(context, mask, areas, 3, cover));
    EXPECT(((const uint8_t*)mipmap.data)[mipmap.stride + 2] == 255 && upload.x0 == 2 && upload.y1 == 2);
    EXPECT(cover[0] == ELV_HOLE_COVER_ALL && cover[1] == ELV_HOLE_COVER_SOME && cover[2] == ELV_HOLE_COVER_NONE);
    FAILS(elv_hole_mask_texels(context, mask, elv_hole_mask_levels(mask), &mipmap), ELV_INVALID_ARGUMENT, "level is 3");
    EXPECT(allocations == before);
    elv_hole_mask_destroy(mask);
}

static ElvStatus fill_with_hills(void* hills, const ElvCorner* origin, int32_t step, const ElvGrid* out) {
    return elv_generate_hills(context, hills, origin, step, out);
}

static void the_horizon_shows_pages_and_hills(void) {
    static ElvHorizonPatch patches[4096];
    ElvHills hills;
    ElvHorizonOptions options;
    ElvPageStorage* storage = NULL;
    ElvHorizon* horizon = NULL;
    const ElvHorizonSource source = {&hills, fill_with_hills};
    elv_hills_defaults(&hills, sizeof hills);
    elv_horizon_defaults(&options, sizeof options);
    hills.seed = 3;
    hills.amplitude = 20;
    options.distance = 300;
    options.detail_distance = 100;
    options.patch_quads = 16;
    OK(elv_page_storage_create_in_memory(context, NULL, &storage));
    ElvWorld* world = NULL;
    uint32_t key = 0;
    OK(elv_page_key_create(context, 0, 0, 0, &key));
    OK(elv_world_create(context, storage, NULL, &world));
    OK(elv_world_create_page(context, world, key, NULL, NULL, NULL));
    OK(elv_horizon_create(context, &options, &source, &horizon));

    const ElvPoint2 eye = {1, 1};
    ElvStreamReport report;
    size_t count = 0;
    hills.feature_size = 1;
    OK_WITH_MEMORY(elv_horizon_stream(context, horizon, world, &eye, SIZE_MAX, &report, sizeof report));
    EXPECT(report.trouble == ELV_INVALID_ARGUMENT && report.pending > 0);
    hills.feature_size = 50;
    OK_WITH_MEMORY(elv_horizon_stream(context, horizon, world, &eye, SIZE_MAX, &report, sizeof report));
    const ElvHorizonChange* changes = elv_horizon_changes(horizon, &count);
    EXPECT(report.trouble == ELV_OK && report.pending == 0 && count > 0 && changes[0].texels.x1 > 0);
    EXPECT(elv_horizon_exact_distance(horizon) > 30 && elv_horizon_patch_quads(horizon) == 16);

    const long before = allocations;
    const ElvCorner corner = {-9, -7};
    const ElvRay rays[2] = {{{-9, -7, 50}, {0, 0, -1}}, {{9, 7, 50}, {0, 0, -1}}};
    float hill = 0;
    const ElvGrid one = grid_of(&hill, 1, 1, ELV_TYPE_FLOAT);
    ElvHit hits[2];
    OK(elv_generate_hills(context, &hills, &corner, 1, &one));
    OK(elv_horizon_pick(context, horizon, rays, 2, hits, NULL));
    EXPECT(hill != 0 && hits[1].kind == ELV_HIT_GROUND);
    NEAR(hits[0].point.z, hill);
    NEAR(hits[1].point.z, 0);

    ElvPoint3 vertices[17 * 17];
    ElvGrid texture;
    OK(elv_horizon_select(context, horizon, NULL, patches, 4096, &count));
    EXPECT(count > 4 && count <= elv_horizon_max_patches(horizon));
    const ElvHorizonPatch* last = &patches[count - 1];
    OK(elv_horizon_vertices(context, horizon, last, vertices, 17 * 17));
    OK(elv_horizon_texture(context, horizon, last->texture, &texture));
    EXPECT(vertices[16].x == last->origin.x + 16 * last->step && texture.width == ELV_HORIZON_TEXTURE_SIDE);
    NEAR(vertices[0].z, ((const float*)texture.data)[last->texel.y * texture.stride + last->texel.x]);
    FAILS(elv_horizon_texture(context, horizon, elv_horizon_texture_count(horizon), &texture), ELV_INVALID_ARGUMENT,
          "index");
    elv_horizon_clear(horizon);
    OK(elv_horizon_select(context, horizon, NULL, patches, 4096, &count));
    EXPECT(count == 0 && allocations == before);
    elv_horizon_destroy(horizon);
    elv_world_destroy(world);
    elv_page_storage_destroy(storage);
}

int main(void) {
    begin();
    paint_stops_at_cliffs_and_is_saved();
    a_patch_lies_on_the_ground();
    normals_and_holes_follow_an_edit();
    the_horizon_shows_pages_and_hills();
    return finish();
}
