/* Files from bytes and to bytes, and where a map lies. */
#include "expect.h"

#define TEXT(literal) literal, sizeof(literal) - 1

static float at(ElvGrid grid, int x, int y) { return ((const float*)grid.data)[y * grid.stride + x]; }
static int byte_at(ElvGrid grid, int x, int y) { return ((const uint8_t*)grid.data)[y * grid.stride + x]; }

static ElvReadOptions reading(void) {
    ElvReadOptions options;
    elv_read_defaults(&options, sizeof options);
    return options;
}

static ElvHeightmapSamples samples_of(ElvHeightmap* heightmap) {
    ElvHeightmapSamples samples;
    OK(elv_heightmap_samples(context, heightmap, &samples, sizeof samples));
    return samples;
}

static ElvTerrain terrain_of(ElvMap* map) {
    ElvTerrain terrain;
    OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
    return terrain;
}

/* It destroys the bytes. */
static int take_holding(ElvBytes* bytes, const char* words) {
    size_t count = 0;
    const char* data = elv_bytes_data(bytes, &count);
    int holds = 0;
    for (size_t i = 0; i + strlen(words) <= count; ++i) {
        holds |= memcmp(data + i, words, strlen(words)) == 0;
    }
    elv_bytes_destroy(bytes);
    return holds;
}

static void heightmaps_are_decoded(void) {
    ElvHeightmap* file = NULL;
    ElvReadOptions options = reading();
    options.decimal_mark = ELV_DECIMAL_MARK_COMMA;
    options.cell_unit = ELV_CELL_UNIT_FEET;
    options.no_data = 7;
    OK(elv_decode_asc(context, TEXT("ncols 3\nnrows 2\nxllcenter 500\nyllcenter 900\ncellsize 10\n1,5 2 7\n4 5 6\n"),
                      &options, &file));
    ElvHeightmapSamples samples = samples_of(file);
    EXPECT(at(samples.heights, 0, 1) == 1.5F && isnan(at(samples.heights, 2, 1)) && isnan(samples.full_range.low));
    NEAR(samples.cell_size_y, 3.048);
    NEAR(samples.height_unit, 0.3048);

    ElvMap* map = NULL;
    ElvGeoreference place;
    size_t filled = 0;
    OK(elv_heightmap_to_map(context, file, &map));
    OK(elv_map_georeference(context, map, &place, sizeof place));
    EXPECT(place.west == 500 && place.step_y == 10 && byte_at(terrain_of(map).blocked, 1, 0) == ELV_BLOCKED_BY_HOLE);
    OK(elv_fill_gaps(context, &samples.heights, &filled));
    EXPECT(filled == 1 && at(samples.heights, 2, 1) >= 2 && isnan(at(terrain_of(map).smooth, 2, 1)));
    elv_map_destroy(map);
    elv_heightmap_destroy(file);

    options = reading();
    options.image_origin = ELV_IMAGE_ORIGIN_TOP_LEFT;
    options.range.low = 100;
    options.range.high = 200;
    options.cell_size = 8;
    options.resample_width = options.resample_height = 3;
    OK(elv_decode_pgm(context, TEXT("P2 2 2 10\n0 0 10 10\n"), &options, &file));
    samples = samples_of(file);
    EXPECT(at(samples.heights, 1, 0) == 100 && at(samples.heights, 1, 1) == 150 && samples.cell_size_x == 4);
    elv_heightmap_destroy(file);

    const uint8_t words[12] = {0, 1, 0, 2, 0, 3, 0, 4, 128, 0, 0, 6};
    options = reading();
    options.raw_width = 3;
    options.raw_height = 2;
    options.fill_gaps = 1;
    OK(elv_decode_hgt(context, words, 12, "N60E010.hgt", &options, &file));
    samples = samples_of(file);
    EXPECT(at(samples.heights, 0, 1) == 1 && at(samples.heights, 1, 0) > 2 &&
           samples.cell_size_x < samples.cell_size_y);
    elv_heightmap_destroy(file);
    options.square_cells = 1;
    OK(elv_decode_hgt(context, words, 12, "N60E010.hgt", &options, &file));
    EXPECT(samples_of(file).heights.height > 2);
    elv_heightmap_destroy(file);
    options.square_cells = 0;
    options.raw_sample = ELV_RAW_SAMPLE_UINT16;
    options.raw_byte_order = ELV_BYTE_ORDER_BIG;
    options.raw_north_first = 1;
    OK(elv_decode_raw(context, words, 12, &options, &file));
    samples = samples_of(file);
    EXPECT(at(samples.heights, 1, 0) == 32768 && samples.full_range.high == 65535);
    elv_heightmap_destroy(file);
    options.raw_sample = 5;
    FAILS(elv_decode_raw(context, words, 12, &options, &file), ELV_INVALID_ARGUMENT, "raw_sample is 5");
    FAILS(elv_decode_pgm(context, NULL, 3, NULL, &file), ELV_INVALID_ARGUMENT, "bytes is null");
}

static const void* lake_file(const char* extension, unsigned char* room, size_t* count) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/warcraft/lake/war3map.%s", ELEVATION_FIXTURES, extension);
    FILE* file = fopen(path, "rb");
    *count = file == NULL ? 0 : fread(room, 1, 1024, file);
    EXPECT(file != NULL && fclose(file) == 0);
    return room;
}

static void maps_are_decoded(void) {
    ElvMap* map = NULL;
    OK(elv_decode_moving_ai(context, TEXT("type octile\nheight 2\nwidth 2\nmap\n.@\nW.\n"), NULL, &map));
    EXPECT(byte_at(terrain_of(map).blocked, 1, 1) == ELV_BLOCKED_BY_OBSTACLE);
    elv_map_destroy(map);
#define GRID "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    OK(elv_decode_asc_tiers(context, TEXT(GRID "3 4"), TEXT(GRID "1 0"), NULL, 0, NULL, &map));
    EXPECT(byte_at(terrain_of(map).level, 1, 0) == 4 && byte_at(terrain_of(map).ramp, 0, 0) == 1);
    elv_map_destroy(map);

    unsigned char room[5][1024];
    ElvWarcraftFiles files;
    ElvReadOptions options = reading();
    ElvWarnings* warnings = NULL;
    size_t count = 0;
    elv_warcraft_files_defaults(&files, sizeof files);
    files.w3e = lake_file("w3e", room[0], &files.w3e_count);
    files.wpm = lake_file("wpm", room[1], &files.wpm_count);
    files.w3i = lake_file("w3i", room[2], &files.w3i_count);
    files.doo = lake_file("doo", room[3], &files.doo_count);
    files.w3b = lake_file("w3b", room[4], &files.w3b_count);
    options.trees = options.dense_levels = 1;
    OK(elv_warnings_create(context, &warnings));
    OK(elv_decode_warcraft(context, &files, &options, warnings, &map));
    EXPECT(elv_map_starts(map, &count)[1].tile.x == 3 && count == 2 && elv_warnings_count(warnings) == 0);
    EXPECT(byte_at(terrain_of(map).sight_blockers, 3, 0) != 0 && byte_at(terrain_of(map).level, 0, 0) == 0);
    elv_map_destroy(map);
    files.wpm_count = 20;
    OK(elv_decode_warcraft(context, &files, &options, warnings, &map));
    EXPECT(elv_warnings_status(warnings, 0) == ELV_CORRUPT && strstr(elv_warnings_message(warnings, 0), "wpm") != NULL);
    elv_map_destroy(map);
    elv_warnings_clear(warnings);
    EXPECT(elv_warnings_status(warnings, 0) == ELV_OK && *elv_warnings_message(warnings, 0) == 0);
    elv_warnings_destroy(warnings);
    options.ramp_rule = ELV_RAMP_RULE_PATHING;
    EXPECT(elv_decode_warcraft(context, &files, &options, NULL, &map) == ELV_CORRUPT);
}

/* In metres, on cells of 10: it climbs by 2 a sample to the east and 10 to the north. */
static float slope[3][5] = {{0, 2, 4, 6, 8}, {10, 12, 14, 16, 18}, {20, 22, 24, 26, 28}};

static ElvMap* sloping_map(void) {
    const ElvGrid heights = grid_of(slope, 5, 3, ELV_TYPE_FLOAT);
    ElvHeightmap* file = NULL;
    ElvMap* map = NULL;
    FAILS(elv_heightmap_create(context, &heights, 10, 10, 0, &file), ELV_INVALID_ARGUMENT, "height_unit");
    OK(elv_heightmap_create(context, &heights, 10, 10, 1, &file));
    OK(elv_heightmap_to_map(context, file, &map));
    elv_heightmap_destroy(file);
    EXPECT(elv_map_cell_size(map) == 10);
    return map;
}

static void parts_of_a_map_keep_their_place(const char* path) {
    ElvMap* map = sloping_map();
    ElvMap* part = NULL;
    ElvBytes* chunk = NULL;
    ElvWarnings* warnings = NULL;
    ElvGeoreference place;
    ElvGeoreference read;
    elv_georeference_defaults(&place, sizeof place);
    place.west = 700;
    place.step_x = 10;
    place.system = (const uint8_t*)"LOCAL_CS[]";
    place.system_count = 10;
    FAILS(elv_map_set_georeference(context, map, &place), ELV_INVALID_ARGUMENT, "step_y");
    place.step_y = 10;
    OK(elv_map_set_georeference(context, map, &place));
    const long blocks = live_blocks;
    OK(elv_set_chunk(context, map, "Mine", TEXT("gold")));
    EXPECT(live_blocks == blocks + 1);
    OK(elv_find_chunk(context, map, "Mine", &chunk));
    EXPECT(take_holding(chunk, "gold"));

    const ElvRect east = {2, 0, 4, 2};
    OK(elv_warnings_create(context, &warnings));
    OK(elv_crop_map(context, map, &east, warnings, &part));
    OK(elv_map_georeference(context, part, &read, sizeof read));
    EXPECT(read.west == 720 && read.system_count == 10 && memcmp(read.system, place.system, 10) == 0);
    EXPECT(at(terrain_of(part).smooth, 0, 0) == 4 && strstr(elv_warnings_message(warnings, 0), "Mine") != NULL);
    elv_map_destroy(part);

    ElvResampleOptions options;
    elv_resample_defaults(&options, sizeof options);
    options.has_extent = 1;
    options.south_west.x = 1;
    options.north_east.x = 3;
    options.north_east.y = 2;
    OK(elv_resample_map(context, map, 4, 4, &options, warnings, &part));
    EXPECT(elv_map_cell_size(part) == 5 && elv_warnings_count(warnings) == 2);
    NEAR(at(terrain_of(part).smooth, 1, 1), 8);
    elv_map_destroy(part);
    elv_warnings_destroy(warnings);
    OK(elv_remove_chunk(context, map, "Mine"));
    EXPECT(elv_find_chunk(context, map, "Mine", &chunk) == ELV_NOT_FOUND);
    elv_map_destroy(map);

    ElvPageStorage* file = NULL;
    double aspect = 0;
    OK(elv_world_file_create(context, path, NULL, NULL, &file));
    OK(elv_world_file_set_place(context, file, 3, &place, 0.75));
    OK(elv_page_storage_commit(context, file));
    OK(elv_world_file_place(context, file, 3, &read, sizeof read, &aspect));
    EXPECT(read.west == 700 && aspect == 0.75 && memcmp(read.system, place.system, 10) == 0);
    elv_page_storage_destroy(file);
    EXPECT(remove(path) == 0);
}

static void grids_are_encoded(void) {
    const ElvGrid heights = grid_of(slope, 5, 3, ELV_TYPE_FLOAT);
    const ElvGrid levels = terrace().level;
    float small[2][3];
    const ElvGrid out = grid_of(small, 3, 2, ELV_TYPE_FLOAT);
    OK(elv_resample(context, &heights, &out));
    NEAR(small[1][1], 24);

    ElvBytes* bytes = NULL;
    ElvHeightmap* file = NULL;
    ElvAscOptions options;
    ElvReadOptions in_metres = reading();
    size_t count = 0;
    elv_asc_defaults(&options, sizeof options);
    OK(elv_encode_asc(context, &heights, &options, &bytes));
    EXPECT(take_holding(bytes, "20 22 24"));
    options.placement = ELV_AT_TILE_CENTRES;
    options.cell_size = 4;
    options.cell_size_y = 6;
    options.origin.x = 300;
    options.missing = 1;
    in_metres.cell_unit = ELV_CELL_UNIT_METRES;
    OK(elv_encode_asc(context, &levels, &options, &bytes));
    const void* text = elv_bytes_data(bytes, &count);
    OK(elv_decode_asc(context, text, count, &in_metres, &file));
    const ElvHeightmapSamples samples = samples_of(file);
    EXPECT(samples.cell_size_x == 4 && samples.cell_size_y == 6 && isnan(at(samples.heights, 3, 0)));
    EXPECT(take_holding(bytes, "xllcorner 300"));
    elv_heightmap_destroy(file);

    ElvHeightRange range;
    OK(elv_range_for_16_bits(context, &heights, &range));
    OK(elv_encode_r16(context, &heights, &range, &bytes));
    EXPECT(range.high == 65535 && ((const uint8_t*)elv_bytes_data(bytes, &count))[28] == 28 && count == 30);
    elv_bytes_destroy(bytes);
}

static void a_map_fits_an_importer(void) {
    ElvMap* map = sloping_map();
    ElvFittedTerrain* fitted = NULL;
    ElvFitTerrainOptions options;
    ElvFittedTerrainSettings settings;
    elv_fit_terrain_defaults(&options, sizeof options);
    options.range.low = -50;
    options.range.high = 50;
    ((float*)terrain_of(map).smooth.data)[1] = NAN;
    EXPECT(elv_fit_terrain(context, map, ELV_TERRAIN_IMPORTER_UNITY, &options, &fitted) != ELV_OK);
    options.fill_gaps = 1;
    OK(elv_fit_terrain(context, map, ELV_TERRAIN_IMPORTER_UNITY, &options, &fitted));
    OK(elv_fitted_terrain_settings(context, fitted, &settings, sizeof settings));
    EXPECT(settings.heights.width == 33 && settings.scale.x == 40 && settings.scale.z == 20);
    NEAR(settings.scale.y, 100.0 * 65536 / 65535);
    EXPECT(settings.position.y == -50 && at(settings.r16_rows, 32, 32) == 28);
    elv_fitted_terrain_destroy(fitted);
    FAILS(elv_fit_terrain(context, map, 3, NULL, &fitted), ELV_INVALID_ARGUMENT, "importer is 3");
    elv_map_destroy(map);
}

static void a_mesh_has_uvs_and_true_proportions(void) {
    ElvTerrain terrain;
    ElvMeshOptions options;
    ElvMesh* mesh = NULL;
    ElvFloat3 positions[4];
    ElvUv uvs[4];
    uint32_t indices[6];
    size_t count = 0;
    elv_terrain_defaults(&terrain, sizeof terrain);
    elv_mesh_defaults(&options, sizeof options);
    terrain.width = terrain.height = 1;
    options.cell_aspect = 4;
    options.uvs = 1;
    OK(elv_write_mesh_with_uvs(context, &terrain, positions, NULL, uvs, 4, indices, 6, &options, NULL));
    EXPECT(positions[3].x == 2 && positions[3].y == 0.5F && uvs[3].u == 1 && uvs[3].v == 1);
    OK(elv_mesh_create(context, &terrain, &options, &mesh));
    EXPECT(elv_mesh_uvs(mesh, &count)[3].u == 1 && count == 4);
    elv_mesh_destroy(mesh);
}

static void meshes_and_contours_are_encoded(void) {
    const ElvTerrain terrain = terrace();
    ElvMesh* mesh = NULL;
    ElvBytes* bytes = NULL;
    OK(elv_mesh_create(context, &terrain, NULL, &mesh));
    OK(elv_encode_obj(context, mesh, &bytes));
    EXPECT(take_holding(bytes, "walls"));
    OK(elv_encode_glb(context, mesh, ELV_UP_AXIS_Z, &bytes));
    EXPECT(take_holding(bytes, "rotation"));
    OK(elv_encode_glb(context, mesh, ELV_UP_AXIS_Y, &bytes));
    EXPECT(!take_holding(bytes, "rotation"));
    elv_mesh_destroy(mesh);

    ElvGround ground;
    ElvContours* contours = NULL;
    ElvSvgOptions drawing;
    ElvGeoJsonOptions placing;
    elv_ground_defaults(&ground, sizeof ground);
    elv_svg_defaults(&drawing, sizeof drawing);
    elv_geojson_defaults(&placing, sizeof placing);
    ground.heights = grid_of(slope, 5, 3, ELV_TYPE_FLOAT);
    drawing.pixels_per_tile = 30;
    drawing.major_interval = 100;
    drawing.major_base = 20;
    placing.cell_size = 10;
    placing.origin.x = 700;
    OK(elv_find_contours(context, &ground, NULL, &contours));
    OK(elv_encode_svg(context, contours, 4, 2, &drawing, &bytes));
    EXPECT(take_holding(bytes, "width=\"120\""));
    OK(elv_encode_svg(context, contours, 4, 2, &drawing, &bytes));
    EXPECT(take_holding(bytes, "class=\"major\""));
    OK(elv_encode_geojson(context, contours, &placing, &bytes));
    EXPECT(take_holding(bytes, "[740,"));
    elv_contours_destroy(contours);
}

int main(int count, char** arguments) {
    char path[4096]; /* Beside the program, wherever it is run from. */
    (void)snprintf(path, sizeof path, "%s.world", count > 0 ? arguments[0] : "");
    (void)remove(path);
    begin();
    heightmaps_are_decoded();
    maps_are_decoded();
    parts_of_a_map_keep_their_place(path);
    grids_are_encoded();
    a_map_fits_an_importer();
    a_mesh_has_uvs_and_true_proportions();
    meshes_and_contours_are_encoded();
    return finish();
}
