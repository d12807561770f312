CREATE TYPE tminus.role AS ENUM ('admin', 'operator', 'viewer', 'worker');

CREATE TABLE tminus.api_keys (
  id         serial PRIMARY KEY,
  name       text NOT NULL,
  hash       text NOT NULL UNIQUE,
  role       tminus.role NOT NULL,
  group_ids  integer[],
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
