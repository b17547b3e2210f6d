/* Clangor, a data-driven audio engine for games. MIT OR Apache-2.0.
 *
 * This file is made from the library's source, so edit that instead. Later versions only add to it.
 *
 * Results   Most functions return a clangor_result, which is negative for an error. clangor_last_error then says what
 *           was wrong. Unless the result is CLANGOR_OK, treat outputs as unset; a handle is then 0.
 * Pointers  None may be null unless its comment says so, or it is an array whose count is 0. The library keeps none
 *           after a call, except callbacks and their `user`. Callbacks must not throw or jump out.
 * Structs   Each begins with its size, for outputs too. Zero it and set `size`, or call its init function if any.
 *           With a newer library, the fields that a caller lacks have their defaults. With an older one, the fields
 *           that the library lacks must be 0, and are given as 0. A struct that is lent to a callback has the
 *           library's size, so a callback that may meet an older library checks that before it touches newer fields.
 * Text      UTF-8, paths too. Letter case never matters in a name. Text that the library gives is valid until the next
 *           call on the same thread that gives any, unless its comment says otherwise.
 * Units     Times are seconds, gains and pitches are ratios in which 1 changes nothing, and cutoffs and rates hertz.
 * Threads   Each function has its rule. "One call at a time" is checked: a second call returns CLANGOR_ERROR_BUSY, and
 *           does not wait. An engine, its renderer and its feeders are separate objects. A function that is marked
 *           "Real-time" never allocates, frees, locks or waits, so an audio callback or a law may call it.
 */

#ifndef CLANGOR_H
#define CLANGOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
