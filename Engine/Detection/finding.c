#include "Engine/Detection/finding.h"

void ctc_finding_free(CtcFinding *finding)
{
    ctc_field_free(finding->mask);
    g_free(finding->map);
    g_free(finding);
}

float ctc_finding_sample_mask(const CtcFinding *finding, CtcVec3 point_mm)
{
    const CtcGrid *grid = &finding->mask->grid;
    CtcVec3 position = ctc_grid_locate_point(grid, point_mm);
    bool inside = position.x >= 0 && position.y >= 0 && position.z >= 0 && position.x <= grid->nx - 1 &&
                  position.y <= grid->ny - 1 && position.z <= grid->nz - 1;
    return inside ? ctc_field_sample(finding->mask, point_mm) : 0;
}
