/* The signed report as a PDF, with a map of the colon, key images and the reader's snapshots. */
#pragma once

#include "Engine/Export/Dicom/signed_document.h"
#include "Engine/Review/report_layout.h"

G_BEGIN_DECLS

/**
 * Renders @document with @layout. Returns the bytes of the PDF, which the caller releases, or nullptr with @error set.
 */
[[nodiscard]] GBytes *ctc_render_signed_pdf(const CtcSignedDocument *document, const CtcReportLayout *layout,
                                            GError **error);

G_END_DECLS
