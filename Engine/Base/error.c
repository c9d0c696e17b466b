#include "Engine/Base/error.h"

bool ctc_propagate_first_error(GError **errors, size_t count, GError **error)
{
    bool succeeded = true;
    for (size_t i = 0; i < count; i++)
        if (errors[i] != nullptr) {
            g_propagate_error(succeeded ? error : nullptr, errors[i]);
            succeeded = false;
        }
    return succeeded;
}
