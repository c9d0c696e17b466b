/* Migrates reviews with the series that /modify, /merge and /split copy without their metadata, and imports the
 * signature of each signed SR that arrives. */
#pragma once

/** Registers the callback for stored instances. Call it while the plugin is being initialized. */
void ctc_review_register_instance_callback(void);
