/* The exit statuses of ctc-cad, which Docs/command-line.md documents. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_EXIT_SUCCESS = 0,       /* every series was analyzed or skipped */
    CTC_EXIT_FAILURE = 1,       /* a series failed, the input is unusable, or output could not be written */
    CTC_EXIT_USAGE = 2,         /* an invalid argument, including a model or threshold that cannot be used */
    CTC_EXIT_OUT_OF_MEMORY = 3, /* a memory allocation failed */
} CtcExitCode;

G_END_DECLS
