#include "Plugin/Orthanc/settings.h"

#include <dlfcn.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "Engine/Base/resource_limits.h"
#include "Plugin/Base/json.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/destinations.h"
#include "Plugin/Orthanc/report_settings.h"
#include "Plugin/Orthanc/user_settings.h"

/* The engine gains little from more threads than this, so further CPUs go to another worker. */
constexpr int THREADS_PER_WORKER = 8;
/* Enough for the largest series that the engine accepts. */
constexpr int MEMORY_PER_WORKER_MB = 8192;
/* About 14 series of 500 slices. */
constexpr int DEFAULT_VOLUME_CACHE_MB = 2048;
constexpr double DEFAULT_STABLE_AGE_S = 60;
constexpr int DEFAULT_HTTP_PORT = 8042;

typedef enum : uint8_t {
    TYPE_BOOLEAN,
    TYPE_INTEGER,
    TYPE_NUMBER,
    TYPE_EXECUTABLE,
    TYPE_READABLE_FILE,
    TYPE_WRITABLE_DIRECTORY,
} SettingType;

typedef struct {
    const char *name;
    SettingType type;
    void *value;
    double min, max;
} SettingSpec;

static CtcSettings settings;

static const SettingSpec SETTING_SPECS[] = {
    {"AutoAnalyze", TYPE_BOOLEAN, &settings.auto_analyze, 0, 0},
    {"StoreReports", TYPE_BOOLEAN, &settings.store_reports, 0, 0},
    {"StoreAcceptedLesions", TYPE_BOOLEAN, &settings.store_accepted_lesions, 0, 0},
    {"StoreUnreviewedMarks", TYPE_BOOLEAN, &settings.store_unreviewed_marks, 0, 0},
    {"SecondReader", TYPE_BOOLEAN, &settings.second_reader, 0, 0},
    {"LabelStudies", TYPE_BOOLEAN, &settings.label_studies, 0, 0},
    {"Engine", TYPE_EXECUTABLE, &settings.engine_path, 0, 0},
    {"Model", TYPE_READABLE_FILE, &settings.model_path, 0, 0},
    {"Threshold", TYPE_NUMBER, &settings.threshold, 0, 1},
    {"ScratchDirectory", TYPE_WRITABLE_DIRECTORY, &settings.scratch_directory, 0, 0},
    {"VolumeCacheMb", TYPE_INTEGER, &settings.volume_cache_mb, 0, 1 << 20},
    {"Workers", TYPE_INTEGER, &settings.worker_count, 0, 64},
    {"Threads", TYPE_INTEGER, &settings.thread_count, 1, 256},
    {"Niceness", TYPE_INTEGER, &settings.niceness, 0, 19},
    {"MemoryLimitMb", TYPE_INTEGER, &settings.memory_limit_mb, 64, 1 << 20},
    {"TimeoutSeconds", TYPE_NUMBER, &settings.timeout_s, 1, 86400},
    {"QuietSeconds", TYPE_NUMBER, &settings.debounce_s, 0.1, 3600},
    {"LeaseSeconds", TYPE_NUMBER, &settings.lease_s, 1, 3600},
};

const CtcSettings *ctc_get_settings(void)
{
    return &settings;
}

void ctc_settings_reject_value(const char *name, const char *problem)
{
    g_autofree char *previous = settings.error_message;
    g_autofree char *message = g_strdup_printf("The setting \"%s\" %s.", name, problem);
    ctc_log_error("%s Analysis is off until that is corrected.", message);
    settings.error_message = previous != nullptr ? g_strjoin(" ", previous, message, nullptr) : g_strdup(message);
}

static void parse_path(const SettingSpec *spec, const char *full_name, const char *path)
{
    bool is_directory = spec->type == TYPE_WRITABLE_DIRECTORY;
    int mode = is_directory ? W_OK | X_OK : spec->type == TYPE_EXECUTABLE ? X_OK : R_OK;
    if (path == nullptr || !g_file_test(path, is_directory ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR) ||
        access(path, mode) != 0) {
        ctc_settings_reject_value(full_name, is_directory ? "must name a directory that Orthanc can write to"
                                             : spec->type == TYPE_EXECUTABLE
                                                 ? "must name a program that Orthanc can run"
                                                 : "must name a file that Orthanc can read");
        return;
    }
    char **value = spec->value;
    g_free(*value);
    /* The path must be absolute, because the child process has another working directory. */
    *value = g_canonicalize_filename(path, nullptr);
}

static void parse_number(const SettingSpec *spec, const char *full_name, const json_t *json)
{
    bool is_integer = spec->type == TYPE_INTEGER;
    double number = json_number_value(json);
    if (!(is_integer ? json_is_integer(json) : json_is_number(json)) || number < spec->min || number > spec->max) {
        g_autofree char *problem = g_strdup_printf("must be %s from %.7g to %.7g",
                                                   is_integer ? "an integer" : "a number", spec->min, spec->max);
        ctc_settings_reject_value(full_name, problem);
    } else if (is_integer) {
        *(int *)spec->value = (int)number;
    } else {
        *(double *)spec->value = number;
    }
}

static void parse_setting(const char *name, const json_t *json)
{
    g_autofree char *full_name = g_strconcat("Ctc.", name, nullptr);
    const SettingSpec *spec = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(SETTING_SPECS); i++)
        if (g_str_equal(SETTING_SPECS[i].name, name))
            spec = &SETTING_SPECS[i];
    if (g_str_equal(name, "Report"))
        ctc_report_settings_parse(json);
    else if (g_str_equal(name, "Destinations"))
        ctc_destinations_parse(json);
    else if (spec == nullptr)
        ctc_settings_reject_value(full_name, "does not exist");
    else if (spec->type == TYPE_INTEGER || spec->type == TYPE_NUMBER)
        parse_number(spec, full_name, json);
    else if (spec->type != TYPE_BOOLEAN)
        parse_path(spec, full_name, json_string_value(json));
    else if (json_is_boolean(json))
        *(bool *)spec->value = json_is_true(json);
    else
        ctc_settings_reject_value(full_name, "must be true or false");
}

/* Orthanc usually loads the plugin through a symbolic link, so the path is resolved first. */
static char *get_default_engine_path(void)
{
    Dl_info library = {};
    dladdr(&settings, &library);
    g_autofree char *path = realpath(library.dli_fname, nullptr);
    g_autofree char *directory = g_path_get_dirname(path);
    return g_canonicalize_filename(CTC_ENGINE_FROM_PLUGIN, directory);
}

static bool is_in_memory(const char *directory)
{
    struct statfs file_system;
    return statfs(directory, &file_system) == 0 && file_system.f_type == TMPFS_MAGIC;
}

/* Derives Workers, Threads, MemoryLimitMb and VolumeCacheMb, where they are unset, from the CPUs and the memory. */
static void set_resource_defaults(void)
{
    CtcResourceLimits limits = ctc_get_resource_limits();
    if (settings.worker_count < 0)
        settings.worker_count =
            CLAMP(limits.memory_mb / MEMORY_PER_WORKER_MB, 1, MAX(limits.cpu_count / THREADS_PER_WORKER, 1));
    int worker_count = MAX(settings.worker_count, 1);
    if (settings.thread_count == 0)
        settings.thread_count = MAX(limits.cpu_count / worker_count, 1);
    settings.upload_thread_count = CLAMP((limits.cpu_count - 1) / worker_count, 1, settings.thread_count);
    /* A quarter of the memory is reserved for Orthanc. */
    if (settings.memory_limit_mb == 0)
        settings.memory_limit_mb = MIN(limits.memory_mb / 4 * 3 / worker_count, MEMORY_PER_WORKER_MB);
    if (settings.volume_cache_mb < 0)
        settings.volume_cache_mb = is_in_memory(settings.scratch_directory)
                                       ? MIN(limits.memory_mb / 8, DEFAULT_VOLUME_CACHE_MB)
                                       : DEFAULT_VOLUME_CACHE_MB;
}

/* Orthanc resolves a relative path against the directory of its configuration. */
static char *resolve_storage_directory(const json_t *configuration)
{
    char *argument = OrthancPluginGetConfigurationPath(ctc_orthanc_get_context());
    g_autofree char *path = g_canonicalize_filename(argument != nullptr ? argument : ".", nullptr);
    OrthancPluginFreeString(ctc_orthanc_get_context(), argument);
    g_autofree char *base = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    const char *directory = ctc_json_get_string(configuration, "StorageDirectory");
    return g_canonicalize_filename(*directory != '\0' ? directory : "OrthancStorage", base);
}

static void parse_orthanc_settings(const json_t *configuration)
{
    settings.storage_directory = resolve_storage_directory(configuration);
    double stable_age_s = ctc_json_get_number_or_zero(configuration, "StableAge");
    settings.stable_age_s = stable_age_s > 0 ? stable_age_s : DEFAULT_STABLE_AGE_S;
    int http_port = (int)ctc_json_get_number_or_zero(configuration, "HttpPort");
    settings.http_port = http_port > 0 ? http_port : DEFAULT_HTTP_PORT;
    settings.is_http_compression_requested = json_is_true(json_object_get(configuration, "HttpCompressionEnabled"));
    settings.max_storage_mb = (int64_t)ctc_json_get_number_or_zero(configuration, "MaximumStorageSize");
    settings.max_patient_count = (int64_t)ctc_json_get_number_or_zero(configuration, "MaximumPatientCount");
    settings.is_reject_mode = ctc_json_member_equals(configuration, "MaximumStorageMode", "Reject");
    settings.is_read_only = json_is_true(json_object_get(configuration, "ReadOnly"));
    settings.has_patient_routes = !json_is_false(json_object_get(configuration, "PatientLevelEnabled"));
    const json_t *postgresql = json_object_get(configuration, "PostgreSQL");
    settings.has_postgresql_index = json_is_true(json_object_get(postgresql, "EnableIndex"));
    if (!settings.has_postgresql_index)
        return;
    settings.is_index_shared = json_is_false(json_object_get(postgresql, "Lock"));
    if (json_object_get(postgresql, "TransactionMode") == nullptr)
        settings.index_isolation = CTC_ISOLATION_POSTGRESQL_DEFAULT;
    else if (!ctc_json_member_equals(postgresql, "TransactionMode", "Serializable"))
        settings.index_isolation = CTC_ISOLATION_READ_COMMITTED;
}

void ctc_settings_load(void)
{
    char *text = OrthancPluginGetConfiguration(ctc_orthanc_get_context());
    json_auto_t *configuration = json_loads(text, 0, nullptr);
    OrthancPluginFreeString(ctc_orthanc_get_context(), text);
    const char *temporary_directory = ctc_json_get_string(configuration, "TemporaryDirectory");
    settings = (CtcSettings){
        .auto_analyze = true,
        .store_reports = true,
        .store_accepted_lesions = true,
        .label_studies = true,
        .engine_path = get_default_engine_path(),
        .threshold = -1,
        .scratch_directory =
            g_canonicalize_filename(*temporary_directory != '\0' ? temporary_directory : g_get_tmp_dir(), nullptr),
        .volume_cache_mb = -1,
        .worker_count = -1,
        .niceness = 10,
        .timeout_s = 900,
        .debounce_s = 2,
        .lease_s = 30,
    };
    parse_orthanc_settings(configuration);
    json_t *section = json_object_get(configuration, "Ctc");
    if (section != nullptr && !json_is_object(section))
        ctc_settings_reject_value("Ctc", "must be an object");
    const char *name;
    json_t *value;
    json_object_foreach (section, name, value)
        if (!g_str_equal(name, "Users"))
            parse_setting(name, value);
    ctc_user_settings_load(configuration);
    if (settings.is_read_only)
        settings.worker_count = 0;
    set_resource_defaults();
}

void ctc_settings_free(void)
{
    ctc_report_settings_free();
    ctc_destinations_free();
    g_free(settings.engine_path);
    g_free(settings.model_path);
    g_free(settings.scratch_directory);
    g_free(settings.storage_directory);
    g_free(settings.error_message);
    ctc_user_settings_free();
}

bool ctc_settings_check_writable(GError **error)
{
    return !settings.is_read_only ||
           ctc_set_http_error(error, CTC_HTTP_FORBIDDEN,
                              "Orthanc is in ReadOnly mode, so this node cannot analyse studies or save reviews.");
}

bool ctc_settings_check_valid(GError **error)
{
    return settings.error_message == nullptr ||
           ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Analysis is off. %s", settings.error_message);
}
