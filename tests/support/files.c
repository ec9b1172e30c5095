#include "support/support.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

tw_buffer read_file(const char *path)
{
    enum { STEP = 64 * 1024 };
    tw_buffer contents = {0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_msg("%s: %s", path, strerror(errno));
        return contents;
    }
    size_t got;
    do {
        assert_int_equal(tw_buffer_reserve(&contents, STEP + 1), TW_OK);
        got = fread(contents.data + contents.len, 1, STEP, file);
        contents.len += got;
    } while (got == STEP);
    assert_false(ferror(file));
    fclose(file);
    contents.data[contents.len] = '\0';
    return contents;
}

static const char *join(const char *folder, const char *name, char path[PATH_SIZE])
{
    assert_true(snprintf(path, PATH_SIZE, "%s/%s", folder, name) < PATH_SIZE);
    return path;
}

size_t for_each_file(const char *folder, const char *pattern,
                     void (*visit)(const char *path, void *context), void *context)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        fail_msg("%s: %s", folder, strerror(errno));
        return 0;
    }
    size_t visited = 0;
    for (int i = 0; i < count; i++) {
        char path[PATH_SIZE];
        if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0) {
            visit(join(folder, entries[i]->d_name, path), context);
            visited++;
        }
        free(entries[i]);
    }
    free(entries);
    return visited;
}

static const char *setting(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

static const char *require(const char *path)
{
    if (access(path, R_OK) == 0)
        return path;
    if (strcmp(setting("TAGWISE_REQUIRE_SHARED", "0"), "1") == 0)
        fail_msg("%s is missing, and TAGWISE_REQUIRE_SHARED is set", path);
    print_message("%s is missing: docs/conformance.md says where it is published\n", path);
    skip();
    return path;
}

static const char *shared_folder(void)
{
    return setting("TAGWISE_SHARED", PROJECT_ROOT "/../shared");
}

const char *shared_path(const char *name, char path[PATH_SIZE])
{
    return require(join(shared_folder(), name, path));
}

const char *conformance_path(const char *name, char path[PATH_SIZE])
{
    char fallback[PATH_SIZE];
    join(shared_folder(), "conformance", fallback);
    return require(join(setting("TAGWISE_CONFORMANCE", fallback), name, path));
}
