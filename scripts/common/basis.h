/* SPDX-License-Identifier: GPL-2.0 */
/* What the figures of a run rest on. Documentation/drives.rst explains the words. */
#ifndef _COMMON_BASIS_H
#define _COMMON_BASIS_H

#include <rdssd/model.h>

#include "json.h"

/* The basis of a run that @counter covers, as a JSON object. The caller frees it. */
struct json_object *basis_of(const struct rdssd_model *m, const u64 *counter);

/* Its line for people. */
static inline const char *basis_text(struct json_object *basis)
{
	return json_object_get_string(json_object_object_get(basis, "text"));
}

#endif
