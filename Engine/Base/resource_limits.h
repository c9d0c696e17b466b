/* The CPUs and memory available to this process: the host's, limited by any control group. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
    int cpu_count;
    int memory_mb;
} CtcResourceLimits;

/** Returns the limits of this process. */
CtcResourceLimits ctc_get_resource_limits(void);

/**
 * Returns @limits, reduced to the limits of the control groups in @membership, the content of /proc/self/cgroup.
 * @mount_point is the root of the cgroup file system.
 */
CtcResourceLimits ctc_apply_cgroup_limits(CtcResourceLimits limits, const char *membership, const char *mount_point);

G_END_DECLS
