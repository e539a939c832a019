/* Sprites, level of detail, draping, cameras and meshes. */
#include "expect.h"

static void sprites_follow_the_cliffs(void) {
    ElvTerrain terrain = terrace();
    const ElvTile tiles[2] = {{2, 1}, {2, 0}};
    const ElvRect ramp = {1, 0, 3, 1};
    uint8_t bytes[2][4];
    uint8_t codes[2];
    const ElvGrid out = grid_of(bytes, 4, 2, ELV_TYPE_UINT8);
    ElvLip lips[2];
    ElvRect written;
    size_t count = 0;
    OK(elv_lip_at(context, &terrain, tiles, 2, ELV_DIRECTION_WEST, lips));
    EXPECT(lips[0].exists && lips[0].from.y == 2 && lips[0].to.y == 1 && lips[0].normal.x == -1 && !lips[1].exists);
    EXPECT(lips[0].top[0] == 1 && lips[0].foot[0] == 0);
    FAILS(elv_lip_at(context, &terrain, tiles, 2, 8, lips), ELV_INVALID_ARGUMENT, "side is 8");
    OK(elv_bake_lips(context, &terrain, &out, NULL));
    EXPECT(bytes[1][2] == ELV_EXIT_WEST && !(bytes[0][2] & ELV_EXIT_WEST));
    terrain.ramp.data = NULL;
    OK(elv_update_lips(context, &terrain, &ramp, &out, &written));
    EXPECT(bytes[0][2] == ELV_EXIT_WEST && written.x0 == 0 && written.x1 == 4);

    const uint8_t* const neighbours = elv_autotile_neighbours(&count);
    EXPECT(count == ELV_AUTOTILE_COUNT && neighbours[46] == 255);
    const uint8_t west_edge = elv_autotile_codes(&count)[255 - ELV_EXIT_WEST];
    EXPECT(count == 256 && neighbours[west_edge] == 0xC7);
    OK(elv_autotile_at(context, &terrain, tiles, 2, codes));
    OK(elv_bake_autotiles(context, &terrain, &out, NULL));
    EXPECT(codes[0] == west_edge && bytes[1][2] == west_edge && bytes[1][1] == 46);
    OK(elv_autotile_at_from_kinds(context, &terrain.level, 2, tiles, 2, codes));
    OK(elv_bake_autotiles_from_kinds(context, &terrain.level, 1, &out, NULL));
    EXPECT(codes[0] == 46 && bytes[1][2] == west_edge && bytes[1][1] != 46);
    OK(elv_update_autotiles_from_kinds(context, &terrain.level, 2, &ramp, &out, NULL));
    EXPECT(bytes[1][2] == 46);
    OK(elv_update_autotiles(context, &terrain, &ramp, &out, &written));
    EXPECT(bytes[1][2] == west_edge && written.y1 == 2);

    const ElvFinePoint bases[2] = {{0, 0, 0}, {0, 300, 0}};
    uint64_t south[2];
    uint64_t north[2];
    uint64_t decal = 0;
    OK(elv_depth_key(context, bases, 2, ELV_DEPTH_LAYER_STANDING, ELV_DIRECTION_SOUTH, south));
    OK(elv_depth_key(context, bases, 2, ELV_DEPTH_LAYER_STANDING, ELV_DIRECTION_NORTH, north));
    OK(elv_depth_key(context, bases, 1, ELV_DEPTH_LAYER_DECAL, ELV_DIRECTION_SOUTH, &decal));
    EXPECT(south[1] < decal && decal < south[0] && north[0] < north[1]);
    FAILS(elv_depth_key(context, bases, 1, 256, 0, &decal), ELV_INVALID_ARGUMENT, "layer is 256");

    uint8_t shades[4][8] = {{0}};
    const ElvGrid shade_grid = grid_of(shades, 8, 4, ELV_TYPE_UINT8);
    const ElvFloat3 normals[2] = {{0, 0, 1}, {0, 0, -1}};
    const ElvPoint3 noon = {0, 0, 5};
    float bright[2];
    ElvHillshadeOptions options;
    elv_hillshade_defaults(&options, sizeof options);
    FAILS(elv_hillshade(context, &terrain, &shade_grid, &options), ELV_SIZE_MISMATCH, "");
    options.pixels_per_tile = 2;
    options.towards_sun = noon;
    options.ambient = 0.5F;
    options.area.x1 = 1;
    OK(elv_hillshade(context, &terrain, &shade_grid, &options));
    EXPECT(shades[3][1] == 255 && shades[3][2] == 0);
    options.area.x1 = 3;
    OK(elv_update_hillshade(context, &terrain, &ramp, &shade_grid, &options, &written));
    EXPECT(shades[3][5] == 255 && shades[3][6] == 0 && written.x1 == 3);
    OK(elv_brightness(context, normals, 2, bright, &options));
    EXPECT(bright[0] == 1 && bright[1] == 0.5F);
}

static void patches_cover_what_is_in_view(void) {
    static float heights[65][65];
    /* It sees the box from (0, 0, -1) to (30, 30, 1) in the engine. */
    const double matrix[16] = {1 / 15.0, 0, 0, -1, 0, 1 / 15.0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 1};
    const ElvPoint3 low[2] = {{1, 1, 0}, {16, 1, 0}};
    const ElvPoint3 high[2] = {{2, 2, 0}, {17, 2, 0}};
    const ElvPoint3 eye = {0, 0, 1};
    ElvTerrain terrain = terrace();
    ElvLodTree* tree = NULL;
    ElvLodOptions options;
    ElvLodPatch patches[16];
    ElvFrustum frustum;
    ElvFrame frame;
    uint8_t seen[2];
    size_t count = 0;
    elv_frame_defaults(&frame, sizeof frame);
    frame.tile_size = 2;
    FAILS(elv_frustum_of_matrix(context, matrix, 12, NULL, &frustum), ELV_SIZE_MISMATCH, "12 values");
    OK(elv_frustum_of_matrix(context, matrix, 16, &frame, &frustum));
    OK(elv_frustum_may_see(context, &frustum, low, high, 2, seen));
    EXPECT(seen[0] && !seen[1]);

    FAILS(elv_lod_tree_create(context, &terrain, NULL, &tree), ELV_INVALID_ARGUMENT, "has levels");
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = terrain.height = 64;
    terrain.smooth = grid_of(heights, 65, 65, ELV_TYPE_FLOAT);
    elv_lod_defaults(&options, sizeof options);
    options.morph_share = 1;
    FAILS(elv_lod_tree_create(context, &terrain, &options, &tree), ELV_INVALID_ARGUMENT, "morph_share");
    options.morph_share = 0.5;
    options.patch_quads = 16;
    options.detail_distance = 500;
    OK(elv_lod_tree_create(context, &terrain, &options, &tree));
    EXPECT(elv_lod_tree_max_patches(tree) == 16 && elv_lod_tree_patch_quads(tree) == 16);
    const long before = allocations;
    FAILS(elv_lod_tree_select(context, tree, &eye, NULL, patches, 15, &count), ELV_SIZE_MISMATCH, "16");
    OK(elv_lod_tree_select(context, tree, &eye, NULL, patches, 16, &count));
    EXPECT(count == 16 && patches[15].origin.x == 48 && patches[15].step == 1 && patches[0].morph_end >= 500);
    OK(elv_lod_tree_select(context, tree, &eye, &frustum, patches, 16, &count));
    EXPECT(count == 1 && patches[0].origin.y == 0);

    const ElvCorner vertex = {3, 4};
    ElvPoint3 drawn;
    for (int i = 0; i < 65 * 65; ++i) {
        heights[i / 65][i % 65] = 7;
    }
    OK(elv_lod_vertex(context, &terrain, patches, &vertex, 1, &eye, &drawn));
    EXPECT(drawn.x == 3 && drawn.y == 4 && drawn.z == 7);
    OK(elv_lod_tree_update(context, tree, &terrain, NULL));
    OK(elv_lod_tree_select(context, tree, &eye, &frustum, patches, 16, &count));
    EXPECT(count == 0 && allocations == before);
    elv_lod_tree_destroy(tree);
}

static void decals_lie_on_the_ground(void) {
    ElvTerrain terrain = terrace();
    const ElvQuad quad = {{{3, 0}, {4, 0}, {4, 1}, {3, 1}}};
    const ElvPoint2 line[2] = {{1.5, 1.5}, {2.5, 1.5}};
    ElvDrapedVertex vertices[24];
    ElvPoint3 ends[24];
    ElvDrapeOptions options;
    ElvFrame unity;
    size_t size = 0;
    size_t written = 0;
    terrain.ramp.data = NULL;
    elv_frame_defaults(&unity, sizeof unity);
    elv_drape_defaults(&options, sizeof options);
    unity.axes = ELV_AXES_UNITY;
    options.frame = &unity;
    options.lift = 0.25;
    memset(vertices, 0xFF, sizeof vertices);
    const long before = allocations;
    OK(elv_draped_quad_size(context, &terrain, &quad, &options, &size));
    FAILS(elv_drape_quad(context, &terrain, &quad, vertices, size - 1, NULL, &written), ELV_SIZE_MISMATCH, "room");
    OK(elv_drape_quad(context, &terrain, &quad, vertices, 24, &options, &written));
    EXPECT(size == 6 && written == 6);
    for (size_t i = 0; i < written; ++i) {
        const ElvDrapedVertex* const vertex = &vertices[i];
        EXPECT(vertex->position.y == 1.25 && vertex->normal.y == 1 && vertex->reserved == 0);
        EXPECT(vertex->u == vertex->position.x - 3 && vertex->v == vertex->position.z);
    }
    options.frame = NULL;
    OK(elv_draped_line_size(context, &terrain, line, 2, &options, &size));
    OK(elv_drape_line(context, &terrain, line, 2, ends, 24, &options, &written));
    EXPECT(written == size && size >= 6 && ends[0].z == 0.25 && ends[size - 1].z == 1.25 && allocations == before);
}

static void a_camera_picks_every_pixel(void) {
    ElvTerrain terrain = terrace();
    const ElvRay gaze = {{2, 1, 10}, {0, 0, -1}};
    const ElvPoint3 north = {0, 1, 0};
    const ElvPoint2 spots[2] = {{0.5, 0.5}, {3.5, 1.5}};
    ElvPickIndex* index = NULL;
    ElvCameraView view;
    ElvRay rays[2];
    terrain.ramp.data = NULL;
    OK(elv_pick_index_create(context, &terrain, &index));
    EXPECT(elv_pick_index_memory_bytes(index) > 0);
    FAILS(elv_camera_view_perspective(context, &gaze, 90, 4, 2, NULL, &view), ELV_INVALID_ARGUMENT, "up");
    OK(elv_camera_view_perspective(context, &gaze, 90, 4, 2, &north, &view));
    NEAR(view.corner.direction.y, 1);
    NEAR(view.turn_right.x, 1);
    OK(elv_camera_view_orthographic(context, &gaze, 2, 4, 2, &north, &view));
    OK(elv_camera_view_ray_through(context, &view, spots, 2, rays));
    EXPECT(rays[0].origin.x == 0.5 && rays[0].origin.y == 1.5 && rays[1].direction.z == -1);

    float depths[2][4];
    ElvTile tiles[2][4];
    ElvHit hits[2][4];
    ElvPickViewOptions options;
    const long before = allocations;
    FAILS(elv_pick_view(context, &terrain, index, &view, *depths, NULL, NULL, 7, NULL), ELV_SIZE_MISMATCH, "for 8");
    OK(elv_pick_view(context, &terrain, index, &view, (float*)depths, (ElvTile*)tiles, NULL, 8, NULL));
    NEAR(depths[0][0], 10);
    NEAR(depths[1][3], 9);
    EXPECT(tiles[0][3].x == 3 && tiles[0][3].y == 1);
    memset(hits, 0xFF, sizeof hits);
    elv_pick_view_defaults(&options, sizeof options);
    options.pixels.y1 = 1;
    options.max_distance = 9.5;
    options.area.x1 = 3;
    OK(elv_pick_view(context, &terrain, index, &view, NULL, NULL, (ElvHit*)hits, 8, &options));
    EXPECT(hits[0][1].kind == ELV_HIT_MISS && hits[0][2].kind == ELV_HIT_GROUND && hits[0][3].kind == ELV_HIT_MISS);
    EXPECT(hits[0][2].reserved[1] == 0 && hits[1][2].reserved[1] == 0xFF);

    ElvPickOptions picking;
    elv_pick_defaults(&picking, sizeof picking);
    picking.coherent = 1;
    OK(elv_pick(context, &terrain, index, rays, 2, hits[0], &picking));
    EXPECT(hits[0][0].tile.y == 1 && hits[0][1].tile.x == 3 && allocations == before);
    picking.reserved_2 = 1;
    FAILS(elv_pick(context, &terrain, index, rays, 2, hits[0], &picking), ELV_UNSUPPORTED, "reserved_2");

    const ElvRect box = {0, 0, 1, 1};
    const ElvPoint2 points[2] = {{0.5, 1.5}, {0.5, 0.5}};
    ElvViewFootprint footprint;
    uint8_t inside[2];
    OK(elv_view_footprint(context, &terrain, index, &view, &box, &footprint));
    OK(elv_view_footprint_contains(context, &footprint, points, 2, inside));
    EXPECT(footprint.count >= 4 && footprint.bounds.y1 == 2 && footprint.bounds.x1 <= 2 && inside[0] && !inside[1]);
    footprint.count = 21;
    FAILS(elv_view_footprint_contains(context, &footprint, points, 2, inside), ELV_INVALID_ARGUMENT, "count is 21");
    elv_pick_index_destroy(index);

    ElvFrame unity;
    elv_frame_defaults(&unity, sizeof unity);
    unity.axes = ELV_AXES_UNITY;
    OK(elv_rays_to_engine(context, &unity, rays, 2));
    EXPECT(rays[0].origin.y == 10 && rays[0].direction.y == -1);
}

static void a_mesh_gets_sides_and_a_floor(void) {
    const ElvTerrain terrain = terrace();
    ElvMesh* mesh = NULL;
    ElvMesh* sides = NULL;
    ElvMeshSize size;
    size_t vertices = 0;
    size_t count = 0;
    OK(elv_mesh_size(context, &terrain, NULL, &size));
    OK(elv_mesh_create(context, &terrain, NULL, &mesh));
    EXPECT(elv_mesh_normals(mesh, &count)[0].z > 0.5F && count == size.vertices);
    const ElvFloat3* const positions = elv_mesh_positions(mesh, &vertices);
    const uint32_t* const indices = elv_mesh_indices(mesh, &count);
    EXPECT(elv_mesh_ground_triangles(mesh) == size.ground_triangles && vertices == size.vertices);
    EXPECT(count == 3 * (size.ground_triangles + size.wall_triangles));
    FAILS(elv_close_sides(context, positions, 3, indices, count, -2, NULL, &sides), ELV_INVALID_ARGUMENT, "");
    OK(elv_close_sides(context, positions, vertices, indices, count, -2, NULL, &sides));
    EXPECT(elv_mesh_positions(sides, NULL)[elv_mesh_indices(sides, NULL)[0]].z == -2);
    elv_mesh_destroy(sides);
    elv_mesh_destroy(mesh);
    OK(elv_set_limits(context, 64, 100));
    FAILS(elv_mesh_create(context, &terrain, NULL, &mesh), ELV_TOO_LARGE, "100");
}

int main(void) {
    begin();
    sprites_follow_the_cliffs();
    patches_cover_what_is_in_view();
    decals_lie_on_the_ground();
    a_camera_picks_every_pixel();
    a_mesh_gets_sides_and_a_floor();
    return finish();
}
