/* The subcommands of ctc-cad, each in its own file, and their shared helpers. */
#pragma once

#include <stdio.h>

#include "Engine/Base/error.h"
#include "Engine/Base/json.h"

G_BEGIN_DECLS

constexpr int CTC_MAX_THREAD_COUNT = 1024;

/**
 * Runs a subcommand with the @argc arguments @argv, of which argv[0] is its name. Returns false on failure, and sets
 * @error unless the output already reports the failure.
 */
typedef bool CtcCommand(int argc, char **argv, GError **error);

CtcCommand ctc_run_analyze_command;
CtcCommand ctc_run_measure_command;
CtcCommand ctc_run_report_command;
CtcCommand ctc_run_probe_command;
CtcCommand ctc_run_phantom_command;
CtcCommand ctc_run_implant_command;
CtcCommand ctc_run_train_command;
CtcCommand ctc_run_evaluate_command;
CtcCommand ctc_run_volume_command;
CtcCommand ctc_run_unfold_command;

/** Returns the example that ends the --help of the subcommand @name, or nullptr if there is none. The caller frees it.
 */
[[nodiscard]] char *ctc_format_command_example(const char *name);

/**
 * Parses the options in @entries and removes them from @argc and @argv, which retain the name and the operands.
 * @operands and @summary appear in --help. Returns false with a CTC_ERROR_USAGE in @error if an option is invalid.
 */
[[nodiscard]] bool ctc_parse_options(int *argc, char ***argv, const char *operands, const char *summary,
                                     const GOptionEntry *entries, GError **error);

/** Sets @error to a CTC_ERROR_USAGE with @message. Returns false. */
bool ctc_set_usage_error(GError **error, const char *message);

/** Returns whether @value is from @min to @max; otherwise sets @error to a CTC_ERROR_USAGE that names @name. */
[[nodiscard]] bool ctc_check_range(const char *name, double value, double min, double max, GError **error);

/** Prints @json as one line to @stream, and flushes it. */
void ctc_print_json(const json_t *json, FILE *stream);

G_END_DECLS
