#include "Engine/Review/report_terms.h"

#include "Engine/Review/translation.h"

/* A site is a message of its own, because the preposition and the article depend on the noun in most languages. */
static const struct {
    const char *name, *site;
} SEGMENT_TERMS[] = {
    [CTC_SEGMENT_RECTUM] = {CTC_MESSAGE("rectum"), CTC_MESSAGE("in the rectum")},
    [CTC_SEGMENT_SIGMOID] = {CTC_MESSAGE("sigmoid colon"), CTC_MESSAGE("in the sigmoid colon")},
    [CTC_SEGMENT_DESCENDING] = {CTC_MESSAGE("descending colon"), CTC_MESSAGE("in the descending colon")},
    [CTC_SEGMENT_TRANSVERSE] = {CTC_MESSAGE("transverse colon"), CTC_MESSAGE("in the transverse colon")},
    [CTC_SEGMENT_ASCENDING] = {CTC_MESSAGE("ascending colon"), CTC_MESSAGE("in the ascending colon")},
    [CTC_SEGMENT_CECUM] = {CTC_MESSAGE("cecum"), CTC_MESSAGE("in the cecum")},
    [CTC_SEGMENT_UNKNOWN] = {"", CTC_MESSAGE("in an undetermined segment")},
};

static const struct {
    const char *name, *heading;
} POSITION_TERMS[] = {
    [CTC_POSITION_UNKNOWN] = {CTC_MESSAGE("unknown position"), CTC_MESSAGE("Unknown position")},
    [CTC_POSITION_SUPINE] = {CTC_MESSAGE("supine"), CTC_MESSAGE("Supine")},
    [CTC_POSITION_PRONE] = {CTC_MESSAGE("prone"), CTC_MESSAGE("Prone")},
    [CTC_POSITION_LEFT_DECUBITUS] = {CTC_MESSAGE("left decubitus"), CTC_MESSAGE("Left decubitus")},
    [CTC_POSITION_RIGHT_DECUBITUS] = {CTC_MESSAGE("right decubitus"), CTC_MESSAGE("Right decubitus")},
};

const char *ctc_get_segment_term(CtcSegment segment)
{
    return ctc_translate(SEGMENT_TERMS[segment].name);
}

const char *ctc_get_segment_site_term(CtcSegment segment)
{
    return ctc_translate(SEGMENT_TERMS[segment].site);
}

const char *ctc_get_position_term(CtcPosition position)
{
    return ctc_translate(POSITION_TERMS[position].name);
}

const char *ctc_get_position_heading(CtcPosition position)
{
    return ctc_translate(POSITION_TERMS[position].heading);
}

GString *ctc_append_separator(GString *text, const char *separator)
{
    return text->len > 0 ? g_string_append(text, separator) : text;
}
