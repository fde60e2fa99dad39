SELECT raise_fence(11);

-- Everything that was done for one request. Whoever changes the row, or adds a batch to it, locks it first. A master's owner
-- never does: it leaves news.
CREATE TABLE rollout (
    id            text COLLATE "C" PRIMARY KEY, -- the JID of its first batch
    master        text    NOT NULL,
    template      text,
    dry_run       boolean NOT NULL,
    wait_millis   bigint, -- wait_for_down
    -- While a batch is unfinished, this is running or rolling_back, and that batch's row says more.
    state         text    NOT NULL DEFAULT 'running' CONSTRAINT rollout_state_is_known CHECK (state IN
        ('running', 'rolling_back', 'waiting_for_down', 'paused', 'succeeded', 'partial', 'failed', 'cancelled', 'rolled_back', 'rollback_failed')),
    reason_code   text,
    reason        text,
    counts        text, -- JSON, by standing; null while they must be counted from the minions' rows
    decided       integer NOT NULL DEFAULT 0, -- how many of its batches' ends have been decided on
    notes         integer NOT NULL DEFAULT 0, -- the length of its history
    version       integer NOT NULL DEFAULT 0, -- tells the master's owner when to read awaited again
    waits_until   timestamptz,
    awaited       text[]  NOT NULL DEFAULT '{}', -- down, and listened for
    back          text[]  NOT NULL DEFAULT '{}', -- back, and not in a catch-up yet
    pause         text, -- why no catch-up starts
    stop_code     text, -- why nobody is waited for any more
    stop          text,
    due_at        timestamptz, -- when to decide even without news
    finished_at   timestamptz,
    CONSTRAINT rollout_finished_has_a_time
        CHECK ((finished_at IS NULL) = (state IN ('running', 'rolling_back', 'waiting_for_down', 'paused')))
);
CREATE INDEX rollout_unfinished ON rollout (master, id) WHERE finished_at IS NULL;
CREATE INDEX rollout_rollback_failed ON rollout (finished_at) WHERE state = 'rollback_failed';
CREATE INDEX rollout_by_template ON rollout (template, id) WHERE template IS NOT NULL;

-- A rollout has something to decide: a batch has ended, or that minion is back. There is no foreign key, so that the owner's
-- commit never waits for a rollout's lock.
CREATE TABLE rollout_news (
    rollout    text COLLATE "C" NOT NULL,
    minion     text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX rollout_news_by_rollout ON rollout_news (rollout);

-- What happened between its batches.
CREATE TABLE rollout_history (
    rollout     text COLLATE "C" NOT NULL REFERENCES rollout ON DELETE CASCADE,
    number      integer     NOT NULL,
    at          timestamptz NOT NULL,
    actor       text,
    kind        text        NOT NULL,
    text        text        NOT NULL,
    comment     text,
    PRIMARY KEY (rollout, number)
);

ALTER TABLE batch
    ADD COLUMN rollout text COLLATE "C",
    ADD COLUMN kind    text    NOT NULL DEFAULT 'first'
        CONSTRAINT batch_kind_is_known CHECK (kind IN ('first', 'retry', 'catch_up', 'rollback')),
    ADD COLUMN number  integer NOT NULL DEFAULT 1, -- its place in the rollout
    ADD COLUMN changed_by text, -- JSON: whose changes to the batch before it were still to be approved
    ADD COLUMN series  text; -- its name without the date that a schedule has added
DROP INDEX batch_rollback_due;
DROP INDEX batch_by_name;
CREATE INDEX batch_by_series ON batch (left(coalesce(series, name), 100), jid) WHERE name IS NOT NULL;
CREATE INDEX attempt_by_executor ON attempt (run_on, batch) WHERE run_on IS NOT NULL;
CREATE INDEX history_approvals ON history (batch) WHERE kind = 'approved';

-- A value of a batch's metadata. PostgreSQL reads no JSON that holds a NUL anywhere.
CREATE FUNCTION metadata_value(metadata text, key text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN replace(metadata, '\u0000', '\ufffd')::json ->> key;

-- Whether the minion has ended without anything having changed on it. Of those that failed, that is so for the ones that
-- got no further than the checks and conditions before the first job.
ALTER TABLE minion ADD COLUMN untouched boolean NOT NULL DEFAULT false;
UPDATE minion SET untouched = true WHERE state = 'succeeded' AND reason = 'Its work was passed over, so it is unchanged.';
UPDATE minion SET untouched = true FROM batch
WHERE minion.batch = batch.jid AND troubled AND minion.reason_code <> 'restored' AND coalesce(course, '') NOT LIKE '%"ending":{%'
  AND step < cardinality(string_to_array(split_part(step_titles, '"kind":"JOB"', 1), '"kind":"'));

-- Retries and rollbacks join the batch that they go back to. If retention has removed that, those that are left stay together.
-- Batches of one chain could overlap, so they count in the order in which they ended.
WITH RECURSIVE
    kept AS (SELECT jid, coalesce(retry_of, rollback_of) COLLATE "C" AS parent, rollback_of IS NOT NULL AS undoes, finished_at
             FROM batch WHERE origin <> 'preview' AND NOT expired),
    chain AS (
        SELECT jid, coalesce(parent, jid) AS root, undoes, finished_at, 0 AS depth FROM kept
        WHERE NOT EXISTS (SELECT FROM kept AS earlier WHERE earlier.jid = kept.parent)
        UNION ALL
        SELECT kept.jid, root, chain.undoes OR kept.undoes, kept.finished_at, depth + 1 FROM chain JOIN kept ON kept.parent = chain.jid),
    placed AS (
        SELECT jid, undoes, root, first_value(jid) OVER in_order AS rollout, row_number() OVER in_order AS number FROM chain
        WINDOW in_order AS (PARTITION BY root ORDER BY jid <> root, finished_at, depth, jid))
UPDATE batch SET rollout = placed.rollout, number = placed.number,
                 kind = CASE WHEN undoes THEN 'rollback' WHEN batch.jid = root THEN 'first' ELSE 'retry' END
FROM placed WHERE batch.jid = placed.jid;

INSERT INTO rollout (id, master, template, dry_run, state, reason_code, reason, finished_at)
SELECT first.jid, first.master, substring(first.launch FROM '"template":"([^"]*)"'), first.dry_run,
       CASE WHEN has_ended THEN latest.state WHEN latest.kind = 'rollback' THEN 'rolling_back' ELSE 'running' END,
       CASE WHEN has_ended THEN latest.reason_code END,
       CASE WHEN has_ended THEN latest.reason END,
       CASE WHEN has_ended THEN latest.finished_at END
FROM (SELECT rollout, max(number) AS batches, bool_and(finished_at IS NOT NULL AND NOT rollback_due) AS has_ended
      FROM batch WHERE rollout IS NOT NULL GROUP BY rollout) AS chain
JOIN batch AS first ON first.jid = chain.rollout
JOIN batch AS latest ON (latest.rollout, latest.number) = (chain.rollout, chain.batches);

ALTER TABLE batch
    ADD FOREIGN KEY (rollout) REFERENCES rollout,
    ADD CONSTRAINT batch_has_a_rollout CHECK ((rollout IS NULL) = (origin = 'preview' OR expired));
CREATE UNIQUE INDEX batch_by_rollout ON batch (rollout, number);

-- A batch that is alone has ended as its rollout has, unless late returns have mended it or it was stopped after its last minion.
UPDATE rollout
SET decided = 1,
    counts  = json_build_object('pending', down + skipped - outside, 'done', succeeded - unchanged, 'unchanged', unchanged,
                                'failed', failed, 'unknown', timed_out)
FROM batch, LATERAL (SELECT count(*) FILTER (WHERE reason_code = 'subset') AS outside,
                            count(*) FILTER (WHERE state = 'succeeded' AND untouched) AS unchanged,
                            count(*) FILTER (WHERE late) AS late
                     FROM minion WHERE minion.batch = batch.jid) AS minions
WHERE batch.jid = rollout.id AND rollout.finished_at IS NOT NULL AND batch.kind <> 'rollback' AND late = 0
  AND (batch.state = 'succeeded' OR succeeded = 0 OR down + skipped - outside + failed + timed_out > 0)
  AND NOT EXISTS (SELECT FROM batch AS later WHERE later.rollout = rollout.id AND later.number > 1);

-- The rules work out the others when the service starts.
INSERT INTO rollout_news (rollout) SELECT id FROM rollout WHERE counts IS NULL;

-- One outbox takes the messages about batches, rollouts and firings, so those about one rollout go out in order. A message is
-- deleted once it is delivered or given up. As with the news, there is no foreign key; retention waits for the messages instead.
ALTER TABLE webhook RENAME TO batch_webhook;
ALTER TABLE batch_webhook DROP CONSTRAINT webhook_pkey;
DROP INDEX webhook_due;
CREATE TABLE webhook (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    receiver   text        NOT NULL,
    type       text        NOT NULL, -- such as batch.ended
    at         timestamptz NOT NULL, -- when that happened
    rollout    text COLLATE "C", -- null for a firing
    batch      text COLLATE "C",
    number     integer, -- of the line in the batch's history, or else in the rollout's
    facts      text        NOT NULL, -- JSON: the batch, the rollout or the firing at that moment
    tries      integer     NOT NULL DEFAULT 0,
    due_at     timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX webhook_due ON webhook (receiver, due_at);
CREATE INDEX webhook_by_rollout ON webhook (rollout, receiver, id);

INSERT INTO webhook (receiver, type, at, rollout, batch, number, facts, tries, due_at, created_at)
SELECT receiver,
       'batch.' || CASE history.kind WHEN 'finished' THEN 'ended' WHEN 'gate_closed' THEN 'waiting' WHEN 'window_closed' THEN 'waiting'
                                     ELSE history.kind END,
       at, rollout, jid, history.number, status, tries, due_at, at
FROM batch_webhook JOIN history USING (batch, number) JOIN batch ON batch.jid = history.batch
WHERE due_at IS NOT NULL AND rollout IS NOT NULL
ORDER BY batch.number, history.number;

INSERT INTO webhook (receiver, type, at, facts, tries, due_at, created_at)
SELECT receiver, 'schedule.' || outcome, fired_for, json_build_object('schedule', firing.schedule, 'text', text), tries, message.due_at, fired_for
FROM firing_webhook message JOIN firing ON (firing.schedule, firing.due_at) = (message.schedule, fired_for);

DROP TABLE batch_webhook, firing_webhook;

SELECT raise_fence(11, '{rollout, rollout_news, rollout_history, webhook}');
