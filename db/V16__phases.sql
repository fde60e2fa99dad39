SELECT raise_fence(16);

-- Set for a rollout with phases or masters: every master that it runs on. Its awaited and back are then those of all its phases.
ALTER TABLE rollout ADD COLUMN masters text[];

-- The rest of such a rollout. It is changed only under the rollout's lock.
CREATE TABLE phased_rollout (
    id              text COLLATE "C" PRIMARY KEY REFERENCES rollout ON DELETE CASCADE,
    request         bytea   NOT NULL, -- encrypted JSON, as it was sent
    launch          text, -- JSON: its template, and where that has put secrets
    masters_at_once integer NOT NULL,
    approval        boolean NOT NULL,
    requester       text    NOT NULL, -- the identity of whoever has asked last, who cannot be the second person
    round           text    NOT NULL -- JSON: the present way through its phases
);

-- One phase on one master.
CREATE TABLE rollout_phase (
    rollout     text COLLATE "C" NOT NULL REFERENCES rollout ON DELETE CASCADE,
    number      integer NOT NULL,
    name        text,
    master      text    NOT NULL,
    fun         text    NOT NULL,
    calendar    text,
    facts       text    NOT NULL, -- JSON: all that is fixed at the submission
    bounds      text, -- JSON: the fields that hold it to the minions of a preview or a dry run
    status      text    NOT NULL, -- JSON
    preview     text COLLATE "C", -- the batch that has pinged for the approver; retention keeps that as long as this row
    -- For the master's owner, as in rollout.
    version     integer NOT NULL DEFAULT 0,
    waits_until timestamptz,
    awaited     text[]  NOT NULL DEFAULT '{}',
    PRIMARY KEY (rollout, number)
);
CREATE INDEX rollout_phase_waiting ON rollout_phase (master) WHERE awaited <> '{}';
CREATE INDEX rollout_phase_by_preview ON rollout_phase (preview) WHERE preview IS NOT NULL;

ALTER TABLE batch
    ADD COLUMN phase        text,
    ADD COLUMN phase_number integer; -- set in a rollout with phases or masters

ALTER TABLE rollout_news ADD COLUMN phase integer;

SELECT raise_fence(16, '{phased_rollout, rollout_phase}');
