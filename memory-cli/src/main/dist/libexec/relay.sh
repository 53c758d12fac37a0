# Passes a hook's payload to the agent's running MCP server, so that no JVM starts. Sourced by launch.sh.
# HookRelayServer documents the protocol.

# relay_to_server DIRECTORY TIMEOUT_SECONDS ARGUMENTS
#
# Prints the response of the server that listens in DIRECTORY. Fails, without reading the payload from
# descriptor 9, unless that server accepts the request. It runs in a subshell, because a failed `exec`
# redirection exits the shell with status 2, on which an agent blocks the prompt or the tool call.
relay_to_server() (
  trap '' PIPE
  # Opening a FIFO for both reading and writing never blocks, and lets the second open proceed. With
  # the first closed again, a write fails unless the server still has the FIFO open.
  exec 3<> "$1/requests" 4> "$1/requests" 3>&-
  [ -p "$1/requests" ] && echo >&4 && mkfifo "$1/$$.in" "$1/$$.out" || exit 1
  exec 5<> "$1/$$.in" 6> "$1/$$.in" 7<> "$1/$$.out" 8< "$1/$$.out"

  # Until the server accepts, the timer is the only writer, so its exit ends the read of the status.
  sleep "$2" >&7 5>&- 6>&- 9<&- &
  co_timer=$!
  exec 7>&-

  if ! printf '%s\n' "$$ $3" >&4 || ! read -r co_status <&8 || [ "$co_status" != accepted ]; then
    kill "$co_timer"
    exit 1
  fi
  exec 5>&-
  # The agent may leave its end open, so the hook does not wait for the end of the payload.
  cat <&9 >&6 &
  co_writer=$!
  exec 6>&-
  {
    ! IFS= read -r co_response <&8 || [ -z "$co_response" ] || printf '%s\n' "$co_response"
    kill "$co_timer"
  } &
  wait "$co_timer"
  kill "$co_writer" $!
  exit 0
)

# relay_hook TIMEOUT_SECONDS ARGUMENTS
#
# Succeeds if a server of the parent process has handled the payload on the standard input.
# ARGUMENTS is the hook's command line, as one word.
relay_hook() {
  # A server that the agent shares between launches may not have these variables.
  case ${CARRYOVER_OFF:-0}${CARRYOVER_EXTRACTING-} in 0 | [Ff][Aa][Ll][Ss][Ee]) ;; *) return 1 ;; esac
  for co_server in "${CARRYOVER_HOME:-${HOME-}/.carryover}/servers/$PPID"-*; do
    [ -p "$co_server/requests" ] && relay_to_server "$co_server" "$1" "$2" 9<&0 2> /dev/null && return
  done
  return 1
}
