SELECT raise_fence(12);

ALTER TABLE batch
    ADD COLUMN return_key  bytea, -- the key of its returns, encrypted; an older batch gets one with its first encrypted return
    ADD COLUMN has_returns boolean NOT NULL DEFAULT true; -- false once retention has removed them all

-- An earlier release recorded only the whole text in which a secret parameter stands. Finding its place in that text takes the key,
-- so OldSecretPlaces does it at a start.
ALTER TABLE batch ADD COLUMN whole_secrets boolean NOT NULL DEFAULT false;
UPDATE batch SET whole_secrets = true WHERE strpos(launch, '"secrets":[[') > 0;
CREATE INDEX batch_with_whole_secrets ON batch (jid) WHERE whole_secrets;

CREATE INDEX batch_with_returns ON batch (finished_at) WHERE has_returns AND finished_at IS NOT NULL;

-- Encrypting takes the key and much time, so the service does it in the background. It then empties returned, error and outline,
-- and keys both digests.
ALTER TABLE attempt
    ADD COLUMN sealed_return  bytea,
    ADD COLUMN return_bytes   integer, -- the length of its JSON
    ADD COLUMN sealed_outline bytea; -- the cause of a failure, and the states that changed, would change or failed

ALTER TABLE attempt ALTER sealed_return SET STORAGE EXTERNAL, ALTER sealed_outline SET STORAGE EXTERNAL;

CREATE INDEX attempt_in_the_clear ON attempt (batch, minion) WHERE returned IS NOT NULL;

-- The retcode says that a return has come, also after retention has removed that.
DROP INDEX attempt_awaiting_late_return;
CREATE INDEX attempt_awaiting_late_return ON attempt (jid, minion) WHERE retcode IS NULL;

-- One return of a step, encrypted. The minions of a step answer much the same, so the others are compressed against it.
CREATE TABLE return_sample (
    batch  text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    step   integer NOT NULL,
    sealed bytea   NOT NULL,
    PRIMARY KEY (batch, step)
);

ALTER TABLE schedule ADD COLUMN secrets text; -- JSON: the parameters that were stored as secrets; null if that was not recorded

-- When a webhook's receiver may be sent its next message, by whichever replica.
CREATE TABLE webhook_turn (
    receiver text PRIMARY KEY,
    next_at  timestamptz NOT NULL
);

SELECT raise_fence(12, '{return_sample, webhook_turn}');
