#include "Engine/Review/colonoscopy_json.h"

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/input_limits.h"
#include "Engine/Review/json_values.h"

constexpr size_t MAX_FINDING_COUNT = 1000;

json_t *ctc_colonoscopy_to_json(const CtcColonoscopy *colonoscopy)
{
    if (colonoscopy == nullptr)
        return json_null();
    json_t *findings = json_array();
    for (guint i = 0; i < colonoscopy->findings->len; i++) {
        const CtcColonoscopyFinding *finding = &g_array_index(colonoscopy->findings, CtcColonoscopyFinding, i);
        json_array_append_new(findings,
                              json_pack("{ss? sb so ss ss}", "Lesion", finding->lesion_uid, "Found", finding->is_found,
                                        "DiameterMm", ctc_json_encode_real(finding->diameter_mm), "Histology",
                                        ctc_name_table_get_name(&CTC_HISTOLOGY_NAMES, finding->histology), "Segment",
                                        ctc_segment_get_name(finding->segment)));
    }
    return json_pack("{ss so}", "Date", colonoscopy->date, "Findings", findings);
}

static void read_finding(CtcColonoscopy *colonoscopy, const CtcJsonReader *reader)
{
    CtcColonoscopyFinding finding = {
        .lesion_uid = (char *)ctc_json_read_nullable_string(reader, "Lesion"),
        .is_found = ctc_json_read_bool(reader, "Found"),
        .diameter_mm = ctc_json_read_nullable_number(reader, "DiameterMm"),
        .histology = ctc_json_read_enum(reader, "Histology", &CTC_HISTOLOGY_NAMES),
        .segment = ctc_json_read_enum(reader, "Segment", &CTC_SEGMENT_NAMES),
    };
    bool is_missed = finding.lesion_uid == nullptr;
    if (is_missed && !finding.is_found)
        ctc_json_reader_reject_member(reader, "Found", "true, as Lesion is null");
    if ((is_missed || !isnan(finding.diameter_mm)) && !ctc_check_diameter_range(finding.diameter_mm, nullptr))
        ctc_json_reader_reject_member(reader, "DiameterMm", "a number from 1 to 300");
    if (!finding.is_found && (!isnan(finding.diameter_mm) || finding.histology != CTC_HISTOLOGY_UNKNOWN))
        ctc_json_reader_reject_member(reader, "Found", "true, as the finding has a DiameterMm or a Histology");
    if (ctc_colonoscopy_find_lesion(colonoscopy, finding.lesion_uid) != nullptr)
        ctc_json_reader_reject_member(reader, "Lesion", "a lesion that no other finding names");
    ctc_colonoscopy_add_finding(colonoscopy, finding);
}

CtcColonoscopy *ctc_colonoscopy_read_json(const CtcJsonReader *reader)
{
    CtcColonoscopy *colonoscopy = ctc_colonoscopy_new(ctc_json_read_string(reader, "Date"));
    if (!ctc_is_dicom_date(colonoscopy->date))
        ctc_json_reader_reject_member(reader, "Date", "a date written YYYYMMDD");
    CtcJsonReader findings = ctc_json_read_array(reader, "Findings");
    if (ctc_json_reader_get_length(&findings) > MAX_FINDING_COUNT) {
        ctc_json_reader_reject_member(reader, "Findings", "at most 1000 findings");
        return colonoscopy;
    }
    for (size_t i = 0; i < ctc_json_reader_get_length(&findings); i++) {
        CtcJsonReader element = ctc_json_read_element(&findings, i);
        read_finding(colonoscopy, &element);
    }
    return colonoscopy;
}
