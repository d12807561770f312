-- The queues that have pending runs since a time, at one index probe each. It goes backwards, because
-- the entries that an old snapshot keeps of runs that have started are at the front of each queue.
DROP FUNCTION tminus.pending_queues;
CREATE FUNCTION tminus.pending_queues(since timestamptz DEFAULT '-infinity') RETURNS TABLE (queue text)
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE pending AS NOT MATERIALIZED (
    SELECT r.queue FROM tminus.runs r
    WHERE r.state = 'pending' AND r.lease_token IS NULL AND r.is_parked IS NOT TRUE AND r.available_at >= since
  ), found AS (
    (SELECT queue FROM pending ORDER BY queue DESC LIMIT 1)
    UNION ALL
    SELECT earlier.queue FROM found, LATERAL (
      SELECT queue FROM pending WHERE pending.queue < found.queue ORDER BY queue DESC LIMIT 1
    ) earlier
  )
  SELECT queue FROM found
$$;
