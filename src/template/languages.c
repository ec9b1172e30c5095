/* The table of template languages. */
#include "template/scanner.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long list of words is one string */
/* clang-format off */
#define SIGNS(...) (const char *const[]){__VA_ARGS__, NULL}
#define ESCAPE(text) {text, .is_text = true}
#define HTML_COMMENT {"<!--", "-->", .is_text = true, .is_markup = true}
#define TEXT_ELEMENT(name) {"<" name, "</" name, .read = tw_read_text_element, .is_markup = true}

/* The keywords of PHP, JavaScript, Java and C#. */
#define BRACED_WORDS                                                                               \
    [TW_WORD_CONDITION] = "if switch try",                                                         \
    [TW_WORD_LOOP] = "for foreach",                                                                \
    [TW_WORD_OPTIONAL] = "while", /* WordPress shows a single post in one */                       \
    [TW_WORD_ELSE_IF] = "elseif catch",                                                            \
    [TW_WORD_ELSE] = "else",                                                                       \
    [TW_WORD_CASE] = "case default",                                                               \
    [TW_WORD_END] = "endif endswitch endfor endforeach endwhile",                                  \
    [TW_WORD_JUMP] = "return exit die continue",                                                   \
    [TW_WORD_BREAK] = "break",                                                                     \
    [TW_WORD_RAISE] = "throw"

#define RAZOR_SYNTAX                                                                               \
    .delimiters = {                                                                                \
        {"@*", "*@", TW_TEMPLATE_COMMENT},                                                         \
        ESCAPE("@@"),                                                                              \
        {"@", .read = tw_read_razor},                                                              \
        {"<", .read = tw_read_razor_markup, .is_markup = true},                                    \
        {"!", .read = tw_read_opt_out, .is_markup = true},                                         \
        {"{", .read = tw_read_razor_brace},                                                        \
        {"}", .read = tw_read_razor_brace}},                                                       \
    .words = {                                                                                     \
        BRACED_WORDS,                                                                              \
        [TW_WORD_GROUP] = "do lock using",                                                         \
        [TW_WORD_PART] = "section",                                                                \
        [TW_WORD_MACRO] = "void task", /* the types of a function that writes markup */            \
        [TW_WORD_OPAQUE] = "code functions helper",                                                \
        [TW_WORD_SILENT] = "addtaghelper attribute implements inherits inject layout model "       \
                           "namespace page preservewhitespace removetaghelper rendermode "         \
                           "taghelperprefix typeparam"},                                           \
    .quotes = "\"'", .has_slash_comments = true, .has_hash_comments = true

const tw_language tw_go_language = {
    .delimiters = {
        {"{{", "}}", TW_PRINTS, TW_AFTER_STRINGS, tw_read_go_action},
        {"{{", "}}", TW_PRINTS, TW_AT_CLOSER, tw_read_go_action}}, /* a comment may hold tags */
    .words = {
        [TW_WORD_CONDITION] = "if with",
        [TW_WORD_OPTIONAL] = "range block",
        [TW_WORD_MACRO] = "define",
        [TW_WORD_ELSE] = "else",
        [TW_WORD_END] = "end",
        [TW_WORD_JUMP] = "continue break"},
    .has_front_matter = true};

const tw_language tw_ejs_language = {
    .delimiters = {
        {"<%#", "%>", TW_TEMPLATE_COMMENT},
        {"<%--", "%>", TW_TEMPLATE_COMMENT},
        {"<%%", "%>", TW_PRINTS}, /* a tag for a later round */
        {"<%=", "%>", TW_PRINTS, .read = tw_read_code},
        {"<%-", "%>", TW_PRINTS, .read = tw_read_code},
        {"<%_", "%>", TW_SILENT, .read = tw_read_code},
        {"<%", "%>", TW_SILENT, .read = tw_read_code}},
    .words = {BRACED_WORDS, [TW_WORD_MACRO] = "function"},
    .quotes = "\"'`", .has_slash_comments = true, .has_hash_comments = true};

static const tw_language template_languages[TW_TEMPLATE_LANGUAGE_COUNT] = {
    [TW_TEMPLATE_NONE] = {"none"},

    [TW_TEMPLATE_JINJA] = {"jinja", .dialect_of = tw_jinja_or_go,
        .delimiters = {
            {"{#", "#}", TW_TEMPLATE_COMMENT, .read = tw_read_jinja_comment},
            {"{%", "%}", TW_SILENT, TW_AFTER_STRINGS, tw_read_jinja_statement},
            {"{{", "}}", TW_PRINTS, TW_AFTER_STRINGS}},
        .words = {
            [TW_WORD_CONDITION] = "if ifequal ifnotequal ifchanged unless case switch",
            [TW_WORD_LOOP] = "for",
            [TW_WORD_OPTIONAL] = "blocktrans blocktranslate",
            [TW_WORD_GROUP] = "block with autoescape spaceless",
            [TW_WORD_PART] = "call embed",
            [TW_WORD_MACRO] = "macro partialdef",
            [TW_WORD_CAPTURE] = "capture set",
            [TW_WORD_RAW] = "raw verbatim",
            [TW_WORD_COMMENT] = "comment doc",
            [TW_WORD_OPAQUE] = "highlight pygment markdown schema javascript stylesheet style js "
                               "css",
            [TW_WORD_ELSE_IF] = "elif elseif elsif when",
            [TW_WORD_ELSE] = "else empty plural pluralize",
            [TW_WORD_CASE] = "default",
            [TW_WORD_JUMP] = "continue",
            [TW_WORD_BREAK] = "break",
            [TW_WORD_SILENT] = "extends load import from do assign"},
        .library_opener = "{%", .has_front_matter = true,
        .components = "c- twig:"},

    /* PHP often writes templates for a script to fill, with `{{ values }}` and, in WordPress,
     * `<# code #>`. */
    [TW_TEMPLATE_PHP] = {"php",
        .delimiters = {
            ESCAPE("<?xml"),
            {"<?", .read = tw_read_php},
            {"<#", "#>", TW_SILENT, .read = tw_read_code},
            {"{{", "}}", TW_PRINTS, TW_AFTER_STRINGS}},
        .words = {BRACED_WORDS, [TW_WORD_MACRO] = "function"},
        .quotes = "\"'`", .has_slash_comments = true, .has_hash_comments = true},

    [TW_TEMPLATE_ERB] = {"erb", .dialect_of = tw_erb_or_ejs,
        .delimiters = {
            {"<%#", "%>", TW_TEMPLATE_COMMENT},
            {"<%--", "%>", TW_TEMPLATE_COMMENT},
            {"<%%", "%>", TW_PRINTS},
            {"<%=", "%>", TW_PRINTS, .read = tw_read_ruby},
            {"<%-", "%>", TW_SILENT, .read = tw_read_ruby},
            {"<%", "%>", TW_SILENT, .read = tw_read_ruby}},
        .words = {
            [TW_WORD_CONDITION] = "if unless case",
            [TW_WORD_OPTIONAL] = "while until for begin",
            [TW_WORD_GROUP] = "def",
            [TW_WORD_ELSE_IF] = "elsif when",
            [TW_WORD_ELSE] = "else",
            [TW_WORD_CASE] = "in rescue",
            [TW_WORD_END] = "end",
            [TW_WORD_JUMP] = "return next",
            [TW_WORD_BREAK] = "break",
            [TW_WORD_RAISE] = "raise fail"},
        .quotes = "\"'", .has_hash_comments = true},

    [TW_TEMPLATE_HANDLEBARS] = {"handlebars",
        .delimiters = {
            ESCAPE("\\{{"),
            {"{{!", "}}", TW_TEMPLATE_COMMENT, .read = tw_read_mustache_comment},
            {"{{~!", "}}", TW_TEMPLATE_COMMENT, .read = tw_read_mustache_comment},
            {"{{", "}}", TW_PRINTS, TW_AFTER_STRINGS, tw_read_mustache},
            {"<", .read = tw_read_name_sigil, .is_markup = true}},
        .words = {
            [TW_WORD_LOOP] = "each",
            [TW_WORD_OPTIONAL] = "foreach with let",
            [TW_WORD_PART] = "contentfor content block"},
        .component_names = TW_CAPITALIZED_NAMES | TW_DOTTED_NAMES, .binds_values = true},

    [TW_TEMPLATE_VUE] = {"vue",
        .delimiters = {{"{{", "}}", TW_PRINTS, TW_AFTER_STRINGS}},
        .component_names = TW_UNKNOWN_NAMES | TW_CAPITALIZED_NAMES, .components = "slot",
        .condition_attributes = "v-if v-else-if v-else",
        .any_tag_closes_itself = true, .builds_nodes = true, .has_blocks = true},

    [TW_TEMPLATE_ANGULAR] = {"angular",
        .signs = SIGNS("*ngif=\"", "*ngfor=\"", "<ng-", "<mat-", "]=\"", ")=\"",
                       "@if (", "@for (", "@switch (", "@defer "),
        .delimiters = {
            HTML_COMMENT, TEXT_ELEMENT("style"), TEXT_ELEMENT("script"),
            {"<", .read = tw_note_markup, .is_markup = true},
            {"{{", "}}", TW_PRINTS, TW_AFTER_STRINGS},
            {"@", .read = tw_read_angular_block},
            {"{", .read = tw_read_angular_block},
            {"}", .read = tw_read_angular_block}},
        .words = {
            [TW_WORD_CONDITION] = "if",
            [TW_WORD_LOOP] = "for",
            [TW_WORD_OPTIONAL] = "defer",
            [TW_WORD_GROUP] = "switch",
            [TW_WORD_ELSE_IF] = "case placeholder loading error",
            [TW_WORD_ELSE] = "else empty default",
            [TW_WORD_SILENT] = "let"},
        .quotes = "\"'`",
        .component_names = TW_UNKNOWN_NAMES,
        .condition_attributes = "*ngif *ngswitchcase *ngswitchdefault", .builds_nodes = true},

    /* Applications redefine `@error` and `@session`, so those are read as a library's blocks. */
    [TW_TEMPLATE_BLADE] = {"blade",
        .signs = SIGNS("@endif", "@endforeach", "@extends(", "@section(", "@props(", "{{--", "{!!"),
        .delimiters = {
            {"{{--", "--}}", TW_TEMPLATE_COMMENT},
            {"{{", "}}", TW_PRINTS},
            {"{!!", "!!}", TW_PRINTS},
            ESCAPE("@@"),
            {"@", .kind = TW_SILENT, .read = tw_read_blade_directive},
            ESCAPE("<?xml"),
            {"<?", .read = tw_read_php}},
        .words = {
            [TW_WORD_CONDITION] = "if unless isset auth guest production env hassection hasstack "
                                  "sectionmissing can cannot canany switch once",
            [TW_WORD_LOOP] = "for foreach forelse",
            [TW_WORD_OPTIONAL] = "while",
            [TW_WORD_GROUP] = "fragment",
            [TW_WORD_PART] = "section push prepend pushonce prependonce pushif component "
                             "componentfirst slot",
            [TW_WORD_RAW] = "verbatim",
            [TW_WORD_OPAQUE] = "php",
            [TW_WORD_ELSE_IF] = "elseif case",
            [TW_WORD_ELSE] = "else empty default",
            [TW_WORD_END] = "stop show append overwrite",
            [TW_WORD_JUMP] = "continue",
            [TW_WORD_BREAK] = "break",
            [TW_WORD_SILENT] = "props aware use inject unset",
            [TW_WORD_PRINT] = "extends include includeif includewhen includeunless includefirst "
                              "each yield stack parent csrf method vite json js lang choice class "
                              "style checked selected disabled readonly required"},
        .library_opener = "@",
        .quotes = "\"'", .has_slash_comments = true,
        .components = "x- x: livewire: flux:"},

    [TW_TEMPLATE_SVELTE] = {"svelte",
        .signs = SIGNS("{/if}", "{/each}", "{@render "),
        .delimiters = {
            HTML_COMMENT, TEXT_ELEMENT("style"), TEXT_ELEMENT("script"),
            {"{/", "}", TW_SILENT, TW_AT_CLOSER, tw_read_svelte_block},
            {"{", "}", TW_PRINTS, TW_AT_PARTNER, tw_read_svelte_block}},
        .words = {
            [TW_WORD_CONDITION] = "if await",
            [TW_WORD_LOOP] = "each",
            [TW_WORD_GROUP] = "key",
            [TW_WORD_MACRO] = "snippet",
            [TW_WORD_ELSE_IF] = "then catch",
            [TW_WORD_ELSE] = "else",
            [TW_WORD_SILENT] = "const debug"},
        .quotes = "\"'`", .has_slash_comments = true, .has_regexes = true,
        .component_names = TW_UNKNOWN_NAMES | TW_CAPITALIZED_NAMES, .components = "slot",
        .any_tag_closes_itself = true, .binds_values = true, .builds_nodes = true},

    /* A tag helper may have any name. */
    [TW_TEMPLATE_RAZOR] = {"razor", RAZOR_SYNTAX,
        .signs = SIGNS("@model ", "@model.", "@html.", "@viewdata[", "@renderbody("),
        .component_names = TW_UNKNOWN_NAMES},

    [TW_TEMPLATE_BLAZOR] = {"blazor", RAZOR_SYNTAX,
        .component_names = TW_UNKNOWN_NAMES | TW_CAPITALIZED_NAMES,
        .any_tag_closes_itself = true, .binds_values = true},

    /* The tags are those of JSTL, Struts and Spring. */
    [TW_TEMPLATE_JSP] = {"jsp",
        .delimiters = {
            {"<%--", "--%>", TW_TEMPLATE_COMMENT},
            {"<%@", "%>", TW_PRINTS}, /* it may include a file */
            {"<%=", "%>", TW_PRINTS},
            {"<%", "%>", TW_SILENT, .read = tw_read_code},
            ESCAPE("\\${"),
            ESCAPE("\\#{"),
            {"${", "}", TW_PRINTS, TW_AT_PARTNER},
            {"#{", "}", TW_PRINTS, TW_AT_PARTNER},
            {"<", .read = tw_read_library_tag}},
        .words = {BRACED_WORDS},
        .tag_words = {
            [TW_WORD_CONDITION] = "if authorize present notpresent empty notempty equal notequal",
            [TW_WORD_LOOP] = "foreach fortokens iterator iterate",
            [TW_WORD_GROUP] = "choose catch bundle timezone",
            [TW_WORD_CAPTURE] = "set param attribute",
            [TW_WORD_ELSE_IF] = "when elseif",
            [TW_WORD_ELSE] = "otherwise else",
            [TW_WORD_RAISE] = "redirect forward"},
        .quotes = "\"'", .has_slash_comments = true, .has_escapes_in_values = true},

    /* What stands between the two marks of a prototype-only comment is markup. */
    [TW_TEMPLATE_THYMELEAF] = {"thymeleaf",
        .delimiters = {
            {"<!--/*/", .kind = TW_SILENT},
            {"/*/-->", .kind = TW_SILENT},
            {"<!--/*", "*/-->", TW_TEMPLATE_COMMENT},
            {"[[", "]]", TW_PRINTS, .read = tw_read_inlined_expression},
            {"[(", ")]", TW_PRINTS, .read = tw_read_inlined_expression}},
        .component_names = TW_PREFIXED_NAMES, .components = "th-block data-th-block",
        .filling_attributes = "th:text th:utext th:insert th:include th:replace th:remove th:field "
                              "th:errors layout:fragment layout:insert layout:replace "
                              "sec:authentication data-th-text data-th-utext data-th-insert "
                              "data-th-replace",
        .condition_attributes = "th:if th:unless th:case th:id th:fragment th:remove sec:authorize "
                                "data-th-if data-th-unless data-th-case data-th-fragment"},

    [TW_TEMPLATE_JSX] = {.refusal = "the file is JSX, which tagwise does not understand"},
    [TW_TEMPLATE_ASTRO] = {.refusal = "the file is Astro, which tagwise does not understand"},
};
/* clang-format on */
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const tw_language *tw_language_of(tw_template_language language)
{
    return &template_languages[language];
}

const char *tw_template_refusal(tw_template_language language)
{
    return template_languages[language].refusal;
}

bool tw_template_from_name(tw_string name, tw_template_language *language)
{
    for (size_t i = 0; i < TW_TEMPLATE_LANGUAGE_COUNT; i++) {
        const char *its = template_languages[i].name;
        if (its && tw_equal_ignoring_case(name, tw_string_of(its))) {
            *language = (tw_template_language)i;
            return true;
        }
    }
    return false;
}

tw_word_role tw_role_in(const char *const words[TW_WORD_COUNT], tw_string word)
{
    for (tw_word_role role = 0; role < TW_WORD_COUNT && word.len > 0; role++)
        if (words[role] && tw_is_listed(word, words[role]))
            return role;
    return TW_PLAIN_WORD;
}
