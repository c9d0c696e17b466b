/* FHIR R4: a signed report as a DiagnosticReport. Docs/ris.md lists the elements. */
#pragma once

#include "Engine/Base/json.h"
#include "Engine/Messages/report_message.h"

G_BEGIN_DECLS

/** Returns a new DiagnosticReport resource for @message, whose id is its report_id. */
[[nodiscard]] json_t *ctc_encode_fhir_report(const CtcReportMessage *message);

G_END_DECLS
