#include "UnitTests/Review/review_fixture.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "Engine/Review/action_json.h"
#include "Engine/Review/error.h"
#include "Engine/Review/prior_study.h"
#include "Engine/Review/review_json.h"
#include "Engine/Review/view_json.h"

json_t *parse_json(std::string text)
{
    std::ranges::replace(text, '\'', '"');
    json_t *json = json_loads(text.c_str(), JSON_DECODE_ANY, nullptr);
    if (json == nullptr)
        throw std::runtime_error("Malformed JSON: " + text);
    return json;
}

void replace_string(char **target, const char *value)
{
    g_free(*target);
    *target = g_strdup(value);
}

namespace
{

CtcCandidate create_candidate(const CandidateSpec &spec)
{
    CtcCandidate candidate = {};
    g_strlcpy(candidate.id, spec.id.c_str(), sizeof candidate.id);
    candidate.marked = spec.marked;
    candidate.score = spec.marked ? 0.9 : 0.1;
    candidate.center_mm = ctc_make_vec3((float)spec.x_mm, 0, 0);
    candidate.diameter_mm = spec.diameter_mm;
    candidate.volume_mm3 = spec.volume_mm3;
    candidate.height_mm = candidate.mean_hu = candidate.distance_from_anus_mm = NAN;
    candidate.morphology = CTC_MORPHOLOGY_SESSILE;
    candidate.segment = CTC_SEGMENT_SIGMOID;
    candidate.lesion_number =
        (spec.match_id != nullptr ? std::min(spec.id[0], spec.match_id[0]) : spec.id[0]) - 'A' + 1;
    return candidate;
}

CtcSeriesResult *create_series(const char *uid, CtcPosition position, const std::vector<CandidateSpec> &specs)
{
    CtcSeriesResult *series = ctc_series_result_new(uid, CTC_STATUS_ANALYZED, nullptr);
    series->position = position;
    series->pixel_checksum = g_strdup(ctc_position_get_name(position));
    for (const CandidateSpec &spec : specs) {
        CtcCandidate candidate = create_candidate(spec);
        g_array_append_val(series->candidates, candidate);
    }
    return series;
}

bool measure_7_mm_polyp(int, CtcPatientPoint point_mm, CtcCandidate *candidate, void *, GError **)
{
    *candidate = create_candidate({"M", point_mm.x, 7});
    candidate->segment = CTC_SEGMENT_UNKNOWN;
    return true;
}

/* A cecum of radius 30 mm at the origin, and a sigmoid loop of radius 8 mm at x = 40 mm. */
CtcStoredCenterline *load_two_loop_centerline(int, void *)
{
    const CtcCenterlineSample SAMPLES[] = {{{0, 0, 0}, 30, 1500, CTC_SEGMENT_CECUM, false},
                                           {{40, 0, 0}, 8, 300, CTC_SEGMENT_SIGMOID, false}};
    CtcStoredCenterline *centerline = ctc_stored_centerline_new(true);
    g_array_append_vals(centerline->samples, SAMPLES, G_N_ELEMENTS(SAMPLES));
    return centerline;
}

} // namespace

ReviewFixture::ReviewFixture(const std::vector<CandidateSpec> &supine, const std::vector<CandidateSpec> &prone)
{
    constexpr guint IMAGE_COUNTS[] = {400, 410};
    context.review = ctc_review_new();
    context.image_counts = g_array_append_vals(g_array_new(false, false, sizeof(guint)), IMAGE_COUNTS, 2);
    context.priors = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_prior_study_free);
    replace_result(supine, prone);
}

ReviewFixture::~ReviewFixture()
{
    ctc_review_free(context.review);
    g_array_unref(context.image_counts);
    g_ptr_array_unref(context.priors);
    ctc_study_result_free(result);
}

void ReviewFixture::replace_result(const std::vector<CandidateSpec> &supine, const std::vector<CandidateSpec> &prone)
{
    g_clear_pointer(&result, ctc_study_result_free);
    context.result = result = ctc_study_result_new("1", "model", 0.5);
    g_ptr_array_add(result->series, create_series("1.1", CTC_POSITION_SUPINE, supine));
    g_ptr_array_add(result->series, create_series("1.2", CTC_POSITION_PRONE, prone));
}

CtcSeriesResult *ReviewFixture::get_series(size_t index) const
{
    return ctc_study_result_get_series(result, index);
}

CtcSeriesResult *ReviewFixture::add_series(CtcPosition position, const std::vector<CandidateSpec> &candidates)
{
    std::string uid = "1." + std::to_string(result->series->len + 1);
    CtcSeriesResult *series = create_series(uid.c_str(), position, candidates);
    replace_string(&series->pixel_checksum, uid.c_str());
    g_ptr_array_add(result->series, series);
    return series;
}

void ReviewFixture::replace_priors(const ReviewFixture &earlier)
{
    g_ptr_array_set_size(context.priors, 0);
    g_ptr_array_add(context.priors,
                    ctc_prior_study_new("earlier", "20240131", earlier.context.review, earlier.context.result));
}

std::string ReviewFixture::add_prior_study(const CandidateSpec &candidate, const char *study_date)
{
    ReviewFixture earlier({candidate});
    earlier.accept_lesion(candidate.id);
    earlier.sign_report();
    g_ptr_array_insert(context.priors, 0,
                       ctc_prior_study_new("earlier", study_date, earlier.context.review, earlier.context.result));
    return get_view_value("Priors/0/Lesions/0/Id");
}

ActionOutcome ReviewFixture::try_action(const std::string &members)
{
    g_autoptr(json_t) request = parse_json("{'Revision': '" + get_view_value("Revision") + "', " + members + "}");
    g_autoptr(CtcReview) original = ctc_review_copy(context.review);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcAction) action = ctc_action_from_json(request, &context, &error);
    const CtcActionCallbacks callbacks = {measure_7_mm_polyp, load_two_loop_centerline, nullptr};
    g_autofree char *added_uid = nullptr;
    if (action == nullptr || !ctc_action_apply(action, &context, &callbacks, &added_uid, &error)) {
        EXPECT_TRUE(ctc_review_is_equal(context.review, original))
            << "A refused action changed the review: " << members;
        EXPECT_EQ(error->domain, CTC_REVIEW_ERROR);
        error_message = error->message;
        return error->code == CTC_REVIEW_ERROR_CONFLICT ? ActionOutcome::Conflict : ActionOutcome::Invalid;
    }
    g_autoptr(json_t) stored = ctc_review_to_json(context.review);
    CtcReview *decoded = ctc_review_from_json(stored, &error);
    if (decoded == nullptr)
        throw std::runtime_error(error->message);
    ctc_review_free(context.review);
    context.review = decoded;
    return ActionOutcome::Applied;
}

void ReviewFixture::apply_action(const std::string &members)
{
    if (try_action(members) != ActionOutcome::Applied)
        throw std::runtime_error("The action {" + members + "} was refused: " + error_message);
}

void ReviewFixture::accept_lesion(const std::string &lesion_id)
{
    apply_action("'Action': 'Accept', 'Lesion': '" + lesion_id + "'");
}

void ReviewFixture::reject_lesion(const std::string &lesion_id)
{
    apply_action("'Action': 'Reject', 'Reason': 'Stool', 'Lesion': '" + lesion_id + "'");
}

void ReviewFixture::pair_lesion(const std::string &lesion_id, const std::string &prior_id)
{
    apply_action("'Action': 'Pair', 'Lesion': '" + lesion_id + "', 'Prior': '" + prior_id + "'");
}

void ReviewFixture::sign_report()
{
    apply_action(SIGN_ACTION);
}

std::string ReviewFixture::get_view_value(const std::string &path) const
{
    g_autoptr(CtcReviewView) view = ctc_review_view_new(&context);
    g_autoptr(json_t) json = ctc_review_view_to_json(view, nullptr);
    const json_t *value = json;
    std::istringstream keys(path);
    for (std::string key; std::getline(keys, key, '/');) {
        if (key == "#")
            return std::to_string(json_array_size(value));
        value = json_is_array(value) ? json_array_get(value, std::stoul(key)) : json_object_get(value, key.c_str());
        if (value == nullptr)
            throw std::runtime_error("The view has no " + path);
    }
    if (json_is_string(value))
        return json_string_value(value);
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
    return text;
}
