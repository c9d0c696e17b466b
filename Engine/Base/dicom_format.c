#include "Engine/Base/dicom_format.h"

#include <string.h>

constexpr size_t DATE_LENGTH = sizeof "YYYYMMDD" - 1;

static char *join_nonempty_strings(const char *separator, char **strings)
{
    GString *text = g_string_new(nullptr);
    for (; *strings != nullptr; strings++)
        if (**strings != '\0')
            g_string_append_printf(text, "%s%s", text->len > 0 ? separator : "", *strings);
    return g_string_free(text, false);
}

char *ctc_format_person_name(const char *dicom_name)
{
    g_auto(GStrv) groups = g_strsplit(dicom_name, "=", -1);
    for (char **group = groups; *group != nullptr; group++) {
        g_auto(GStrv) components = g_strsplit(*group, "^", -1);
        if (components[0] == nullptr)
            continue;
        g_autofree char *given_names = join_nonempty_strings(" ", components + 1);
        g_free(*group);
        *group = join_nonempty_strings(", ", (char *[]){components[0], given_names, nullptr});
    }
    return join_nonempty_strings(" · ", groups);
}

char *ctc_encode_person_name(const char *name)
{
    g_autofree char *family_name = g_strdelimit(g_strdup(name), "\\^=", ' ');
    /* PS3.5 limits a component group to 64 characters, which some validators count in bytes. */
    constexpr size_t MAX_GROUP_BYTES = 64;
    if (strlen(family_name) >= MAX_GROUP_BYTES) {
        const char *end = nullptr;
        g_utf8_validate(family_name, MAX_GROUP_BYTES, &end);
        return g_strndup(family_name, end - family_name);
    }
    /* Without a component delimiter, validators report the retired form of a person name. */
    return g_strconcat(family_name, "^", nullptr);
}

char *ctc_replace_person_name_delimiters(char *text)
{
    return g_strdelimit(text, "^=,", ' ');
}

static bool starts_with_date(const char *text)
{
    return strspn(text, "0123456789") == DATE_LENGTH;
}

bool ctc_is_dicom_date(const char *text)
{
    return starts_with_date(text) && text[DATE_LENGTH] == '\0';
}

bool ctc_is_dicom_uid(const char *text)
{
    constexpr size_t MAX_UID_LENGTH = 64;
    return strlen(text) <= MAX_UID_LENGTH &&
           g_regex_match_simple("^[0-9]+(\\.[0-9]+)*$", text, G_REGEX_DOLLAR_ENDONLY, 0);
}

char *ctc_format_dicom_date(const char *dicom_date)
{
    if (!starts_with_date(dicom_date))
        return g_strdup(dicom_date);
    return g_strdup_printf("%.4s-%.2s-%.2s", dicom_date, dicom_date + 4, dicom_date + 6);
}
