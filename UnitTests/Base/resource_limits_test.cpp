#include <gtest/gtest.h>

#include <map>

#include "Engine/Base/resource_limits.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

// Returns the CPU count and the memory in MB on a host with 64 CPUs and 100,000 MB, given `files` in /sys/fs/cgroup.
std::pair<int, int> compute_limits(const char *membership, const std::map<std::string, std::string> &files)
{
    TemporaryDirectory mount;
    for (const auto &[name, text] : files) {
        g_autofree char *directory = g_path_get_dirname((mount / name).c_str());
        g_mkdir_with_parents(directory, 0700);
        write_file(mount / name, text);
    }
    CtcResourceLimits actual = ctc_apply_cgroup_limits({64, 100000}, membership, mount.path.c_str());
    return {actual.cpu_count, actual.memory_mb};
}

} // namespace

TEST(ResourceLimits, AContainersQuotaIsRoundedUpToWholeCpus)
{
    EXPECT_EQ(compute_limits("0::/\n", {{"cpu.max", "150000 100000\n"}, {"memory.max", "2147483648\n"}}),
              std::pair(2, 2048));
}

TEST(ResourceLimits, TheLowestLimitAmongAncestorGroupsApplies)
{
    EXPECT_EQ(compute_limits("0::/system.slice/orthanc.service\n",
                             {{"system.slice/cpu.max", "400000 100000\n"},
                              {"system.slice/memory.max", "max\n"},
                              {"system.slice/orthanc.service/cpu.max", "max 100000\n"},
                              {"system.slice/orthanc.service/memory.max", "1073741824\n"},
                              {"user.slice/cpu.max", "100000 100000\n"}}),
              std::pair(4, 1024));
}

TEST(ResourceLimits, AVersionOneContainerSeesItsOwnGroupAsTheRoot)
{
    EXPECT_EQ(compute_limits("4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n",
                             {{"cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                              {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                              {"memory/memory.limit_in_bytes", "4294967296\n"}}),
              std::pair(3, 4096));
}

TEST(ResourceLimits, UnlimitedGroupsGiveTheLimitsOfTheHost)
{
    EXPECT_EQ(
        compute_limits("4:memory:/\n1:cpu:/\n0::/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"},
                                                       {"cpu/cpu.cfs_period_us", "100000\n"},
                                                       {"memory/memory.limit_in_bytes", "9223372036854771712\n"}}),
        std::pair(64, 100000));
}
