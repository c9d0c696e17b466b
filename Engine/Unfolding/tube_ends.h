/* Relates the connected components of the wall to the centerline, which gives each its order and its two ends. */
#pragma once

#include "Engine/Model/centerline.h"
#include "Engine/Unfolding/tube_map.h"

G_BEGIN_DECLS

typedef struct {
    CtcHalfEdgeMesh *mesh;       /* borrowed */
    int first_index, last_index; /* of the centerline samples inside it; -1 if there are none */
    guint poles[2];              /* the vertices at the anal and at the cecal end */
} CtcTube;

/**
 * Returns a new array with a CtcTube for each CtcHalfEdgeMesh of @components, in their order along @centerline.
 * Those that it does not pass through come last. @labels comes from ctc_label_wall().
 */
[[nodiscard]] GArray *ctc_locate_tubes(const GPtrArray *components, const guint *labels,
                                       const CtcStoredCenterline *centerline);

/** Returns the tube of @mesh, which is off the centerline: from its widest opening, if it has any, to its far end. */
CtcTube ctc_create_side_tube(CtcHalfEdgeMesh *mesh);

/**
 * Returns a new array of float with the x in @map, ascending, of each centerline sample from the first to the last
 * index of @tube. @labels comes from ctc_label_wall().
 */
[[nodiscard]] GArray *ctc_tube_map_centerline(const CtcTube *tube, const CtcTubeMap *map, const guint *labels);

G_END_DECLS
