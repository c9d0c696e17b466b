/* The "Ctc" section of Orthanc's configuration. Docs/configuration.md describes each setting. */
#pragma once

#include "Plugin/Base/error.h"

/** The transaction isolation of Orthanc's index. */
typedef enum : uint8_t {
    CTC_ISOLATION_SERIALIZABLE,
    CTC_ISOLATION_READ_COMMITTED,
    CTC_ISOLATION_POSTGRESQL_DEFAULT, /* depends on the version of the PostgreSQL plugin */
} CtcIndexIsolation;

typedef struct {
    bool auto_analyze;
    bool store_reports;
    bool store_accepted_lesions;
    bool store_unreviewed_marks;
    bool second_reader;
    bool label_studies;
    char *engine_path;
    char *model_path; /* nullptr for the built-in model */
    double threshold; /* negative for the model's own threshold */
    char *scratch_directory;
    int volume_cache_mb;
    int worker_count;
    int thread_count;
    int upload_thread_count; /* used during a fast upload; leaves one CPU to Orthanc */
    int niceness;
    int memory_limit_mb;
    double timeout_s;
    double debounce_s; /* QuietSeconds */
    double lease_s;
    char *error_message; /* names the invalid settings, which keep their defaults; analysis is disabled if it is set */

    /* From Orthanc's own settings. */
    char *storage_directory; /* absolute; unused by Orthanc if it has a storage plugin */
    double stable_age_s;
    int http_port;
    bool is_http_compression_requested;        /* HttpCompressionEnabled is set, and true */
    int64_t max_storage_mb, max_patient_count; /* 0 for no limit */
    bool is_reject_mode;                       /* MaximumStorageMode */
    bool is_read_only;
    bool has_patient_routes; /* PatientLevelEnabled */
    bool has_postgresql_index;
    bool is_index_shared; /* other nodes may write to it */
    CtcIndexIsolation index_isolation;
} CtcSettings;

/** Reads the settings. Call it once, before any other thread runs. */
void ctc_settings_load(void);
void ctc_settings_free(void);

/** Returns the settings, which are constant once other threads run. */
const CtcSettings *ctc_get_settings(void);

/**
 * Disables analysis because the setting @name is invalid. @problem completes the sentence 'The setting "NAME" ...'.
 * Call it before any other thread runs.
 */
void ctc_settings_reject_value(const char *name, const char *problem);

/** Fails with CTC_HTTP_FORBIDDEN if Orthanc is in ReadOnly mode. */
[[nodiscard]] bool ctc_settings_check_writable(GError **error);

/** Fails with CTC_HTTP_UNAVAILABLE, naming the setting, if any setting is invalid. */
[[nodiscard]] bool ctc_settings_check_valid(GError **error);
