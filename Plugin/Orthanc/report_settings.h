/* The setting "Ctc.Report": a site's letterhead, paper, wording and phrases. Docs/reports.md describes it. */
#pragma once

#include "Engine/Review/report_fields.h"
#include "Engine/Review/report_layout.h"
#include "Plugin/Base/json.h"

typedef struct {
    CtcReportLayout layout;
    char *catalog_path;                   /* nullptr for English */
    GStrv phrases[CTC_REPORT_TEXT_COUNT]; /* each may be nullptr */
} CtcReportSettings;

/** Parses @json, and installs its translations. Call it before any other thread runs. */
void ctc_report_settings_parse(const json_t *json);

/** Restores the defaults. */
void ctc_report_settings_free(void);

/** Returns the settings, which are constant once other threads run. */
const CtcReportSettings *ctc_get_report_settings(void);
