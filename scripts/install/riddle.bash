# shellcheck shell=bash
# Completes from the program's own help, so that the two cannot differ.

_riddle() {
  local typed=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')"
  elif [[ $typed == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')
  else
    case ${COMP_WORDS[COMP_CWORD - 1]} in
      -a | --algorithm)
        choices=$("$1" learn --help |
          sed -n '/^  -a,/,/^  --seed/s/^ \{20,\}\([a-z][a-z0-9.]*\) .*/\1/p')
        ;;
      --engine) choices='asio libmilter' ;;
      --mode) choices='first-match vote' ;;
      account) choices='add password role remove list' ;;
      --role) choices='admin help-desk' ;;
      mark) choices='ham spam undo list' ;;
      schema) choices='rules settings' ;;
      *) return ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

complete -o default -F _riddle riddle
