/* The definition of CtcModel, for the code that fits, stores and evaluates it. It holds only fitted parameters. */
#pragma once

#include "Engine/Detection/feature_vector.h"
#include "Engine/Detection/model_fit.h"
#include "Engine/Detection/region_inputs.h"
#include "Engine/Learning/stepwise_selection.h"

G_BEGIN_DECLS

constexpr int CTC_MAP_SVM_COUNT = CTC_FOLD_COUNT * CTC_COMMITTEE_SIZE;

/* The minimum decision value that passes the second stage: slightly beyond the SVM margin of -1. */
constexpr float CTC_SCREENING_THRESHOLD = -1.15f;

/** Returns whether @sample passes the second stage whatever its decision value, because the wall map suspects it. */
static inline bool ctc_sample_is_suspected(const CtcSample *sample)
{
    constexpr float min_log_odds = -2;
    return sample->region_id > 0 || sample->wall_features[CTC_CAP_LOG_ODDS] > min_log_odds;
}

typedef enum : uint8_t {
    CTC_SVM_CT,              /* the second stage's committee */
    CTC_SVM_SECTIONS,        /* Göktürk's SVM on the section signature */
    CTC_SVM_JOINT,           /* uses the features of both papers */
    CTC_SVM_DIAMETER,        /* log of the true diameter over the fitted one */
    CTC_SVM_HEIGHT,          /* true minus fitted height, in fitted diameters */
    CTC_SVM_PREDICTED_ERROR, /* the expected diameter error; selects among a lesion's proposals */
    CTC_SVM_STALK,           /* positive for a pedunculated polyp */
    CTC_SVM_MAP,             /* the first member of Yao's committees */
    CTC_SVM_WALL = CTC_SVM_MAP + CTC_MAP_SVM_COUNT, /* uses the second stage's features and the wall map's */
    CTC_SVM_REGION_DIAMETER,                        /* these three are to a region what those above are to a proposal */
    CTC_SVM_REGION_HEIGHT,
    CTC_SVM_REGION_PREDICTED_ERROR,
    CTC_SVM_PLAIN_CT, /* these three serve only the comparison of Yao's table 4; see CtcClassifier */
    CTC_SVM_PLAIN_CT_AND_MAP,
    CTC_SVM_PLAIN_CT_AND_SECTIONS,
    CTC_SVM_COUNT,
} CtcSvmRole;

typedef struct {
    CtcSvmRole diameter, height, predicted_error;
} CtcSizeRoles;

/** Returns the SVMs that calibrate the sizes of a region if @is_region, and otherwise those of a proposal. */
static inline CtcSizeRoles ctc_get_size_roles(bool is_region)
{
    CtcSizeRoles region = {CTC_SVM_REGION_DIAMETER, CTC_SVM_REGION_HEIGHT, CTC_SVM_REGION_PREDICTED_ERROR};
    CtcSizeRoles proposal = {CTC_SVM_DIAMETER, CTC_SVM_HEIGHT, CTC_SVM_PREDICTED_ERROR};
    return is_region ? region : proposal;
}

/* The decision values that the score fuses. */
typedef enum : uint8_t {
    CTC_DECISION_CT,
    CTC_DECISION_MAP,
    CTC_DECISION_SECTIONS,
    CTC_DECISION_JOINT,
    CTC_DECISION_WALL,
    CTC_DECISION_VALUE_COUNT,
} CtcDecisionIndex;

/* Model files store this struct's bytes, so it holds only floats. */
typedef struct {
    CtcFeatureEncoder encoder;
    float fusion_weights[CTC_DECISION_VALUE_COUNT + 1]; /* logistic regression coefficients, then the intercept */
    float region_weights[CTC_REGION_INPUT_COUNT + 1];   /* likewise, for regions */
    float threshold;
    CtcGraphNetwork wall_network;
} CtcModelParameters;

struct CtcModel {
    char *name;
    GStrv patients;
    CtcModelParameters parameters;
    CtcSvm svms[CTC_SVM_COUNT];
};

/** Adds those hashes of the nullptr-terminated @patients to the patients of @model that are not among them. */
void ctc_model_add_patients(CtcModel *model, const char *const *patients);

/** Returns the calibrated score, from 0 to 1, that @model gives to @decision_values. */
float ctc_model_fuse_decision_values(const CtcModel *model, const float decision_values[CTC_DECISION_VALUE_COUNT]);

/** Returns the score that @model gives to the region @sample, whose best proposal has @proposal_score. */
float ctc_model_score_region(const CtcModel *model, const CtcSample *sample, float proposal_score);

G_END_DECLS
