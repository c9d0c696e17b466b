/* The wall clock, which all Orthanc nodes share. */
#pragma once

#include <glib.h>

/** Returns the time in seconds since the Unix epoch. */
static inline double ctc_get_unix_time(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}
