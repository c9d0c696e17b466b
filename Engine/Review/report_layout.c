#include "Engine/Review/report_layout.h"

#include <string.h>

#include "Engine/Base/error.h"

/* Each PDF and each message contains the logo at its full resolution. */
constexpr uint32_t MAX_LOGO_SIDE = 2048;

static const char *const PAPER_SIZE_NAMES[] = {[CTC_PAPER_A4] = "A4", [CTC_PAPER_LETTER] = "Letter"};

const CtcNameTable CTC_PAPER_SIZE_NAMES = CTC_NAME_TABLE(PAPER_SIZE_NAMES);

bool ctc_check_logo_file(const char *path, GError **error)
{
    static const char PREFIX[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    constexpr size_t PREFIX_SIZE = sizeof PREFIX - 1;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (file == nullptr)
        return false;
    uint32_t sides[2] = {UINT32_MAX, UINT32_MAX};
    const char *data = g_mapped_file_get_contents(file);
    if (g_mapped_file_get_length(file) >= PREFIX_SIZE + sizeof sides && memcmp(data, PREFIX, PREFIX_SIZE) == 0)
        memcpy(sides, data + PREFIX_SIZE, sizeof sides);
    if (GUINT32_FROM_BE(sides[0]) <= MAX_LOGO_SIDE && GUINT32_FROM_BE(sides[1]) <= MAX_LOGO_SIDE)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the logo %s is not a PNG of at most %u pixels a side", path,
                MAX_LOGO_SIDE);
    return false;
}
