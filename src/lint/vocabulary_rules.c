/* The words of the rules that read the vocabulary: typos, validity and accessibility. */
#include "lint/rule_table.h"

/* clang-format off */
#define RULE(name) [TW_RULE_##name - TW_FIRST_VOCABULARY_RULE]
#define VARIANT(name) [TW_##name - TW_FIRST_VOCABULARY_VARIANT]

/* The standard itself asks for these, for the sake of accessibility. */
#define BOTH_GROUPS (TW_GROUP_VALIDITY | TW_GROUP_A11Y)

const tw_rule_entry tw_vocabulary_rules[TW_RULE_COUNT - TW_FIRST_VOCABULARY_RULE] = {
    RULE(ELEMENT_TYPO) = {
        TW_SEVERITY_ERROR, "An element's name is unknown, and one slip from a known one.",
        {"there is no element '$s'; did you mean '$w'?", NULL,
        "makes an inline element that has no meaning", "correct the name"},
        TW_EXAMPLE("<dvi>Rain</dvi>"), "element-typo", TW_GROUP_TYPOS},
    RULE(ATTRIBUTE_TYPO) = {
        TW_SEVERITY_ERROR, "An attribute's name is unknown, and one slip from one of the element's.",
        {"there is no attribute '$s'; did you mean '$w'?", NULL, "ignores the attribute",
        "correct the name, or begin a name of your own with data-"},
        TW_EXAMPLE("<a herf=\"rain.html\">Rain</a>"), "attribute-typo", TW_GROUP_TYPOS},
    RULE(KEYWORD_TYPO) = {
        TW_SEVERITY_ERROR, "A keyword or role is unknown, and one slip from a known one.",
        {"'$S' has no keyword '$s'; did you mean '$w'?", NULL,
        "ignores the word, and uses the default", "correct the word"},
        TW_EXAMPLE("<input type=\"emial\">"), "keyword-typo", TW_GROUP_TYPOS},
    RULE(CURLY_QUOTES) = {
        TW_SEVERITY_ERROR, "A value is in curly quotes, as a word processor writes them.",
        {"curly quotes do not enclose a value", NULL,
        "makes them part of the value, and ends it at the first space", "use straight quotes"},
        TW_EXAMPLE("<p class=\xE2\x80\x9Cwet\xE2\x80\x9D>"), "curly-quotes", TW_GROUP_TYPOS},

    RULE(UNKNOWN_ELEMENT) = {
        TW_SEVERITY_WARNING, "An element is neither standard nor custom.",
        {"there is no element $t", NULL, "makes an element that has no meaning",
        "use a standard element, or put a hyphen in a name of your own"},
        TW_EXAMPLE("<forecast>Rain</forecast>"), "unknown-element", TW_GROUP_VALIDITY},
    RULE(OBSOLETE_ELEMENT) = {
        TW_SEVERITY_WARNING, "An element is obsolete.", {"$t is obsolete", NULL,
        "may still support it, for the sake of old pages", "use a present element, or CSS"},
        TW_EXAMPLE("<center>Rain</center>"), "obsolete-element", TW_GROUP_VALIDITY},
    RULE(MISPLACED_ELEMENT) = {
        TW_SEVERITY_WARNING, "An element stands where the standard's content models do not allow it.",
        {"$t is not allowed in <$w>", "$T opens here",
        "leaves it there, where it may not have its meaning",
        "move it, or change it or the element around it"},
        TW_EXAMPLE("<ul><p>Rain</p></ul>"), "misplaced-element", TW_GROUP_VALIDITY},
    RULE(TEXT_NOT_ALLOWED) = {
        TW_SEVERITY_WARNING, "Text stands in an element that takes none.",
        {"text is not allowed in <$w>", "$T opens here",
        "shows it outside any item of a list, and hides it in a frame",
        "put it in an element that may stand here, or delete it"},
        TW_EXAMPLE("<ul>Rain</ul>"), "text-not-allowed", TW_GROUP_VALIDITY},
    RULE(MISSING_CHILD) = {
        TW_SEVERITY_WARNING, "An element lacks content that it must have.", {"$t needs a <$w>", NULL,
        "shows a default, or nothing, in its place", "add it"},
        TW_EXAMPLE("<details>Rain</details>"), "missing-child", TW_GROUP_VALIDITY},
    RULE(UNKNOWN_ATTRIBUTE) = {
        TW_SEVERITY_WARNING, "An attribute is not one of the element's.",
        {"there is no attribute '$s'", NULL, "ignores it",
        "delete it, or begin a name of your own with data-"},
        TW_EXAMPLE("<p forecast=\"wet\">"), "unknown-attribute", TW_GROUP_VALIDITY},
    RULE(FRAMEWORK_ATTRIBUTE) = {
        TW_SEVERITY_WARNING, "An attribute of a framework or of XML reaches the browser.",
        {"'$s' is not an attribute of HTML", NULL, "ignores it, though a script may read it",
        "use the framework's data- form, or turn this rule off"},
        TW_EXAMPLE("<p x-show=\"wet\">"), "framework-attribute", TW_GROUP_VALIDITY},
    RULE(OBSOLETE_ATTRIBUTE) = {
        TW_SEVERITY_WARNING, "An attribute is obsolete.", {"'$s' is obsolete on $T", NULL,
        "may still support it, for the sake of old pages", "delete it, and use CSS for any effect"},
        TW_EXAMPLE("<p align=\"center\">"), "obsolete-attribute", TW_GROUP_VALIDITY},
    RULE(MISSING_ATTRIBUTE) = {
        TW_SEVERITY_WARNING, "An element lacks an attribute that it, or another attribute, needs.",
        {"$t needs the attribute '$w'", NULL, "ignores what depends on it", "add the attribute"},
        TW_EXAMPLE("<link href=\"rain.css\">"), "missing-attribute", TW_GROUP_VALIDITY},
    RULE(CONFLICTING_ATTRIBUTE) = {
        TW_SEVERITY_WARNING, "An attribute is ruled out by another.",
        {"'$s' is not allowed with this '$w'", NULL, "ignores one of the two", "delete it"},
        TW_EXAMPLE("<script type=\"module\" src=\"rain.js\" defer></script>"),
        "conflicting-attribute", TW_GROUP_VALIDITY},
    RULE(INVALID_VALUE) = {
        TW_SEVERITY_WARNING, "A value is not the keyword, number or name that its attribute takes.",
        {"'$s' has an invalid value", NULL, "reads what it can of it, or uses the default",
        "correct the value, or delete the attribute"},
        TW_EXAMPLE("<canvas width=\"50%\"></canvas>"), "invalid-value", TW_GROUP_VALIDITY},

    RULE(MISSING_ID) = {
        TW_SEVERITY_ERROR, "A label, or another attribute of HTML, refers to an id that is not there.",
        {"no element has the id '$s'", NULL, "connects the attribute to nothing",
        "correct the id, or give it to the element that is meant"},
        TW_EXAMPLE("<label for=\"dpeth\">Depth</label><input id=\"depth\">"), "missing-id",
        BOTH_GROUPS},
    RULE(MISSING_TITLE) = {
        TW_SEVERITY_WARNING, "A page has no title, or an empty one.", {"the page has no <title>", NULL,
        "names the page by its address", "give the head a title that says what the page is"},
        TW_EXAMPLE("<!DOCTYPE html><head></head>"), "missing-title", BOTH_GROUPS},
    RULE(MISSING_ALT) = {
        TW_SEVERITY_WARNING, "An image, or an area of one, has no alternative text.",
        {"$t has no 'alt'", NULL, "gives a screen reader the file's name, or nothing",
        "describe it in alt, or write alt=\"\" if it is only decoration"},
        TW_EXAMPLE("<img src=\"rain.png\">"), "missing-alt", BOTH_GROUPS},
    RULE(NESTED_CONTROL) = {
        TW_SEVERITY_WARNING, "A link, a control or something with a tabindex is in a link or button.",
        {"$t is interactive, and so is the $T around it", "$T opens here",
        "may keep the inner one from the keyboard and from screen readers",
        "put the two side by side, or use one of them"},
        TW_EXAMPLE("<a href=\"rain.html\"><button>Rain</button></a>"), "nested-control", BOTH_GROUPS},
    RULE(SKIPPED_HEADING) = {
        TW_SEVERITY_WARNING, "A heading is more than one level below the one before it.",
        {"$t follows $T, and skips a level", "the heading before it is here",
        "gives a screen reader an outline with a gap", "use the next level, and CSS for the size"},
        TW_EXAMPLE("<h1>Rain</h1><h3>Today</h3>"), "skipped-heading", BOTH_GROUPS},
    RULE(UNKNOWN_ROLE) = {
        TW_SEVERITY_WARNING, "A role is not one of ARIA's.", {"there is no role '$S'", NULL,
        "ignores it", "use one of ARIA's roles, or delete the attribute"},
        TW_EXAMPLE("<div role=\"forecast\"></div>"), "unknown-role", BOTH_GROUPS},
    RULE(ROLE_NOT_ALLOWED) = {
        TW_SEVERITY_WARNING, "An element has a role that it may not be given.",
        {"$T may not have the role '$w' here", NULL,
        "hides from a screen reader what the element really is",
        "delete the role, or use another element"},
        TW_EXAMPLE("<ul role=\"navigation\"></ul>"), "role-not-allowed", BOTH_GROUPS},
    RULE(MISPLACED_ROLE) = {
        TW_SEVERITY_WARNING, "A role is not inside the one that it is a part of.",
        {"the role '$w' has no container of its kind", NULL,
        "cannot tell a screen reader what it is a part of",
        "give an element around it the matching role, such as tablist, menu or listbox"},
        TW_EXAMPLE("<!DOCTYPE html><p role=\"tab\">Rain"), "misplaced-role", BOTH_GROUPS},
    RULE(ARIA_NOT_ALLOWED) = {
        TW_SEVERITY_WARNING, "An ARIA attribute does not apply to the element or its role.",
        {"'$s' does not apply to $T without a role that takes it", NULL,
        "may not pass it on to a screen reader", "delete it, or use an element or role that takes it"},
        TW_EXAMPLE("<div aria-label=\"Rain\"></div>"), "aria-not-allowed", BOTH_GROUPS},
    RULE(MISSING_ARIA_ATTRIBUTE) = {
        TW_SEVERITY_WARNING, "A role lacks the attribute that gives its state.",
        {"the role of $t needs '$w'", NULL, "cannot tell a screen reader the state",
        "add the attribute, or use HTML's own element"},
        TW_EXAMPLE("<div role=\"checkbox\">Rain</div>"), "missing-aria-attribute", BOTH_GROUPS},

    RULE(MISSING_LANG) = {
        TW_SEVERITY_WARNING, "A page does not say what language it is in.", {"the page's <html> has no 'lang'", NULL,
        "lets a screen reader guess how to pronounce the page", "add it, as in <html lang=\"en\">"},
        TW_EXAMPLE("<!DOCTYPE html><html></html>"), "missing-lang", TW_GROUP_A11Y},
    RULE(MISSING_LABEL) = {
        TW_SEVERITY_WARNING, "A field of a form has no label. A placeholder is not one.",
        {"$t has no label", NULL, "cannot tell a screen reader what the field is for",
        "add a <label> for it or around it, or give it an aria-label"},
        TW_EXAMPLE("<input name=\"depth\">"), "missing-label", TW_GROUP_A11Y},
    RULE(MISSING_NAME) = {
        TW_SEVERITY_WARNING, "A link, button or heading has no text, or a frame has no title.",
        {"$t has no text", NULL, "has nothing for a screen reader to announce",
        "add text, an alt to its image, or an aria-label"},
        TW_EXAMPLE("<a href=\"rain.html\"><i class=\"icon\"></i></a>"), "missing-name", TW_GROUP_A11Y},
    RULE(MISSING_ARIA_ID) = {
        TW_SEVERITY_WARNING, "An ARIA attribute refers to an id that is not there.",
        {"no element has the id '$s'", NULL, "ignores it, unless a script adds the element",
        "correct the id, or give it to the element that is meant"},
        TW_EXAMPLE("<p aria-describedby=\"nite\"><p id=\"note\">"), "missing-aria-id", TW_GROUP_A11Y},
    RULE(HIDDEN_CONTROL) = {
        TW_SEVERITY_WARNING, "An element that takes the focus is hidden from screen readers.",
        {"$T takes the focus, but has '$s'", NULL, "stops at it, while a screen reader says nothing",
        "delete aria-hidden, or add tabindex=\"-1\""},
        TW_EXAMPLE("<button aria-hidden=\"true\">Rain</button>"), "hidden-control", TW_GROUP_A11Y},
    RULE(POSITIVE_TABINDEX) = {
        TW_SEVERITY_WARNING, "A tabindex is above zero.", {"'$s' is above zero", NULL,
        "takes the keyboard there first, out of the page's order",
        "write 0, and put the elements in the order that you want"},
        TW_EXAMPLE("<p tabindex=\"2\">"), "positive-tabindex", TW_GROUP_A11Y},
};

const tw_words tw_vocabulary_variants[TW_VARIANT_COUNT - TW_FIRST_VOCABULARY_VARIANT] = {
    VARIANT(BANNED_BY_ANCESTOR) = {"$t is not allowed anywhere inside $T"},
    VARIANT(ONLY_IN_HEAD) = {"this $t is allowed only in the head", NULL, NULL, "move it there"},
    VARIANT(OUTSIDE_MAP) = {"$t is not in a <map>", NULL, "ignores it", "move it into one"},
    VARIANT(OUT_OF_ORDER) = {"$t must come before $T", "$T is here", NULL, "move it up"},
    VARIANT(ONE_TOO_MANY) = {
        "there may be only one such $t here", "the one before it is here", NULL, "delete one of them"},
    VARIANT(HAS_NO_TEXT) = {"$t is empty", NULL, NULL, "give it some text"},
    VARIANT(NOT_FOR_THIS_ELEMENT) = {"$T has no attribute '$s'"},
    VARIANT(NOT_FOR_THIS_TYPE) = {"'$s' does not apply to this type of $T", NULL, NULL, "delete it"},
    VARIANT(NOT_FOR_THIS_ROLE) = {"'$s' does not apply to the role '$w'"},
    VARIANT(NEEDED_BY_ATTRIBUTE) = {
        "'$s' needs the attribute '$w' beside it", NULL, NULL, "add '$w', or delete '$s'"},
    VARIANT(OUTSIDE_ITEM) = {
        "'$s' needs 'itemscope' on an element around it", NULL, NULL, "add that, or delete '$s'"},
    VARIANT(NEEDS_KEYWORD) = {"'$S' is not a keyword of '$s'", NULL, NULL, "write one of $k"},
    VARIANT(NEEDS_NO_VALUE) = {
        "'$s' takes no value, but has '$S'", NULL, "looks only at whether the attribute is there",
        "write '$s' alone"},
    VARIANT(NEEDS_VALUE) = {"'$s' is empty", NULL, NULL, "give it a value, or delete it"},
    VARIANT(NEEDS_INTEGER) = {"'$s' takes a whole number, not '$S'"},
    VARIANT(NEEDS_COUNT) = {"'$s' takes digits alone, not '$S'"},
    VARIANT(NEEDS_POSITIVE) = {"'$s' takes a whole number above zero, not '$S'"},
    VARIANT(NEEDS_NUMBER) = {"'$s' takes a number, not '$S'"},
    VARIANT(NEEDS_MIME_TYPE) = {"'$s' takes a media type such as text/html, not '$S'"},
    VARIANT(NEEDS_ONE_WORD) = {
        "'$s' takes one word, not '$S'", NULL, "takes all of it for the id, which a list cannot name"},
    VARIANT(SIMILAR_ID) = {"no element has the id '$s'; did you mean '$S'?", "that id is here"},
    VARIANT(NOT_A_CONTROL) = {
        "'$s' is not the id of a field that can have a label", "that id is here"},
    VARIANT(FRAME_WITHOUT_TITLE) = {"$t has no 'title'", NULL, NULL, "say in a title what it shows"},
    VARIANT(IN_BUTTON_ROLE) = {
        "$t is inside a $T with the role of a button, which hides it", "$T opens here", NULL,
        "put the two side by side"},
    VARIANT(ALSO_SELECTED) = {
        "another option is '$s' too, and the <select> takes only one", "that option is here",
        "selects the last of them", "delete one, or add 'multiple' to the <select>"},
    VARIANT(NEEDS_EDGE) = {
        "the '$s' of X-UA-Compatible can only be IE=edge", NULL, "ignores it", "delete the $T"},
};
/* clang-format on */
