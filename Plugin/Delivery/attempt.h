/* One attempt to deliver a study's report, under a lease that keeps other nodes from sending it at the same time. */
#pragma once

#include "Plugin/Orthanc/destinations.h"

/**
 * Sends the report of @study_id to @destination if its outbox says that an attempt is due, and records the outcome.
 * Returns the number of seconds after which to call it again, or a negative number if nothing remains to be sent.
 */
double ctc_attempt_delivery(const char *study_id, const CtcDestination *destination);
