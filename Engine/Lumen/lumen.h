/* The colon's lumen: gas and tagged fluid, on the 1 mm working grid that all later stages use. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

constexpr float CTC_WORKING_SPACING_MM = 1.0f;

typedef enum : uint8_t {
    CTC_NOT_LUMEN,
    CTC_LUMEN_GAS,
    CTC_LUMEN_FLUID, /* tagged fluid, and its partial-volume interface with gas */
} CtcLumenLabel;

typedef struct {
    CtcVolume *ct;       /* the original attenuation, cropped to the colon and a margin */
    CtcVolume *cleansed; /* with tagged fluid replaced by gas, or else `ct` itself; the wall is at CTC_WALL_HU */
    uint8_t *labels;     /* a CtcLumenLabel per voxel; nonzero where `cleansed` is below CTC_WALL_HU and searched */
    GArray *bubbles;     /* CtcBubble; may be nullptr */
    CtcVec3 gravity;     /* a unit vector that points down; zero if there is no fluid level */
    float tagging_hu;    /* the mean attenuation of the tagged pools; 0 if there are none */
    float gas_ml, fluid_ml;
    struct CtcColonPath *colon_path; /* for ctc_anatomy_trace(); nullptr after ctc_lumen_extract_near() */
    void (*unref_colon_path)(struct CtcColonPath *colon_path); /* set together with `colon_path` */
} CtcLumen;

/** Sets `gas_ml` and `fluid_ml` of @lumen from its labels. */
void ctc_lumen_measure_volumes(CtcLumen *lumen);

void ctc_lumen_free(CtcLumen *lumen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcLumen, ctc_lumen_free)

G_END_DECLS
