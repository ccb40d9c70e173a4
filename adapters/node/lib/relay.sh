# shellcheck shell=sh
# The adapter that check() gives to the command. The test uses its standard streams, and then writes
# to its descriptor 3 the status to exit with.
: "${SPLITCHECK_RELAY:?this reader is inside a test. Run that with SPLITCHECK_REGRESSIONS set to the case}"
pipe=${TMPDIR:-/tmp}/splitcheck-relay-$$-$PPID
command -p mkfifo -m 600 "$pipe" || exit
exec 3<>"$pipe"
command -p rm "$pipe"
# Subshells make the redirections, so that this shell's streams stay what the test expects.
(echo $$ >"$SPLITCHECK_RELAY") && (read -r status <&3 && exit "$status")
exit
