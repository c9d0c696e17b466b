/* The web viewer's files, and the volumes and unfolded walls that it displays. */
#pragma once

#include "Plugin/Http/router.h"

extern const CtcRoute CTC_APP_ROUTES[];
extern const CtcRoute CTC_VOLUME_ROUTES[];
extern const CtcRoute CTC_UNFOLDED_ROUTES[];

/** Frees the cached unfolded walls. Call it when no other thread runs. */
void ctc_viewer_clear_cache(void);

/** Adds the viewer's links to Orthanc Explorer. Call it while the plugin initializes. */
void ctc_viewer_extend_explorer(void);
