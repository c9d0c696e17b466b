#!/usr/bin/env bash
# Prints the template of a report's messages. After a change of wording: Resources/extract-messages.sh >Resources/report.pot
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

cat <<'HEADER'
# The wording of Orthanc CTC's reports. Docs/reports.md says how to translate it. Keep each {placeholder}.
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

HEADER
# xgettext omits all that is not ASCII if it writes no header, so its own header is cut off instead.
xgettext --language=C --from-code=UTF-8 --no-location --no-wrap --add-comments=TRANSLATORS --output=- --keyword= \
    --keyword={CTC_MESSAGE,ctc_translate,ctc_format_message,ctc_append_message:2} \
    Engine/Review/*.[ch] Engine/Export/Pdf/*.c | sed '1,/^$/d; /^#, /d'
