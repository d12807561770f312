ALTER TABLE tminus.groups
  ADD COLUMN title      text,
  ADD COLUMN is_pinned  boolean NOT NULL DEFAULT false,
  ADD COLUMN app_name   text,
  ADD COLUMN addresses  text[] DEFAULT ARRAY[]::text[],
  ADD COLUMN updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  ADD CONSTRAINT default_goes_to_workers CHECK (id <> 1 OR destination = 'workers');

CREATE TABLE tminus.registrations (
  app_name    text NOT NULL,
  address     text NOT NULL,
  seen_at     timestamptz(3) NOT NULL,
  alive_until timestamptz(3) NOT NULL,
  PRIMARY KEY (app_name, address)
);

CREATE INDEX runs_owing_children ON tminus.runs (id) WHERE state = 'succeeded' AND policy ? 'children';
