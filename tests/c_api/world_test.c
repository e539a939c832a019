/* Streamed worlds, and their three kinds of storage. */
#include "expect.h"

static uint32_t key_at(int32_t x, int32_t y) {
    uint32_t key = 0;
    OK(elv_page_key_create(context, 0, x, y, &key));
    return key;
}

static ElvWorld* world_on(ElvPageStorage* storage) {
    ElvWorldOptions options;
    ElvWorld* world = NULL;
    elv_world_defaults(&options, sizeof options);
    options.load_distance = 20;
    options.history_bytes = 1 << 20;
    options.locked_by = ELV_BLOCKED_BY_OBSTACLE;
    options.paint = options.unbuildable = 1;
    OK(elv_world_create(context, storage, &options, &world));
    return world;
}

static ElvStreamReport stream_to(ElvWorld* world, double x, size_t budget) {
    const ElvPoint2 focus = {x, 64};
    ElvStreamReport report = {0, ELV_OK, 0};
    OK_WITH_MEMORY(elv_world_stream(context, world, &focus, 1, budget, &report, sizeof report));
    return report;
}

static ElvHeight height_at(const ElvWorld* world, double x, double y) {
    const ElvPoint2 point = {x, y};
    ElvHeight height;
    OK(elv_world_heights_at(context, world, &point, 1, &height));
    return height;
}

/* Lifts the corner at (0, 64), which two pages share, by 2. */
static void pull(ElvWorld* world) {
    const ElvPoint2 centres[2] = {{0, 64}, {0, 64}};
    ElvBrush brush;
    ElvRect dirty;
    elv_brush_defaults(&brush, sizeof brush);
    OK(elv_world_sculpt(context, world, &brush, centres, 2, &dirty));
    OK(elv_world_end_stroke(context, world));
    EXPECT(dirty.x0 < 0 && dirty.x1 > 0);
}

static void keys_name_pages(void) {
    const ElvTile tile = {-1, 300};
    uint32_t key = 0;
    OK(elv_page_key_containing(context, 5, &tile, &key));
    EXPECT(elv_page_key_map(key) == 5 && elv_page_key_x(key) == -1 && elv_page_key_y(key) == 2);
    FAILS(elv_page_key_create(context, 0, 1024, 0, &key), ELV_INVALID_ARGUMENT, "1024");

    ElvFrame frame;
    elv_frame_defaults(&frame, sizeof frame);
    frame.tile_size = 2;
    OK(elv_page_frame(context, key, &frame, &frame, sizeof frame));
    EXPECT(frame.origin.x == 2 * (-ELV_PAGE_SIDE - ELV_PAGE_BORDER) && frame.origin.y == 508 && frame.tile_size == 2);
}

/* A terrace across a border, with its ramp in the south row. */
static void layers_are_written_and_read(ElvWorld* world) {
    const long before = allocations;
    uint8_t answers[2];
    const ElvTerrain source = terrace();
    const ElvTile origin = {-2, 0};
    const ElvTile from[2] = {{-1, 0}, {-1, 1}};
    const ElvTile to[2] = {{0, 0}, {0, 1}};
    const ElvRect written = {-2, 0, 2, 2};
    const ElvRect pit = {9, 0, 10, 1};
    uint8_t level[2][4];
    uint64_t masks[256];
    ElvWorldGrids grids;
    elv_world_grids_defaults(&grids, sizeof grids);
    grids.level = grid_of(level, 4, 2, ELV_TYPE_UINT8);
    OK(elv_world_write(context, world, &source, &origin, NULL));
    OK(elv_world_read(context, world, &written, &grids));
    OK(elv_world_can_step(context, world, from, to, 2, 255, answers));
    EXPECT(memcmp(level, terrace_level, sizeof level) == 0 && answers[0] && !answers[1]);
    OK(elv_world_punch_holes(context, world, &pit, NULL));
    OK(elv_world_page_hole_masks(context, world, key_at(0, 0), masks, 256));
    EXPECT(masks[0] == 0 && masks[1] == 2);
    OK(elv_world_repair_holes(context, world, &pit, NULL));
    EXPECT(height_at(world, 9.5, 0.5).footing == ELV_FOOTING_GROUND);

    const ElvPoint2 centre = {-0.5, 1.5};
    ElvPaint mixes[2][4] = {{{{7}, {255}}}};
    const ElvGrid one = grid_of(mixes, 1, 1, ELV_TYPE_PAINT);
    grids.paint = grid_of(mixes, 4, 2, ELV_TYPE_PAINT);
    ElvPaintBrush brush;
    elv_paint_brush_defaults(&brush, sizeof brush);
    brush.softness = 0;
    OK(elv_world_paint_material(context, world, &brush, &centre, 1, NULL));
    OK(elv_world_write_paint(context, world, &one, &to[1], NULL));
    OK(elv_world_read(context, world, &written, &grids));
    EXPECT(mixes[1][1].materials[0] == 1 && mixes[1][2].materials[0] == 7);

    grids.unbuildable = grids.level;
    grids.level.data = NULL;
    OK(elv_world_read(context, world, &written, &grids));
    EXPECT(level[0][3] == 0);
    grids.sight_blockers = grids.unbuildable;
    FAILS(elv_world_read(context, world, &written, &grids), ELV_UNSUPPORTED, "sight_blockers");

    ElvPage page;
    ElvTerrain out;
    OK(elv_world_page(context, world, key_at(0, 0), &page, sizeof page));
    OK(elv_world_page_terrain(context, world, key_at(0, 0), &out, sizeof out));
    EXPECT(page.origin.x == -2 && page.area.x1 == 130 && out.width == 132);
    EXPECT(((const ElvPaint*)page.paint.data)[3 * page.paint.stride + 2].materials[0] == 7);
    EXPECT(((const float*)out.smooth.data)[66 * out.smooth.stride + 2] == 2 && allocations == before);
    FAILS(elv_world_page(context, world, key_at(1, 0), &page, sizeof page), ELV_NOT_FOUND, "(1, 0)");

    ElvMap* map = NULL;
    OK(elv_world_copy(context, world, &written, &map));
    OK(elv_map_terrain(context, map, &out, sizeof out));
    EXPECT(out.width == 4 && ((const uint8_t*)out.level.data)[2] == 1);
    elv_map_destroy(map);
}

static void a_world_streams_and_is_edited(void) {
    ElvPageStorage* storage = NULL;
    OK(elv_page_storage_create_in_memory(context, NULL, &storage));
    ElvWorld* world = world_on(storage);
    elv_page_storage_destroy(storage);
    for (int32_t x = 1; x >= -1; --x) {
        OK(elv_world_create_page(context, world, key_at(x, 0), NULL, NULL, NULL));
    }
    OK(elv_reserve(context, elv_world_scratch_bytes(4)));
    const long before = allocations;
    size_t count = 0;
    EXPECT(stream_to(world, 1, 1).pending == 1 && elv_world_pool_pages(world) >= 2);
    const ElvPageEvent* events = elv_world_events(world, &count);
    EXPECT(count >= 1 && events[0].kind == ELV_PAGE_EVENT_LOADED && events[0].key == key_at(0, 0) &&
           events[0].area.x1 == 128);
    EXPECT(stream_to(world, 1, SIZE_MAX).pending == 0 &&
           elv_world_state_of(world, key_at(1, 0)) == ELV_PAGE_STATE_STORED);
    EXPECT(height_at(world, 200, 5).footing == ELV_FOOTING_NOT_LOADED);

    ElvRect dirty;
    pull(world);
    EXPECT(height_at(world, 0, 64).z == 2 && elv_world_undo_count(world) == 1);
    OK(elv_world_blend(context, world, 0.5, NULL));
    EXPECT(height_at(world, 0, 64).z == 1);
    OK(elv_world_undo(context, world, &dirty));
    EXPECT(height_at(world, 0, 64).z == 0 && elv_world_redo_count(world) == 1 && dirty.x0 < 0);
    OK(elv_world_redo(context, world, NULL));

    const ElvPoint2 flank = {2.3, 64.1};
    const ElvRay rays[2] = {{{0, 64, 9}, {0, 0, -1}}, {{200, 9, 100}, {-1, 0, -1}}};
    ElvFloat3 normal;
    ElvHit hits[2];
    uint8_t answers[2];
    OK(elv_world_normals_at(context, world, &flank, 1, &normal));
    OK(elv_world_pick(context, world, rays, 2, hits, answers, NULL));
    EXPECT(normal.x > 0.1F && hits[0].kind == ELV_HIT_GROUND && !answers[0] && answers[1]);
    NEAR(hits[0].distance, 7);
    NEAR(hits[1].point.x, 100);

    EXPECT(allocations == before);
    layers_are_written_and_read(world);

    stream_to(world, 5000, SIZE_MAX);
    stream_to(world, 0, SIZE_MAX);
    EXPECT(height_at(world, 0, 64).z == 2);
    OK(elv_world_delete_page(context, world, key_at(0, 0)));
    EXPECT(elv_world_state_of(world, key_at(0, 0)) == ELV_PAGE_STATE_ABSENT);
    FAILS(elv_world_flush(context, NULL), ELV_INVALID_ARGUMENT, "world is null");
    elv_world_destroy(world);
}

/* Callbacks that pass everything on to another storage, through a context of their own, unless told to fail. */
typedef struct Relay {
    ElvContext* own;
    ElvPageStorage* to;
    ElvStatus fault;
    int commits;
} Relay;

static int32_t relay_contains(void* user, uint32_t key, int32_t level) {
    const Relay* relay = user;
    size_t count = 0;
    return elv_page_storage_read(relay->own, relay->to, key, level, NULL, 0, &count) != ELV_NOT_FOUND;
}

static ElvStatus relay_read(void* user, uint32_t key, int32_t level, void* out, size_t capacity, size_t* count) {
    const Relay* relay = user;
    return relay->fault ? relay->fault : elv_page_storage_read(relay->own, relay->to, key, level, out, capacity, count);
}

static ElvStatus relay_write(void* user, uint32_t key, int32_t level, const void* bytes, size_t count) {
    const Relay* relay = user;
    return relay->fault ? relay->fault : elv_page_storage_write(relay->own, relay->to, key, level, bytes, count);
}

static ElvStatus relay_erase(void* user, uint32_t key, int32_t level) {
    const Relay* relay = user;
    return elv_page_storage_erase(relay->own, relay->to, key, level);
}

static ElvStatus relay_commit(void* user) {
    Relay* relay = user;
    ++relay->commits;
    return elv_page_storage_commit(relay->own, relay->to);
}

static void callbacks_reach_a_file(const char* path) {
    Relay relay = {NULL, NULL, ELV_OK, 0};
    ElvWorldScale scale;
    ElvWorldFileOptions options;
    ElvPageCallbacks calls;
    ElvPageStorage* storage = NULL;
    elv_world_scale_defaults(&scale, sizeof scale);
    elv_world_file_defaults(&options, sizeof options);
    elv_page_callbacks_defaults(&calls, sizeof calls);
    scale.tier_height = 3;
    scale.cell_size = 8;
    options.appears_at_commit = 1;
    relay.own = elv_context_create(NULL);
    OK(elv_world_file_create(context, path, &scale, &options, &relay.to));
    FAILS(elv_world_file_open(context, path, NULL, &storage), ELV_NOT_FOUND, "c_world_test");
    calls.keeps_coarse_pages = 1;
    calls.user = &relay;
    calls.contains = relay_contains;
    calls.read = relay_read;
    calls.write = relay_write;
    calls.erase = relay_erase;
    FAILS(elv_page_storage_create(context, &calls, &scale, &storage), ELV_INVALID_ARGUMENT, "commit is null");
    calls.commit = relay_commit;
    OK(elv_page_storage_create(context, &calls, &scale, &storage));

    ElvWorld* world = world_on(storage);
    for (int32_t x = -1; x <= 1; ++x) {
        OK(elv_world_create_page(context, world, key_at(x, 0), NULL, NULL, NULL));
    }
    OK(elv_world_delete_page(context, world, key_at(1, 0)));
    relay.fault = ELV_BUSY;
    EXPECT(stream_to(world, 0, SIZE_MAX).pending == 2);
    relay.fault = ELV_OK;
    stream_to(world, 0, SIZE_MAX);
    pull(world);
    relay.fault = 99;
    FAILS(elv_world_flush(context, world), ELV_IO, "write returned status 99");
    EXPECT(stream_to(world, 5000, SIZE_MAX).trouble == ELV_IO);
    relay.fault = ELV_OK;
    OK_WITH_MEMORY(elv_world_store_horizon(context, world, NULL));
    OK(elv_world_commit(context, world));
    EXPECT(relay.commits >= 1 && elv_world_file_commit_count(relay.to) >= 1 &&
           elv_world_file_commit_count(storage) == 0);
    OK(elv_world_file_compact(context, relay.to));
    FAILS(elv_world_file_compact(context, storage), ELV_INVALID_ARGUMENT, "not a file");
    elv_world_destroy(world);
    elv_page_storage_destroy(storage);
    elv_page_storage_destroy(relay.to);
    elv_context_destroy(relay.own);
}

static void the_file_is_read_and_copied(const char* path) {
    static unsigned char bytes[ELV_MAX_STORED_BYTES];
    ElvWorldFileOptions options;
    ElvWorldScale scale;
    ElvPageStorage* file = NULL;
    ElvPageStorage* memory = NULL;
    uint32_t keys[2];
    uint32_t copied[2];
    size_t count = 0;
    elv_world_file_defaults(&options, sizeof options);
    options.access = ELV_FILE_ACCESS_READ;
    OK(elv_world_file_open(context, path, &options, &file));
    OK(elv_page_storage_scale(context, file, &scale, sizeof scale));
    EXPECT(scale.tier_height == 3 && scale.smooth_scale == 1 && scale.cell_size == 8);
    OK(elv_page_storage_pages(context, file, 1, keys, 2, &count));
    OK(elv_validate_page(context, file, keys[0], 1));
    FAILS(elv_page_storage_pages(context, file, 0, keys, 1, &count), ELV_SIZE_MISMATCH, "there are 2");
    OK(elv_page_storage_pages(context, file, 0, keys, 2, &count));
    FAILS(elv_page_storage_erase(context, file, keys[0], 0), ELV_INVALID_ARGUMENT, "only be read");

    OK(elv_page_storage_create_in_memory(context, &scale, &memory));
    for (int i = 1; i >= 0; --i) {
        OK(elv_page_storage_read(context, file, keys[i], 0, bytes, sizeof bytes, &count));
        OK(elv_page_storage_write(context, memory, keys[i], 0, bytes, count - (size_t)i));
    }
    OK(elv_page_storage_pages(context, memory, 0, copied, 2, &count));
    EXPECT(count == 2 && copied[0] == key_at(-1, 0) && copied[1] == key_at(0, 0));
    EXPECT(elv_validate_page(context, memory, keys[1], 0) == ELV_CORRUPT);
    ElvWorld* world = world_on(memory);
    EXPECT(stream_to(world, 0, SIZE_MAX).trouble == ELV_CORRUPT && strstr(elv_error_message(context), "(0, 0)"));
    EXPECT(elv_world_state_of(world, keys[1]) == ELV_PAGE_STATE_DAMAGED && height_at(world, -0.001, 64).z > 1.99F);
    elv_world_destroy(world);
    elv_page_storage_destroy(memory);
    elv_page_storage_destroy(file);
}

int main(int count, char** arguments) {
    char path[4096]; /* Beside the program, wherever it is run from. */
    (void)snprintf(path, sizeof path, "%s.c_world_test", count > 0 ? arguments[0] : "");
    (void)remove(path);
    begin();
    keys_name_pages();
    a_world_streams_and_is_edited();
    callbacks_reach_a_file(path);
    the_file_is_read_and_copied(path);
    EXPECT(remove(path) == 0);
    return finish();
}
