/* The codec of the document that `ctc-cad report` reads. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/report_document.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @document. */
[[nodiscard]] json_t *ctc_report_document_to_json(const CtcReportDocument *document);

/** Decodes @json. Returns a new document, or nullptr with an @error that names the first invalid member. */
[[nodiscard]] CtcReportDocument *ctc_report_document_from_json(const json_t *json, GError **error);

/** Reads the JSON file at @path. Returns a new document, or nullptr with an @error that names @path and the cause. */
[[nodiscard]] CtcReportDocument *ctc_report_document_read_file(const char *path, GError **error);

G_END_DECLS
