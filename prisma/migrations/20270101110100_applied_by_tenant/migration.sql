ALTER TABLE tminus.applied_jobs ADD COLUMN is_by_tenant boolean NOT NULL DEFAULT false;
