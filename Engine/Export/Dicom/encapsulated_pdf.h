/* The PDF of a signed report as a DICOM object (PS3.3 A.45.1). */
#pragma once

#include "Engine/Export/Dicom/signed_document.h"

G_BEGIN_DECLS

/** Returns an Encapsulated PDF in a new series with @pdf, the rendering of @document. The caller frees it. */
[[nodiscard]] CtcDataSet *ctc_encapsulated_pdf_new(const CtcSignedDocument *document, GBytes *pdf);

G_END_DECLS
