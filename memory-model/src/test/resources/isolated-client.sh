#!/bin/sh
# Runs the real client $CLIENT with this script's arguments, input and environment, in a network
# namespace that contains only the mock model $MOCK, on loopback port 8899.
if [ -z "${ISOLATED:-}" ]; then
  ISOLATED=1 exec unshare -rn "$0" "$@"
fi
ip link set lo up
rm -f "$HOME/port"
node "$MOCK" --port 8899 --port-file "$HOME/port" --log "$HOME/requests.jsonl" \
  --script "$HOME/script.json" --reply "$MOCK_REPLY" </dev/null >/dev/null 2>&1 &
mock_pid=$!
trap 'kill $mock_pid' EXIT
until [ -s "$HOME/port" ]; do sleep 0.05; done
# Set only here, so that Carryover does not take the mock for a gateway.
ANTHROPIC_BASE_URL=http://127.0.0.1:8899 "$CLIENT" "$@"
