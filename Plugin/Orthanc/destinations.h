/* The setting "Ctc.Destinations": the systems that receive each signed report. Docs/ris.md describes it. */
#pragma once

#include "Engine/Messages/hl7.h"
#include "Plugin/Base/json.h"

constexpr int CTC_MAX_DESTINATION_COUNT = 16;

typedef enum : uint8_t {
    CTC_PROTOCOL_MLLP,
    CTC_PROTOCOL_HL7_HTTP,
    CTC_PROTOCOL_FHIR,
    CTC_PROTOCOL_DICOM,
} CtcProtocol;

/** Owns all that it points to. The members that its protocol does not use are zero. */
typedef struct {
    char *name;
    CtcProtocol protocol;
    char *host;
    int port;
    char *url; /* without a final slash if the protocol is FHIR */
    GPtrArray *header_names, *header_values;
    char *modality; /* a key of Orthanc's DicomModalities */
    CtcHl7Routing routing;
    bool includes_pdf;
    int timeout_s;
} CtcDestination;

/** Parses @json. If any part is invalid, there is no destination. Call it before any other thread runs. */
void ctc_destinations_parse(const json_t *json);

/** Removes all destinations. */
void ctc_destinations_free(void);

/** Returns the number of destinations. */
int ctc_count_destinations(void);

/** Returns the destination @index, which is constant once other threads run. */
const CtcDestination *ctc_get_destination(int index);

/** Returns the index of the destination with @name, or -1. */
int ctc_find_destination(const char *name);
