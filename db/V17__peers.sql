SELECT raise_fence(17);

-- JSON: what settles the fate of the job that a minion has been sent. It is null unless the minion holds a slot.
ALTER TABLE minion ADD COLUMN delivery text;

-- The peer on whose bus the batch's caller listens.
ALTER TABLE outbox ADD COLUMN peer text;

ALTER TABLE lease
    ADD COLUMN peers        text, -- JSON: each peer, as the owner sees it
    ADD COLUMN gateway_peer text; -- the one that the gateway of every replica passes its calls to

ALTER TABLE rollout
    ADD COLUMN drained      text[]  NOT NULL DEFAULT '{}', -- the first minions that it may have left drained
    ADD COLUMN cleanup_owed boolean NOT NULL DEFAULT false; -- whether a retry can run just their clean-up
