CREATE TABLE tminus.run_tallies (
  step_ms     integer NOT NULL,
  starts_at   timestamptz(3) NOT NULL,
  group_id    integer NOT NULL,
  state       tminus.run_state NOT NULL,
  lateness_ms float8 NOT NULL,
  count       integer NOT NULL,
  PRIMARY KEY (step_ms, starts_at, group_id, state, lateness_ms)
);

CREATE TABLE tminus.tally_progress (
  id            boolean PRIMARY KEY DEFAULT true CHECK (id),
  tallied_until timestamptz(3) NOT NULL
);

INSERT INTO tminus.tally_progress (tallied_until) VALUES ('epoch');

CREATE INDEX runs_gone_wrong ON tminus.runs (group_id, finished_at) WHERE state IN ('failed', 'missed');
