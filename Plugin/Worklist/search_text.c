#include "Plugin/Worklist/search_text.h"

#include <locale.h>
#include <stdint.h>
#include <string.h>

#include "Engine/Base/dicom_format.h"

/* Returns the ASCII form of the UTF-8 character at text, or nullptr if it has none. Letters such as ø, ł and đ have no
 * Unicode decomposition. iconv takes its table from the thread's locale, and that of "C" lacks them. */
static char *transliterate_character(const char *text)
{
    locale_t utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (utf8_locale == nullptr)
        return nullptr;
    locale_t previous_locale = uselocale(utf8_locale);
    char ascii[16] = "", *output = ascii, *input = (char *)text;
    gsize input_size = g_utf8_next_char(text) - text, output_size = sizeof ascii - 1;
    /* g_convert() rejects an irreversible conversion. */
    GIConv converter = g_iconv_open("ASCII//TRANSLIT", "UTF-8");
    if ((intptr_t)converter != -1) {
        g_iconv(converter, &input, &input_size, &output, &output_size);
        g_iconv_close(converter);
    }
    uselocale(previous_locale);
    freelocale(utf8_locale);
    return input_size == 0 && strchr(ascii, '?') == nullptr ? g_ascii_strdown(ascii, -1) : nullptr;
}

/* The common script has the typographic apostrophes and dashes. */
static bool needs_transliteration(gunichar character)
{
    constexpr gunichar MAX_ASCII = 0x7f;
    GUnicodeScript script = g_unichar_get_script(character);
    return character > MAX_ASCII && (script == G_UNICODE_SCRIPT_LATIN || script == G_UNICODE_SCRIPT_COMMON);
}

char *ctc_normalize_search_text(const char *text)
{
    g_autofree char *casefolded = g_utf8_casefold(text, -1);
    g_autofree char *decomposed = g_utf8_normalize(casefolded, -1, G_NORMALIZE_ALL);
    GString *normalized = g_string_new("");
    for (const char *cursor = decomposed; *cursor != '\0'; cursor = g_utf8_next_char(cursor)) {
        gunichar character = g_utf8_get_char(cursor);
        g_autofree char *ascii = needs_transliteration(character) ? transliterate_character(cursor) : nullptr;
        if (ascii != nullptr)
            g_string_append(normalized, ascii);
        else if (g_unichar_type(character) != G_UNICODE_NON_SPACING_MARK)
            g_string_append_unichar(normalized, character);
    }
    g_string_replace(normalized, "'", "", 0);
    return ctc_replace_person_name_delimiters(g_string_free(normalized, false));
}

char *ctc_build_search_text(const CtcOrthancStudy *study)
{
    g_autofree char *tags = g_strjoin(" ", study->patient_name, study->patient_id, study->accession_number,
                                      study->description, "", nullptr);
    g_autofree char *normalized_tags = ctc_normalize_search_text(tags);
    g_autofree char *normalized_name = ctc_normalize_search_text(study->patient_name);
    g_auto(GStrv) name_parts = g_strsplit_set(normalized_name, " -", -1);
    g_autofree char *joined_name = g_strjoinv("", name_parts);
    return g_strconcat(normalized_tags, joined_name, nullptr);
}
