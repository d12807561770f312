CREATE TABLE tminus.idempotent_requests (
  id          text PRIMARY KEY,
  fingerprint text NOT NULL,
  status      integer,
  answer      text,
  expires_at  timestamptz(3) NOT NULL
);

CREATE INDEX idempotent_requests_by_expiry ON tminus.idempotent_requests (expires_at);
