CREATE TYPE tminus.channel_type AS ENUM ('email', 'slack', 'dingtalk', 'wecom', 'feishu', 'webhook');

CREATE TABLE tminus.channels (
  name       text PRIMARY KEY,
  type       tminus.channel_type NOT NULL,
  settings   jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL,
  updated_at timestamptz(3) NOT NULL
);

CREATE TABLE tminus.receipts (
  run_id      bigint NOT NULL REFERENCES tminus.runs ON DELETE CASCADE,
  channel     text NOT NULL,
  is_complete boolean NOT NULL,
  reached     text[],
  PRIMARY KEY (run_id, channel)
);

CREATE TABLE tminus.signing_secrets (
  id         serial PRIMARY KEY,
  secret     text NOT NULL,
  expires_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE UNIQUE INDEX signing_secrets_one_current ON tminus.signing_secrets ((true))
  WHERE expires_at IS NULL;
