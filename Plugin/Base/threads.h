/* The plugin's background threads, which run from Orthanc's start to its shutdown. */
#pragma once

typedef void CtcThreadFunc(void);

/** Runs @function on a new thread. Returns 0, or the error number of pthread_create(). */
[[nodiscard]] int ctc_thread_start(CtcThreadFunc *function);

/** Waits for all threads to exit. Call it after ctc_begin_shutdown(). */
void ctc_threads_join(void);

/** Clears the shutdown flag. Orthanc's /tools/reset initializes the plugin again in the same process. */
void ctc_reset_shutdown(void);

/** Sets the shutdown flag, which long loops poll. */
void ctc_begin_shutdown(void);

/** Returns whether ctc_begin_shutdown() has been called. */
bool ctc_is_shutting_down(void);

/** Sleeps for @duration_s seconds. Returns false, possibly early, if the shutdown has begun. */
bool ctc_sleep_unless_shutdown(double duration_s);
