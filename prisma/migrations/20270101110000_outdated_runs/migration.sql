ALTER TABLE tminus.runs ADD COLUMN is_outdated boolean;
