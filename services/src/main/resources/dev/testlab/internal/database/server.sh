# Runs a throw-away PostgreSQL server until standard input closes, and then removes it.
# Takes the folder of the binaries, a folder for temporary files, and a port. The first line of input
# is the password. Each later one is "alive", "STOP pid" or "CONT pid", and gets one line in answer.
set -u
binaries=$1
port=$3

# Ctrl-C reaches the whole process group, and must leave this script to clean up.
trap '' INT HUP TERM PIPE

folder=$(mktemp -d "$2/testlab-postgresql-XXXXXXXX") || exit 1
stopped=' '

# PostgreSQL refuses to run as root.
run() {
  if [ -n "$user" ]; then runuser -u "$user" -- "$@"; else "$@"; fi
}

finish() {
  # shellcheck disable=SC2086 # It holds several ids.
  [ "$stopped" = ' ' ] || kill -CONT $stopped
  run "$binaries/pg_ctl" stop --pgdata "$folder/data" --mode immediate
  cd / && rm -rf "$folder"
} >/dev/null 2>&1

user=
trap finish EXIT
cd "$folder" || exit 1
read -r password
echo "$password" >password
if [ "$(id -u)" = 0 ]; then
  PATH=$PATH:/usr/sbin:/sbin
  user=$(id -un postgres 2>/dev/null || echo nobody)
  chown -R "$user" .
fi

# pg_ctl gives the server a session of its own, where Ctrl-C does not reach it.
{
  run "$binaries/initdb" --pgdata data --username testlab --pwfile password --auth md5 \
    --encoding UTF8 --no-locale --no-sync &&
    cat >>data/postgresql.conf <<SETTINGS &&
listen_addresses = '127.0.0.1'
port = $port
unix_socket_directories = ''
max_connections = 300
dynamic_shared_memory_type = mmap
fsync = off
full_page_writes = off
synchronous_commit = off
autovacuum = off
jit = off
log_min_messages = fatal
SETTINGS
    run "$binaries/pg_ctl" start --pgdata data --log log --wait
} >output 2>&1 </dev/null || {
  cat output log 2>/dev/null | tail -n 4
  exit 1
}
rm password
server=$(head -n 1 data/postmaster.pid)
echo ready

while read -r signal process; do
  case $signal in
    alive) signal=0 process=$server ;;
    STOP) stopped="$stopped$process " ;;
    CONT) stopped="${stopped%% "$process" *} ${stopped#* "$process" }" ;;
  esac
  if kill "-$signal" "$process" 2>/dev/null; then echo "done"; else echo gone; fi
done
