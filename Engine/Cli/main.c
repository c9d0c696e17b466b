#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "Engine/Cli/dispatch.h"
#include "Engine/Cli/out_of_memory.h"

constexpr int MMAP_THRESHOLD_BYTES = 4 << 20;
constexpr int TRIM_THRESHOLD_BYTES = 16 << 20;

int main(int argc, char **argv)
{
    /* By default, glibc raises its threshold to 32 MiB, and then retains smaller volumes after they are freed. */
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    mallopt(M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES);
    /* Only the character set follows the user's locale: numbers in files keep their decimal point. */
    setlocale(LC_CTYPE, "");
    ctc_install_out_of_memory_handlers();
    CtcExitCode exit_code = ctc_dispatch_command(argc, argv);
#ifdef __SANITIZE_ADDRESS__
    return exit_code; /* the check for leaks runs at exit */
#else
    /* This skips the libraries' destructors: GDCM's would free its dictionaries entry by entry. */
    fflush(nullptr);
    quick_exit(exit_code);
#endif
}
