#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "Engine/Detection/detector.h"
#include "Engine/Detection/model_data.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/scenes.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

class ModelFile : public testing::Test
{
  protected:
    std::string save_model(const std::function<void(CtcModel *)> &modify_model = [](CtcModel *) {})
    {
        g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
        modify_model(model);
        EXPECT_TRUE(ctc_model_save(model, path.c_str(), nullptr));
        return read_file(path);
    }

    std::string get_load_error(const std::string &bytes)
    {
        write_file(path, bytes);
        g_autoptr(GError) error = nullptr;
        g_autoptr(CtcModel) model = ctc_model_load(path.c_str(), &error);
        return model == nullptr ? error->message : "loaded";
    }

    TemporaryDirectory directory;
    std::string path = directory / "site.model";
};

TEST_F(ModelFile, SavingTheBuiltInModelGivesTheShippedFile)
{
    EXPECT_TRUE(save_model() == read_file(CTC_SOURCE_DIR "/Resources/default.model"));
}

TEST_F(ModelFile, TheErrorNamesEachKindOfCorruption)
{
    std::string valid = save_model(), flipped = valid, newer = valid;
    flipped[valid.size() / 2] ^= 1;
    newer[strlen("ctc-cad model ")] = '9';
    EXPECT_EQ(get_load_error(valid), "loaded");
    EXPECT_CONTAINS(get_load_error(""), "site.model is not a model");
    EXPECT_CONTAINS(get_load_error(valid.substr(0, 50)), "is truncated: it has 50 bytes");
    EXPECT_CONTAINS(get_load_error(valid.substr(0, 5000)), "checksum");
    EXPECT_CONTAINS(get_load_error(flipped), "checksum");
    EXPECT_CONTAINS(get_load_error(newer), "incompatible version");
}

TEST_F(ModelFile, AnInvalidFieldWithAValidChecksumIsRejectedAndNamed)
{
    const std::pair<void (*)(CtcModel *), const char *> cases[] = {
        {[](CtcModel *model) { model->svms[0].kernel.feature_indices[0] = CTC_FEATURE_VECTOR_LENGTH; },
         "site.model is damaged: in SVM 0, feature_indices[0] is 273; expected 0 to 272."},
        {[](CtcModel *model) { model->svms[1].kernel.type = -3; }, "in SVM 1, kernel type is -3"},
        {[](CtcModel *model) { model->svms[2].kernel.feature_count = 0; }, "in SVM 2, feature_count is 0"},
        {[](CtcModel *model) { model->svms[3].kernel.gamma = 0; }, "in SVM 3, gamma is 0"},
        {[](CtcModel *model) { model->svms[4].intercept = INFINITY; }, "in SVM 4, intercept has the value inf"},
        {[](CtcModel *model) { model->parameters.threshold = NAN; }, "parameters has the value nan"},
    };
    for (const auto &[modify_model, expected_message] : cases)
        EXPECT_CONTAINS(get_load_error(save_model(modify_model)), expected_message);
}

constexpr char VERSION_1_PATH[] = CTC_SOURCE_DIR "/UnitTests/Fixtures/Version1/site.model";

// The layout of format 1: a header of 96 bytes, and a body whose third child holds the parameters, the threshold last.
TEST(ModelVersion1, RetainsItsNameThresholdAndWeights)
{
    std::string file = read_file(VERSION_1_PATH).substr(96);
    g_autoptr(GVariant) body =
        g_variant_new_from_data(G_VARIANT_TYPE("(sasaya(aydayay))"), file.data(), file.size(), false, nullptr, nullptr);
    g_autoptr(GVariant) parameters = g_variant_get_child_value(body, 2);
    std::vector<float> stored(g_variant_get_size(parameters) / sizeof(float));
    g_variant_store(parameters, stored.data());
    const float *stored_weights = &stored.back() - 13 - 5;

    g_autoptr(CtcModel) model = ctc_model_load(VERSION_1_PATH, nullptr);
    ASSERT_NE(model, nullptr);
    EXPECT_CONTAINS(ctc_model_get_name(model), "fixture");
    EXPECT_EQ(ctc_model_get_threshold(model), stored.back());
    const float decision_values[] = {0.3f, -0.2f, 0.1f, -0.4f, 5};
    float log_odds = stored_weights[4];
    for (int i = 0; i < 4; i++)
        log_odds += stored_weights[i] * decision_values[i];
    EXPECT_FLOAT_EQ(ctc_model_fuse_decision_values(model, decision_values), 1 / (1 + std::exp(-log_odds)));
}

TEST(ModelVersion1, MarksAPolypAndAMassOnceEach)
{
    g_autoptr(CtcModel) model = ctc_model_load(VERSION_1_PATH, nullptr);
    ASSERT_NE(model, nullptr);
    Lumen lumen = make_scene(make_tube_wall(25), make_sphere({-18, 0, 0}, 18) | make_sphere({25, 0, 0}, 4), 45);
    g_autoptr(GPtrArray) findings = ctc_detect_findings(lumen.get(), nullptr, model, ctc_model_get_threshold(model));
    std::vector<float> diameters_mm;
    for (guint i = 0; i < findings->len; i++)
        if (const auto *finding = static_cast<CtcFinding *>(findings->pdata[i]);
            finding->score >= ctc_model_get_threshold(model))
            diameters_mm.push_back(finding->diameter.mm);
    std::ranges::sort(diameters_mm);
    ASSERT_EQ(diameters_mm.size(), 2U);
    EXPECT_NEAR(diameters_mm[0], 8, 1.5);
    EXPECT_NEAR(diameters_mm[1], 36, 0.2 * 36);
}

} // namespace
