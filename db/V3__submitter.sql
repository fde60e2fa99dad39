-- Who submitted a batch, by an identity that no two callers share; created_by is only a name to show. Idempotency keys belong
-- to it. It is null in rows that a release without this column wrote, and there they belong to the name.
ALTER TABLE batch ADD COLUMN submitter text;

DROP INDEX batch_by_idempotency_key;
CREATE UNIQUE INDEX batch_by_idempotency_key ON batch (idempotency_key, coalesce(submitter, 'name:' || created_by))
    WHERE idempotency_key IS NOT NULL;
