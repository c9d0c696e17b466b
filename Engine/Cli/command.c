#include "Engine/Cli/command.h"

bool ctc_parse_options(int *argc, char ***argv, const char *operands, const char *summary, const GOptionEntry *entries,
                       GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    g_autofree char *example = ctc_format_command_example((*argv)[0]);
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) cause = nullptr;
    return g_option_context_parse(context, argc, argv, &cause) || ctc_set_usage_error(error, cause->message);
}

bool ctc_set_usage_error(GError **error, const char *message)
{
    g_set_error_literal(error, CTC_ERROR, CTC_ERROR_USAGE, message);
    return false;
}

void ctc_print_json(const json_t *json, FILE *stream)
{
    g_autofree char *line = json_dumps(json, CTC_JSON_FLAGS);
    fprintf(stream, "%s\n", line);
    fflush(stream);
}

bool ctc_check_range(const char *name, double value, double min, double max, GError **error)
{
    if (value >= min && value <= max)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "%s must be from %.10g to %.10g", name, min, max);
    return false;
}
