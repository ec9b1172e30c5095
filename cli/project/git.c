#include "project/git.h"

#include "base/buffer.h"
#include "base/search.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

bool cli_is_in_repository(const char *real_path)
{
    char path[PATH_MAX + sizeof "/.git"];
    for (int len = (int)strlen(real_path); len >= 0; len--) {
        if (real_path[len] != '/' && real_path[len] != '\0')
            continue;
        (void)snprintf(path, sizeof path, "%.*s/.git", len, real_path);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

/* A repository's settings can name programs, and listing files can start two kinds: a file system
 * monitor, which the arguments turn off, and the transport by which a partial clone fetches a
 * missing .gitignore. No setting overrides an empty list of protocols. */
static const char *const added_variables[] = {"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1",
                                              "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"};

/* Besides those, the ones that a hook is given, which describe the hook's repository. */
static bool is_dropped(const char *variable)
{
    return tw_is_listed((tw_string){variable, strcspn(variable, "=")},
                        "git_allow_protocol git_no_lazy_fetch git_optional_locks lc_all git_dir "
                        "git_work_tree git_index_file git_common_dir git_object_directory");
}

static const char **make_environment(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    const char **variables =
        (const char **)calloc(count + TW_COUNT_OF(added_variables) + 1, sizeof *variables);
    if (!variables)
        return NULL;
    memcpy((void *)variables, (const void *)added_variables, sizeof added_variables);
    for (size_t i = 0, kept = TW_COUNT_OF(added_variables); i < count; i++)
        if (!is_dropped(environ[i]))
            variables[kept++] = environ[i];
    return variables;
}

/* Sends `stream` to `descriptor`, and the other two nowhere. Returns 0 or an errno value. */
static int spawn(const char *const *arguments, int stream, int descriptor, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int other = STDIN_FILENO; other <= STDERR_FILENO && !error; other++)
        error = other == stream
                    ? posix_spawn_file_actions_adddup2(&actions, descriptor, stream)
                    : posix_spawn_file_actions_addopen(&actions, other, "/dev/null", O_RDWR, 0);
    const char **variables = make_environment();
    if (!error)
        error = variables ? posix_spawnp(child, "git", &actions, NULL, (char *const *)arguments,
                                         (char *const *)variables)
                          : ENOMEM;
    free((void *)variables);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool read_to_end(int descriptor, tw_buffer *out)
{
    enum { BLOCK = 1 << 14 };
    while (tw_buffer_room(out, BLOCK)) {
        ssize_t len = read(descriptor, out->data + out->len, BLOCK);
        if (len == 0 || (len < 0 && errno != EINTR))
            return len == 0;
        out->len += len > 0 ? (size_t)len : 0;
    }
    return false;
}

/* Runs git, and puts one of its streams in `out`. Returns its exit status; or -1 if it could not be
 * run, and then `out` says why. */
static int run_git(const char *const *arguments, int stream, tw_buffer *out)
{
    int ends[2];
    pid_t child = 0;
    int status = 0;
    out->len = 0;
    int error = pipe(ends) == 0 ? 0 : errno;
    if (!error) {
        (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC); /* so that git stops if we stop reading */
        (void)signal(SIGCHLD, SIG_DFL);            /* if our parent ignores it, waitpid() fails */
        error = spawn(arguments, stream, ends[1], &child);
        close(ends[1]);
        bool is_running = !error;
        if (is_running && !read_to_end(ends[0], out))
            error = errno;
        close(ends[0]);
        if (is_running && waitpid(child, &status, 0) < 0)
            error = errno;
    }
    if (!error && WIFEXITED(status))
        return WEXITSTATUS(status);
    out->len = 0;
    tw_put_text(out, error == ENOENT ? "git is not on the PATH"
                     : error         ? strerror(error)
                                     : "git was killed");
    return -1;
}

#define GIT_IN(folder) "git", "--no-pager", "-c", "core.fsmonitor=", "-C", folder

bool cli_git_ignored(const char *folder, tw_buffer *out)
{
    const char *list[] = {GIT_IN(folder), "ls-files",           "-z",          "--others",
                          "--ignored",    "--exclude-standard", "--directory", NULL};
    int status = run_git(list, STDOUT_FILENO, out);
    if (status == 0 && tw_stands_at(tw_buffer_string(out), 0, "./"))
        out->len = 0;
    if (status <= 0)
        return status == 0;

    /* Some versions of git fail to list a folder that is inside an ignored one. */
    const char *check[] = {GIT_IN(folder), "check-ignore", "--quiet", "--no-index", ".", NULL};
    status = run_git(check, STDERR_FILENO, out);
    if (status == 0 || tw_stands_at(tw_buffer_string(out), 0, "fatal: not a git repository")) {
        out->len = 0;
        return true;
    }
    if (status == 1)
        run_git(list, STDERR_FILENO, out);
    out->len = tw_find_text(tw_buffer_string(out), 0, "\n");
    return false;
}
