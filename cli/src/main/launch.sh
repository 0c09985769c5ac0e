# Starts the JVM. Sourced by a launcher that has set $java, and $app to the folder that holds lib/.

jars=("$app"/lib/*.jar)
classpath=$(IFS=:; echo "${jars[*]}")

# The JVM's own warnings would go to standard output, into the JSON.
options=(-Xlog:disable -Xlog:all=error:stderr -XX:-UsePerfData -XX:MaxRAMPercentage=75)
case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
  *-XX:+Use*GC*) ;;
  *) options+=(-XX:+UseParallelGC) ;;
esac
# The visited set is probed at random, which small pages make slow.
if [[ $OSTYPE == linux* ]]; then options+=(-XX:+UseTransparentHugePages); fi

# An archive of the loaded classes halves the start-up time. Each JDK needs its own, and works without.
archive=$app/classes${java//[^A-Za-z0-9]/-}.jsa
if [ -w "$app" ] && { [ ! "$archive" -nt "${jars[0]}" ] || [ "$java" -nt "$archive" ]; }; then
  "$java" "${options[@]}" -XX:ArchiveClassesAtExit="$archive.$$" -cp "$classpath" dev.testlab.cli.Main \
    explore two-phase-commit --json >/dev/null 2>&1 </dev/null || true
  [ -e "$archive.$$" ] || : >"$archive.$$"
  mv -f "$archive.$$" "$archive"
fi
if [ -s "$archive" ]; then options+=(-XX:SharedArchiveFile="$archive"); fi

if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ] && [ -z "${CI:-}" ]; then options+=(-Dtestlab.terminal=true); fi

set -f
# shellcheck disable=SC2086 # JAVA_OPTS holds several words.
exec "$java" "${options[@]}" -Dtestlab.command="$0" ${JAVA_OPTS:-} -cp "$classpath" dev.testlab.cli.Main "$@"
