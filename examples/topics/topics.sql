CREATE STREAM posts (id bigint, at timestamptz, text text, tags text[], place point) WITH (event_time = 'at');
CREATE STREAM news (id bigint, title text, topics text[]);

CREATE FUNCTION add_tags(post jsonb) RETURNS jsonb LANGUAGE sql
  RETURN post || jsonb_build_object('tags', hashtags(post ->> 'text'));

-- The ten articles whose topics match the hashtags of the most posts.
CREATE MATERIALIZED VIEW top_articles AS
  SELECT n.id, n.title, n.topics, count(*) AS posts
  FROM news n JOIN posts p ON similarity_jaccard(n.topics, p.tags) >= 0.5
  GROUP BY n.id, n.title, n.topics ORDER BY posts DESC, n.id LIMIT 10;

-- Headlines that miss a name by up to two letters.
CREATE MATERIALIZED VIEW misspelt AS
  SELECT id, title FROM news
  WHERE edit_distance_contains(title, 'Toulouse', 2) AND title NOT LIKE '%Toulouse%';

-- One hashtag's posts of the last hour, in cells of 3° around the Atlantic.
CREATE MATERIALIZED VIEW election_map AS
  SELECT spatial_cell(place, point(0, 0), 3, 3) AS cell, count(*) AS posts FROM posts
  WHERE 'election' = ANY (tags) AND place <@ box(point(-90, -30), point(15, 60)) AND at > now() - interval '1 hour'
  GROUP BY cell;

-- Without a count, a generator never ends.
CREATE FEED post_feed INTO posts FROM 'generate://posts' WITH (rate = 5000, count = 5000) APPLY FUNCTION add_tags;
CREATE FEED news_feed INTO news FROM 'generate://news' WITH (rate = 200, count = 200);
BEGIN FEED post_feed;
BEGIN FEED news_feed;
