/* What the C tests share. Each runs between `begin` and `finish`, through an allocator that counts. */
#ifndef ELEVATION_TESTS_EXPECT_H
#define ELEVATION_TESTS_EXPECT_H

#include <elevation/elevation.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern ElvContext* context;
extern long live_blocks;
extern long allocations; /* In all, to show that a call makes none. */

void begin(void);
int finish(void); /* The exit status: whether anything failed or leaked. */
void expect(int holds, const char* what, int line);
void refuse_after(long spared);
int was_refused(ElvStatus status, const char* what, int line); /* If not, it expects ELV_OK. */

#define EXPECT(condition) expect((condition), #condition, __LINE__)

#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(elv_error_message(context), (words)) != NULL)
#define NEAR(a, b) EXPECT((a) - (b) < 1e-3 && (b) - (a) < 1e-3)

/* The call is first made with one allocation refused: each of the first 16 in turn, and then ever fewer. It must say
 * so, and leave all as it was. */
#define OK(call)                                                                                                       \
    do {                                                                                                               \
        long spared = 0;                                                                                               \
        do {                                                                                                           \
            refuse_after(spared);                                                                                      \
            spared = spared < 16 ? spared + 1 : 2 * spared;                                                            \
        } while (was_refused((call), #call, __LINE__));                                                                \
    } while (0)

/* For a call that carries on when memory runs out, or is too slow to repeat. */
#define OK_WITH_MEMORY(call) EXPECT((call) == ELV_OK)

/* The call refuses when `options.field` alone is out of range, and names it. */
#define NAMES(defaults, field, value, call)                                                                            \
    do {                                                                                                               \
        defaults(&options, sizeof options);                                                                            \
        options.field = (value);                                                                                       \
        FAILS(call, ELV_INVALID_ARGUMENT, #field);                                                                     \
    } while (0)

ElvGrid grid_of(void* data, int32_t width, int32_t height, int32_t type);

/* A map of 4 x 2 tiles: a terrace in the east, with a ramp in the south row. */
extern uint8_t terrace_level[2][4];
extern uint8_t terrace_ramp[2][4];
ElvTerrain terrace(void);

#endif
