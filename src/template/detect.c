/* Recognising pages and templates, by a file's name and by its text. */
#include "template/markup.h"
#include "template/scanner.h"

/* A delimiter counts only if its closer follows within this many bytes. */
enum { REACH = 512 };

/* Signs of a language that has no delimiter of its own are looked for in this many bytes. */
enum { SIGN_REACH = 8192 };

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
    return tw_is_listed(extension, ".html .htm .xhtml .xht");
}

/* Takes the extension that names a language off the name. */
static tw_template_language take_language(tw_string *name)
{
#define EXTENSION_ROW(extension, language) {extension, TW_TEMPLATE_##language},
    static const struct {
        const char *extension;
        tw_template_language language;
    } rows[] = {{".jsx", TW_TEMPLATE_JSX},
                {".tsx", TW_TEMPLATE_JSX},
                {".astro", TW_TEMPLATE_ASTRO},
                TW_TEMPLATE_EXTENSIONS(EXTENSION_ROW)};
    for (size_t i = 0; i < TW_COUNT_OF(rows) && name->len > 0; i++) {
        size_t start = name->len - strlen(rows[i].extension);
        if (tw_stands_at(*name, start, rows[i].extension)) {
            name->len = start;
            return rows[i].language;
        }
    }
    return TW_TEMPLATE_NONE;
}

static tw_template_language by_extension(const char *path)
{
    tw_string name = without_gz(path);
    return take_language(&name);
}

bool tw_path_is_page(const char *path)
{
    tw_string name = without_gz(path);
    return is_page_extension(take_extension(&name));
}

bool tw_path_is_template(const char *path)
{
    tw_template_language language = by_extension(path);
    return language != TW_TEMPLATE_NONE && !tw_template_refusal(language);
}

bool tw_template_makes_html(const char *path, const char *text, size_t len)
{
    tw_string name = without_gz(path);
    tw_template_language language = take_language(&name);
    const tw_language *row = tw_language_of(language);
    if (language == TW_TEMPLATE_NONE || row->builds_nodes || row->refusal)
        return true;
    tw_string output = take_extension(&name);
    if (tw_is_listed(output, ".atom .conf .css .csv .js .json .md .ncx .opf .py .rb .rss "
                             ".rst .sh .sql .text .ts .txt .xml .yaml .yml"))
        return false;
    /* The languages listed after Vue have extensions that are used for HTML alone. */
    if (is_page_extension(output) || language > TW_TEMPLATE_VUE)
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
        return third == '@' || tw_stands_at(text, at, "<%--") ? TW_TEMPLATE_JSP : TW_TEMPLATE_ERB;
    if ((tw_stands_at(text, at, "{%") && closes_soon(text, at, "%}")) ||
        (tw_stands_at(text, at, "{#") && closes_soon(text, at, "#}")))
        return TW_TEMPLATE_JINJA;
    if (tw_stands_at(text, at, "{{") && closes_soon(text, at, "}}")) {
        if (tw_stands_at(text, at, "{{/*"))
            return TW_TEMPLATE_JINJA;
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

/* Thymeleaf is all in attributes, such as `th:text` or `data-th-text`. */
static bool is_thymeleaf(const tw_scanner *scanner, tw_string text)
{
    size_t searched = 0;
    for (size_t at = 0;
         (at += scanner->find_pair(text.data + at, text.len - at, 'h', ':', '-')) < text.len;
         at++) {
        if (tw_byte_at(text, at - 1) != 't' ||
            !(text.data[at + 1] == '-'
                  ? tw_stands_at(text, at - strlen("data-t"), "data-")
                  : tw_is_space(tw_byte_at(text, at - 2)) || tw_byte_at(text, at - 2) == '<'))
            continue;
        tw_string name = tw_word_at(text, at + 2);
        bool is_used =
            tw_byte_at(text, tw_offset_after(text, name)) == '=' || tw_string_is(name, "block");
        if (name.len > 0 && is_used && tw_leave_script(scanner, text, at, &searched) == at)
            return true;
    }
    return false;
}

/* Whether the sign at `at` is no part of an address, as `@model` may be, or of a formula, as `)=`
 * may be. */
static bool stands_apart(tw_string text, size_t at)
{
    if (!tw_is_one_of(text.data[at], ")]"))
        return text.data[at] != '@' || !tw_is_alnum(tw_byte_at(text, at - 1));
    size_t start = at;
    while (at - start < TW_LONGEST_NAME && (tw_is_alnum(tw_byte_at(text, start - 1)) ||
                                            tw_is_one_of(tw_byte_at(text, start - 1), "()[.-@")))
        start--;
    return tw_is_one_of(text.data[start], "([") && tw_is_space(tw_byte_at(text, start - 1));
}

static bool has_sign(const tw_scanner *scanner, tw_string text, const char *sign)
{
    size_t searched = 0;
    for (size_t at = 0; (at = tw_find_text(text, at, sign)) < text.len; at++)
        if (stands_apart(text, at) && tw_leave_script(scanner, text, at, &searched) == at)
            return true;
    return false;
}

/* To keep plain pages quick, a whole page is searched for most signs only if it prints. */
static tw_template_language by_signs(const tw_scanner *scanner, tw_string text, bool prints)
{
    text.len = tw_min(text.len, SIGN_REACH);
    if (is_thymeleaf(scanner, text))
        return TW_TEMPLATE_THYMELEAF;
    size_t first = tw_skip_spaces(text, 0);
    bool is_page = tw_stands_at(text, first, "<!doctype") || tw_stands_at(text, first, "<html") ||
                   tw_stands_at(text, first, "<?xml");
    /* Angular's signs are the weakest, so the table is read backwards. */
    for (size_t i = TW_TEMPLATE_LANGUAGE_COUNT; (prints || !is_page) && i-- > 0;) {
        const tw_language *row = tw_language_of((tw_template_language)i);
        for (const char *const *sign = row->signs; sign && *sign; sign++)
            if (!(is_page && row->builds_nodes) && has_sign(scanner, text, *sign))
                return (tw_template_language)i;
    }
    return prints ? TW_TEMPLATE_JINJA : TW_TEMPLATE_NONE;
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
    return language == TW_TEMPLATE_NONE ? by_signs(scanner, all, prints) : language;
}
