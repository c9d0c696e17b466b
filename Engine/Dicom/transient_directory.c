#define _GNU_SOURCE
#include "Engine/Dicom/transient_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "Engine/Base/files.h"

/* Nothing is written to the pipe, so read() returns when the parent has exited. */
[[noreturn]] static void run_cleanup(const char *path, int pipe_descriptor)
{
    sigset_t all_signals;
    sigfillset(&all_signals);
    sigprocmask(SIG_BLOCK, &all_signals, nullptr);
    dup2(pipe_descriptor, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    char byte;
    if (read(STDIN_FILENO, &byte, 1) == 0)
        ctc_remove_tree(path);
    _exit(0);
}

CtcTransientDirectory *ctc_transient_directory_new(const char *name_template, GError **error)
{
    g_autofree char *path = g_dir_make_tmp(name_template, error);
    if (path == nullptr)
        return nullptr;
    int descriptors[] = {-1, -1};
    pid_t pid = pipe2(descriptors, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0) {
        close(descriptors[1]);
        run_cleanup(path, descriptors[0]);
    }
    if (pid < 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot start a process to remove temporary files: %s",
                    g_strerror(errno));
        for (int i = 0; i < 2 && descriptors[i] >= 0; i++)
            close(descriptors[i]);
        ctc_remove_tree(path);
        return nullptr;
    }
    /* A signal to the parent's process group must not reach the child. */
    setpgid(pid, pid);
    close(descriptors[0]);
    return g_memdup2(&(CtcTransientDirectory){g_steal_pointer(&path), pid, descriptors[1]},
                     sizeof(CtcTransientDirectory));
}

void ctc_transient_directory_free(CtcTransientDirectory *directory)
{
    ctc_remove_tree(directory->path);
    kill(directory->cleanup_pid, SIGKILL);
    waitpid(directory->cleanup_pid, nullptr, 0);
    close(directory->pipe_descriptor);
    g_free(directory->path);
    g_free(directory);
}
