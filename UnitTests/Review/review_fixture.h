/* A review of a synthetic result, for testing the review rules without Orthanc. */
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "Engine/Review/context.h"

/* Parses @text, in which apostrophes stand for double quotes. The caller owns the result. */
json_t *parse_json(std::string text);

/* Replaces the owned string at @target with a copy of @value. */
void replace_string(char **target, const char *value);

/* A sessile candidate in the sigmoid colon, at (x_mm, 0, 0). */
struct CandidateSpec {
    std::string id; /* one letter */
    double x_mm, diameter_mm;
    const char *match_id = nullptr;
    bool marked = true;
    double volume_mm3 = 100;
};

enum class ActionOutcome : uint8_t {
    Applied,
    Invalid,
    Conflict,
};

constexpr const char *SIGN_ACTION =
    "'Action': 'Sign', 'Signer': 'Reader', 'WholeColonRead': true, 'AmendmentReason': 'Second look'";

class ReviewFixture
{
  public:
    /* An exam in two positions without warnings. The series have the UIDs 1.1 and 1.2. */
    explicit ReviewFixture(const std::vector<CandidateSpec> &supine = {}, const std::vector<CandidateSpec> &prone = {});
    ReviewFixture(const ReviewFixture &) = delete;
    ~ReviewFixture();

    void replace_result(const std::vector<CandidateSpec> &supine, const std::vector<CandidateSpec> &prone = {});
    CtcSeriesResult *get_series(size_t index) const;

    /* Appends an analyzed series without warnings, and returns it. */
    CtcSeriesResult *add_series(CtcPosition position, const std::vector<CandidateSpec> &candidates = {});

    /* Adds the newest prior study, which is signed and has @candidate accepted. Returns that lesion's Id. */
    std::string add_prior_study(const CandidateSpec &candidate, const char *study_date = "20240131");

    /* Makes @earlier, which must be signed, the only prior study. */
    void replace_priors(const ReviewFixture &earlier);

    /* Applies the request with @members and, unless they include one, the current Revision. A rejected request sets
     * error_message. Afterwards the review is encoded and decoded, as if it had been stored. */
    [[nodiscard]] ActionOutcome try_action(const std::string &members);

    /* Each throws std::runtime_error, which fails the test, if the action is refused. */
    void apply_action(const std::string &members);
    void accept_lesion(const std::string &lesion_id);
    void reject_lesion(const std::string &lesion_id);
    void pair_lesion(const std::string &lesion_id, const std::string &prior_id);
    void sign_report();

    /* Returns the view's JSON value at @path, such as "Lesions/0/Decision", as text. A final "#" gives a length. */
    std::string get_view_value(const std::string &path) const;

    CtcReviewContext context = {};
    std::string error_message;

  private:
    CtcStudyResult *result = nullptr;
};
