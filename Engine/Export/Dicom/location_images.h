/* Renders the key images of all locations of a report. Lesions whose slices overlap share one read of them. */
#pragma once

#include "Engine/Export/Dicom/reported_location.h"

G_BEGIN_DECLS

/** Sets the key_images of each CtcReportedLocation of @locations whose slices can be read. */
void ctc_render_location_images(GArray *locations);

G_END_DECLS
