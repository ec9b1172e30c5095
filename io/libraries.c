#include "libraries.h"

#if defined(TAGWISE_LOAD_ON_DEMAND) && defined(LXW_SOVERSION)

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* Stores the address of a function in the pointer at `member`. */
static bool find(void *library, const char *symbol, void *member)
{
    void *address = dlsym(library, symbol);
    memcpy(member, &address, sizeof address);
    return address != NULL;
}

/* ICU's names are macros that add its version, so a name is expanded before it is quoted. */
#define QUOTED(name) #name
#define AND_FIND(name) &&find(library, QUOTED(name), &table.name)

#define DEFINE_TABLE(name, file, FUNCTIONS)                                                        \
    static const name##_table *name##_loaded;                                                      \
    static void name##_load(void)                                                                  \
    {                                                                                              \
        static name##_table table;                                                                 \
        void *library = dlopen(file, RTLD_LAZY);                                                   \
        if (library FUNCTIONS(AND_FIND))                                                           \
            name##_loaded = &table;                                                                \
    }                                                                                              \
    const name##_table *name(void)                                                                 \
    {                                                                                              \
        static pthread_once_t once = PTHREAD_ONCE_INIT;                                            \
        pthread_once(&once, name##_load);                                                          \
        return name##_loaded;                                                                      \
    }

#else

#define ADDRESS(name) name,

#define DEFINE_TABLE(name, file, FUNCTIONS)                                                        \
    const name##_table *name(void)                                                                 \
    {                                                                                              \
        static const name##_table table = {FUNCTIONS(ADDRESS)};                                    \
        return &table;                                                                             \
    }

#endif

DEFINE_TABLE(tw_icu, "libicuuc.so." U_ICU_VERSION_SHORT, TW_ICU_FUNCTIONS)
DEFINE_TABLE(tw_xlsx, "libxlsxwriter.so." LXW_SOVERSION, TW_XLSX_FUNCTIONS)
DEFINE_TABLE(tw_uchardet, "libuchardet.so.0", TW_UCHARDET_FUNCTIONS)
DEFINE_TABLE(tw_gmime, "libgmime-3.0.so.0", TW_GMIME_FUNCTIONS)
DEFINE_TABLE(tw_pcre2, "libpcre2-8.so.0", TW_PCRE2_FUNCTIONS)
