/* The engine version, model and threshold that analyses use. */
#pragma once

/** Rejects the setting Engine or Model if it is unusable, and computes the hash. Call it before any other thread runs.
 */
void ctc_engine_setup_init(void);

/** Returns a static hash of the version, model and threshold. A result with another hash is outdated. */
const char *ctc_engine_setup_get_hash(void);
