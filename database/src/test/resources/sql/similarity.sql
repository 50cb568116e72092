CREATE TABLE pairs (id int, a text, b varchar(20), k bigint);
INSERT INTO pairs VALUES (1, 'kitten', 'sitting', 3), (2, '', 'abc', 2), (3, 'Ab', 'ab', -1),
  (4, 'a😀b', 'a😁b', 9999999999), (5, NULL, 'x', 1), (6, 'same', 'same', NULL);
\views
SELECT id, edit_distance(a, b), levenshtein(b, a), levenshtein_less_equal(a, b, 1), edit_distance(a, b) <= k FROM pairs;
> 1 | 3 | 3 | 2 | t
> 2 | 3 | 3 | 2 | f
> 3 | 1 | 1 | 1 | f
> 4 | 1 | 1 | 1 | t
> 5 | NULL | NULL | NULL | NULL
> 6 | 0 | 0 | 0 | NULL
SELECT id FROM pairs WHERE 3 > edit_distance(a, b) AND levenshtein(a, b) <> 0;
> 3
> 4
SELECT id FROM pairs WHERE edit_distance(a, b) <= -1;
SELECT id FROM pairs WHERE edit_distance_contains(b, 'tin', 0) OR edit_distance_contains(a, 'xm', 1);
> 1
> 6
SELECT id FROM pairs WHERE edit_distance_contains(a, 'xy', 2) AND id < 3;
> 1
> 2
\views
EXPLAIN SELECT id FROM pairs WHERE edit_distance(a, b) <= 2;
> Project: id
> Filter: levenshtein_less_equal(a, b, 2) <= 2
> Scan: pairs (id, a, b)
SELECT levenshtein_less_equal(a, b, k::int) FROM pairs WHERE id = 3;
! 22023 the number of edits must not be negative, but is -1
CREATE MATERIALIZED VIEW never AS SELECT edit_distance_contains(a, b, -2) FROM pairs;
! 22023 must not be negative

-- Long texts are compared if they are close, and otherwise refused.
SELECT edit_distance('x' || repeat('abc', 100000) || 'y', repeat('abc', 100000));
> 2
SELECT edit_distance(repeat('a', 100000), repeat('b', 100000));
! 54000 texts are too long for edit distance
SELECT edit_distance_contains(repeat('a', 100000), repeat('b', 100000), 1);
! 54000 texts are too long for edit distance

SELECT word_tokens('The cat''s 2nd_CAT, the Ünï 𐐀!'), word_tokens(' - '), word_tokens(NULL), word_tokens('हिन्दी में');
> {the,cat,s,2nd,cat,the,ünï,𐐨} | {} | NULL | {हिन्दी,में}
SELECT gram_tokens('AbAb😀', 2), gram_tokens('ab', 3), gram_tokens('', 1), gram_tokens('abc', 3);
> {ab,ba,ab,b😀} | {} | {} | {abc}
SELECT gram_tokens('a', 0);
! 22023 the size of a gram must be at least 1, but is 0
SELECT similarity_jaccard(ARRAY[1, 1, 2], ARRAY[1, 1, 1, 3]), similarity_jaccard('{}'::int[], '{}'), similarity_jaccard(ARRAY[1], NULL);
> 0.4 | 0 | NULL
SELECT similarity_jaccard(ARRAY[1.0, NULL], ARRAY[NULL, 1.00]), similarity_jaccard(ARRAY['', NULL], ARRAY[NULL, NULL]::text[]);
> 1 | 0.3333333333333333
SELECT similarity_jaccard('Big data', 'data, BIG and small'), similarity_jaccard('Big data'::text, ARRAY['big']);
> 0.5 | 0.5

-- ~= follows the settings.
SELECT current_setting('simfunction'), setting FROM pg_settings WHERE name = 'simthreshold';
> jaccard | 0.8
SELECT 'a b c d'::char(9) ~= 'a b c d e', ARRAY[1, 2, 3] ~= ARRAY[1, 2, 3, 4];
> t | f
PREPARE alike AS SELECT id FROM pairs WHERE a ~= b;
EXECUTE alike;
> 3
> 4
> 6
SET simfunction = 'Edit-Distance';
SHOW simthreshold;
> 1
SELECT 'a b c d' ~= 'a b c d e';
> f
SELECT ARRAY[1] ~= ARRAY[1];
! 42883 operator does not exist: integer[] ~= integer[]
SET simthreshold = 0;
EXECUTE alike;
> 6
SET simthreshold = 3;
CREATE VIEW plain AS SELECT id FROM pairs WHERE a ~= b AND id < 3;
CREATE TABLE words (word text);
CREATE MATERIALIZED VIEW kept AS SELECT word FROM words;
CREATE MATERIALIZED VIEW above AS SELECT word FROM kept WHERE word ~= 'abcd';
CREATE FUNCTION near(a text, b text) RETURNS boolean RETURN a ~= b;
SET simfunction = jaccard;
SELECT 'a' ~= 'b';
! 22023 simthreshold 3 is out of range for jaccard
SET simthreshold = 1.5;
! 22023 invalid value for parameter "simthreshold": "1.5"
SET simthreshold = -1;
! 22023 invalid value for parameter "simthreshold"
SET simthreshold = 'NaN';
! 22023 invalid value for parameter "simthreshold"
SET simfunction = 'cosine';
! 22023 invalid value for parameter "simfunction"
RESET simthreshold;
SHOW simthreshold;
> 0.8
SET simthreshold = 0.5;
SET simfunction = 'edit-distance';
SELECT 'a' ~= 'b';
! 22023 simthreshold 0.5 is out of range for edit-distance

-- Views and functions keep those under which they were created.
\restart
INSERT INTO words VALUES ('a'), ('wxyz');
CREATE OR REPLACE MATERIALIZED VIEW kept AS SELECT lower(word) AS word FROM words;
INSERT INTO words VALUES ('D');
SELECT word FROM above;
> a
> d
SELECT id, near('abc', 'x') FROM plain;
> 1 | t
> 2 | t

-- A computed limit bounds the work too: the whole distance of these texts would be refused.
SELECT edit_distance(repeat('ab', n), repeat('cd', n)) <= n / 10000 FROM (VALUES (50000)) sizes (n);
> f
-- One match among many candidates is enough, wherever it is among them.
SELECT count(*), min(a) FROM generate_series(1, 300) a
  WHERE EXISTS (SELECT FROM generate_series(1, 300) b WHERE ARRAY[0, a] && ARRAY[0, b] AND a * b > 60000);
> 100 | 201
