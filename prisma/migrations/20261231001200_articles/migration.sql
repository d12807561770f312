CREATE TYPE tminus.article_state AS ENUM ('approved', 'rejected', 'published', 'takenDown');

CREATE TABLE tminus.articles (
  id            bigserial PRIMARY KEY,
  group_id      integer NOT NULL,
  key           text COLLATE "C" NOT NULL,
  title         text NOT NULL,
  content       text NOT NULL,
  publish_at    timestamptz(3) NOT NULL,
  time_zone     text,
  webhook_url   text,
  job_id        bigint NOT NULL,
  is_approved   boolean NOT NULL,
  reviewer      text,
  reason        text,
  is_taken_down boolean NOT NULL,
  published_at  timestamptz(3),
  state         tminus.article_state NOT NULL,
  version       integer NOT NULL,
  created_at    timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at    timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

  CONSTRAINT state_fits_facts CHECK (state = CASE
    WHEN NOT is_approved THEN 'rejected'
    WHEN is_taken_down THEN 'takenDown'
    WHEN published_at IS NULL THEN 'approved'
    ELSE 'published'
  END::tminus.article_state)
);

CREATE UNIQUE INDEX articles_by_key ON tminus.articles (group_id, key);
CREATE UNIQUE INDEX articles_by_job ON tminus.articles (job_id);

CREATE TABLE tminus.sensitive_word_list (
  id      integer PRIMARY KEY CHECK (id = 1),
  version integer NOT NULL,
  words   text[]
);

INSERT INTO tminus.sensitive_word_list VALUES (1, 1, '{}');
