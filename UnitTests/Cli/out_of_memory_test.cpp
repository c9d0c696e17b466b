#include <gtest/gtest.h>

#include <cerrno>
#include <csignal>

#include "Engine/Cli/out_of_memory.h"
#include "Engine/Model/exit_code.h"

namespace
{

// Lets the exception thrown by `action` reach std::terminate, as it does in ctc-cad.
void run_with_handlers(void (*action)()) noexcept
{
    ctc_install_out_of_memory_handlers();
    errno = 0;
    action();
}

} // namespace

TEST(OutOfMemoryDeathTest, AnUncaughtBadAllocGivesTheExitCode)
{
    EXPECT_EXIT(run_with_handlers([] { throw std::bad_alloc(); }), testing::ExitedWithCode(CTC_EXIT_OUT_OF_MEMORY),
                "out of memory");
}

TEST(OutOfMemoryDeathTest, AnAbortAfterAFailedAllocationGivesTheExitCode)
{
    auto abort_without_memory = [] {
        errno = ENOMEM;
        g_abort();
    };
    EXPECT_EXIT(run_with_handlers(abort_without_memory), testing::ExitedWithCode(CTC_EXIT_OUT_OF_MEMORY),
                "out of memory");
}

TEST(OutOfMemoryDeathTest, AnotherUncaughtExceptionStillAborts)
{
    EXPECT_EXIT(run_with_handlers([] { throw std::runtime_error("invalid tag"); }), testing::KilledBySignal(SIGABRT),
                "invalid tag");
}
