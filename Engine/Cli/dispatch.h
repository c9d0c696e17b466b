/* The table of subcommands, and the top-level options of ctc-cad. */
#pragma once

#include "Engine/Model/exit_code.h"

/** Runs the subcommand that the @argc arguments @argv of the program name. Returns the program's exit status. */
[[nodiscard]] CtcExitCode ctc_dispatch_command(int argc, char **argv);
