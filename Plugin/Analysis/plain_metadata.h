/* The plain-text metadata of a study and its CT series, for scripts that do not use the plugin's routes. */
#pragma once

#include "Plugin/Store/study_inputs.h"

/** Copies the status, mark count and largest diameter from the stored result of the study of @inputs. */
[[nodiscard]] bool ctc_write_plain_metadata(const CtcStudyInputs *inputs, GError **error);
