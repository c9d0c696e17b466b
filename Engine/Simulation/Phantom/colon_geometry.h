/* The geometry of the phantom's colon in one position: its path, folds, fluid levels and polyp sites. */
#pragma once

#include "Engine/Simulation/Phantom/phantom.h"

G_BEGIN_DECLS

constexpr int CTC_FOLDS_PER_RING = 3;

/* A cross-section of the colon. */
typedef struct {
    CtcFrame frame;  /* the normal points toward the cecum, and u toward the posterior wall */
    float radius_mm; /* negative where the lumen is closed */
    float distance_mm;
    float fluid_level_mm; /* the height of the fluid, measured against gravity; -INFINITY where there is none */
    int ring_index;       /* the nearest ring of folds */
    CtcSegment segment;
} CtcColonCrossSection;

/* Crescent-shaped folds that lie approximately in one cross-section. */
typedef struct {
    CtcFrame frame;
    CtcVec3 crest[CTC_FOLDS_PER_RING]; /* from the axis towards each fold's middle */
    float offset_mm[CTC_FOLDS_PER_RING], height_mm[CTC_FOLDS_PER_RING];
} CtcFoldRing;

typedef struct {
    CtcPhantomPolyp polyp;
    int section_index;
    CtcVec3 base_mm, inward;
} CtcPolypSite;

typedef struct {
    GArray *sections, *rings, *sites;
    CtcVec3 gravity;
    int valve_section_index; /* the first cross-section of the cecum */
} CtcColonGeometry;

/* The anus is near z = 0, and the body's axis is x = y = 0. */
[[nodiscard]] CtcColonGeometry *ctc_colon_geometry_new(const CtcPhantomOptions *options, CtcPosition position);
void ctc_colon_geometry_free(CtcColonGeometry *geometry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcColonGeometry, ctc_colon_geometry_free)

static inline CtcColonCrossSection *ctc_colon_geometry_get_section(const CtcColonGeometry *geometry, int index)
{
    return &g_array_index(geometry->sections, CtcColonCrossSection, index);
}

/* Returns the center of the ileocecal valve, on the medial wall. */
static inline CtcVec3 ctc_colon_geometry_get_valve_point(const CtcColonGeometry *geometry)
{
    const CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, geometry->valve_section_index);
    return ctc_vec3_add(section->frame.origin, ctc_make_vec3(section->radius_mm, 0, 0));
}

G_END_DECLS
