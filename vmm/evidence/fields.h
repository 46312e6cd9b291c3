/* The fields of the JSON that we write. A text or path that is NULL becomes null. */
#pragma once

#include "device-models/sim/time.h"

#include <json-glib/json-glib.h>

/* Made printable. */
void mk_put_text(JsonObject *object, const char *key, const char *text);
void mk_put_texts(JsonObject *object, const char *key, GStrv texts);

/* A path has to stay usable, so JSON's own escapes are all that it gets. */
void mk_put_path(JsonObject *object, const char *key, const char *path);

void mk_put_count(JsonObject *object, const char *key, guint64 count);

/* A negative time is null. */
void mk_put_seconds(JsonObject *object, const char *key, MkTime time);

/* What these return is empty, and belongs to what it was put in. */
JsonArray *mk_put_list(JsonObject *object, const char *key);
JsonObject *mk_put_object(JsonObject *object, const char *key);
JsonObject *mk_add_row(JsonArray *list);
