#define _GNU_SOURCE 1 /* for sched_getaffinity */
#include "Engine/Base/resource_limits.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <unistd.h>

constexpr double BYTES_PER_MB = 1 << 20;

/* Returns the number `field_index` (0 or 1) of the file `name`, or NAN if it sets no limit: "max", -1 or no file. */
static double read_limit(const char *directory, const char *name, int field_index)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    g_autofree char *text = nullptr;
    if (!g_file_get_contents(path, &text, nullptr, nullptr))
        return NAN;
    g_auto(GStrv) fields = g_strsplit(text, " ", 2);
    double value = (int)g_strv_length(fields) > field_index ? g_ascii_strtod(fields[field_index], nullptr) : 0;
    return value > 0 ? value : NAN;
}

/* Reads the files of cgroup v2 and v1 in `directory`. fmin() ignores the NAN of a file that sets no limit. */
static CtcResourceLimits apply_group_limits(CtcResourceLimits limits, const char *directory)
{
    double cpu_count =
        fmin(read_limit(directory, "cpu.max", 0) / read_limit(directory, "cpu.max", 1),
             read_limit(directory, "cpu.cfs_quota_us", 0) / read_limit(directory, "cpu.cfs_period_us", 0));
    double bytes = fmin(read_limit(directory, "memory.max", 0), read_limit(directory, "memory.limit_in_bytes", 0));
    return (CtcResourceLimits){(int)fmin(limits.cpu_count, ceil(cpu_count)),
                               (int)fmin(limits.memory_mb, bytes / BYTES_PER_MB)};
}

CtcResourceLimits ctc_apply_cgroup_limits(CtcResourceLimits limits, const char *membership, const char *mount_point)
{
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    for (char **line = lines; *line != nullptr; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number:controllers:path */
        if (g_strv_length(fields) < 3)
            continue;
        /* The limits of all ancestor groups apply. Inside a container, its own group is the root. */
        g_autoptr(GString) directory = g_string_new(nullptr);
        g_string_printf(directory, "%s/%s", mount_point, fields[1]);
        g_auto(GStrv) names = g_strsplit(fields[2], "/", -1);
        for (char **name = names; *name != nullptr; name++) {
            g_string_append_printf(directory, "/%s", *name);
            limits = apply_group_limits(limits, directory->str);
        }
    }
    return limits;
}

CtcResourceLimits ctc_get_resource_limits(void)
{
    cpu_set_t affinity;
    CtcResourceLimits host_limits = {
        .cpu_count =
            sched_getaffinity(0, sizeof affinity, &affinity) == 0 ? CPU_COUNT(&affinity) : (int)g_get_num_processors(),
        .memory_mb = (int)((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / BYTES_PER_MB),
    };
    g_autofree char *membership = nullptr;
    if (!g_file_get_contents("/proc/self/cgroup", &membership, nullptr, nullptr))
        return host_limits;
    return ctc_apply_cgroup_limits(host_limits, membership, "/sys/fs/cgroup");
}
