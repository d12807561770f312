CREATE TABLE tminus.handler_limits (
  handler        text PRIMARY KEY,
  concurrency    integer CHECK (concurrency >= 0),
  rate_count     integer CHECK (rate_count > 0),
  rate_period    text,
  rate_period_ms float8,

  CONSTRAINT rate_is_whole CHECK (num_nonnulls(rate_count, rate_period, rate_period_ms) IN (0, 3))
);

CREATE TABLE tminus.handler_starts (
  id      bigserial PRIMARY KEY,
  handler text NOT NULL REFERENCES tminus.handler_limits ON DELETE CASCADE,
  at      timestamptz(6) NOT NULL,
  count   integer NOT NULL
);

CREATE INDEX handler_starts_by_time ON tminus.handler_starts (handler, at);

-- How many of `wanted` runs a claim may take and, for a rate limit, when more may start. Claims of a
-- limited handler take turns on its row. This is a function because each statement in it sees what
-- the claim before has committed, which a subquery of the claim itself would not.
CREATE FUNCTION tminus.admit(of_lane text, wanted integer, OUT allowed integer, OUT reopens_at timestamptz)
LANGUAGE plpgsql VOLATILE AS $$
DECLARE
  limits tminus.handler_limits;
  period interval;
BEGIN
  allowed := wanted;
  SELECT * INTO limits FROM tminus.handler_limits WHERE handler = of_lane FOR NO KEY UPDATE;

  IF limits.concurrency IS NOT NULL THEN
    SELECT least(allowed, limits.concurrency - count(*)) INTO allowed
    FROM tminus.runs WHERE state = 'running' AND lane = of_lane;
  END IF;

  IF limits.rate_count IS NOT NULL THEN
    period := limits.rate_period_ms * interval '1 ms';
    DELETE FROM tminus.handler_starts WHERE handler = of_lane AND at <= statement_timestamp() - period;
    SELECT least(allowed, limits.rate_count - coalesce(sum(count), 0)),
      coalesce(min(at), clock_timestamp()) + period + interval '1 ms'
    INTO allowed, reopens_at
    FROM tminus.handler_starts WHERE handler = of_lane;
  END IF;

  allowed := greatest(allowed, 0);
END $$;
