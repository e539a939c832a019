#include "expect.h"

static int passed;
static int failed;
static long until_refusal; /* Counts down to the allocation that is refused. 0: none is to be. */
static int has_refused;
long live_blocks;
long allocations;
ElvContext* context;

void expect(int holds, const char* what, int line) {
    ++*(holds ? &passed : &failed);
    if (!holds) {
        printf("line %d: %s\n  the last error: %s\n", line, what, elv_error_message(context));
    }
}

void refuse_after(long spared) {
    until_refusal = spared + 1;
    has_refused = 0;
}

int was_refused(ElvStatus status, const char* what, int line) {
    until_refusal = 0;
    if (has_refused && status == ELV_OUT_OF_MEMORY) {
        return 1;
    }
    expect(status == ELV_OK, what, line);
    return 0;
}

/* The distance back to what malloc gave is kept in the byte before the block. */
static void* allocate(void* user, size_t size, size_t alignment) {
    const int is_refused = until_refusal == 1;
    until_refusal -= until_refusal != 0;
    if (is_refused) {
        has_refused = 1;
        return NULL;
    }
    unsigned char* raw = malloc(size + alignment);
    const size_t skip = alignment - (uintptr_t)raw % alignment;
    raw[skip - 1] = (unsigned char)skip;
    ++*(long*)user;
    ++allocations;
    return raw + skip;
}

static void deallocate(void* user, void* memory, size_t size, size_t alignment) {
    unsigned char* block = memory;
    (void)size;
    (void)alignment;
    free(block - block[-1]);
    --*(long*)user;
}

uint8_t terrace_level[2][4] = {{0, 0, 1, 1}, {0, 0, 1, 1}};
uint8_t terrace_ramp[2][4] = {{0, 1, 1, 0}, {0, 0, 0, 0}};

ElvGrid grid_of(void* data, int32_t width, int32_t height, int32_t type) {
    const ElvGrid grid = {data, width, height, 0, type, 0};
    return grid;
}

ElvTerrain terrace(void) {
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = 4;
    terrain.height = 2;
    terrain.level = grid_of(terrace_level, 4, 2, ELV_TYPE_UINT8);
    terrain.ramp = grid_of(terrace_ramp, 4, 2, ELV_TYPE_UINT8);
    return terrain;
}

void begin(void) {
    const ElvAllocator allocator = {&live_blocks, allocate, deallocate};
    context = elv_context_create(&allocator);
}

int finish(void) {
    EXPECT(live_blocks > 0);
    elv_context_destroy(context);
    context = NULL;
    EXPECT(live_blocks == 0);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
