CREATE TABLE tminus.run_totals (
  group_id        integer NOT NULL,
  handler         text NOT NULL,
  state           tminus.run_state NOT NULL,
  bound_ms        float8 NOT NULL,
  ended           bigint NOT NULL,
  started         bigint NOT NULL,
  lateness_sum_ms float8 NOT NULL,
  PRIMARY KEY (group_id, handler, state, bound_ms)
);

CREATE TABLE tminus.run_totals_progress (
  id            boolean PRIMARY KEY DEFAULT true CHECK (id),
  counted_until timestamptz(3) NOT NULL
);

INSERT INTO tminus.run_totals_progress (counted_until) VALUES ('epoch');

CREATE TABLE tminus.alert_states (
  kind        text PRIMARY KEY,
  quiet_until timestamptz(3) NOT NULL,
  memory      jsonb NOT NULL
);
