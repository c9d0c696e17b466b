/* HL7 v2.5.1: a signed report as ORU^R01, and the receiver's acknowledgment. Docs/ris.md lists the fields. */
#pragma once

#include "Engine/Messages/report_message.h"

G_BEGIN_DECLS

/** MSH-4 to MSH-6. Each is nullptr or an HD value, whose components are separated by '^'. */
typedef struct {
    char *sending_facility, *receiving_application, *receiving_facility;
} CtcHl7Routing;

typedef enum : uint8_t {
    CTC_ACKNOWLEDGMENT_ACCEPTED, /* AA or CA */
    CTC_ACKNOWLEDGMENT_ERROR,    /* AE or CE: the content is at fault, so sending it again cannot succeed */
    CTC_ACKNOWLEDGMENT_REJECTED, /* AR or CR: the receiver may accept it later */
    CTC_ACKNOWLEDGMENT_INVALID,  /* not an acknowledgment of this message */
} CtcAcknowledgment;

/** Returns @message in UTF-8, with @routing and with @time in MSH-7. The caller releases the result. */
[[nodiscard]] GBytes *ctc_encode_hl7_result(const CtcReportMessage *message, const CtcHl7Routing *routing,
                                            GDateTime *time);

/**
 * Parses @response as the acknowledgment of the message with @control_id. Sets *@description to its code and the
 * receiver's explanation, which may identify the patient. The caller frees that.
 */
CtcAcknowledgment ctc_parse_hl7_acknowledgment(const char *response, const char *control_id, char **description);

G_END_DECLS
