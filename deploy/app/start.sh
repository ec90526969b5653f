#!/bin/sh
# An app's files are at most 10 MiB each and lose their modes, so the program comes in compressed parts.
set -eu
cd "$(dirname "$0")"
program="$(mktemp -d)/dqstudio"
cat dqstudio.gz.* | gzip -dc >"$program" || true
if ! echo "$(cat dqstudio.sha256)  $program" | sha256sum -c --status; then
  echo "The program's parts are damaged, or from two builds. Run make app, and deploy again." >&2
  exit 1
fi
chmod +x "$program"
# The machine shows more processors than the app may use. A large app has 4.
export GOMAXPROCS="${GOMAXPROCS:-2}"
exec "$program" serve
