/* A scanner derives patient coordinates from the position that its operator entered. If that was wrong, the
 * coordinates are rotated about z, and the location of the spine gives the angle. */
#pragma once

#include "Engine/Lumen/body.h"

G_BEGIN_DECLS

/**
 * Returns the value for `quarter_turns` of @body, which was segmented from @coarse. It is 0 unless a spine is
 * clearly detected elsewhere than at the back.
 */
int ctc_body_estimate_quarter_turns(const CtcVolume *coarse, const CtcBody *body);

G_END_DECLS
