CREATE TABLE places (id int PRIMARY KEY, p point, area polygon, name text);
INSERT INTO places VALUES (1, '(0,0)', '((0,0),(4,0),(0,4))', 'a'), (2, '(2,2)', '((3,3),(9,3),(9,9))', 'b'),
  (3, '(179.9,10)', NULL, 'c'), (4, NULL, NULL, 'd'), (5, '(180.1,10)', NULL, 'e');
CREATE INDEX by_place ON places USING rtree (p);
CREATE INDEX by_area ON places USING gist (area);
SELECT indexdef FROM pg_indexes WHERE indexname LIKE 'by%';
> CREATE INDEX by_place ON public.places USING rtree (p)
> CREATE INDEX by_area ON public.places USING rtree (area)
SELECT relname, amname FROM pg_class c JOIN pg_am a ON a.oid = c.relam WHERE relname IN ('by_place', 'places_pkey');
> by_place | rtree
> places_pkey | btree
EXPLAIN SELECT id FROM places WHERE p <@ box '(0,0),(2,2)';
> Project: id
> Filter: p <@ '(2,2),(0,0)'::box
> Search: places (id, p) using by_place (rtree) by p near '(2,2),(0,0)'::box
SELECT id FROM places WHERE p <@ box '(0,0),(2,2)';
> 1
> 2
SELECT id FROM places WHERE area @> point '(3,3)';
> 2
SELECT id FROM places WHERE distance_meters(p, point(-180, 10)) <= 20000;
> 3
> 5
SELECT id FROM places WHERE p <@ NULL::box;
SELECT id FROM places WHERE p <-> point(0, 0) <= -1;
SELECT count(*) FROM places WHERE p <-> point(0, 0) <= 'infinity';
> 4
PREPARE around (point, float8) AS SELECT id FROM places WHERE p <-> $1 <= $2;
EXECUTE around ('(2,3)', 1);
> 2

BEGIN;
INSERT INTO places (id, p) VALUES (6, '(1,1)');
UPDATE places SET p = '(50,50)' WHERE p <@ box '(1,1),(2,2)';
DELETE FROM places WHERE p <-> point(50, 50) < 1 RETURNING id;
> 2
> 6
COMMIT;
\crash
SELECT p FROM places WHERE p <@ box '(0,0),(60,60)';
> (0,0)

CREATE UNIQUE INDEX ON places USING rtree (p);
! 0A000 access method "rtree" does not support unique indexes
CREATE INDEX ON places USING rtree (p, area);
! 0A000 does not support multicolumn indexes
CREATE INDEX ON places USING rtree (name);
! 42704 access method "rtree" cannot index type text
CREATE INDEX ON places USING ngram (p);
! 42704 cannot index type point
CREATE INDEX ON places USING brin (id);
! 0A000 USING brin

CREATE STREAM pings (n int, p point, x float8, tag text);
INSERT INTO pings SELECT i, point(i * 37 % 200, i % 199), i % 100, 't' || i % 3 FROM generate_series(1, 39800) i;
INSERT INTO pings VALUES (0, NULL, 'NaN', NULL);
CREATE INDEX ping_places ON pings USING rtree (p);
CREATE INDEX ON pings USING rtree (point(x, 0));
CHECKPOINT;
EXPLAIN SELECT count(*) FROM pings WHERE p <@ box '(0,0),(9,9)';
> Aggregate: count(*) AS count
> Filter: p <@ '(9,9),(0,0)'::box
> Search: pings (p) using ping_places (rtree) by p near '(9,9),(0,0)'::box, merging points
\views
SELECT count(*) FROM pings WHERE p <@ box '(0,0),(9,9)';
> 100
SELECT spatial_cell(p, point(0, 0), 150, 200), count(*) FROM pings GROUP BY 1;
> (150,200),(0,0) | 29850
> (300,200),(150,0) | 9950
> NULL | 1
SELECT count(*), count(DISTINCT p) FROM pings WHERE p <@ box '(0,0),(99,198)';
> 19900 | 19900
SELECT array_agg(n) FROM pings WHERE p <@ box '(0,0),(199,0)' AND n < 700;
> {199,398,597}
\views
SELECT spatial_cell(p, point(0, 0), 0, 1), count(*) FROM pings GROUP BY 1;
! 22023 cell size
SELECT count(*) FROM pings WHERE x < 1000 AND point(x, 0) <@ box '(7,0),(7,0)';
> 398
ALTER STREAM pings ADD COLUMN level int DEFAULT 3;
SELECT n, level, _offset FROM pings WHERE p <@ box '(37,1),(37,1)';
> 1 | 3 | 0
