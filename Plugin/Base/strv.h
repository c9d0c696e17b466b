/* String vectors: arrays of strings that end with nullptr. */
#pragma once

/** A string vector of the arguments, valid until the end of the enclosing block. */
#define CTC_STRV(...) ((const char *const[]){__VA_ARGS__, nullptr})
