/* The camera's path for a flight through the colon. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Rendering/wall.h"

G_BEGIN_DECLS

typedef struct {
    /* One position for each centerline point, in the open lumen. In a gap it is that of the nearest open point. */
    CtcVec3 *positions_mm;
    int position_count;
    /* The final view of a flight from the rectum: from this position, toward the end of the centerline and the valve.
     */
    int end_index;
    CtcVec3 end_direction; /* a unit vector */
} CtcFlightPath;

/** Returns the new path along the centerline of @anatomy inside @wall, or nullptr if none of its points is open. */
[[nodiscard]] CtcFlightPath *ctc_flight_path_new(const CtcWall *wall, const CtcAnatomy *anatomy);
void ctc_flight_path_free(CtcFlightPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcFlightPath, ctc_flight_path_free)

G_END_DECLS
