/* A signed report as a DICOM structured report. */
#pragma once

#include "Engine/Export/Dicom/signed_document.h"

G_BEGIN_DECLS

/**
 * Returns @document as a verified Comprehensive SR (TID 1500) in UTF-8, in a new series. Unlike a Colon CAD SR, it can
 * contain free text, and most viewers display it. The caller frees it.
 */
[[nodiscard]] CtcDataSet *ctc_signed_sr_new(const CtcSignedDocument *document);

G_END_DECLS
