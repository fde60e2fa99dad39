ALTER TABLE batch
    ADD COLUMN rollback_of  text,
    ADD COLUMN has_rollback boolean, -- whether its request has rollback steps
    ADD COLUMN rollback_due boolean; -- true with on_failure: rollback, until its end has been looked at
CREATE INDEX batch_by_rolled_back ON batch (rollback_of) WHERE rollback_of IS NOT NULL;
CREATE INDEX batch_rollback_due ON batch (jid) WHERE rollback_due;

ALTER TABLE minion
    ADD COLUMN course  text, -- JSON: its grains for run_on steps, and how its steps ended once clean-up has begun
    ADD COLUMN rescued boolean;

-- An attempt is skipped if a condition passed its step over. The rows so far meet the wider rule, so they are not read.
ALTER TABLE attempt
    ADD COLUMN run_on text COLLATE "C",
    DROP CONSTRAINT attempt_state_is_known,
    ADD CONSTRAINT attempt_state_is_known CHECK (state IN ('running', 'succeeded', 'failed', 'timed_out', 'skipped')) NOT VALID;
