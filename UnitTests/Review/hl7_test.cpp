#include <gtest/gtest.h>

#include "Engine/Messages/hl7.h"

TEST(Hl7, OnlyAnAcceptanceOfTheSameControlIdCountsAsDelivered)
{
    const std::tuple<const char *, CtcAcknowledgment, const char *> CASES[] = {
        {"MSH|^~\\&|RIS\rMSA|AA|42\r", CTC_ACKNOWLEDGMENT_ACCEPTED, "AA"},
        {"MSH#^~\\&#RIS\r\nMSA#CA#42", CTC_ACKNOWLEDGMENT_ACCEPTED, "CA"},
        {"MSH|^~\\&\rMSA|AE|42|Unknown order", CTC_ACKNOWLEDGMENT_ERROR, "AE: Unknown order"},
        {"MSH|^~\\&\rMSA|CE|\rERR|||100|E||||B\xe4r", CTC_ACKNOWLEDGMENT_ERROR, "CE: B\uFFFDr"},
        {"MSH|^~\\&\rMSA|AR|42", CTC_ACKNOWLEDGMENT_REJECTED, "AR"},
        {"MSH|^~\\&\rMSA|AA|41", CTC_ACKNOWLEDGMENT_INVALID, "not an acknowledgment"},
        {"MSH|^~\\&\rMSA|AA", CTC_ACKNOWLEDGMENT_INVALID, "not an acknowledgment"},
        {"MSA", CTC_ACKNOWLEDGMENT_INVALID, "not an acknowledgment"},
        {"", CTC_ACKNOWLEDGMENT_INVALID, "not an acknowledgment"},
    };
    for (const auto &[response, expected, expected_text] : CASES) {
        g_autofree char *description = nullptr;
        EXPECT_EQ(ctc_parse_hl7_acknowledgment(response, "42", &description), expected) << response;
        EXPECT_TRUE(std::string(description).contains(expected_text)) << description;
    }
}
