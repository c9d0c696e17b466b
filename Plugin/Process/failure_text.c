#include "Plugin/Process/failure_text.h"

#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/resources.h"
#include "Plugin/Process/scratch.h"

/* The start of a message of ctc_file_error_new(), for a file of ctc_scratch_add_instance(). */
constexpr char FILE_PATTERN[] = "The file " CTC_SCRATCH_INPUT "/([0-9a-f-]{44})\\.dcm";
constexpr char REMEDY[] = "Delete that instance from Orthanc and send it again from its source.";

/* Omits the numbers that the image lacks or that cannot be read. */
static char *format_image_name(const char *instance_id)
{
    json_auto_t *instance = ctc_orthanc_get_json(nullptr, "/instances/%s", instance_id);
    g_autoptr(CtcOrthancSeries) series = ctc_orthanc_read_parent_series(instance_id, nullptr);
    g_autofree char *instance_number = g_strstrip(g_strdup(ctc_orthanc_get_main_tag(instance, "InstanceNumber")));
    GString *name = g_string_new("");
    if (*instance_number != '\0')
        g_string_append_printf(name, "Image %s", instance_number);
    else
        g_string_append(name, "An image");
    if (series != nullptr && *g_strstrip(series->number) != '\0')
        g_string_append_printf(name, " of series %s", series->number);
    g_string_append_printf(name, " (Orthanc instance %s)", instance_id);
    return g_string_free(name, false);
}

char *ctc_describe_engine_failure(const char *message)
{
    if (message == nullptr)
        return nullptr;
    /* The parts are: text, instance ID, text, and so on. */
    g_auto(GStrv) parts = g_regex_split_simple(FILE_PATTERN, message, 0, 0);
    guint part_count = g_strv_length(parts);
    for (guint i = 1; i < part_count; i += 2) {
        g_autofree char *instance_id = parts[i];
        parts[i] = format_image_name(instance_id);
    }
    g_autofree char *text = g_strjoinv("", parts);
    return part_count > 1 ? g_strjoin(" ", text, REMEDY, nullptr) : g_steal_pointer(&text);
}
