CREATE TABLE places (name text, at point PRIMARY KEY, x float8 GENERATED ALWAYS AS (at[0]) STORED);
INSERT INTO places VALUES ('a', '(1,1)'), ('b', point(-2, 0.5)), ('c', '[3, 3, 120]'), ('d', 'POINT (0 0)'),
  ('e', '{"type": "Point", "coordinates": [-2, -7]}'), ('f', point '4,2');
INSERT INTO places VALUES ('minus zero', '(-0,0)');
! 23505 places_pkey
CREATE TABLE zones (name text, shape polygon);
INSERT INTO zones VALUES
  ('ring', '{"type": "Polygon", "coordinates": [[[0,0], [9,0], [9,9], [0,9], [0,0]], [[2,2], [4,2], [4,4], [2,4]]]}'),
  ('isles', 'MULTIPOLYGON (((-3 0, -1 0, -1 1, -3 1, -3 0)), ((-3 -8, -2 -6, -1 -8)))'),
  ('square', box(point(1, 1), point(3, 3))), ('nowhere', NULL);
\crash

\views
-- Points sort by x and then y, in a key as elsewhere.
SELECT name, at, x, at[1], at[2], at[length(name)] FROM places ORDER BY 2;
> e | (-2,-7) | -2 | -7 | NULL | -7
> b | (-2,0.5) | -2 | 0.5 | NULL | 0.5
> d | (0,0) | 0 | 0 | NULL | 0
> a | (1,1) | 1 | 1 | NULL | 1
> c | (3,3) | 3 | 3 | NULL | 3
> f | (4,2) | 4 | 2 | NULL | 2
SELECT name FROM places WHERE at > '(-2,0)' AND at <= point(1, 1) ORDER BY at DESC LIMIT 2;
> a
> d
SELECT name FROM places WHERE at = point(3, 3);
> c
SELECT name, at <-> point(0, -2) FROM places WHERE at <@ box(point(4, 2), point(0, 0)) AND name <> 'a';
> d | 2
> f | 5.656854249492381

-- Borders count, also those of holes.
SELECT z.name, p.name FROM zones z JOIN places p ON spatial_intersect(p.at, z.shape);
> ring | a
> ring | d
> ring | f
> isles | b
> isles | e
> square | a
> square | c
SELECT name, area(shape), npoints(shape), box(shape), shape <-> point(3, 3.5), shape && box '(2.5,2.5),(3.5,3.5)',
  shape @> box '(1,1),(2,2)', shape <@ box '(0,0),(5,5)' FROM zones;
> ring | 77 | 8 | (9,9),(0,0) | 0.5 | f | t | f
> isles | 4 | 7 | (-1,1),(-3,-8) | 4.716990566028302 | f | f | f
> square | 4 | 4 | (3,3),(1,1) | 0.5 | t | t | t
> nowhere | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- Further rings are written as detours of the first, and read back.
SELECT shape, to_geojson(shape) FROM zones WHERE name = 'ring';
> ((0,0),(9,0),(9,9),(0,9),(0,0),(2,2),(2,4),(4,4),(4,2),(2,2)) | {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]], [[2, 2], [2, 4], [4, 4], [4, 2], [2, 2]]]}
SELECT count(*) FROM zones WHERE shape::text::polygon = shape AND shape::jsonb::polygon = shape;
> 3

-- A cell holds its lower and left edges.
SELECT cell, (cell[1])[0], cell[0][1], count(*) FROM places, spatial_cell(at, point(0, 0), 3, 10) cell GROUP BY 1 ORDER BY 1;
> (0,0),(-3,-10) | -3 | 0 | 1
> (0,10),(-3,0) | -3 | 10 | 1
> (3,10),(0,0) | 0 | 10 | 2
> (6,10),(3,0) | 3 | 10 | 2
SELECT spatial_cell(p::point, point(0.5, 0), 1, 1), count(*)
  FROM (VALUES ('1,-1'), ('1.25,-0.5'), (NULL), (NULL), ('0,0')) points (p) GROUP BY 1;
> (1.5,0),(0.5,-1) | 2
> (0.5,1),(-0.5,0) | 1
> NULL | 2
SELECT spatial_cell(point(0, y), point(0, 0), 1, 1) FROM (VALUES (0), (4294967296)) points (y);
> (1,1),(0,0)
> (1,4294967297),(0,4294967296)
SELECT count(DISTINCT b) FROM (VALUES (box '(0,0),(1,4)'), ('(1,0),(-0,4)'), ('(0,0),(2,2)')) boxes (b);
> 2
SELECT array_agg(box(at) ORDER BY at), array_agg(at ORDER BY at), to_jsonb(array_agg(at ORDER BY at)) FROM places WHERE x > 1;
> {(3,3),(3,3);(4,2),(4,2)} | {"(3,3)","(4,2)"} | ["(3,3)", "(4,2)"]
\views

-- As PostGIS's ST_DistanceSphere gives them.
SELECT round(distance_meters(p::point, q::point)::numeric, 3)
  FROM (VALUES ('-0.13,51.51', '-74.01,40.71'), ('179.5,0', '-179.5,0'), ('0,90', '0,-90'), ('10,5', '370,5')) v (p, q);
> 5570452.241
> 111195.080
> 20015114.352
> 0.000
SELECT distance_meters(point(35.69, x + 139), at) FROM places;
! 22003 is not between -90 and 90

SELECT point(1, 2)::jsonb, box '(0,0),(1,2)'::jsonb;
> {"type": "Point", "coordinates": [1, 2]} | {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 2], [0, 2], [0, 0]]]}
SELECT jsonb '{"type": "Feature", "geometry": null}'::point, jsonb '{"lat": 2, "lng": 1}'::point, jsonb '"(1,2)"'::point;
> NULL | (1,2) | (1,2)
SELECT box '[0, 0, 1, 2]', box '[[1, 2], [0, 0]]', box '(0,0),(1,2)'::jsonb::box, box '(0,0),(0,2)'::jsonb::box;
> (1,2),(0,0) | (1,2),(0,0) | (1,2),(0,0) | (0,2),(0,0)
SELECT polygon '((0,0),(0,0),(0,1),(1,1),(1,1),(0,0))', polygon '[[0,0], [0,1], [1,1]]', polygon(ARRAY[point(0, 0), point(0, 1), point(1, 1)]);
> ((0,0),(0,1),(1,1)) | ((0,0),(0,1),(1,1)) | ((0,0),(0,1),(1,1))
SELECT point(1, 1) ~= point(1, 1.0000001), point(1.0000001, 1) <@ polygon '((0,0),(1,0),(1,2))';
> f | f

-- Malformed geometries.
SELECT point(1, 'NaN');
! 22023 a coordinate must be finite, not NaN
SELECT point '[1]';
! 22P02 a position has 2 numbers
SELECT point '[1, null]';
! 22P02 is not a number
SELECT point 'POINT (1 2) 3';
! 22P02 invalid input syntax for type point
SELECT point '{"type": "LineString", "coordinates": [[0,0], [1,1]]}';
! 22P02 its GeoJSON type is "LineString"
SELECT box '[170, 0, -170, 10]';
! 22P02 antimeridian
SELECT box '[[0,0], [0,1], [1,1]]';
! 22P02 not an upright rectangle
SELECT polygon '[1, 2]';
! 22P02 invalid polygon: it is a point
SELECT polygon '{"type": "Polygon", "coordinates": []}';
! 22023 it has no ring
SELECT polygon '((0,0),(1,1),(0,0))';
! 22023 the ring at (0,0) has fewer than 3 different points
SELECT polygon '((0,0),(2,2),(2,0),(0,2))';
! 22023 self-intersection at (1,1)
SELECT polygon '((0,0),(1,1),(2,2))';
! 22023 self-intersection
SELECT polygon 'POLYGON ((0 0, 1 0, 1 1, 0 0), (5 5, 6 5, 6 6, 5 5))';
! 22023 hole lies outside shell at (5,5)
SELECT polygon '((0,0),(1,Infinity),(2,0))';
! 22023 must be finite

-- A constant that no row could use is refused before there is any.
CREATE STREAM pings (at point, size float8);
SELECT spatial_cell(at, point(0, 0), 0, 1) FROM pings;
! 22023 the cell size of spatial_cell must be finite and greater than zero, not 0
CREATE MATERIALIZED VIEW v AS SELECT spatial_cell(at, point(0, 0), size, -1) FROM pings;
! 22023 not -1
CREATE MATERIALIZED VIEW v AS SELECT FROM pings WHERE distance_meters(at, point(35.69, 139.69)) < 5;
! 22003 the latitude of (35.69,139.69) is not between -90 and 90
INSERT INTO pings VALUES ('(3,3)', 'NaN'), ('(1,1)', 1), (NULL, 1);
SELECT spatial_cell(at, point(0, 0), 1, size) FROM pings;
! 22023 not NaN

-- Fences as rows.
CREATE MATERIALIZED VIEW entered AS SELECT name, at FROM pings JOIN zones FOR SYSTEM_TIME AS OF PROCTIME() ON at <@ shape;
DELETE FROM zones WHERE name = 'square';
\restart
INSERT INTO pings VALUES ('(2,3)'), ('(-2,1)');
TABLE entered;
> square | (3,3)
> square | (1,1)
> ring | (1,1)
> ring | (2,3)
> isles | (-2,1)

SELECT typname, oid, typarray, typlen, typcategory, typdelim FROM pg_type WHERE typcategory = 'G';
> point | 600 | 1017 | 16 | G | ,
> box | 603 | 1020 | 32 | G | ;
> polygon | 604 | 1027 | -1 | G | ,
SELECT data_type, udt_name FROM information_schema.columns WHERE column_name = 'shape';
> polygon | polygon
SELECT spatial_cell(point(1e300, 0), point(0, 0), 1e-300, 1);
! 22003 point (1e+300,0) is too many cells from the origin
