/* The subgroups of lesions for which sensitivity is reported. */
#pragma once

#include "Engine/Evaluation/inclusion.h"

G_BEGIN_DECLS

/** All subgroups except the last two contain only lesions of reportable size. */
typedef enum : uint8_t {
    CTC_SUBGROUP_REPORTABLE,
    CTC_SUBGROUP_SMALL,
    CTC_SUBGROUP_LARGE_NOT_FLAT,
    CTC_SUBGROUP_MASS,
    CTC_SUBGROUP_SESSILE,
    CTC_SUBGROUP_PEDUNCULATED,
    CTC_SUBGROUP_FLAT,
    CTC_SUBGROUP_FLAT_UNCOATED,
    CTC_SUBGROUP_DRAPED,
    CTC_SUBGROUP_CARPET,
    CTC_SUBGROUP_LONG_STALKED,
    CTC_SUBGROUP_ON_FOLD,
    CTC_SUBGROUP_AT_FLUID_LEVEL,
    CTC_SUBGROUP_UNDER_FLUID,
    CTC_SUBGROUP_ADENOMA_OR_CARCINOMA,
    CTC_SUBGROUP_LARGE_ADENOMA_OR_CARCINOMA, /* the primary endpoint of ACRIN 6664 */
    CTC_SUBGROUP_CARCINOMA,                  /* this and the next ones are in the order of CtcHistology */
    CTC_SUBGROUP_ADVANCED_ADENOMA,
    CTC_SUBGROUP_ADENOMA,
    CTC_SUBGROUP_SERRATED,
    CTC_SUBGROUP_HYPERPLASTIC,
    CTC_SUBGROUP_LIPOMA,
    CTC_SUBGROUP_NORMAL_MUCOSA,
    CTC_SUBGROUP_OTHER_HISTOLOGY,
    CTC_SUBGROUP_DIMINUTIVE,
    CTC_SUBGROUP_UNKNOWN_SIZE,
    CTC_SUBGROUP_COUNT,
} CtcSubgroup;

/** Returns the static name of @subgroup in tables and in evaluation.json. */
const char *ctc_subgroup_get_name(CtcSubgroup subgroup);

/** Returns true if the lesion @ground_truth belongs to @subgroup. */
bool ctc_subgroup_contains_lesion(CtcSubgroup subgroup, const CtcGroundTruth *ground_truth);

G_END_DECLS
