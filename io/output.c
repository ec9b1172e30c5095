#include "tagwise/io/output.h"

#include "revision.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 100 };

struct tw_output {
    int descriptor;
    int error; /* the errno of the first failure */
    bool replaces;
    struct stat replaced;
    char target[PATH_MAX];
    char temporary[PATH_MAX]; /* empty if the target is written directly */
};

/* The length of the path's folder, with its final slash. */
static size_t folder_len(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Writes `name` over `path` from `offset` on. */
static bool set_path(char path[PATH_MAX], size_t offset, const char *name)
{
    size_t size = strlen(name) + 1;
    if (size > PATH_MAX - offset) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + offset, name, size);
    return true;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX])
{
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t len = readlink(path, link, sizeof link - 1);
        if (len < 0)
            return true;
        link[len] = '\0';
        if (!set_path(path, link[0] == '/' ? 0 : folder_len(path), link))
            return false;
    }
    errno = ELOOP;
    return false;
}

/* Not mkstemp(), whose mode ignores the umask and the folder's default permissions. */
static bool create_temporary(tw_output *output)
{
    size_t folder = folder_len(output->target);
    memcpy(output->temporary, output->target, folder);
    /* What replaces a private file must not be readable even while it is being written. */
    mode_t mode = output->replaces ? 0600 : 0666;
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        uint64_t noise;
        char name[32];
        if (getentropy(&noise, sizeof noise) != 0)
            return false;
        (void)snprintf(name, sizeof name, ".tagwise-%016llx.tmp", (unsigned long long)noise);
        if (!set_path(output->temporary, folder, name))
            return false;
        output->descriptor = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (output->descriptor >= 0 || errno != EEXIST)
            break;
    }
    return output->descriptor >= 0;
}

/* Such a name stands for a file that is already open, perhaps for appending. */
static bool names_a_descriptor(const char *path)
{
    static const char *const prefixes[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static bool open_target(tw_output *output, const char *path)
{
    output->replaces = stat(path, &output->replaced) == 0;
    if (!output->replaces && (errno != ENOENT || !*path))
        return false;
    if (output->replaces && (!S_ISREG(output->replaced.st_mode) || names_a_descriptor(path))) {
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return output->descriptor >= 0;
    }
    /* Renaming would get round a read-only file's protection. */
    if (output->replaces && access(path, W_OK) != 0)
        return false;
    return set_path(output->target, 0, path) && follow_links(output->target) &&
           create_temporary(output);
}

/* Frees the output, and returns the status for `error`, which it leaves in errno. */
static tw_status release(tw_output *output, int error)
{
    free(output);
    errno = error;
    return !error ? TW_OK : error == ENOMEM ? TW_NO_MEMORY : TW_IO_ERROR;
}

tw_status tw_output_open(const char *path, tw_output **output)
{
    *output = NULL;
    tw_output *opened = calloc(1, sizeof *opened);
    if (!opened)
        return TW_NO_MEMORY;
    opened->descriptor = -1;
    if (!open_target(opened, path))
        return release(opened, errno);
    *output = opened;
    return TW_OK;
}

tw_status tw_write_all(int descriptor, const void *bytes, size_t len)
{
    for (const char *at = bytes; len > 0;) {
        ssize_t written = write(descriptor, at, len);
        if (written >= 0) {
            at += written;
            len -= (size_t)written;
        } else if (errno == EAGAIN) { /* another program left the descriptor non-blocking */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return TW_IO_ERROR;
        }
    }
    return TW_OK;
}

tw_status tw_output_write(tw_output *output, const void *bytes, size_t len)
{
    if (!output->error && tw_write_all(output->descriptor, bytes, len) != TW_OK)
        output->error = errno;
    errno = output->error;
    return output->error ? TW_IO_ERROR : TW_OK;
}

int tw_output_descriptor(const tw_output *output)
{
    return output->descriptor;
}

const char *tw_output_temporary_path(const tw_output *output)
{
    return output->temporary[0] ? output->temporary : NULL;
}

#ifdef __linux__
/* Access control lists and security labels are extended attributes. Only failing to copy the list
 * counts, since the mode alone would then give its mask's rights to the group. */
static bool copy_extended_attributes(int descriptor, const char *from)
{
    static const char access_list[] = "system.posix_acl_access";
    enum { MOST_BYTES = 1 << 16 };         /* the kernel's limit on the names, and on a value */
    fremovexattr(descriptor, access_list); /* which it may have inherited from the folder */
    if (listxattr(from, NULL, 0) <= 0)
        return true;
    char *names = malloc(2 * (size_t)MOST_BYTES);
    if (!names)
        return false;
    char *value = names + MOST_BYTES;
    ssize_t names_len = listxattr(from, names, MOST_BYTES);
    int error = 0;
    for (ssize_t at = 0; at < names_len; at += (ssize_t)strlen(names + at) + 1) {
        ssize_t len = getxattr(from, names + at, value, MOST_BYTES);
        if ((len < 0 || fsetxattr(descriptor, names + at, value, (size_t)len, 0) != 0) &&
            strcmp(names + at, access_list) == 0)
            error = errno;
    }
    free(names);
    errno = error;
    return !error;
}
#else
static bool copy_extended_attributes(int descriptor, const char *from)
{
    (void)descriptor, (void)from;
    return true;
}
#endif

static bool copy_permissions(int descriptor, const struct stat *from)
{
    mode_t mode = from->st_mode & 07777;
    /* Only root may give a file away, but any member of the group may keep that. Failing both, the
     * old group's rights must not pass to a new one. */
    if (fchown(descriptor, from->st_uid, from->st_gid) != 0) {
        mode &= ~(mode_t)S_ISUID;
        if (fchown(descriptor, (uid_t)-1, from->st_gid) != 0)
            mode = (mode & (S_IRWXU | S_IRWXO)) | (mode & S_IRWXO) << 3;
    }
    /* File systems such as FAT have no permissions to set. */
    return fchmod(descriptor, mode) == 0 || errno == EPERM || errno == ENOTSUP;
}

tw_status tw_output_commit(tw_output *output)
{
    return tw_output_commit_edit(output, NULL);
}

tw_status tw_output_commit_edit(tw_output *output, const tw_revision *revision)
{
    int error = output->error;
    bool renames = output->temporary[0] != '\0';
    if (!error && renames && output->replaces &&
        (!copy_extended_attributes(output->descriptor, output->target) ||
         !copy_permissions(output->descriptor, &output->replaced)))
        error = errno;
    if (!error && renames && fsync(output->descriptor) != 0 && errno != EINVAL)
        error = errno;
    if (close(output->descriptor) != 0 && !error)
        error = errno;
    if (!error && renames && revision)
        return release(output, tw_replace_revision(output->temporary, output->target, revision));
    if (!error && renames && rename(output->temporary, output->target) != 0)
        error = errno;
    if (error && renames)
        unlink(output->temporary);
    return release(output, error);
}

void tw_output_discard(tw_output *output)
{
    if (!output)
        return;
    int error = errno; /* the caller may have yet to report it */
    close(output->descriptor);
    if (output->temporary[0])
        unlink(output->temporary);
    release(output, error);
}
