#include "Plugin/Worklist/sync.h"

#include "Plugin/Analysis/engine_setup.h"
#include "Plugin/Delivery/senders.h"
#include "Plugin/Orthanc/destinations.h"
#include "Plugin/Orthanc/image_tags.h"
#include "Plugin/Review/report_queue.h"
#include "Plugin/Worklist/study_labels.h"

CtcWorklistRow *ctc_worklist_sync_study(const char *study_id, const CtcAnalysisState *state, GError **error)
{
    CtcOrthancStudy *study = ctc_orthanc_read_study(study_id, error);
    if (study == nullptr)
        return nullptr;
    CtcStatus status = ctc_analysis_state_get_status(state);
    CtcReviewSummary review = ctc_review_read_summary(study_id, status, state->result_id);
    if (review.needs_update)
        review = ctc_review_update_summary(study_id, status, state->result_id);
    if (status != CTC_STATUS_SKIPPED)
        ctc_orthanc_study_update_from_images(study, nullptr);
    if (review.category != CTC_CATEGORY_NONE && ctc_analysis_state_is_settled(state))
        ctc_report_queue_add_study(study_id);
    CtcWorklistRow *row = ctc_worklist_row_new(study, state, review, ctc_engine_setup_get_hash());
    row->has_delivery = review.category != CTC_CATEGORY_NONE && ctc_count_destinations() > 0;
    if (row->has_delivery)
        row->delivery = ctc_outbox_summarize_deliveries(study_id);
    /* This is how a node finds the deliveries that were queued by another node, or before a restart. */
    if (row->delivery >= CTC_DELIVERY_PENDING)
        ctc_senders_add_study(study_id);
    ctc_update_study_labels(row);
    return row;
}
