CREATE TABLE tminus.xxl_jobs (
  number          serial PRIMARY KEY CHECK (number BETWEEN 1 AND 1073741823),
  job_id          bigint NOT NULL UNIQUE REFERENCES tminus.jobs ON DELETE CASCADE,
  author          text NOT NULL,
  alarm_email     text,
  block_strategy  text NOT NULL,
  glue_type       text NOT NULL,
  glue_source     text,
  glue_remark     text,
  glue_updated_at timestamptz(3) NOT NULL
);

CREATE TABLE tminus.xxl_dispatches (
  id           bigserial PRIMARY KEY,
  run_id       bigint NOT NULL REFERENCES tminus.runs ON DELETE CASCADE,
  attempt      integer NOT NULL,
  lease_token  uuid,
  job_number   integer NOT NULL,
  address      text,
  shard_index  integer,
  shard_total  integer,
  retries_left integer NOT NULL,
  outcome      tminus.attempt_outcome,
  triggered_at timestamptz(3) NOT NULL,
  trigger_code integer NOT NULL DEFAULT 0,
  trigger_msg  text,
  handled_at   timestamptz(3),
  handle_code  integer NOT NULL DEFAULT 0,
  handle_msg   text,
  probed_at    timestamptz(3) NOT NULL,
  vouched_at   timestamptz(3) NOT NULL,
  killed_at    timestamptz(3),
  alarm_email  text,
  alarm_status integer NOT NULL DEFAULT 0,

  CONSTRAINT open_has_an_address CHECK (outcome IS NOT NULL OR address IS NOT NULL)
);

CREATE INDEX xxl_dispatches_by_run ON tminus.xxl_dispatches (run_id);
CREATE INDEX xxl_dispatches_by_job ON tminus.xxl_dispatches (job_number, id);
CREATE INDEX xxl_dispatches_current ON tminus.xxl_dispatches (run_id) WHERE lease_token IS NOT NULL;
CREATE INDEX xxl_dispatches_to_alarm ON tminus.xxl_dispatches (id)
  WHERE outcome IN ('failed', 'timedOut') AND alarm_email IS NOT NULL AND alarm_status <= 0;

CREATE TABLE tminus.xxl_directed_runs (
  run_id    bigint PRIMARY KEY REFERENCES tminus.runs ON DELETE CASCADE,
  addresses text[]
);

CREATE TABLE tminus.xxl_imports (
  number         integer PRIMARY KEY,
  is_handed_over boolean NOT NULL
);
