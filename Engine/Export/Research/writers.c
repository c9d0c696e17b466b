#include "Engine/Export/Research/writers.h"

#include "Engine/Rendering/views.h"

int ctc_count_marks(const CtcResearchInput *input)
{
    int count = 0;
    while (count < (int)input->result->candidates->len && ctc_series_result_get_candidate(input->result, count)->marked)
        count++;
    return count;
}

bool ctc_finding_contains_point(const CtcFinding *finding, CtcVec3 point_mm)
{
    return ctc_finding_sample_mask(finding, point_mm) >= 0.5f;
}
