/* No system call renames a file only if the target is unchanged, so three guards stand in for one:
 *
 *   1. A lock on the target keeps other runs of this code from checking and renaming at once.
 *   2. Editors take no lock. Where the system can exchange two files, the old one is checked again
 *      once no path leads to it, and put back if a save came in between.
 *   3. A program that has the old file open could still write to it. A lease shows if one has. */
#include "revision.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum {
    COARSEST_CLOCK_SECONDS = 2, /* that of FAT */
    LOCK_WAIT_MS = 1000,
    READ_ONLY = O_RDONLY | O_NONBLOCK | O_CLOEXEC
};

/* ---- Revisions ---- */

static uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static tw_revision revision_of(const struct stat *file)
{
    /* Replacing one hard link changes the status of the others, so their time says nothing. */
    return (tw_revision){.device = (uint64_t)file->st_dev,
                         .inode = (uint64_t)file->st_ino,
                         .size = (uint64_t)file->st_size,
                         .modified = nanoseconds_of(file->st_mtim),
                         .status_changed = file->st_nlink == 1 ? nanoseconds_of(file->st_ctim) : 0};
}

/* Returns 0 if the file cannot be read. */
static uint64_t hash_contents(int descriptor)
{
    char block[1 << 14];
    uint64_t hash = 0;
    ssize_t len;
    for (off_t at = 0; (len = pread(descriptor, block, sizeof block, at)) > 0; at += len)
        hash = tw_hash(hash, (tw_string){block, (size_t)len});
    return len < 0 ? 0 : hash | 1;
}

tw_status tw_revision_of(const char *path, const struct stat *file, tw_revision *revision)
{
    *revision = revision_of(file);
    /* A second save within one tick of the file system's clock leaves the times as they are. */
    if (file->st_ctime + COARSEST_CLOCK_SECONDS < time(NULL))
        return TW_OK;
    int descriptor = open(path, READ_ONLY);
    if (descriptor < 0)
        return TW_IO_ERROR;
    revision->contents = hash_contents(descriptor);
    int error = errno;
    close(descriptor);
    errno = error;
    return revision->contents ? TW_OK : TW_IO_ERROR;
}

static bool is_at(const char *path, const tw_revision *revision)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return false;
    tw_revision now = revision_of(&file);
    return now.device == revision->device && now.inode == revision->inode &&
           now.size == revision->size && now.modified == revision->modified &&
           (!revision->status_changed || now.status_changed == revision->status_changed);
}

/* ---- Replacing ---- */

/* A run holds the lock for a moment. A longer holder is another program, perhaps the one that
 * started us, so we go on with the other guards alone. */
static int open_locked(const char *path)
{
    int descriptor = open(path, READ_ONLY);
    for (int waited = 0; descriptor >= 0 && waited < LOCK_WAIT_MS; waited++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        poll(NULL, 0, 1);
    }
    return descriptor;
}

static bool has_contents(int descriptor, const tw_revision *revision)
{
    return !revision->contents || hash_contents(descriptor) == revision->contents;
}

#if defined(RENAME_EXCHANGE) && defined(F_SETLEASE)
static bool exchange(const char *a, const char *b)
{
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
}

/* Only the file's owner is told. Breaking a lease sends a signal, so we ask for a harmless one. */
static bool is_open_for_writing(int descriptor)
{
    if (fcntl(descriptor, F_SETSIG, SIGURG) != 0)
        return false;
    if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN;
    fcntl(descriptor, F_SETLEASE, F_UNLCK);
    return false;
}

/* Checks a file that an exchange has moved to `path`. That changed its status, and on an overlay
 * file system perhaps its inode number. */
static int check_moved(int descriptor, const char *path, tw_revision revision)
{
    struct stat file;
    if (is_open_for_writing(descriptor))
        return EBUSY;
    if (fstat(descriptor, &file) != 0)
        return errno;
    revision.device = (uint64_t)file.st_dev;
    revision.inode = (uint64_t)file.st_ino;
    revision.status_changed = 0;
    return is_at(path, &revision) && has_contents(descriptor, &revision) ? 0 : ESTALE;
}

static int take_place(const char *temporary, const char *target, int old,
                      const tw_revision *revision)
{
    /* The new file is locked too, so that no other run builds on it before it is sure to stay. */
    struct stat written;
    int fresh = open_locked(temporary);
    int error = 0;
    if (fresh < 0 || fstat(fresh, &written) != 0 || !exchange(temporary, target)) {
        /* NFS, for one, cannot exchange. Its leases would mislead as well. */
        error = !is_at(target, revision) ? ESTALE : rename(temporary, target) == 0 ? 0 : errno;
    } else if ((error = check_moved(old, temporary, *revision))) {
        if (!exchange(temporary, target) || check_moved(fresh, temporary, revision_of(&written)))
            error = EEXIST;
    }
    if (fresh >= 0)
        close(fresh);
    return error;
}
#else
static int take_place(const char *temporary, const char *target, int old,
                      const tw_revision *revision)
{
    (void)old, (void)revision;
    return rename(temporary, target) == 0 ? 0 : errno;
}
#endif

int tw_replace_revision(const char *temporary, const char *target, const tw_revision *revision)
{
    int old = open_locked(target);
    int error = old < 0 && errno != ENOENT ? errno : ESTALE;
    if (old >= 0 && has_contents(old, revision) && is_at(target, revision))
        error = take_place(temporary, target, old, revision);
    if (error != EEXIST)
        unlink(temporary);
    if (old >= 0)
        close(old);
    return error;
}
