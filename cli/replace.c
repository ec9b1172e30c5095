/* The signal handler only wakes a thread, which removes the temporary files. That thread can take
 * a lock, so it never misses a file that has been made but not yet listed. */
#include "replace.h"

#include "base/memory.h"
#include "command.h"
#include "message.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TW_ARRAY(char *) temporaries; /* their paths */
/* For a moment of a commit, the temporary path leads to the user's own file. */
static pthread_rwlock_t closing = PTHREAD_RWLOCK_INITIALIZER;

static sem_t interrupted;
static volatile sig_atomic_t caught;

static void on_signal(int number)
{
    int error = errno;
    caught = number;
    sem_post(&interrupted);
    errno = error;
}

static void *clean_up_when_interrupted(void *unused)
{
    while (sem_wait(&interrupted) != 0) {
    }
    pthread_mutex_lock(&lock); /* never released, so that no more files are made */
    pthread_rwlock_wrlock(&closing);
    for (size_t i = 0; i < temporaries.count; i++)
        unlink(temporaries.items[i]);
    cli_clear_progress();
    (void)signal(caught, SIG_DFL);
    (void)raise(caught);
    return unused;
}

static void watch_for_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    pthread_t thread;
    if (sem_init(&interrupted, 0, 0) != 0 ||
        pthread_create(&thread, NULL, clean_up_when_interrupted, NULL) != 0)
        return; /* a temporary file may then be left, but the target is safe */
    pthread_detach(thread);
    for (size_t i = 0; i < TW_COUNT_OF(numbers); i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) /* as under nohup */
            continue;
        action = (struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART};
        sigaction(numbers[i], &action, NULL);
    }
}

static int error_of(tw_status status)
{
    return status == TW_OK ? 0 : status == TW_IO_ERROR ? errno : ENOMEM;
}

static bool remember(const tw_output *output)
{
    const char *path = tw_output_temporary_path(output);
    if (!path)
        return true;
    char *copy = strdup(path);
    if (copy && TW_ARRAY_PUSH(NULL, &temporaries, copy))
        return true;
    free(copy);
    return false;
}

int cli_replacement_open(const char *path, tw_output **output)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct stat target;
    /* Opening a pipe waits for its reader, and an interruption must get through meanwhile. */
    if (stat(path, &target) == 0 && !S_ISREG(target.st_mode))
        return error_of(tw_output_open(path, output));

    pthread_once(&once, watch_for_signals);
    pthread_mutex_lock(&lock);
    int error = error_of(tw_output_open(path, output));
    if (!error && !remember(*output)) {
        tw_output_discard(*output);
        *output = NULL;
        error = ENOMEM;
    }
    pthread_mutex_unlock(&lock);
    return error;
}

static void forget(const char *path)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < temporaries.count; i++) {
        if (strcmp(temporaries.items[i], path) == 0) {
            free(temporaries.items[i]);
            temporaries.items[i] = temporaries.items[--temporaries.count];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

int cli_replacement_close(tw_output *output, bool commit, const tw_revision *edited)
{
    const char *temporary = tw_output_temporary_path(output);
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", temporary ? temporary : "");
    int error = 0;
    pthread_rwlock_rdlock(&closing);
    if (commit)
        error = error_of(tw_output_commit_edit(output, edited));
    else
        tw_output_discard(output);
    pthread_rwlock_unlock(&closing);
    forget(path);
    return error;
}

const char *cli_write_error(int error)
{
    switch (error) {
    case ESTALE:
        return "another program changed it after it was read";
    case EBUSY:
        return "another program has it open for writing";
    case EEXIST:
        return "another program keeps saving it, and one save is now in a .tagwise-*.tmp file "
               "beside it";
    default:
        return strerror(error);
    }
}
