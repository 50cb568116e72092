CREATE STREAM clicks (url varchar(40) NOT NULL, at timestamptz(3), price numeric(8, 2) DEFAULT 1.5, tags text[]);
CREATE MATERIALIZED VIEW "Per URL" AS SELECT url, count(*) AS hits FROM clicks GROUP BY url;

SELECT relname, relkind, relnatts, oid::regclass, pg_table_is_visible(oid) FROM pg_class
  WHERE relnamespace = 'public'::regnamespace;
> clicks | r | 4 | clicks | t
> Per URL | m | 2 | "Per URL" | t
SELECT attname, format_type(atttypid, atttypmod), attnotnull, atthasdef FROM pg_catalog.pg_attribute
  WHERE attrelid = 'clicks'::regclass AND attnum > 0 ORDER BY attnum;
> url | character varying(40) | t | f
> at | timestamp(3) with time zone | f | f
> price | numeric(8,2) | f | t
> tags | text[] | f | f
SELECT attname FROM pg_attribute WHERE attrelid = 'clicks'::regclass AND attnum < 0;
> _extra
> _offset
> _time
SELECT table_name, table_type, is_insertable_into FROM information_schema.tables WHERE table_schema = 'public';
> clicks | BASE TABLE | YES
> Per URL | VIEW | NO
SELECT column_name, data_type, udt_name, is_nullable, character_maximum_length, numeric_precision, numeric_scale,
    datetime_precision, column_default
  FROM information_schema.columns WHERE table_name = 'clicks' ORDER BY ordinal_position;
> url | character varying | varchar | NO | 40 | NULL | NULL | NULL | NULL
> at | timestamp with time zone | timestamptz | YES | NULL | NULL | NULL | 3 | NULL
> price | numeric | numeric | YES | NULL | 8 | 2 | NULL | 1.50
> tags | ARRAY | _text | YES | NULL | NULL | NULL | NULL | NULL
SELECT trim(pg_get_viewdef('"Per URL"'));
> SELECT url, count(*) AS hits FROM clicks GROUP BY url;

-- Names and OIDs.
SELECT 'pg_class'::regclass::oid, 'int'::regtype::oid, 1007::regtype, 'information_schema.tables'::regclass;
> 1259 | 23 | integer[] | information_schema.tables
SELECT to_regclass('missing'), to_regtype('hstore'), to_regtype('timestamptz'), 99::regclass;
> NULL | NULL | timestamp with time zone | 99
SELECT 'missing'::regclass;
! 42P01 relation "missing" does not exist
SELECT typname, typlen, typarray FROM pg_type WHERE oid = 'bigint'::regtype;
> int8 | 8 | 1016

-- The catalog is live, and a plan that reads it stays right.
SELECT matviewname, to_regclass('"Per URL"') FROM pg_matviews;
> Per URL | "Per URL"
DROP MATERIALIZED VIEW "Per URL";
SELECT matviewname, to_regclass('"Per URL"') FROM pg_matviews;
SELECT set_config('application_name', 'tool', false);
> tool
SELECT setting FROM pg_settings WHERE name = 'application_name';
> tool

-- It is searched before public, as in PostgreSQL.
CREATE STREAM pg_am (n int);
SELECT amname, 'public.pg_am'::regclass FROM pg_am WHERE oid = 403;
> btree | public.pg_am

INSERT INTO pg_class DEFAULT VALUES;
! 42809 cannot change
CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM pg_class;
! 0A000 reading pg_catalog.pg_class in a materialized view

-- Functions, operators, casts and keywords come from the same registries that the planner uses.
SELECT pg_get_function_arguments(oid), pg_get_function_result(oid), provolatile FROM pg_proc WHERE proname = 'lpad';
> text, integer | text | i
> text, integer, text | text | i
SELECT oprleft::regtype, oprright::regtype FROM pg_operator WHERE oprname = '->>';
> jsonb | integer
> jsonb | text
SELECT castcontext FROM pg_cast WHERE castsource = 'bigint'::regtype AND casttarget = 'integer'::regtype;
> a
SELECT word, catcode FROM pg_catalog.pg_get_keywords() WHERE word IN ('select', 'stream');
> select | R
> stream | U

-- Tables, with their indexes and constraints.
CREATE TABLE t (a text, b int CHECK (b > 0), c int UNIQUE, d int GENERATED ALWAYS AS (b + c) STORED, PRIMARY KEY (b, a));
CREATE INDEX i ON t (lower(a), c);
SELECT indexrelid::regclass, indisprimary, indisunique, indkey, pg_get_indexdef(indexrelid) FROM pg_index;
> t_pkey | t | t | 2 1 | CREATE UNIQUE INDEX t_pkey ON public.t USING btree (b, a)
> t_c_key | f | t | 3 | CREATE UNIQUE INDEX t_c_key ON public.t USING btree (c)
> i | f | f | 0 3 | CREATE INDEX i ON public.t USING btree (lower(a), c)
SELECT conname, contype, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 't'::regclass;
> t_pkey | p | PRIMARY KEY (b, a)
> t_c_key | u | UNIQUE (c)
> t_b_check | c | CHECK (b > 0)
SELECT k.column_name FROM information_schema.table_constraints c
  JOIN information_schema.key_column_usage k USING (constraint_name)
  WHERE c.constraint_type = 'PRIMARY KEY' ORDER BY k.ordinal_position;
> b
> a
SELECT column_name, generation_expression FROM information_schema.columns WHERE is_generated = 'ALWAYS';
> d | b + c
INSERT INTO t SELECT md5(n::text), n, n FROM generate_series(1, 1000) AS n;
\restart
SELECT pg_table_size('t') > 0, pg_total_relation_size('t') > pg_table_size('t'), pg_relation_size('i') > 0;
> t | t | t
DROP INDEX i;
SELECT to_regclass('i'), count(*) FROM pg_indexes;
> NULL | 2
