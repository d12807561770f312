CREATE TYPE tminus.destination AS ENUM ('workers', 'executors');
CREATE TYPE tminus.job_kind AS ENUM ('once', 'recurring', 'manual');
CREATE TYPE tminus.job_state AS ENUM ('active', 'stopped', 'finished');
CREATE TYPE tminus.run_state AS ENUM ('pending', 'running', 'succeeded', 'failed', 'cancelled', 'missed');
CREATE TYPE tminus.run_origin AS ENUM ('once', 'recurring', 'trigger');
CREATE TYPE tminus.attempt_outcome AS ENUM ('succeeded', 'failed', 'timedOut', 'cancelled', 'handedBack', 'lost');

CREATE TABLE tminus.groups (
  id          serial PRIMARY KEY,
  number      integer NOT NULL UNIQUE CHECK (number > 0),
  name        text NOT NULL UNIQUE,
  destination tminus.destination NOT NULL DEFAULT 'workers',
  created_at  timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

INSERT INTO tminus.groups (number, name) VALUES (1, 'default');

-- Filtered lists scan this table and the next. A row is taken apart column by column, so the columns
-- that they filter by come first.
CREATE TABLE tminus.jobs (
  id                bigserial PRIMARY KEY,
  search_low        bigint NOT NULL,
  search_high       bigint NOT NULL,
  group_id          integer NOT NULL,
  state             tminus.job_state NOT NULL,
  kind              tminus.job_kind NOT NULL,
  version           integer NOT NULL DEFAULT 1,
  due_at            timestamptz(3),
  handler           text COLLATE "C" NOT NULL,
  search            text COLLATE "C" NOT NULL,
  key               text COLLATE "C",
  payload           text NOT NULL,
  description       text,
  priority          smallint NOT NULL,
  policy            jsonb,
  owner             text,
  event             text,
  schedule          jsonb,
  schedule_identity text NOT NULL,
  time_zone         text,
  cron              text,
  cron_time_zone    text,
  scheduled_at      timestamptz(3) NOT NULL,
  expires_at        timestamptz(3),
  run_id            bigint,
  plan_at           timestamptz(3),
  created_by        text,
  created_at        timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at        timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  finished_at       timestamptz(3),

  CONSTRAINT one_shot_has_a_time CHECK (kind <> 'once' OR due_at IS NOT NULL),
  CONSTRAINT finish_time_fits_state CHECK (state = 'stopped' OR (state = 'finished') = (finished_at IS NOT NULL)),
  CONSTRAINT planned_while_recurring CHECK ((plan_at IS NOT NULL) = (kind = 'recurring' AND state = 'active'))
);

CREATE UNIQUE INDEX jobs_by_key ON tminus.jobs (key, group_id) WHERE key IS NOT NULL;
CREATE INDEX jobs_to_plan ON tminus.jobs (plan_at) WHERE plan_at IS NOT NULL;

CREATE TABLE tminus.runs (
  id               bigserial PRIMARY KEY,
  job_id           bigint NOT NULL,
  due_at           timestamptz(3) NOT NULL,
  available_at     timestamptz(3) NOT NULL,
  group_id         integer NOT NULL,
  state            tminus.run_state NOT NULL DEFAULT 'pending',
  origin           tminus.run_origin NOT NULL,
  priority         smallint NOT NULL,
  exclusive        boolean NOT NULL,
  handler          text COLLATE "C" NOT NULL,
  key              text COLLATE "C",
  lane             text COLLATE "C" NOT NULL,
  payload          text NOT NULL,
  event            text,
  policy           jsonb,
  expires_at       timestamptz(3),
  attempt          integer NOT NULL DEFAULT 0,
  failures         integer NOT NULL DEFAULT 0,
  lost_leases      integer NOT NULL DEFAULT 0,
  lease_token      uuid,
  lease_expires_at timestamptz(3),
  worker           text,
  withdrawn        boolean NOT NULL DEFAULT false,
  cancel_requested boolean NOT NULL DEFAULT false,
  result           text,
  error            text,
  reason           text,
  missed_until     timestamptz(3),
  missed_count     integer,
  created_at       timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  started_at       timestamptz(3),
  finished_at      timestamptz(3),

  CONSTRAINT never_early CHECK (available_at >= due_at AND started_at >= due_at),
  CONSTRAINT leased_while_running CHECK (num_nonnulls(lease_token, lease_expires_at) = CASE state WHEN 'running' THEN 2 ELSE 0 END),
  CONSTRAINT finish_time_fits_state CHECK ((finished_at IS NULL) = (state IN ('pending', 'running'))),
  CONSTRAINT withdrawn_is_final CHECK (state <> 'pending' OR NOT withdrawn),
  CONSTRAINT missed_has_a_reason CHECK (state <> 'missed' OR reason IS NOT NULL)
);

-- A claim rewrites its row in every index that holds it, so most are partial.
CREATE INDEX runs_by_job ON tminus.runs (job_id, finished_at);
CREATE INDEX runs_to_claim ON tminus.runs (lane, priority, available_at) WHERE state = 'pending';
CREATE INDEX runs_to_expire ON tminus.runs (expires_at) WHERE state = 'pending' AND origin = 'once' AND expires_at IS NOT NULL;
CREATE INDEX runs_suspected ON tminus.runs (lane) WHERE state = 'pending' AND lost_leases >= 2;
CREATE INDEX runs_leased ON tminus.runs (lease_expires_at) WHERE state = 'running';
CREATE INDEX runs_ended ON tminus.runs (finished_at) WHERE finished_at IS NOT NULL;
CREATE UNIQUE INDEX runs_one_per_occurrence ON tminus.runs (job_id, due_at) WHERE origin = 'recurring' AND state <> 'cancelled';
CREATE UNIQUE INDEX runs_one_at_a_time ON tminus.runs (job_id) WHERE exclusive AND state = 'running';

-- A run has three versions (pending, running, ended) and a one-shot job has two, each with its own
-- entry in these indexes. With room left for them, a burst does not stop to sweep or split pages.
ALTER INDEX tminus.runs_pkey SET (fillfactor = 30);
ALTER INDEX tminus.runs_by_job SET (fillfactor = 30);
ALTER INDEX tminus.jobs_pkey SET (fillfactor = 45);

-- Claims step over dead index entries, so those must not wait for a fifth of a large table to change.
ALTER TABLE tminus.runs SET (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);

CREATE TABLE tminus.attempts (
  run_id      bigint NOT NULL REFERENCES tminus.runs ON DELETE CASCADE,
  number      integer NOT NULL,
  worker      text NOT NULL,
  outcome     tminus.attempt_outcome NOT NULL,
  error       text,
  started_at  timestamptz(3) NOT NULL,
  finished_at timestamptz(3) NOT NULL,
  PRIMARY KEY (run_id, number)
);

CREATE TABLE tminus.run_logs (
  run_id  bigint NOT NULL REFERENCES tminus.runs ON DELETE CASCADE,
  attempt integer NOT NULL,
  line    integer NOT NULL,
  at      timestamptz(3) NOT NULL,
  message text NOT NULL,
  PRIMARY KEY (run_id, attempt, line)
);

CREATE TABLE tminus.workers (
  name         text PRIMARY KEY,
  handlers     text[],
  own_handlers text[],
  concurrency  integer NOT NULL,
  started_at   timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  alive_until  timestamptz(3) NOT NULL
);

-- Times cross the driver as epoch milliseconds, which every client library reads alike.
CREATE FUNCTION tminus.to_ms(t timestamptz) RETURNS float8 LANGUAGE sql STABLE
  AS $$ SELECT round(date_part('epoch', t) * 1000) $$;
CREATE FUNCTION tminus.from_ms(ms float8) RETURNS timestamptz LANGUAGE sql IMMUTABLE
  AS $$ SELECT to_timestamp(ms / 1000) $$;

CREATE FUNCTION tminus.lane_of(destination tminus.destination, group_id integer, handler text)
RETURNS text LANGUAGE sql IMMUTABLE
  AS $$ SELECT CASE destination WHEN 'workers' THEN handler ELSE '@' || group_id::text END $$;

-- The priorities that have pending runs in a lane, highest first, at one index probe each. Taking
-- them one at a time lets a claim stop at the first run that is not due.
CREATE FUNCTION tminus.pending_priorities(of_lane text) RETURNS TABLE (priority smallint)
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE found AS (
    (SELECT r.priority FROM tminus.runs r
     WHERE r.state = 'pending' AND r.lane = of_lane
     ORDER BY r.priority DESC LIMIT 1)
    UNION ALL
    SELECT lower.priority FROM found, LATERAL (
      SELECT r.priority FROM tminus.runs r
      WHERE r.state = 'pending' AND r.lane = of_lane AND r.priority < found.priority
      ORDER BY r.priority DESC LIMIT 1
    ) lower
  )
  SELECT priority FROM found
$$;

-- The lanes that have pending runs, at one index probe each.
CREATE FUNCTION tminus.pending_lanes() RETURNS TABLE (lane text) LANGUAGE sql STABLE AS $$
  WITH RECURSIVE found AS (
    (SELECT r.lane FROM tminus.runs r WHERE r.state = 'pending' ORDER BY r.lane LIMIT 1)
    UNION ALL
    SELECT later.lane FROM found, LATERAL (
      SELECT r.lane FROM tminus.runs r
      WHERE r.state = 'pending' AND r.lane > found.lane
      ORDER BY r.lane LIMIT 1
    ) later
  )
  SELECT lane FROM found
$$;
