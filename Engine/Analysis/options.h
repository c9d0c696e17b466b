/* The options of an analysis. */
#pragma once

#include "Engine/Model/exports.h"
#include "Engine/Model/progress.h"
#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/** Pointers are borrowed for the duration of the analysis, and callback arguments for the duration of the call. */
typedef struct {
    const char *model_path;       /* nullptr selects the built-in model */
    const double *threshold;      /* the minimum score of a mark; nullptr selects the model's threshold */
    bool force;                   /* also analyze a scan with thick slices or little gas */
    const char *output_directory; /* receives each study's result, Colon CAD SR and images; nullptr writes nothing */
    unsigned exports;             /* CtcExport flags for additional files in output_directory */
    bool write_volumes;           /* also write the viewer's volume file of each analyzed series */
    const GArray *corrections;    /* CtcCenterlineCorrection, of any series; may be nullptr */
    void (*on_progress)(const CtcProgress *progress, void *user_data); /* at the start of each stage; may be nullptr */
    void (*on_result)(const CtcStudyResult *result, void *user_data);  /* for each study, after its files are written */
    void *user_data;
} CtcAnalysisOptions;

G_END_DECLS
