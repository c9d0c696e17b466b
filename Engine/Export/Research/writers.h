/* The writers of the research formats, and their input. */
#pragma once

#include "Engine/Detection/detector.h"
#include "Engine/Dicom/stack.h"
#include "Engine/Model/series_result.h"
#include "Engine/Rendering/wall_surface.h"

G_BEGIN_DECLS

/** An analyzed series. Borrows all that it points to. */
typedef struct {
    const CtcStack *stack;
    const CtcLumen *lumen;
    const CtcAnatomy *anatomy;
    const CtcWall *wall;
    const CtcWallSurface *wall_surface;
    const CtcModel *model;
    const GPtrArray *findings;     /* CtcFinding, by decreasing score */
    const CtcSeriesResult *result; /* has one candidate for each finding, in the same order */
    const int *detection_indices;  /* the index of each candidate in the detector's order, before matching */
} CtcResearchInput;

/** Writes one file for @input to @path. Returns false and sets @error on failure. */
typedef bool CtcResearchWriter(const CtcResearchInput *input, const char *path, GError **error);

CtcResearchWriter ctc_write_segmentation;
CtcResearchWriter ctc_write_colon_nifti;
CtcResearchWriter ctc_write_polyps_nifti;
CtcResearchWriter ctc_write_wall_ply;
CtcResearchWriter ctc_write_candidates_csv;

/** Returns the number of marked findings of @input. They precede the unmarked ones. */
int ctc_count_marks(const CtcResearchInput *input);

/** Returns whether @point_mm is inside the mask of @finding. */
bool ctc_finding_contains_point(const CtcFinding *finding, CtcVec3 point_mm);

G_END_DECLS
