#include "Engine/Dicom/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <omp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Limits far above the needs of the largest valid file. A corrupt length field makes GDCM allocate up to 4 GiB. */
constexpr int MAX_ITEM_CPU_SECONDS = 30;
constexpr rlim_t MAX_EXTRA_BYTES = (rlim_t)1 << 30;
constexpr int RETAINED_HEAP_BYTES = 64 << 20;

/* Each child claims the next item when it is ready, so a child on a busy CPU does not delay the others. */
typedef struct {
    const CtcIsolatedJob *job;
    int item_count;
    atomic_int *next_item; /* in memory that the children share */
    bool *is_received;     /* one per item */
} ItemQueue;

typedef struct {
    pid_t pid;
    FILE *results; /* a ResultHeader and its bytes for each item */
} Child;

typedef struct {
    guint item, size;
} ResultHeader;

static void limit_memory(void)
{
    g_autofree char *statm = nullptr;
    g_file_get_contents("/proc/self/statm", &statm, nullptr, nullptr);
    struct rlimit limit;
    if (statm == nullptr || getrlimit(RLIMIT_DATA, &limit) != 0)
        return;
    rlim_t used = g_ascii_strtoull(statm, nullptr, 10) * sysconf(_SC_PAGESIZE);
    limit.rlim_cur = MIN(limit.rlim_cur, used + MAX_EXTRA_BYTES);
    setrlimit(RLIMIT_DATA, &limit);
}

[[noreturn]] static void run_child(const ItemQueue *queue, int first_item, FILE *results)
{
    /* Discard GDCM's diagnostics, and disable core dumps, which would contain patient data. */
    int null_descriptor = open("/dev/null", O_WRONLY);
    if (null_descriptor >= 0) {
        dup2(null_descriptor, STDOUT_FILENO);
        dup2(null_descriptor, STDERR_FILENO);
    }
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGPROF, SIG_DFL);
    limit_memory();
    /* The codecs allocate and free a few megabytes for each frame. Retained, these cost no page faults. */
    mallopt(M_MMAP_THRESHOLD, RETAINED_HEAP_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, RETAINED_HEAP_BYTES);
    GByteArray *result = g_byte_array_sized_new(1);
    for (int item = first_item; item < queue->item_count; item = atomic_fetch_add(queue->next_item, 1)) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MAX_ITEM_CPU_SECONDS}, nullptr);
        queue->job->process_item(item, queue->job->context, g_byte_array_set_size(result, 0));
        fwrite(&(ResultHeader){item, result->len}, sizeof(ResultHeader), 1, results);
        fwrite(result->data, 1, result->len, results);
        if (fflush(results) != 0)
            break;
    }
    _exit(0);
}

static bool start_child(const ItemQueue *queue, int first_item, Child *child)
{
    int pipe_descriptors[2];
    if (pipe(pipe_descriptors) != 0)
        return false;
    child->pid = fork();
    if (child->pid == 0) {
        close(pipe_descriptors[0]);
        run_child(queue, first_item, fdopen(pipe_descriptors[1], "w"));
    }
    close(pipe_descriptors[1]);
    if (child->pid < 0)
        close(pipe_descriptors[0]);
    else
        child->results = fdopen(pipe_descriptors[0], "r");
    return child->pid > 0;
}

/* Receives results until `child` finds no further item or has died on one. */
static void collect_results(const ItemQueue *queue, Child *child)
{
    g_autoptr(GByteArray) result = g_byte_array_sized_new(1);
    ResultHeader header;
    while (fread(&header, sizeof header, 1, child->results) == 1 && header.item < (guint)queue->item_count &&
           fread(g_byte_array_set_size(result, header.size)->data, 1, header.size, child->results) == header.size) {
        queue->is_received[header.item] = true;
        queue->job->receive_result((int)header.item, queue->job->context, result);
    }
    fclose(g_steal_pointer(&child->results));
    waitpid(child->pid, nullptr, 0);
}

/* Runs one child per OpenMP thread until all have exited. Returns 0, or the errno with which one could not start. */
static int run_children(const ItemQueue *queue)
{
    /* The parent claims each child's first item, so that a child that dies at once still makes progress. */
    int child_count = MIN(omp_get_max_threads(), queue->item_count - *queue->next_item), error_number = 0;
    int first_item = atomic_fetch_add(queue->next_item, child_count);
    g_autofree Child *children = g_new0(Child, child_count);
    /* Children are forked only while the other threads are idle, so that they inherit no held lock. */
    for (int i = 0; i < child_count && error_number == 0; i++)
        error_number = start_child(queue, first_item + i, &children[i]) ? 0 : errno;
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < child_count; i++)
        if (children[i].results != nullptr)
            collect_results(queue, &children[i]);
    return error_number;
}

bool ctc_run_isolated_job(const CtcIsolatedJob *job, int item_count, GError **error)
{
    atomic_int *next_item = mmap(nullptr, sizeof *next_item, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int error_number = next_item == MAP_FAILED ? errno : 0;
    g_autofree bool *is_received = g_new0(bool, item_count);
    if (next_item != MAP_FAILED) {
        const ItemQueue queue = {job, item_count, next_item, is_received};
        while (error_number == 0 && *next_item < item_count)
            error_number = run_children(&queue);
        munmap(next_item, sizeof *next_item);
    }
    if (error_number != 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot start a process to read files: %s",
                    g_strerror(error_number));
        return false;
    }
    for (int item = 0; item < item_count; item++)
        if (!is_received[item])
            job->receive_result(item, job->context, nullptr);
    return true;
}
