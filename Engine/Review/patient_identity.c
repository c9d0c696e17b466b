#include "Engine/Review/patient_identity.h"

/* Indices of the components of a PN value, PS3.5 6.2. */
constexpr guint FAMILY_NAME_INDEX = 0;
constexpr guint GIVEN_NAME_INDEX = 1;

static bool are_both_known(const char *a, const char *b)
{
    return a[0] != '\0' && b[0] != '\0';
}

static bool is_contradictory(const char *a, const char *b)
{
    return are_both_known(a, b) && g_ascii_strcasecmp(a, b) != 0;
}

/* Returns the case-folded letters and digits of the component @index in the first nonempty group of @name. */
static char *normalize_name_component(const char *name, guint index)
{
    while (*name == '=' || *name == ' ')
        name++;
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    g_auto(GStrv) groups = g_strsplit(valid_name, "=", 2);
    g_auto(GStrv) components = g_strsplit(groups[0] != nullptr ? groups[0] : "", "^", -1);
    g_autofree char *casefolded = g_utf8_casefold(index < g_strv_length(components) ? components[index] : "", -1);
    g_autofree char *decomposed = g_utf8_normalize(casefolded, -1, G_NORMALIZE_ALL);
    GString *normalized = g_string_new("");
    for (const char *character = decomposed; *character != '\0'; character = g_utf8_next_char(character))
        if (g_unichar_isalnum(g_utf8_get_char(character)))
            g_string_append_unichar(normalized, g_utf8_get_char(character));
    return g_string_free(normalized, false);
}

static bool are_names_consistent(const CtcPatientIdentity *a, const CtcPatientIdentity *b)
{
    g_autofree char *family_a = normalize_name_component(a->name, FAMILY_NAME_INDEX);
    g_autofree char *family_b = normalize_name_component(b->name, FAMILY_NAME_INDEX);
    g_autofree char *given_a = normalize_name_component(a->name, GIVEN_NAME_INDEX);
    g_autofree char *given_b = normalize_name_component(b->name, GIVEN_NAME_INDEX);
    /* Some systems put both names in the first component. */
    g_autofree char *full_a = g_strconcat(family_a, given_a, nullptr),
                    *full_b = g_strconcat(family_b, given_b, nullptr);
    if (g_str_equal(full_a, full_b))
        return true;
    return !is_contradictory(given_a, given_b) &&
           (!is_contradictory(family_a, family_b) ||
            (are_both_known(given_a, given_b) && are_both_known(a->birth_date, b->birth_date)));
}

bool ctc_are_demographics_consistent(const CtcPatientIdentity *a, const CtcPatientIdentity *b)
{
    return !is_contradictory(a->issuer, b->issuer) && !is_contradictory(a->sex, b->sex) &&
           !is_contradictory(a->birth_date, b->birth_date) && are_names_consistent(a, b);
}

bool ctc_is_same_patient(const CtcPatientIdentity *a, const CtcPatientIdentity *b)
{
    return a->id[0] != '\0' && g_str_equal(a->id, b->id) && ctc_are_demographics_consistent(a, b);
}
