/* Uses vfork(). GLib would use fork(), after which every page that Orthanc writes to causes a copy-on-write fault, and
 * posix_spawn() cannot set the limits. */
#include "Plugin/Process/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void apply_limits(const CtcSpawnOptions *options, pid_t parent_pid)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent_pid)
        _exit(EXIT_FAILURE);
    /* In a separate process group, Ctrl-C reaches only Orthanc, and one signal kills all descendants of the child. */
    setpgid(0, 0);
    umask(S_IRWXG | S_IRWXO);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + options->niceness);
    rlim_t memory_bytes = (rlim_t)options->memory_limit_mb << 20;
    setrlimit(RLIMIT_DATA, &(struct rlimit){memory_bytes, memory_bytes});
    /* A core dump would contain a patient's images. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Makes the kernel's OOM killer choose the child instead of Orthanc. */
    int score_fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    [[maybe_unused]] ssize_t written = write(score_fd, "1000", strlen("1000"));
}

/* Runs in Orthanc's address space, so it makes only system calls. */
[[noreturn]] static void execute_command(const CtcSpawnOptions *options, pid_t parent_pid, int stderr_fd,
                                         volatile int *exec_errno)
{
    apply_limits(options, parent_pid);
    signal(SIGPIPE, SIG_DFL);
    int stdin_fd = open("/dev/null", O_RDONLY);
    if (stdin_fd >= 0 && dup2(options->stdout_fd, STDOUT_FILENO) >= 0 && dup2(stderr_fd, STDERR_FILENO) >= 0 &&
        dup2(stdin_fd, STDIN_FILENO) >= 0 && chdir(options->working_directory) == 0) {
        closefrom(STDERR_FILENO + 1);
        execve(options->command[0], options->command, options->environment);
    }
    *exec_errno = errno;
    _exit(EXIT_FAILURE);
}

/* Sets errno if it returns -1. */
static pid_t start_process(const CtcSpawnOptions *options, int stderr_fd)
{
    volatile int exec_errno = 0;
    pid_t parent_pid = getpid();
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork,bugprone-unsafe-functions)
    pid_t pid = vfork();
    if (pid == 0)
        execute_command(options, parent_pid, stderr_fd, &exec_errno);
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork,bugprone-unsafe-functions)
    if (exec_errno == 0)
        return pid;
    waitpid(pid, nullptr, 0);
    errno = exec_errno;
    return -1;
}

pid_t ctc_spawn_process(const CtcSpawnOptions *options, int *stderr_fd, GError **error)
{
    int pipe_fds[2] = {-1, -1};
    pid_t pid = pipe2(pipe_fds, O_CLOEXEC) == 0 ? start_process(options, pipe_fds[1]) : -1;
    if (pid < 0) {
        ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Could not start %s: %s", options->command[0], g_strerror(errno));
        close(pipe_fds[0]);
    }
    close(pipe_fds[1]);
    *stderr_fd = pipe_fds[0];
    return pid;
}
