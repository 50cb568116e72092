#!/bin/sh
# Matches posts to news by topic, finds a misspelt name, and maps a hashtag, all as the events arrive.
# Start `./freshet serve` on a new data directory, then run this: run.sh [server's URL]
set -eu
url=${1:-http://localhost:2525}

sql() {
  curl --silent --show-error --fail-with-body "$url/sql" --data-binary "$1"
}

# Prints a query's rows, one a line.
show() {
  printf '\n%s\n' "$1"
  answer=$(sql "$2")
  printf '%s\n' "$answer" | sed 's/.*"rows":\[\[//; s/\]\]}$//' | awk '{ gsub(/\],\[/, "\n"); print }'
}

sql "@$(dirname "$0")/topics.sql"

# The views are current at every moment. Waiting for the feeds' end only makes the output the same each time.
while feeds=$(sql "SELECT name FROM freshet.feeds WHERE state <> 'ended'"); do
  case $feeds in *'"rows":[]'*) break ;; esac
  sleep 1
done

show 'The articles that match the most posts' 'SELECT * FROM top_articles ORDER BY posts DESC, id'
show 'Toulouse, misspelt' 'SELECT * FROM misspelt ORDER BY id'
show '#election in the last hour, by cell' 'SELECT cell[1], posts FROM election_map ORDER BY cell'
