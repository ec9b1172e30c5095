#include "paths.h"

#include "base/buffer.h"
#include "tagwise/template.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct search {
    const cli_command *command;
    cli_paths *paths;
    TW_ARRAY(const char *) folders; /* yet to be read */
    tw_buffer path;
} search;

bool cli_is_folder(const char *path)
{
    struct stat file;
    return strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool add(cli_paths *paths, const char *name, int error)
{
    return TW_ARRAY_PUSH(NULL, &paths->list, ((cli_path){name, error}));
}

/* Links to folders are not followed, which rules out cycles. A broken link counts as a file, so
 * that it is reported. */
static unsigned type_of(const struct dirent *entry, const char *path)
{
    struct stat file;
    unsigned type = entry->d_type;
    if (type == DT_UNKNOWN)
        type = lstat(path, &file) == 0 ? IFTODT(file.st_mode) : DT_REG;
    if (type == DT_LNK && (stat(path, &file) != 0 || S_ISREG(file.st_mode)))
        type = DT_REG;
    return type;
}

static bool add_entry(search *s, const char *folder, const struct dirent *entry)
{
    const char *name = entry->d_name;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return true;
    s->path.len = 0;
    tw_put_text(&s->path, folder);
    if (folder[strlen(folder) - 1] != '/')
        tw_put_byte(&s->path, '/');
    if (tw_buffer_append(&s->path, name, strlen(name) + 1) != TW_OK)
        return false;

    unsigned type = type_of(entry, s->path.data);
    bool is_input =
        tw_path_is_page(name) || (s->command->reads_templates && tw_path_is_template(name));
    if (type != DT_DIR && (type != DT_REG || !is_input))
        return true;
    const char *path = tw_arena_copy(&s->paths->names, s->path.data, s->path.len);
    return path &&
           (type == DT_DIR ? TW_ARRAY_PUSH(NULL, &s->folders, path) : add(s->paths, path, 0));
}

static bool read_folder(search *s, const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return add(s->paths, folder, errno);
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry) {
            ok = errno == 0 || add(s->paths, folder, errno);
            break;
        }
        ok = add_entry(s, folder, entry);
    }
    closedir(entries);
    return ok;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const cli_path *)a)->name, ((const cli_path *)b)->name);
}

static bool add_folder(const cli_command *command, cli_paths *paths, const char *folder)
{
    search s = {command, paths};
    size_t first = paths->list.count;
    bool ok = read_folder(&s, folder);
    while (ok && s.folders.count > 0)
        ok = read_folder(&s, s.folders.items[--s.folders.count]);
    tw_release(NULL, s.folders.items);
    tw_buffer_free(&s.path);

    if (paths->list.count == first)
        return ok && add(paths, folder, CLI_NO_PAGES);
    qsort(paths->list.items + first, paths->list.count - first, sizeof(cli_path), compare_paths);
    return ok;
}

bool cli_paths_find(const cli_run *run, cli_paths *paths)
{
    if (run->input_count == 0)
        return add(paths, "-", 0);
    for (size_t i = 0; i < run->input_count; i++) {
        const char *input = run->inputs[i];
        if (!(cli_is_folder(input) ? add_folder(run->command, paths, input) : add(paths, input, 0)))
            return false;
    }
    return true;
}

/* Whether the path, or "-" for standard input, names a regular file. */
static bool stat_file(const char *path, struct stat *file)
{
    int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file);
    return found == 0 && S_ISREG(file->st_mode);
}

static int compare_identities(const void *left, const void *right)
{
    const cli_identity *a = left;
    const cli_identity *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

bool cli_paths_identify(cli_paths *paths)
{
    for (size_t i = 0; i < paths->list.count; i++) {
        struct stat file;
        if (stat_file(paths->list.items[i].name, &file) &&
            !TW_ARRAY_PUSH(NULL, &paths->identities, ((cli_identity){file.st_dev, file.st_ino})))
            return false;
    }
    if (paths->identities.count > 1)
        qsort(paths->identities.items, paths->identities.count, sizeof(cli_identity),
              compare_identities);
    return true;
}

bool cli_paths_hold(const cli_paths *paths, const char *path)
{
    struct stat file;
    return paths->identities.count > 0 && stat(path, &file) == 0 &&
           bsearch(&(cli_identity){file.st_dev, file.st_ino}, paths->identities.items,
                   paths->identities.count, sizeof(cli_identity), compare_identities);
}

void cli_paths_free(cli_paths *paths)
{
    tw_release(NULL, paths->identities.items);
    tw_release(NULL, paths->list.items);
    tw_arena_free(&paths->names);
}
