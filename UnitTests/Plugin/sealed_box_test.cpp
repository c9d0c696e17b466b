#include <gtest/gtest.h>

#include "Plugin/Base/sealed_box.h"

TEST(SealedBox, OpensOnlyWithItsSecret)
{
    g_autofree char *sealed = ctc_seal_text("Sessile polyp", "1.2.3");
    g_autofree char *text = ctc_unseal_text(sealed, "1.2.3");
    EXPECT_STREQ(text, "Sessile polyp");
    EXPECT_EQ(ctc_unseal_text(sealed, "1.2.4"), nullptr);
}

TEST(SealedBox, RejectsADamagedOrTruncatedBox)
{
    g_autofree char *sealed = ctc_seal_text("Sessile polyp", "1.2.3");
    sealed[60] = sealed[60] == 'A' ? 'B' : 'A';
    EXPECT_EQ(ctc_unseal_text(sealed, "1.2.3"), nullptr);
    EXPECT_EQ(ctc_unseal_text("AAAA", "1.2.3"), nullptr);
}

TEST(SealedBox, IsDeterministic)
{
    g_autofree char *first = ctc_seal_text("Sessile polyp", "1.2.3"), *second = ctc_seal_text("Sessile polyp", "1.2.3");
    EXPECT_STREQ(first, second);
}
