# shellcheck shell=sh
# The adapter that check() gives to the command. The test uses its standard streams, and then tells
# it with which status to exit.
: "${SPLITCHECK_RELAY:?this reader is inside a test. Run that with SPLITCHECK_REGRESSIONS set to the case}"
command -p mkfifo "$SPLITCHECK_RELAY/$$" || exit
exec 3<>"$SPLITCHECK_RELAY/$$"
# In a subshell, since the test may open this shell's streams before a redirection is undone.
(echo $$ 1<>"$SPLITCHECK_RELAY/starts")
(read -r status <&3 && exit "$status")
exit
