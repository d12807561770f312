CREATE TYPE tminus.role AS ENUM ('admin', 'operator', 'viewer', 'worker');

CREATE TABLE tminus.users (
  id                  serial PRIMARY KEY,
  name                text NOT NULL UNIQUE,
  role                tminus.role NOT NULL,
  group_ids           integer[],
  password_recipe     text NOT NULL,
  password_hash       text NOT NULL UNIQUE,
  configured_password jsonb,
  created_at          timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE tminus.sessions (
  hash          text PRIMARY KEY,
  password_hash text NOT NULL,
  expires_at    timestamptz(3) NOT NULL
);

CREATE TABLE tminus.login_failures (
  subject    text PRIMARY KEY,
  count      integer NOT NULL,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE tminus.api_keys (
  id           serial PRIMARY KEY,
  name         text NOT NULL,
  hash         text NOT NULL UNIQUE,
  prefix       text NOT NULL,
  role         tminus.role NOT NULL,
  group_ids    integer[],
  created_by   text NOT NULL,
  created_at   timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  last_used_at timestamptz(3),
  revoked_at   timestamptz(3)
);

CREATE TABLE tminus.audit_entries (
  id       bigserial PRIMARY KEY,
  at       timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  actor_id text NOT NULL,
  actor    text NOT NULL,
  address  text,
  action   text NOT NULL,
  target   text NOT NULL,
  group_id integer,
  detail   jsonb NOT NULL
);

CREATE INDEX audit_entries_by_target ON tminus.audit_entries (target, id);
CREATE INDEX audit_entries_by_time ON tminus.audit_entries (at);
