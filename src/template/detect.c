/* Recognising pages and templates, by a file's name and by its text. */
#include "template/languages.h"
#include "template/markup.h"

/* A delimiter counts only if its closer follows within this many bytes. */
enum { REACH = 512 };

bool tw_template_from_name(tw_string name, tw_template_language *language)
{
    static const tw_template_language named[] = {TW_TEMPLATE_JINJA, TW_TEMPLATE_PHP,
                                                 TW_TEMPLATE_ERB,   TW_TEMPLATE_HANDLEBARS,
                                                 TW_TEMPLATE_VUE,   TW_TEMPLATE_NONE};
    tw_string names = TW_LITERAL(TW_TEMPLATE_NAMES);
    for (size_t i = 0, start = 0; i < TW_COUNT_OF(named); i++) {
        size_t end = tw_find_text(names, start, "|");
        if (tw_equal_ignoring_case(name, tw_between(names, start, end))) {
            *language = named[i];
            return true;
        }
        start = end + 1;
    }
    return false;
}

/* ---- By name ---- */

/* Takes the last extension, with its dot, off a path. Returns an empty string if there is none. */
static tw_string take_extension(tw_string *path)
{
    for (size_t at = path->len; at-- > 0 && path->data[at] != '/';) {
        if (path->data[at] == '.') {
            tw_string extension = tw_between(*path, at, path->len);
            path->len = at;
            return extension;
        }
    }
    return TW_LITERAL("");
}

static tw_string without_gz(const char *path)
{
    tw_string name = tw_string_of(path ? path : "");
    if (tw_stands_at(name, name.len - strlen(".gz"), ".gz"))
        name.len -= strlen(".gz");
    return name;
}

static bool is_page_extension(tw_string extension)
{
    return tw_is_listed(extension, ".html .htm .xhtml");
}

static tw_template_language by_extension(const char *path)
{
    tw_string name = without_gz(path);
    tw_string extension = take_extension(&name);
#define MATCH_EXTENSION(name, language)                                                            \
    if (tw_equal_ignoring_case(extension, TW_LITERAL(name)))                                       \
        return TW_TEMPLATE_##language;
    TW_TEMPLATE_EXTENSIONS(MATCH_EXTENSION)
    return TW_TEMPLATE_NONE;
}

bool tw_path_is_page(const char *path)
{
    tw_string name = without_gz(path);
    return is_page_extension(take_extension(&name));
}

bool tw_path_is_template(const char *path)
{
    return by_extension(path) != TW_TEMPLATE_NONE;
}

bool tw_template_makes_html(const char *path, const char *text, size_t len)
{
    tw_template_language language = by_extension(path);
    if (language == TW_TEMPLATE_NONE)
        return true;
    tw_string name = without_gz(path);
    take_extension(&name);
    tw_string output = take_extension(&name);
    if (tw_is_listed(output, ".atom .blade .conf .css .csv .js .json .md .ncx .opf .py .rb .rss "
                             ".rst .sh .sql .text .ts .txt .xml .yaml .yml"))
        return false;
    if (is_page_extension(output) || language == TW_TEMPLATE_VUE)
        return true;
    tw_string all = {text, len};
    for (size_t at = 0; (at = tw_find_text(all, at, "<")) < len; at++)
        if (tw_written_tag(tw_written_name(all, at)) != TW_TAG_UNKNOWN)
            return true;
    return false;
}

/* ---- By text ---- */

static bool closes_soon(tw_string text, size_t at, const char *closer)
{
    text.len = tw_min(text.len, at + REACH);
    return tw_find_text(text, at + 2, closer) < text.len;
}

static bool is_vue_component(tw_string text)
{
    size_t first = tw_skip_spaces(text, 0);
    if (!tw_stands_at(text, first, "<template>") && !tw_stands_at(text, first, "<script"))
        return false;
    static const char *const signs[] = {"<script setup", "\nexport default", " v-if=", " v-for="};
    for (size_t i = 0; i < TW_COUNT_OF(signs); i++)
        if (tw_find_text(text, first, signs[i]) < text.len)
            return tw_stands_at(text, first, "<template>") ||
                   tw_find_text(text, first, "\n<template>") < text.len;
    return false;
}

/* The language that the two bytes at `at` open a tag of. `{{ name }}` is in several, and sets
 * `*prints` instead. */
static tw_template_language by_delimiter(tw_string text, size_t at, bool *prints)
{
    char third = tw_byte_at(text, at + 2);
    if (tw_stands_at(text, at, "<?php") || tw_stands_at(text, at, "<?="))
        return TW_TEMPLATE_PHP;
    if (tw_stands_at(text, at, "<%") && closes_soon(text, at, "%>"))
        return TW_TEMPLATE_ERB;
    if ((tw_stands_at(text, at, "{%") && closes_soon(text, at, "%}")) ||
        (tw_stands_at(text, at, "{#") && closes_soon(text, at, "#}")))
        return TW_TEMPLATE_JINJA;
    if (tw_stands_at(text, at, "{{") && closes_soon(text, at, "}}")) {
        if (tw_is_one_of(third, "#/>!^~"))
            return TW_TEMPLATE_HANDLEBARS;
        /* This rules out lists in code, such as `{{1,2}}`. */
        char first = tw_byte_at(text, tw_skip_spaces(text, at + 2));
        *prints |= (tw_is_alpha(first) || tw_is_one_of(first, "_$@(.-{") || tw_is_space(third)) &&
                   tw_braced_tag_end(tw_between(text, 0, tw_min(text.len, at + REACH)), at) > 0;
    }
    return TW_TEMPLATE_NONE;
}

/* The next `<%`, `<?`, or `{` with `%`, `{` or `#` after it. `*angle` caches the `<`. */
static size_t next_delimiter(const tw_scanner *scanner, tw_string text, size_t at, size_t *angle)
{
    if (*angle < at || at == 0)
        *angle = at + scanner->find_pair(text.data + at, text.len - at, '<', '%', '?');
    text.len = *angle;
    while ((at = tw_find_text(text, at, "{")) < text.len &&
           !tw_is_one_of(tw_byte_at(text, at + 1), "%{#"))
        at++;
    return at;
}

tw_template_language tw_template_detect(const char *path, const char *text, size_t len)
{
    tw_string all = {text, len};
    tw_template_language language = by_extension(path);
    if (language != TW_TEMPLATE_NONE || len == 0)
        return language;
    if (is_vue_component(all))
        return TW_TEMPLATE_VUE;

    const tw_scanner *scanner = tw_scanner_for(TW_KERNEL_AUTO);
    bool prints = tw_front_matter_end(all) > 0;
    size_t searched = 0;
    size_t angle = 0;
    for (size_t at = 0; language == TW_TEMPLATE_NONE && at < all.len &&
                        (at = next_delimiter(scanner, all, at, &angle)) < all.len;
         at++) {
        /* Scripts are skipped: they hold client-side templates, and code that looks like tags. */
        size_t outside = tw_leave_script(scanner, all, at, &searched);
        if (outside == at)
            language = by_delimiter(all, at, &prints);
        at = outside;
    }
    return language == TW_TEMPLATE_NONE && prints ? TW_TEMPLATE_JINJA : language;
}
