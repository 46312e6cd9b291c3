/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A large RAM, of which firmware uses only a part. It starts as zeros. Snapshots hold only the
 * pages that are no longer so, and the digest looks again only at those that were written. */
#pragma once

#include "vmm/qemu/adapter.h"

typedef struct MkPages MkPages;

MkPages *mk_pages_new(MemoryRegion *region);
void mk_pages_clear(MkPages *pages);
void mk_pages_digest(MkPages *pages, MkDigest *digest);
void mk_pages_visit(MkPages *pages, MkPieceVisitor visit, void *context);
