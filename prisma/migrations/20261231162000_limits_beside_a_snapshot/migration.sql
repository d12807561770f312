-- An old snapshot keeps an index entry for every lease and every counted start since it was taken.
-- A limit now reads only the recent ones.

-- No running run's lease expires before this time. Each connection remembers its last answer, and goes
-- on from there. The minute leaves room for claims that have not committed yet.
CREATE FUNCTION tminus.leases_begin() RETURNS timestamptz LANGUAGE plpgsql VOLATILE AS $$
DECLARE
  since timestamptz := coalesce(nullif(current_setting('tminus.leases_begin', true), ''), '-infinity');
BEGIN
  SELECT least(min(lease_expires_at), tminus.real_now() - interval '1 minute') INTO since
  FROM tminus.runs WHERE state = 'running' AND lease_expires_at >= since;
  PERFORM set_config('tminus.leases_begin', since::text, false);
  RETURN since;
END $$;

-- A run may have several targets, with commas between them. It is held to the limits of each.
CREATE OR REPLACE FUNCTION tminus.admit(
  of_queue text, group_ids integer[], targets text[], wanted integer[],
  OUT allowed integer[], OUT has_rate boolean, OUT reopens_at timestamptz
) LANGUAGE plpgsql VOLATILE AS $$
DECLARE
  rule tminus.limits;
  of_group integer;
  period interval;
  leases_begin timestamptz;
  free_slots bigint;
  free_starts bigint;
  oldest_start timestamptz;
BEGIN
  allowed := wanted;
  has_rate := false;
  FOR rule IN
    SELECT * FROM tminus.limits
    WHERE name = ANY (string_to_array(array_to_string(targets, ','), ',') || of_queue) AND (scope = 'target') = (name <> of_queue)
    ORDER BY scope, name FOR NO KEY UPDATE
  LOOP
    period := rule.rate_period_ms * interval '1 ms';
    has_rate := has_rate OR period IS NOT NULL;
    -- Only a limit for each group counts the groups apart.
    FOR of_group IN SELECT DISTINCT CASE rule.scope WHEN 'group' THEN id ELSE 0 END FROM unnest(group_ids) id LOOP
      -- Null stands for no limit, and `least` passes it over.
      free_slots := NULL;
      IF rule.concurrency IS NOT NULL THEN
        leases_begin := coalesce(leases_begin, tminus.leases_begin());
        SELECT rule.concurrency - count(*) INTO free_slots FROM tminus.runs
        WHERE state = 'running' AND lease_expires_at >= leases_begin AND of_group IN (0, group_id)
          AND rule.name = ANY (CASE rule.scope WHEN 'target' THEN string_to_array(target, ',') ELSE ARRAY[queue] END);
      END IF;

      SELECT rule.rate_count - coalesce(sum(count), 0), min(at) INTO free_starts, oldest_start
      FROM tminus.limit_starts
      WHERE name = rule.name AND scope = rule.scope AND group_id = of_group AND at > tminus.now() - period;
      -- A claim within the period has removed what was more than a period old by then.
      DELETE FROM tminus.limit_starts
      WHERE name = rule.name AND scope = rule.scope AND group_id = of_group AND at <= tminus.now() - period
        AND at >= coalesce(oldest_start - 2 * period, '-infinity');

      FOR line IN 1 .. cardinality(wanted) LOOP
        CONTINUE WHEN of_group NOT IN (0, group_ids[line])
          OR (rule.scope = 'target' AND rule.name <> ALL (string_to_array(targets[line], ',')));
        IF free_starts < allowed[line] THEN
          reopens_at := least(reopens_at, coalesce(oldest_start, tminus.precise_now()) + period + interval '1 ms');
        END IF;
        allowed[line] := greatest(0, least(allowed[line], free_slots, free_starts));
        free_slots := free_slots - allowed[line];
        free_starts := free_starts - allowed[line];
      END LOOP;
    END LOOP;
  END LOOP;
END $$;
