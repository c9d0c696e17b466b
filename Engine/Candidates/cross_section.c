#include "Engine/Candidates/cross_section.h"

constexpr int CAP_POINT_COUNT = CTC_CROSS_SECTION_POINT_COUNT - 3;

void ctc_build_cross_section(CtcProfilePoint section[CTC_CROSS_SECTION_POINT_COUNT], const CtcLesionSurface *surface,
                             int direction, float height_mm)
{
    for (int i = 0; i < CAP_POINT_COUNT; i++)
        section[i] = ctc_profile_get_point(&surface->profiles[direction],
                                           surface->necks[direction].step * i / (CAP_POINT_COUNT - 1));
    CtcProfilePoint neck = section[CAP_POINT_COUNT - 1];
    for (int i = CAP_POINT_COUNT; i < CTC_CROSS_SECTION_POINT_COUNT; i++) {
        float fraction =
            (float)(CTC_CROSS_SECTION_POINT_COUNT - 1 - i) / (CTC_CROSS_SECTION_POINT_COUNT - CAP_POINT_COUNT);
        section[i] = (CtcProfilePoint){fraction * neck.radial_mm,
                                       ctc_interpolate_linear(-height_mm, neck.axial_mm, fraction * fraction)};
    }
}
