/* XPath's numbers. strtod() and snprintf() do the exact conversions. They are never shown a decimal
 * point, nor asked for theirs, since that depends on the locale. */
#include "base/search.h"
#include "xpath/evaluator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Every double from this on is a whole number. */
#define TWO_TO_THE_52 4503599627370496.0

double tw_xpath_parse_number(tw_string text)
{
    enum { MOST_DIGITS = 780 }; /* later ones cannot change the nearest double */
    char digits[MOST_DIGITS + sizeof "e-9223372036854775807"];
    size_t at = tw_skip_spaces(text, 0);
    bool is_negative = tw_byte_at(text, at) == '-';
    bool has_digit = false;
    bool in_fraction = false;
    size_t count = 0;
    long long exponent = 0;
    double whole = 0;
    for (at += is_negative; at < text.len; at++) {
        char c = text.data[at];
        if (c == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (!tw_is_digit(c))
            break;
        has_digit = true;
        whole = whole * 10 + (c - '0');
        exponent += (count == MOST_DIGITS) - in_fraction;
        if (count < MOST_DIGITS && (count > 0 || c != '0'))
            digits[count++] = c;
    }
    if (!has_digit || tw_skip_spaces(text, at) < text.len)
        return NAN;
    if (count > 0 && (exponent != 0 || whole >= TWO_TO_THE_52)) {
        (void)snprintf(digits + count, sizeof digits - count, "e%lld", exponent);
        whole = strtod(digits, NULL);
    }
    return is_negative ? -whole : whole;
}

/* Writes as few digits as tell the number from every other, and never an exponent. */
static void put_shortest_decimal(tw_buffer *out, double number)
{
    char written[40];
    for (int places = 0; places < 17; places++) {
        (void)snprintf(written, sizeof written, "%.*e", places, number);
        if (strtod(written, NULL) == number)
            break;
    }
    char digits[sizeof written];
    long count = 0;
    const char *at = written;
    for (; *at != 'e'; at++)
        if (tw_is_digit(*at))
            digits[count++] = *at;
    long before_point = strtol(at + 1, NULL, 10) + 1;
    for (long i = before_point > 0 ? 0 : before_point - 1; i < count || i < before_point; i++) {
        if (i == before_point)
            tw_put_byte(out, '.');
        tw_put_byte(out, (char)(i >= 0 && i < count ? digits[i] : '0'));
    }
}

void tw_xpath_put_number(tw_buffer *out, double number)
{
    if (number < 0) {
        tw_put_byte(out, '-');
        number = -number;
    }
    if (!isfinite(number))
        tw_put_text(out, isnan(number) ? "NaN" : "Infinity");
    else if (number < TWO_TO_THE_52 && number == tw_xpath_floor(number))
        tw_put_number(out, (uint64_t)number);
    else
        put_shortest_decimal(out, number);
}

double tw_xpath_floor(double number)
{
    if (!(number > -TWO_TO_THE_52 && number < TWO_TO_THE_52) || number == 0)
        return number;
    double truncated = (double)(int64_t)number;
    return truncated > number ? truncated - 1 : truncated;
}

/* Long division in base 2, in which every subtraction is exact. */
double tw_xpath_modulo(double dividend, double divisor)
{
    if (!isfinite(dividend) || isnan(divisor) || divisor == 0)
        return NAN;
    double rest = dividend < 0 ? -dividend : dividend;
    double least = divisor < 0 ? -divisor : divisor;
    double part = least;
    while (part * 2 <= rest)
        part *= 2;
    while (rest >= least) {
        rest -= rest >= part ? part : 0;
        part /= 2;
    }
    return dividend < 0 ? -rest : rest;
}
