/* Writes a run's replay.zip. docs/bundles.md specifies it. */
#pragma once

#include "vmm/runner/result.h"

enum { MK_BUNDLE_FORMAT = 2 };

typedef struct {
    MkFiles *files;       /* through which the scenario was read */
    const char *firmware; /* the path that replaced the device's, or NULL */
    gboolean withhold;    /* firmware and recordings are only named, by their hashes */
} MkBundleOptions;

/* `document` is the run's result.json. The run has a digest. Sets MK_ERROR_INTERNAL. */
gboolean mk_bundle_write(const char *path, const MkResult *result, const char *document,
                         const MkBundleOptions *options, GError **error);
