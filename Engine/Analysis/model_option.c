#include "Engine/Analysis/model_option.h"

#include "Engine/Base/error.h"

CtcModel *ctc_load_model_option(const char *path, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    CtcModel *model = ctc_model_load(path, &cause);
    if (model == nullptr)
        g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "cannot use the model: %s", cause->message);
    return model;
}
