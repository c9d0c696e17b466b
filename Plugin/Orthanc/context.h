/* The Orthanc plugin context and Orthanc's log. Log messages contain Orthanc IDs, never a patient's name. */
#pragma once

#include <glib.h>
#include <orthanc/OrthancCPlugin.h>

/** Stores @context, which Orthanc owns. Call it before any other function of this layer. */
void ctc_orthanc_set_context(OrthancPluginContext *context);

/** Returns the context that ctc_orthanc_set_context() stored. */
OrthancPluginContext *ctc_orthanc_get_context(void);

/** Sets the metric @name of /tools/metrics-prometheus to @value. */
void ctc_orthanc_set_metric(const char *name, double value);

/** Each logs the message that @format gives. Orthanc shows the info level only with --verbose. */
void ctc_log_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
void ctc_log_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);
void ctc_log_info(const char *format, ...) G_GNUC_PRINTF(1, 2);
