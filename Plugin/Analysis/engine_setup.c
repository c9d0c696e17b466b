#include "Plugin/Analysis/engine_setup.h"

#include <unistd.h>

#include "Engine/Model/exit_code.h"
#include "Plugin/Base/strv.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/child.h"

static char setup_hash[sizeof "0123456789abcdef"];

/* The engine loads the model before it reads its input. The input is missing here, which gives CTC_EXIT_FAILURE. */
static void validate_model(const char *model_path)
{
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(nullptr);
    if (scratch == nullptr)
        return;
    int exit_status = 0;
    const CtcChild child = {
        .scratch = scratch,
        .arguments = CTC_STRV("analyze", CTC_SCRATCH_INPUT, "--model", model_path),
        .exit_status = &exit_status,
    };
    g_autoptr(GError) error = nullptr;
    g_bytes_unref(ctc_child_run(&child, &error));
    if (exit_status == CTC_EXIT_USAGE) {
        g_autofree char *problem = g_strdup_printf("names no usable model (%s)", error->message);
        ctc_settings_reject_value("Ctc.Model", problem);
    }
}

void ctc_engine_setup_init(void)
{
    const CtcSettings *settings = ctc_get_settings();
    g_autofree char *model = nullptr;
    size_t model_size = 0;
    if (access(settings->engine_path, X_OK) != 0) {
        g_autofree char *problem = g_strdup_printf("is needed, since there is no %s", settings->engine_path);
        ctc_settings_reject_value("Ctc.Engine", problem);
    } else if (settings->model_path != nullptr &&
               g_file_get_contents(settings->model_path, &model, &model_size, nullptr)) {
        validate_model(settings->model_path);
    }
    g_autofree char *model_hash = model != nullptr
                                      ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, model, (gssize)model_size)
                                      : g_strdup(CTC_BUILT_IN_MODEL_SHA256);
    g_autofree char *description = g_strdup_printf(CTC_VERSION " %.0f %s", settings->threshold * 1e9, model_hash);
    g_autofree char *full_hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, description, -1);
    g_strlcpy(setup_hash, full_hash, sizeof setup_hash);
}

const char *ctc_engine_setup_get_hash(void)
{
    return setup_hash;
}
