CREATE TYPE tminus.reminder_side AS ENUM ('before', 'after');

CREATE TABLE tminus.events (
  id         bigserial PRIMARY KEY,
  group_id   integer NOT NULL,
  key        text COLLATE "C" NOT NULL,
  title      text,
  start_time timestamptz(3) NOT NULL,
  time_zone  text,
  ends_at    timestamptz(3) NOT NULL,
  search     text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

  CONSTRAINT ends_after_its_start CHECK (ends_at >= start_time)
);

CREATE UNIQUE INDEX events_by_key ON tminus.events (group_id, key);
CREATE INDEX events_by_end ON tminus.events (ends_at);

CREATE TABLE tminus.reminders (
  event_id      bigint NOT NULL REFERENCES tminus.events ON DELETE CASCADE,
  identity      text COLLATE "C" NOT NULL,
  position      integer,
  given_id      text,
  recipient     text,
  side          tminus.reminder_side NOT NULL,
  "offset"      text NOT NULL,
  handler       text NOT NULL,
  payload       text NOT NULL,
  job_id        bigint NOT NULL,
  purged_state  tminus.run_state,
  purged_reason text,
  PRIMARY KEY (event_id, identity)
);
