#include "Engine/Review/lesion_edit.h"

#include "Engine/Review/error.h"

static bool is_consistent_site(CtcSegment segment, CtcFlexure flexure)
{
    return flexure == CTC_FLEXURE_NONE || segment == CTC_SEGMENT_UNKNOWN || segment == CTC_SEGMENT_TRANSVERSE ||
           segment == (flexure == CTC_FLEXURE_HEPATIC ? CTC_SEGMENT_ASCENDING : CTC_SEGMENT_DESCENDING);
}

bool ctc_lesion_apply_edit(CtcLesion *lesion, const CtcCorrectionEdit *edit, GError **error)
{
    CtcFlexure entered_flexure = edit->values.qualifiers.flexure;
    if (edit->values.has_segment && !is_consistent_site(edit->values.segment, entered_flexure))
        return ctc_set_invalid_request_error(error, "The segment %s does not adjoin that flexure.",
                                             ctc_segment_get_name(edit->values.segment));
    CtcCorrections *corrections = &lesion->corrections;
    ctc_corrections_apply_edit(corrections, edit);
    if (is_consistent_site(ctc_lesion_get_corrected_properties(lesion).segment, corrections->qualifiers.flexure))
        return true;
    if (entered_flexure != CTC_FLEXURE_NONE) {
        corrections->has_segment = true;
        corrections->segment = CTC_SEGMENT_TRANSVERSE;
    } else if (edit->values.has_segment || edit->resets_segment) {
        corrections->qualifiers.flexure = CTC_FLEXURE_NONE;
    }
    return true;
}
