/* Recognising templates: the language of a file, and which files of a folder hold HTML.
 *
 * These calls only look at their arguments. They open no file, allocate nothing and cannot fail.
 * An extension matches in any ASCII case, and may be followed by ".gz". */
#ifndef TAGWISE_TEMPLATE_H
#define TAGWISE_TEMPLATE_H

#include "base.h"

/* ---- Languages ---- */

typedef enum tw_template_language {
    TW_TEMPLATE_NONE,
    TW_TEMPLATE_JINJA, /* also Django, Twig, Nunjucks, Liquid and Go */
    TW_TEMPLATE_PHP,
    TW_TEMPLATE_ERB,        /* also EJS */
    TW_TEMPLATE_HANDLEBARS, /* also Mustache */
    TW_TEMPLATE_VUE,        /* single-file components */
    TW_TEMPLATE_ANGULAR,
    TW_TEMPLATE_BLADE,
    TW_TEMPLATE_SVELTE,
    TW_TEMPLATE_RAZOR,  /* views and pages */
    TW_TEMPLATE_BLAZOR, /* Razor components */
    TW_TEMPLATE_JSP,
    TW_TEMPLATE_THYMELEAF,
    /* These are recognised, but not understood: a job that is given one returns TW_REFUSED. */
    TW_TEMPLATE_JSX,
    TW_TEMPLATE_ASTRO,

    TW_TEMPLATE_LANGUAGE_COUNT /* the number of languages in this release */
} tw_template_language;

/* Finds a language by one of these names, ignoring ASCII case. Returns false if there is none. */
#define TW_TEMPLATE_NAMES                                                                          \
    "jinja|php|erb|handlebars|vue|angular|blade|svelte|razor|blazor|jsp|thymeleaf|none"
TW_API bool tw_template_from_name(tw_string name, tw_template_language *language);

/* NULL for a language that is understood. Otherwise a static sentence that names it. */
TW_API const char *tw_template_refusal(tw_template_language language);

/* The language that the extension of `path` names, or failing that the one whose syntax the text
 * uses outside scripts and style sheets. `path` may be NULL. With no text, only the name counts. */
TW_API tw_template_language tw_template_detect(const char *path, const char *text, size_t len);

/* The extensions that name a language which is understood. The first that fits counts. */
/* clang-format off */
#define TW_TEMPLATE_EXTENSIONS(X)                                                                  \
    X(".blade.php", BLADE) X(".component.html", ANGULAR) X(".svelte", SVELTE) X(".cshtml", RAZOR)  \
    X(".razor", BLAZOR) X(".jsp", JSP) X(".jspf", JSP) X(".gohtml", JINJA)                         \
    X(".jinja", JINJA) X(".jinja2", JINJA) X(".j2", JINJA) X(".djhtml", JINJA) X(".njk", JINJA)    \
    X(".twig", JINJA) X(".liquid", JINJA) X(".php", PHP) X(".phtml", PHP) X(".erb", ERB)           \
    X(".rhtml", ERB) X(".ejs", ERB) X(".hbs", HANDLEBARS) X(".handlebars", HANDLEBARS)             \
    X(".mustache", HANDLEBARS) X(".vue", VUE)
/* clang-format on */

/* ---- The files of a folder ---- */

/* Whether `path` ends in ".html", ".htm" or ".xhtml". */
TW_API bool tw_path_is_page(const char *path);

/* Whether `path` ends in one of TW_TEMPLATE_EXTENSIONS. */
TW_API bool tw_path_is_template(const char *path);

/* Returns false for a template that makes something other than HTML: one whose name says so, such
 * as "app.js.erb", or one whose name says nothing and whose text has no HTML tag, such as
 * "Makefile.j2". Returns true for any other file. */
TW_API bool tw_template_makes_html(const char *path, const char *text, size_t len);

#endif
