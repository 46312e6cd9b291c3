/* Headless Chromium from PATH, driven over its DevTools pipe. */
#pragma once

#include "tests/system/harness.h"

typedef struct Browser Browser;

Browser *browser_start(void);
void browser_stop(Browser *browser);

/* Opens a file of the desk, and waits until it has loaded. */
void browser_open(Browser *browser, Desk *desk, const char *name);

/* The value of a JavaScript expression as text, which holds until the next call. */
const char *browser_ask(Browser *browser, const char *expression);

/* With the mouse, across an element, between shares of its width. */
void browser_drag(Browser *browser, const char *selector, double from, double to);
void browser_click(Browser *browser, const char *selector);

/* With the keyboard, into a field. */
void browser_type(Browser *browser, const char *selector, const char *text);

void browser_show_as_printed(Browser *browser, gboolean printed);

/* A line for each error, warning, dialog, and request for anything but the page, since it opened.
 */
const char *browser_complaints(Browser *browser);
