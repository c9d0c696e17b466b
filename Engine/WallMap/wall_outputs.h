/* What the wall network estimates at each node. */
#pragma once

#include <stdint.h>

typedef enum : uint8_t {
    /* The log odds that the node lies on each of these. */
    CTC_WALL_OUTPUT_LESION, /* without its stalk */
    CTC_WALL_OUTPUT_STALK,
    CTC_WALL_OUTPUT_DECOY, /* stool or a lipoma */
    /* The others hold on lesions only. */
    CTC_WALL_OUTPUT_HAS_STALK,   /* log odds */
    CTC_WALL_OUTPUT_HEIGHT,      /* log(1 + mm) of the node above where the wall would run without the lesion */
    CTC_WALL_OUTPUT_PEAK_HEIGHT, /* the same, of the lesion's highest point */
    CTC_WALL_OUTPUT_DIAMETER,    /* log(mm / CTC_WALL_UNIT_DIAMETER_MM) of the lesion */
    CTC_WALL_OUTPUT_COUNT,
} CtcWallOutput;

constexpr float CTC_WALL_UNIT_DIAMETER_MM = 10;
