#include "Plugin/Orthanc/context.h"

#include "Plugin/Base/format.h"

static OrthancPluginContext *plugin_context;

void ctc_orthanc_set_context(OrthancPluginContext *context)
{
    plugin_context = context;
}

OrthancPluginContext *ctc_orthanc_get_context(void)
{
    return plugin_context;
}

void ctc_orthanc_set_metric(const char *name, double value)
{
    OrthancPluginSetMetricsValue(plugin_context, name, (float)value, OrthancPluginMetricsType_Default);
}

static void write_log_line(void (*log_function)(OrthancPluginContext *, const char *), const char *message)
{
    g_autofree char *line = g_strconcat("Colon CAD: ", message, nullptr);
    log_function(plugin_context, line);
}

void ctc_log_error(const char *format, ...)
{
    CTC_DECLARE_FORMATTED(message);
    write_log_line(OrthancPluginLogError, message);
}

void ctc_log_warning(const char *format, ...)
{
    CTC_DECLARE_FORMATTED(message);
    write_log_line(OrthancPluginLogWarning, message);
}

void ctc_log_info(const char *format, ...)
{
    CTC_DECLARE_FORMATTED(message);
    write_log_line(OrthancPluginLogInfo, message);
}
