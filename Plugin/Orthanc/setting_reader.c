#include "Plugin/Orthanc/setting_reader.h"

#include <string.h>

#include "Engine/Review/json_values.h"
#include "Plugin/Orthanc/settings.h"

char *ctc_setting_copy_string(const CtcJsonReader *reader, const char *key)
{
    return g_strdup(ctc_json_read_optional_string(reader, key, nullptr));
}

bool ctc_setting_finish_reading(const CtcJsonReader *reader, const char *name)
{
    g_autoptr(GError) error = nullptr;
    if (ctc_json_reader_finish(reader, &error))
        return true;
    int length = (int)strlen(error->message) - g_str_has_suffix(error->message, ".");
    g_autofree char *problem = g_strdup_printf("is not used: %.*s", length, error->message);
    ctc_settings_reject_value(name, problem);
    return false;
}
