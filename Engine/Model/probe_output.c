#include "Engine/Model/probe_output.h"

char *ctc_probe_output_format_lines(const GPtrArray *series_results)
{
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < series_results->len; i++) {
        g_autoptr(json_t) json = ctc_series_result_to_json(series_results->pdata[i]);
        g_autofree char *line = json_dumps(json, CTC_JSON_FLAGS);
        g_string_append_printf(text, "%s\n", line);
    }
    return g_string_free(text, false);
}

GPtrArray *ctc_probe_output_parse_lines(const char *text, size_t size, GError **error)
{
    g_autoptr(GPtrArray) series_results = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_series_result_free);
    g_autofree char *terminated_text = g_strndup(size > 0 ? text : "", size);
    g_auto(GStrv) lines = g_strsplit(terminated_text, "\n", -1);
    for (char **line = lines; *line != nullptr; line++) {
        if (**line == '\0')
            continue;
        json_error_t syntax_error;
        g_autoptr(json_t) json = json_loads(*line, 0, &syntax_error);
        if (json == nullptr) {
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                        "Line %td of the probe output is not valid JSON at column %d.", line - lines + 1,
                        syntax_error.column);
            return nullptr;
        }
        GError *first_error = nullptr;
        CtcJsonReader reader = ctc_json_reader_init(json, "probe", &first_error);
        g_ptr_array_add(series_results, ctc_series_result_read_json(&reader));
        if (!ctc_json_reader_finish(&reader, error))
            return nullptr;
    }
    return g_steal_pointer(&series_results);
}
