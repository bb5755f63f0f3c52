# shellcheck shell=bash
# Completes depthscope's commands, options and choices from its own help, and otherwise files.
_depthscope() {
  local word=$2 before=$3 command=() help choices
  [[ $COMP_CWORD -gt 1 && ${COMP_WORDS[1]} =~ ^[a-z]+$ ]] && command=("${COMP_WORDS[1]}")
  help=$("$1" "${command[@]}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    choices=$(grep -oE '^  (-.,)?--[a-z-]+' <<<"$help" | sed 's/.*--/--/')
  elif [[ $before == --preset ]]; then
    choices=$(sed -n '/^  --preset/{s/.*file, or //; s/,\| or / /g; p}' <<<"$help")
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    choices=$(sed -n "/^  $before .*{/{s/.*{//; s/}.*//; s/,/ /g; p}" <<<"$help")
  elif ((COMP_CWORD == 1)); then
    choices="demo $(sed -n '/^Subcommands:/,$ s/^  \([a-z]\+\) .*/\1/p' <<<"$help")"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -o bashdefault -F _depthscope depthscope
