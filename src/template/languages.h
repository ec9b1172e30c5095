/* The scanner of each template language, and the helpers that they share. */
#ifndef TW_TEMPLATE_LANGUAGES_H
#define TW_TEMPLATE_LANGUAGES_H

#include "base/search.h"
#include "template/outline.h"

/* ---- braces.c ---- */

/* The end of the `{{` or `{%` tag at `start`, or 0 if it is not closed before another opens. */
size_t tw_braced_tag_end(tw_string text, size_t start);

/* Where the content of such a tag starts, after any mark that trims white space. */
size_t tw_braced_content_start(tw_string text, size_t start);

/* The offset just past the next `closer`, or 0. `*found` caches the search, so that openers with no
 * closer do not each search the whole text. */
size_t tw_end_of_next(tw_string text, size_t from, const char *closer, size_t *found);

void tw_scan_handlebars(tw_template *outline);
void tw_scan_vue(tw_template *outline);

/* ---- jinja.c ---- */

/* The end of the settings between `---` lines that a site generator's page begins with, or 0. */
size_t tw_front_matter_end(tw_string text);

void tw_scan_jinja(tw_template *outline);

/* ---- code.c ---- */

void tw_scan_php(tw_template *outline);
void tw_scan_erb(tw_template *outline);

#endif
