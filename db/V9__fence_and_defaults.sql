-- The fence. Each session says in saltbatch.schema which schema its release knows, and one that knows less than this
-- trigger's argument writes nothing. The releases up to schema 8 say nothing. They log only the SQL state of a lease that
-- they cannot renew, so that state is a word. Any other refusal has a state for which they answer 503.
CREATE FUNCTION refuse_older_replica() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF coalesce(nullif(current_setting('saltbatch.schema', true), '')::integer, 0) < TG_ARGV[0]::integer
            AND current_setting('application_name') NOT IN ('psql', 'pg_restore') THEN
        RAISE 'A newer release of Saltbatch has migrated this database, so this replica may change nothing. Replace it.'
            USING ERRCODE = CASE WHEN TG_TABLE_NAME IN ('replica', 'lease') THEN 'OLDER' ELSE '55000' END,
                  HINT = format('To change rows by hand, use psql, or first run: SET saltbatch.schema = %s', TG_ARGV[0]);
    END IF;
    RETURN NULL;
END $$;

-- Every migration begins with this. It waits for the writes that are under way, so that none is left in an old form.
-- A replica may hold one table and wait for another, so all locks are given back whenever one cannot be had.
CREATE FUNCTION raise_fence(version integer, further_tables regclass[] DEFAULT '{}') RETURNS void
    LANGUAGE plpgsql SET lock_timeout = '2s' AS $$
DECLARE
    tables regclass[] := further_tables
        || ARRAY(SELECT tgrelid::regclass FROM pg_trigger WHERE tgfoid = 'refuse_older_replica'::regproc);
    one regclass;
BEGIN
    LOOP
        BEGIN
            EXECUTE 'LOCK TABLE ' || array_to_string(tables, ', ');
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            RAISE WARNING 'The migration waits for a long transaction, such as a backup.';
            PERFORM pg_sleep(2);
        END;
    END LOOP;
    FOREACH one IN ARRAY tables LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER fence BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON %s '
                       'EXECUTE FUNCTION refuse_older_replica(%s)', one, version);
    END LOOP;
    -- The owner's next commit fails. Its lease runs out as usual, since until then it may publish what it has committed.
    UPDATE lease SET epoch = epoch + 1;
END $$;

SELECT raise_fence(9, '{replica, lease, batch, minion, attempt, history, command, outbox, event, webhook, stream_cursor,
                        ended_session, calendar, master_freeze, template, schedule, firing, firing_webhook}');

-- What runs: the request with every default filled in, encrypted. While it is null, resolved_request holds an older form of
-- it, or nothing. That takes the key to convert, so OldRequests does it at each start.
ALTER TABLE batch ADD COLUMN spec bytea;
CREATE INDEX batch_without_spec ON batch (jid) WHERE spec IS NULL;

-- Schema 1 knew a caller only by name, and a step only by the batch's list of functions. If a step had several, each
-- step's are uncertain, and all are named. Whether it was a dry run is set with its spec.
DROP INDEX batch_by_idempotency_key;
UPDATE batch
SET submitter    = coalesce(submitter, 'name:' || created_by),
    dry_run      = coalesce(dry_run, false),
    has_rollback = coalesce(has_rollback, false),
    rollback_due = coalesce(rollback_due, false),
    step_titles  = coalesce(step_titles, (
        SELECT json_agg(json_build_object('fun', CASE WHEN cardinality(string_to_array(fun, ',')) = steps
                                                      THEN split_part(fun, ',', step) ELSE fun END) ORDER BY step)::text
        FROM generate_series(1, steps) AS step))
WHERE num_nulls(submitter, dry_run, has_rollback, rollback_due, step_titles) > 0;
ALTER TABLE batch
    ALTER submitter SET NOT NULL,
    ALTER dry_run SET NOT NULL,
    ALTER has_rollback SET NOT NULL,
    ALTER rollback_due SET NOT NULL,
    ALTER step_titles SET NOT NULL;
CREATE UNIQUE INDEX batch_by_idempotency_key ON batch (idempotency_key, submitter) WHERE idempotency_key IS NOT NULL;

-- A new column with a default rewrites no row, so only the few minions that were rescued are written.
ALTER TABLE minion RENAME rescued TO was_rescued;
ALTER TABLE minion ADD COLUMN rescued boolean NOT NULL DEFAULT false;
UPDATE minion SET rescued = true WHERE was_rescued;
ALTER TABLE minion DROP COLUMN was_rescued;
