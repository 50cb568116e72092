-- The cluster's statements on a server that has none.
CREATE STREAM s (n int);
CREATE MATERIALIZED VIEW v WITH (runs_on = 'cluster') AS SELECT sum(n) FROM s;
! 55000 has no cluster
CREATE MATERIALIZED VIEW v WITH (runs_on = 'cloud') AS SELECT sum(n) FROM s;
! 22023 runs_on
CREATE MATERIALIZED VIEW v WITH (parallelism = 2) AS SELECT sum(n) FROM s;
! 22023 needs runs_on = 'cluster'
CREATE MATERIALIZED VIEW v WITH (runs_on = 'cluster', parallelism = 0) AS SELECT sum(n) FROM s;
! 22023 parallelism
CREATE MATERIALIZED VIEW v WITH (runs_on = 'cluster', parallelism = 8, max_parallelism = 4) AS SELECT sum(n) FROM s;
! 22023 max_parallelism
CREATE MATERIALIZED VIEW v WITH (runs_on = 'local') AS SELECT sum(n) FROM s;
ALTER MATERIALIZED VIEW v SET (parallelism = 2);
! 42809 not a view that runs on the cluster
ALTER MATERIALIZED VIEW v SET (runs_on = 'cluster');
! 0A000 runs_on
FLUSH;
SELECT state, runs_on, lag, parallelism, job_id, error FROM freshet.views;
> running | local | 0 | NULL | NULL | NULL
CREATE EXTERNAL STREAM e (n int) FROM 'kafka://localhost:9092/e' WITH (key = 'n');
! 0A000 "key" of an external stream
