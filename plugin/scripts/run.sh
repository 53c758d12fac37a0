#!/bin/sh
# run.sh start|hook [OPTION]: runs a hook of the carryover command, which is installed separately.
PATH=$PATH:$HOME/.local/bin

# The hooks that `carryover init` installs take precedence. The command checks every scope;
# checking the user scope here avoids starting a JVM in the common case.
! grep -qs ' hook claude-code' "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" || exit 0

if command -v carryover > /dev/null; then
  exec carryover hook claude-code --scope=plugin ${2:+"$2"}
elif [ "$1" = start ]; then
  echo '{"systemMessage":"The Carryover plugin needs the carryover command. Run install.sh from its repository."}'
fi
exit 0
