/* The date by which a signed category asks for the next examination. */
#pragma once

#include "Engine/Review/category.h"

G_BEGIN_DECLS

/** Returns the date @dicom_date, YYYYMMDD. It is not g_date_valid() if the text is no calendar date. */
GDate ctc_parse_dicom_date(const char *dicom_date);

/** Returns today's local date. */
GDate ctc_get_current_date(void);

/** Returns the date on which the follow-up of a study of the valid @study_date, signed as @category, is due. */
GDate ctc_compute_follow_up_date(GDate study_date, CtcCategory category);

G_END_DECLS
