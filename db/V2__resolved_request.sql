-- The request with every default filled in, encrypted like the request itself. It is what runs, so that no later default
-- or check can change a stored batch. It is null in rows that a release without this column wrote.
ALTER TABLE batch ADD COLUMN resolved_request bytea;
