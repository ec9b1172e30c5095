#include "target.h"

#include "base/buffer.h"
#include "replace.h"
#include "tagwise/io/memory.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

/* A stream is written, and gzipped as a row of members, in parts of at least this size. */
enum { PART_BYTES = 1 << 19 };

bool rewrite_names_gzip(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcasecmp(extension, ".gz") == 0;
}

static bool is_gzipped(const cli_job *job, const rewrite_target *target)
{
    if (target->in_place)
        return tw_input_describe(job->input)->gzipped;
    return rewrite_names_gzip(job->run->output_path);
}

tw_buffer *rewrite_target_buffer(cli_job *job, rewrite_target *target)
{
    target->plain.allocator = tw_large_page_allocator();
    return target->in_place || is_gzipped(job, target) ? &target->plain : job->out;
}

static bool check_write(cli_job *job, int error)
{
    if (error)
        cli_fail(job, "cannot replace it: %s; it is unchanged", strerror(error));
    return !error;
}

static bool write_part(cli_job *job, rewrite_target *target)
{
    tw_string part = tw_buffer_string(&target->plain);
    target->plain.len = target->packed.len = 0;
    if (is_gzipped(job, target)) {
        tw_buffer *packed = target->in_place ? &target->packed : job->out;
        if (!cli_check(job, tw_gzip(part.data, part.len, packed)))
            return false;
        part = tw_buffer_string(packed);
    }
    if (!target->in_place)
        return true;
    if (!target->file && !check_write(job, cli_replacement_open(job->path, &target->file)))
        return false;
    return tw_output_write(target->file, part.data, part.len) == TW_OK || check_write(job, errno);
}

bool rewrite_target_pass(cli_job *job, rewrite_target *target)
{
    return target->plain.len < PART_BYTES || write_part(job, target);
}

bool rewrite_target_close(cli_job *job, rewrite_target *target, bool keeps)
{
    bool is_whole = keeps && write_part(job, target);
    if (target->file)
        is_whole &= check_write(job, cli_replacement_close(target->file, is_whole));
    target->file = NULL;
    target->plain.len = 0;
    target->plain.status = target->packed.status = TW_OK;
    return is_whole;
}

void rewrite_target_free(rewrite_target *target)
{
    tw_buffer_free(&target->plain);
    tw_buffer_free(&target->packed);
}

/* ---- Each file once ---- */

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* A folder may hold a file and a link to it, and an edit such as --append must not be made twice.
 * Paths are compared, since a file that has been replaced has a new inode. */
bool rewrite_claim_file(cli_job *job, rewrite_claims *claims)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct stat file;
    if (stat(job->path, &file) == 0 && !S_ISREG(file.st_mode)) {
        cli_fail(job, "--in-place needs a regular file");
        return false;
    }
    char *path = realpath(job->path, NULL);
    if (!path)
        return check_write(job, errno);
    pthread_mutex_lock(&lock);
    char *const *entry = (char *const *)tsearch(path, &claims->paths, compare_paths);
    bool is_first = entry && *entry == path;
    pthread_mutex_unlock(&lock);
    if (!entry)
        cli_check(job, TW_NO_MEMORY);
    if (!is_first)
        free(path);
    return is_first;
}

void rewrite_free_claims(rewrite_claims *claims)
{
    while (claims->paths) {
        char *path = *(char **)claims->paths;
        tdelete(path, &claims->paths, compare_paths);
        free(path);
    }
}
