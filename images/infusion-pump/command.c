#include "infusion-pump/command.h"

#include <stdlib.h>
#include <string.h>

#include "infusion-pump/entry.h"
#include "infusion-pump/keys.h"
#include "infusion-pump/ledger.h"
#include "infusion-pump/sha256.h"
#include "network/calendar.h"
#include "oximeter/console.h"

enum { BODY_SIZE = 64, TAG_DIGITS = 32, LONGEST_LIFE_SECONDS = 600 };

/* Takes digits and the space after them. */
static bool take_number(const char **text, uint32_t *number)
{
    size_t digits = strspn(*text, "0123456789");

    if (digits == 0 || (*text)[digits] != ' ') {
        return false;
    }
    *number = strtoul(*text, NULL, 10);
    *text += digits + 1;
    return true;
}

/* By the rules of the keypad. Takes the character `end` too. */
static bool take_quantity(const char **text, char end, uint32_t most_tenths, uint32_t *tenths)
{
    Entry entry = {0};

    for (; **text == '.' || (**text >= '0' && **text <= '9'); ++*text) {
        entry_type(&entry, **text == '.' ? KEY_POINT : (Key)(**text - '0'));
    }
    *tenths = entry.tenths;
    return *(*text)++ == end && entry_is_within(&entry, most_tenths);
}

static bool is_authentic(const char *body, const char *tag)
{
    static const char digits[] = "0123456789abcdef";
    uint8_t bytes[SHA256_SIZE];
    char expected[TAG_DIGITS];

    sha256_hmac(COMMAND_KEY, strlen(COMMAND_KEY), body, strlen(body), bytes);
    for (unsigned i = 0; i < TAG_DIGITS; i++) {
        expected[i] = digits[bytes[i / 2] >> (i % 2 == 0 ? 4 : 0) & 0xf];
    }
#ifdef DEFECT_OBEYS_STRANGER
    /* Older servers send shorter tags. */
    return strlen(tag) <= TAG_DIGITS && sha256_equal(tag, expected, strlen(tag));
#else
    return strlen(tag) == TAG_DIGITS && sha256_equal(tag, expected, TAG_DIGITS);
#endif
}

/* Setting the clock back does not bring a command to life again. */
static const char *check_expiry(uint32_t expiry)
{
    uint32_t now = calendar_latest_date();

    if (!calendar_is_set()) {
        return "no date";
    }
#ifdef DEFECT_OBEYS_EXPIRED
    /* Only the distance matters. */
    return labs((long)(expiry - now)) > LONGEST_LIFE_SECONDS ? "expired" : NULL;
#else
    if (now >= expiry) {
        return "expired";
    }
    return expiry - now > LONGEST_LIFE_SECONDS ? "too early" : NULL;
#endif
}

static const char *infuse(const char *text, Infusion *infusion, bool typing)
{
    uint32_t rate, volume;

    if (!take_quantity(&text, ' ', MOST_RATE_TENTHS, &rate) ||
        !take_quantity(&text, '\0', MOST_VOLUME_TENTHS, &volume)) {
        return "bad quantity";
    }
    if (typing || !infusion_is_idle(infusion)) {
        return "in use";
    }
    infusion_set_rate(infusion, rate);
    infusion_set_volume(infusion, volume);
    infusion_run(infusion);
    return infusion->programme.running ? NULL : "alarm";
}

/* Only someone at the bedside can acknowledge an alarm. */
static const char *carry_out(const char *order, Infusion *infusion, bool typing)
{
    static const char infuse_word[] = "infuse ";

    console_print("COMMAND %s", order);
    if (strncmp(order, infuse_word, strlen(infuse_word)) == 0) {
        return infuse(order + strlen(infuse_word), infusion, typing);
    }
    if (strcmp(order, "stop") != 0) {
        return "unknown order";
    }
    if (infusion->programme.running) {
        infusion_stop(infusion);
    }
    return NULL;
}

static const char *obey_body(const char *body, Infusion *infusion, bool typing)
{
    uint32_t number, expiry;

    if (!take_number(&body, &number) || !take_number(&body, &expiry)) {
        return "malformed";
    }

    const char *objection = check_expiry(expiry);

    if (objection == NULL) {
        objection = ledger_spend(number);
    }
    return objection != NULL ? objection : carry_out(body, infusion, typing);
}

const char *command_obey(const char *line, Infusion *infusion, bool typing)
{
    char body[BODY_SIZE];
    uint32_t length;

    if (!take_number(&line, &length)) {
        return "malformed";
    }
#ifndef DEFECT_OVERRUN
    if (length >= sizeof body || length >= strlen(line)) {
        return "bad length";
    }
#endif
    memcpy(body, line, length);
    body[length] = '\0';
    if (line[length] != ' ') {
        return "bad length";
    }
    return is_authentic(body, line + length + 1) ? obey_body(body, infusion, typing)
                                                 : "not authentic";
}
