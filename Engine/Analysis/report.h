/* The entry point of `ctc-cad report`. */
#pragma once

#include "Engine/Review/report_layout.h"

G_BEGIN_DECLS

typedef struct {
    const char *output_directory; /* receives report.dcm, a verified SR, and report.pdf */
    bool encapsulate;             /* also write report-pdf.dcm, the PDF as a DICOM object */
    bool for_viewers;             /* also write the lesions as measurements.dcm and key-image-N.dcm */
    const char *view_directory;   /* has endoluminal views that need not be rendered again; may be nullptr */
    CtcReportLayout layout;
} CtcReportOptions;

/**
 * Writes the files that @options select for the signed report in the JSON file @document_path (see Docs/reports.md).
 * The nullptr-terminated @image_paths need only contain the slices around the lesions, and may be empty: a lesion
 * without images is reported without key images. Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_report_files(const char *document_path, const char *const *image_paths,
                                          const CtcReportOptions *options, GError **error);

G_END_DECLS
