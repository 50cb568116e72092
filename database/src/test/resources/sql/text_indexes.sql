CREATE TABLE papers (id int PRIMARY KEY, title text, tags varchar(9)[]);
INSERT INTO papers VALUES (1, 'Streaming joins in practice', '{db,fast}'), (2, 'Streaming Joins', '{db,db}'),
  (3, '', '{}'), (4, NULL, NULL), (5, 'Ad', '{NULL}'),
  (6, repeat('long ', 31000) || 'needle', string_to_array(repeat('x,', 31000) || 'db', ','));
CREATE INDEX by_words ON papers USING keyword (title);
CREATE INDEX by_tags ON papers USING keyword (tags);
CREATE INDEX by_grams ON papers USING ngram (title);
EXPLAIN SELECT id FROM papers WHERE title ~= 'joins streaming';
> Project: id
> Filter: similarity_jaccard(word_tokens(title), '{joins,streaming}'::text[]) >= 0.8
> Search: papers (id, title) using by_words (keyword) by word_tokens(title) near '{joins,streaming}'::text[]
EXPLAIN SELECT id FROM papers WHERE edit_distance(title, 'Streming Joins') <= 2 AND id % 2 = 0;
> Project: id
> Filter: (levenshtein_less_equal(title, 'Streming Joins', 2) <= 2) AND ((id % 2) = 0)
> Search: papers (id, title) using by_grams (ngram) by title near 'Streming Joins'
SELECT id FROM papers WHERE title ~= 'joins streaming';
> 2
SELECT id FROM papers WHERE similarity_jaccard(title, 'nothing') >= 0;
> 1
> 2
> 3
> 5
> 6
SELECT id FROM papers WHERE edit_distance(title, '') <= 2;
> 3
> 5
SELECT id FROM papers WHERE edit_distance(title, 'streaming joins') <= 1;
SELECT id FROM papers WHERE edit_distance(lower(title), 'streaming joins') <= 1;
> 2
SELECT id FROM papers WHERE edit_distance(title, NULL) <= 1 OR title ~= NULL;
SELECT id FROM papers WHERE tags @> '{db,db,db}';
> 1
> 2
> 6
SELECT id FROM papers WHERE tags @> '{}' AND NOT tags && '{db}';
> 3
> 5
SELECT id FROM papers WHERE 'fast' = ANY (tags);
> 1
SELECT id FROM papers WHERE similarity_jaccard(tags, '{NULL}') = 1;
> 5

-- The pattern of a search cannot be the indexed side.
EXPLAIN SELECT id FROM papers WHERE edit_distance_contains('On streaming Joins', title, 1);
> Project: id
> Filter: edit_distance_contains('On streaming Joins', title, 1)
> Scan: papers (id, title)

-- A huge value is found too.
SELECT id FROM papers WHERE edit_distance_contains(title, 'neidle', 1);
> 6
SELECT id FROM papers WHERE title ILIKE '%NEEDLE';
> 6
SELECT id FROM papers WHERE title ~= repeat('long ', 29000);
> 6
SELECT id FROM papers WHERE edit_distance(title, repeat('long ', 31000) || 'noodle') <= 2;
> 6

-- A write sees the earlier changes of its transaction.
BEGIN;
INSERT INTO papers VALUES (7, 'Streaming Jains', NULL);
UPDATE papers SET title = 'Streaming Coins' WHERE edit_distance(title, 'Add') <= 1;
DELETE FROM papers WHERE title ~= 'joins streaming';
DELETE FROM papers WHERE edit_distance(title, 'Streaming Joins') <= 1 RETURNING id;
> 5
> 7
TRUNCATE papers;
INSERT INTO papers VALUES (8, 'Streaming Joins', NULL);
DELETE FROM papers WHERE edit_distance(title, 'Streaming Joins') <= 1 RETURNING id;
> 8
ROLLBACK;

-- The small input of a join probes the other's index.
CREATE TABLE wanted (name text, edits int);
INSERT INTO wanted VALUES ('Streaming Jons', 1), ('Streaming Joins', 0), ('Adds', 1), (NULL, 1);
SELECT name, id FROM wanted LEFT JOIN papers ON edit_distance(name, title) <= edits;
> Streaming Jons | 2
> Streaming Joins | 2
> Adds | NULL
> NULL | NULL

-- A stream's index finds events on disk and in memory, also for a new view.
CREATE STREAM posts (id int, body text);
CREATE INDEX ON posts USING keyword (hashtags(body));
INSERT INTO posts VALUES (1, '#vote today'), (2, 'no tags');
CHECKPOINT;
INSERT INTO posts VALUES (3, '#Vote #vote'), (4, NULL);
\crash
\views
SELECT id FROM posts WHERE 'vote' = ANY (hashtags(body));
> 1
> 3
SELECT id FROM posts WHERE similarity_jaccard(hashtags(body), '{vote}') > 0.5;
> 1

CREATE TABLE names (name text);
CREATE INDEX by_trigrams ON names USING gin (name gin_trgm_ops);
EXPLAIN SELECT name FROM names WHERE name LIKE '%ello%';
> Filter: name ~~ '%ello%'
> Search: names (name) using by_trigrams (ngram) by name near 'ello'
CREATE INDEX ON names (name text_pattern_ops);
! 0A000 operator class text_pattern_ops
